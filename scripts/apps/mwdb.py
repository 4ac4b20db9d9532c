"""MWDB on PostgreSQL: filter the users, and on one's page edit two fields in place, each with its own Save."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.servers import start_postgres

SEED = """
import json
from flask import g
from mwdb.app import app
from mwdb.cli.database import configure_database
from mwdb.model import User, db

with app.app_context():
    configure_database()
    g.auth_user = None
    for person in json.load(open("people.json")):
        User.create("p%d" % person["id"], person["email"], person["name"], feed_quality="high")
"""


class Mwdb(App):
    stack = "Python (Flask), single-page (React with Bootstrap)"
    key = ("email",)
    words = ("Feed quality",)

    def start(self):
        install.system("libmagic1", "libfuzzy2")
        programs = install.pip("mwdb-core==2.20.0")
        start_postgres(self)
        settings = {
            "POSTGRES_URI": self.database.replace("+psycopg", "+psycopg2"),
            "SECRET_KEY": "for invented data only, and long enough",
            "UPLOADS_FOLDER": self.folder,
            "BASE_URL": self.origin,
            "ADMIN_LOGIN": USER,
            "ADMIN_PASSWORD": PASSWORD,
            "ENABLE_PLUGINS": 0,
            "ENABLE_RATE_LIMIT": 0,
        }
        self.environment |= {f"MWDB_{name}": str(value) for name, value in settings.items()}
        self.seed(programs / "python", source=SEED)
        options = "--host=127.0.0.1", f"--port={self.port}"
        self.serve(programs / "flask", "--app=mwdb.app", "run", *options, path="/settings/users")

    def values(self, number):
        return {"info": NOTES[number], "feed": turn(number, "low", "high")}

    def sign_in(self, person):
        person.sign_in("[name=login]")

    def perform(self, person, row):
        person.enter(".container input[type=text]", row["email"])
        person.click(person.row(row["email"]).locator("a").first)
        person.click(person.row("Additional info").get_by_text("Edit"))
        person.enter("[name=additionalInfo]", row["info"])
        person.press("Enter")
        person.wait_for("td span", row["info"])
        person.click(person.row("Feed quality").get_by_text("Edit"))
        person.choose("[name=feedQuality]", row["feed"])
        person.click(person.see("button", "Save"))

    def records(self):
        return self.table("""select substr(login, 2) id, email, disabled, additional_info info, feed_quality feed
            from "user" where login like 'p%'""")
