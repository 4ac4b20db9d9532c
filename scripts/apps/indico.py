"""Indico on PostgreSQL: search the users, and on one's profile set the address and the telephone number."""

from apps.rig import install
from apps.rig.app import App, free_port, listening
from apps.rig.data import PASSWORD, STREETS, USER
from apps.rig.servers import start_postgres

SETTINGS = """SQLALCHEMY_DATABASE_URI = "{database}"
SECRET_KEY = b"for invented data only, and long enough"
BASE_URL, DEFAULT_TIMEZONE, DEFAULT_LOCALE = "{app.origin}", "UTC", "en_GB"
REDIS_CACHE_URL = CELERY_BROKER = "redis://127.0.0.1:{redis}/0"
CACHE_DIR = TEMP_DIR = LOG_DIR = "{app.folder}"
STORAGE_BACKENDS, ATTACHMENT_STORAGE = {{"default": "fs:{app.folder}"}}, "default"
NO_REPLY_EMAIL = SUPPORT_EMAIL = "desk@example.test"
COMMUNITY_HUB_URL = SYSTEM_NOTICES_URL = ""
EMAIL_BACKEND = "indico.vendor.django_mail.backends.locmem.EmailBackend"
"""
SEED = f"""
import json
from indico.web.flask.app import make_app

with make_app().test_request_context():
    from indico.core.db import db
    from indico.modules.auth import Identity
    from indico.modules.users import User

    clerk = User(first_name="Desk", last_name="Clerk", email="{USER}@example.test", is_admin=True)
    clerk.identities.add(Identity(provider="indico", identifier="{USER}", password="{PASSWORD}"))
    db.session.add(clerk)
    for person in json.load(open("people.json")):
        first, last = person["name"].split(" ", 1)
        db.session.add(User(id=person["id"], first_name=first, last_name=last, email=person["email"]))
    db.session.commit()
"""


class Indico(App):
    stack = "Python (Flask), server-rendered with forms in React"
    key = ("email",)
    words = ("Personal data",)

    def start(self):
        programs, redis = install.pip("indico==3.2.9", "setuptools<70", python="3.10"), free_port()
        self.spawn(install.conda("redis-server") / "redis-server", "--bind", "127.0.0.1", "--port", redis)
        self.wait(lambda: listening(redis))
        start_postgres(self)
        self.sql("create extension unaccent; create extension pg_trgm")
        settings = SETTINGS.format(app=self, redis=redis, database=self.database.replace("+psycopg", ""))
        self.environment["INDICO_CONFIG"] = str(self.write("indico.conf", settings))
        self.write(
            "logging.yaml", "{version: 1, handlers: {}, formatters: {}, filters: {}, root: {handlers: []}, loggers: {}}"
        )
        self.run(programs / "indico", "db", "prepare")
        self.seed(programs / "python", source=SEED)
        where = "-h", "127.0.0.1", "-p", self.port, "--url", self.origin
        self.serve(programs / "indico", "run", *where, "--reloader", "none", path="/admin/users/")

    def values(self, number):
        return {"address": STREETS[number], "phone": f"+44 20 7946 0{100 + number}"}

    def sign_in(self, person):
        person.sign_in("[name=identifier]")

    def perform(self, person, row):
        person.enter("[name=email]", row["email"])
        person.submit()
        person.follow("a[href$='/profile/']")
        person.enter("[name=address]", row["address"])
        person.enter("[name=phone]", row["phone"], by="keys")
        person.follow(person.see("button", "Save changes"))

    def records(self):
        return self.table("select id, first_name, last_name, is_admin, address, phone from users.users where id > 1000")
