"""privacyIDEA: filter the users of a realm, and on one's page set the mobile number and the description."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER
from apps.rig.servers import prepared

SETTINGS = """SQLALCHEMY_DATABASE_URI = "sqlite:///{0}/pi.sqlite"
SECRET_KEY = PI_PEPPER = "for invented data only, and long enough"
PI_ENCFILE, PI_LOGFILE, PI_UUID_FILE, PI_AUDIT_NO_SIGN = "{0}/key", "{0}/pi.log", "{0}/uuid", True
PI_NO_RESPONSE_SIGN, PI_SUBSCRIPTION_VERSION_CHECK = True, False
"""
USERS = """create table users (
    id integer primary key, username text, givenname text, surname text, email text, mobile text, description text)"""
SEED = f"""
import json
from privacyidea.app import create_app
from privacyidea.lib import auth, policy, realm, resolver
from privacyidea.models import db

with create_app("production").app_context():
    db.create_all()
    auth.create_db_admin("{USER}", password="{PASSWORD}")
    fields = {{name: name for name in "username givenname surname email mobile description".split()}}
    resolver.save_resolver({{
        "resolver": "staff", "type": "sqlresolver", "Driver": "sqlite", "Server": "", "Database": "office.sqlite",
        "Table": "users", "Limit": 500, "Editable": True, "Map": json.dumps(fields | {{"userid": "id"}})}})
    realm.set_realm("office", [{{"name": "staff"}}])
    realm.set_default_realm("office")
    policy.set_policy("quiet", scope="webui", action="hide_welcome_info, rss_age=0, logout_time=3600")
"""


class PrivacyIdea(App):
    stack = "Python (Flask), single-page (Angular with Material)"
    key = ("email",)
    words = ("Users",)

    def start(self):
        python = install.pip("privacyidea==3.14", "passlib==1.7.4", "bcrypt<5") / "python"
        self.environment["PRIVACYIDEA_CONFIGFILE"] = str(self.write("pi.cfg", SETTINGS.format(self.folder)))
        self.write("key", "invented" * 12)
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        self.sql(USERS)
        people = [it | dict(zip(("first", "last"), it["name"].split(" ", 1), strict=True)) for it in PEOPLE]
        self.sql("insert into users values (:id, 'p' || :id, :first, :last, :email, '', '')", people)
        prepared(self, SEED, lambda: self.seed(python, source=SEED), "pi.sqlite")
        site = "privacyidea.app:create_app('production')"
        self.serve(python, "-m", "flask", "-A", site, "run", "-h", "127.0.0.1", "-p", self.port)

    def values(self, number):
        return {"mobile": f"+44 7700 900{100 + number}", "description": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("#username")

    def perform(self, person, row):
        person.click("a.nav-button[href$='/users']")
        person.enter("[aria-label='Filter Input']", row["email"])
        person.press("Enter")
        person.click(person.row(row["email"]).get_by_label("Username link"))
        person.click(person.see("button").filter(has_text="Edit"))
        person.enter(person.page.get_by_label("Mobile"), row["mobile"])
        person.enter(person.page.get_by_label("Description"), row["description"])
        person.click(person.see("button").filter(has_text="Save"))
        person.wait_for(person.page.get_by_text(row["mobile"]))

    def records(self):
        return self.table("select * from users")
