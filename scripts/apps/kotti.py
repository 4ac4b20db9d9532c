"""Kotti: search for a person's document, and set its description and its rich text."""

import html
import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, STREETS

SETTINGS = """[pipeline:main]
pipeline = fanstatic kotti
[filter:fanstatic]
use = egg:fanstatic#fanstatic
[app:kotti]
use = egg:kotti
sqlalchemy.url = sqlite:///%(here)s/office.sqlite
kotti.configurators = kotti_tinymce.kotti_configure
pyramid.includes = pyramid_tm
kotti.site_title = Office
kotti.secret = {password}
[server:main]
use = egg:waitress#main
listen = 127.0.0.1:{port}
"""
SEED = """
import json, transaction
from kotti.resources import Document, get_root
from pyramid.paster import bootstrap

bootstrap("office.ini#kotti")
folder = get_root()["people"] = Document(title="People")
for person in json.load(open("people.json")):
    folder[f"p{person['id']}"] = Document(title=person["name"], body=f"<p>Lives in {person['city']}.</p>")
transaction.commit()
"""


class Kotti(App):
    stack = "Python (Pyramid), server-rendered with TinyMCE"
    words = ("Contents",)

    def start(self):
        programs = install.pip("Kotti==2.0.9", "kotti_tinymce", "sqlalchemy<2", "setuptools<80")
        settings = self.write("office.ini", SETTINGS.format(password=PASSWORD, port=self.port))
        self.seed(programs / "python", source=SEED)
        self.serve(programs / "pserve", settings, path="/people/")
        self.database = f"sqlite:///{self.folder}/office.sqlite"

    def values(self, number):
        return {"description": STREETS[number], "body": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("#form-login-login", "admin")

    def perform(self, person, row):
        person.enter("[name=search-term]", row["name"])
        person.submit()
        person.follow(person.see("#search-results a", row["name"]))
        person.follow(person.see("a", "Edit"))
        person.enter("[name=description]", row["description"])
        person.enter(person.page.frame_locator("form iframe").locator("body"), row["body"])
        person.follow("[name=save]")

    def records(self):
        pages = self.table("""select substr(name, 2) id, title, description, body
            from nodes join contents using (id) join documents using (id) where name glob 'p[0-9]*'""")
        return {key: page | {"body": html.unescape(re.sub("<.*?>", "", page["body"]))} for key, page in pages.items()}
