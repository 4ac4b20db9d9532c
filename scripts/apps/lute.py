"""Lute: search a learner's terms, and on one's form set the translation and how well it is known."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, turn
from apps.rig.servers import ONLY_ITSELF

SEED = """
import json
from lute.app_factory import create_app
from lute.db import db
from lute.db.demo import Service
from lute.models.language import Language
from lute.models.setting import UserSetting
from lute.models.term import Term
from lute.language.service import Service as Languages

with create_app("config.yml").app_context():
    Service(db.session).remove_load_demo_flag()
    language = Languages(db.session).get_language_def("English").language
    for dictionary in language.dictionaries:  # The form would show these, which are on other hosts.
        dictionary.dicturi, dictionary.dicttype = "about:blank#[LUTE]", "popuphtml"
    db.session.add(language)
    db.session.query(UserSetting).filter_by(key="backup_enabled").update({"value": "0"})
    for person in json.load(open("people.json")):
        number = person["id"]
        twin = " " + person["city"] if person["name"] == "Maria Garcia" else ""
        term = Term(language, person["name"] + twin)
        term.id, term.status, term.translation = number, number % 5 + 1, person["city"] if number % 3 else None
        db.session.add(term)
    db.session.commit()
"""
SERVE = f"""
import sys, waitress
from lute.app_factory import create_app

app = create_app("config.yml")

@app.after_request
def offline(response):  # The form would fetch an icon for each dictionary.
    response.headers["Content-Security-Policy"] = "{ONLY_ITSELF}"
    return response

waitress.serve(app, host="127.0.0.1", port=sys.argv[1])
"""


class Lute(App):
    stack = "Python (Flask), server-rendered with DataTables and Tagify"
    words = ("Terms",)

    def start(self):
        python = install.pip("lute3==3.10.3") / "python"
        self.write("config.yml", f"ENV: prod\nDBNAME: lute.db\nDATAPATH: {self.folder}\n")
        self.seed(python, source=SEED)
        self.serve(python, self.write("serve.py", SERVE), self.port, path="/term/index")
        self.database = f"sqlite:///{self.folder}/lute.db"

    def values(self, number):
        return {"translation": NOTES[number], "status": turn(number, 3, 2, 5, 4)}

    def perform(self, person, row):
        person.wait_for("#termtable td a")
        person.enter("#dt-search-0", row["name"])
        person.page.wait_for_timeout(1500)
        parts = "\u200b?".join(map(re.escape, row["name"]))  # It puts spaces of no width between the words of a term.
        person.follow(person.see("#termtable a").filter(has_text=re.compile(f"^{parts}$")))
        person.enter("#translation", row["translation"])
        person.click(person.see("#status label", row["status"]))
        person.follow("#btnsubmit")

    def records(self):
        return self.table("""select WoID id, WoText, coalesce(WoRomanization, '') sound, WoTranslation translation,
            cast(WoStatus as text) status from words""")
