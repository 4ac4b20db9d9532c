"""oTree: find a session by its label in the list of all, and on its Edit tab write a comment."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER
from apps.rig.servers import start_postgres

SETTINGS = f"""
SESSION_CONFIGS = [dict(name="interview", app_sequence=["interview"], num_demo_participants=1)]
SESSION_CONFIG_DEFAULTS = dict(real_world_currency_per_point=1.0, participation_fee=5.0, doc="")
LANGUAGE_CODE, REAL_WORLD_CURRENCY_CODE, USE_POINTS = "en", "USD", True
ADMIN_USERNAME, ADMIN_PASSWORD, SECRET_KEY = "{USER}", "{PASSWORD}", "for invented data only"
"""
STUDY = """
from otree.api import *

class C(BaseConstants):
    NAME_IN_URL, PLAYERS_PER_GROUP, NUM_ROUNDS = "interview", None, 1
class Subsession(BaseSubsession): pass
class Group(BaseGroup): pass
class Player(BasePlayer): pass
page_sequence = []
"""
SETUP = """
import sys, urllib.request
sys.path.insert(0, ".")
urllib.request.urlopen = None  # Its page of server checks would ask for the newest version.
from otree.main import setup
setup()
"""
SEED = f"""{SETUP}
import json
from otree.database import session_scope
from otree.session import create_session

for person in json.load(open("people.json")):
    with session_scope():
        create_session("interview", num_participants=1, label=person["name"])
"""
SERVER = f"""{SETUP}
from otree.cli.prodserver1of2 import run_asgi_server
run_asgi_server("127.0.0.1", sys.argv[1])
"""


class OTree(App):
    stack = "Python (Starlette), server-rendered with Bootstrap"
    words = ("Sessions",)

    def start(self):
        python = install.pip("otree==6.0.15", "psycopg2-binary==2.9.10") / "python"
        start_postgres(self)
        address = self.database.replace("+psycopg", "")
        self.environment |= {"DATABASE_URL": address, "OTREE_AUTH_LEVEL": "STUDY", "OTREE_PRODUCTION": "1"}
        self.environment["SENTRY_DSN"] = ""
        self.write("settings.py", SETTINGS)
        self.write("interview/__init__.py", STUDY)
        self.write("_static/site.css", "")
        self.seed(python, source=SEED)
        self.serve(python, self.write("server.py", SERVER), self.port, path="/sessions")

    def values(self, number):
        return {"comment": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")
        person.follow("nav a[href$='/sessions']")

    def perform(self, person, row):
        person.follow(person.row(row["name"]).locator("a"))
        person.follow("a.SessionEditProperties")
        person.enter("[name=comment]", row["comment"])
        person.follow(person.see("button", "Save changes"))

    def records(self):
        sessions = self.sql("select label, comment, archived from otree_session order by id")
        return {person["id"]: session for person, session in zip(PEOPLE, sessions, strict=True)}
