"""Nautobot on PostgreSQL: search the contacts, and on one's form set the telephone number and the address."""

from apps.rig import install
from apps.rig.app import App, free_port, listening
from apps.rig.data import PASSWORD, STREETS, USER
from apps.rig.servers import start_postgres

SETTINGS = """
from nautobot.core.settings import *
SECRET_KEY, ALLOWED_HOSTS = "for invented data only, and long enough to pass for a real key", ["127.0.0.1"]
INSTALLATION_METRICS_ENABLED, RELEASE_CHECK_URL = False, ""
"""
SEED = f"""
import json, nautobot
nautobot.setup()
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from nautobot.extras.models import Contact
from nautobot.users.models import User

settings.MIGRATION_MODULES = dict.fromkeys(apps.app_configs)  # They would take minutes.
call_command("migrate", run_syncdb=True)
User.objects.create_superuser("{USER}", password="{PASSWORD}")
Contact.objects.bulk_create(Contact(name=it["name"], email=it["email"]) for it in json.load(open("people.json")))
"""


class Nautobot(App):
    stack = "Python (Django), server-rendered with Bootstrap and htmx"
    words = ("Contacts",)

    def start(self):
        programs, redis = install.pip("nautobot==3.2.7"), free_port()
        self.spawn(install.conda("redis-server") / "redis-server", "--bind", "127.0.0.1", "--port", redis)
        self.wait(lambda: listening(redis))
        options = {
            "ROOT": self.folder, "CONFIG": self.write("nautobot_config.py", SETTINGS), "DB_HOST": "127.0.0.1",
            "DB_PORT": start_postgres(self), "DB_NAME": "postgres", "DB_USER": USER, "DB_PASSWORD": PASSWORD,
            "REDIS_HOST": "127.0.0.1", "REDIS_PORT": redis,
        }  # fmt: skip
        self.environment |= {f"NAUTOBOT_{name}": str(value) for name, value in options.items()}
        self.seed(programs / "python", source=SEED)
        options = "--noreload", "--insecure", "--skip-checks", f"127.0.0.1:{self.port}"
        self.serve(programs / "nautobot-server", "runserver", *options, path="/extras/contacts/")

    def values(self, number):
        return {"phone": f"+44 20 7946 0{100 + number}", "address": STREETS[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.click("#header_search")
        person.type(row["name"])
        person.submit()
        person.follow(person.see("td a", row["name"]))
        person.follow("#edit-button")
        person.enter("#id_phone", row["phone"])
        person.enter("#id_address", row["address"], by="keys")
        person.follow("[name=_update]")

    def records(self):
        return self.table("""select substring(email from '[0-9]+') id, name, email, phone, address, comments
            from extras_contact""")
