"""Plone: search for a person's page, and set its summary and, on another tab, whether navigation leaves it out."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn

SEED = f"""
import json, transaction
from AccessControl.SecurityManagement import newSecurityManager
from Products.CMFPlone.factory import addPloneSite
from zope.component.hooks import setSite

newSecurityManager(None, app.acl_users.getUser("{USER}").__of__(app.acl_users))
site = addPloneSite(app, "office", extension_ids=["plone.app.contenttypes:default", "plonetheme.barceloneta:default"])
setSite(site)
folder = site[site.invokeFactory("Folder", "people", title="People")]
for person in json.load(open("people.json")):
    folder.invokeFactory("Document", f"p{{person['id']}}", title=person["name"], description=person["city"])
transaction.commit()
"""
READ = """
import json, ZODB, ZODB.FileStorage

root = ZODB.DB(ZODB.FileStorage.FileStorage("var/Data.fs", read_only=True)).open().root()
pages = root["Application"].office._tree["people"]._tree
fields = lambda page: [page.title, page.description, getattr(page, "exclude_from_nav", False)]
print(json.dumps({name[1:]: fields(page) for name, page in pages.items()}))
"""


class Plone(App):
    stack = "Python (Zope), server-rendered with Patternslib"
    words = ("Contents",)

    def start(self):
        self.programs = programs = install.pip("Products.CMFPlone==6.1.3")
        self.run(programs / "mkwsgiinstance", "-d", ".", "-u", f"{USER}:{PASSWORD}")
        self.edit("etc/zope.ini", "8080", self.port)
        self.seed(programs / "zconsole", "run", "etc/zope.conf", source=SEED)
        self.serve(programs / "runwsgi", "etc/zope.ini", path="/office/login")

    def values(self, number):
        return {"summary": NOTES[number], "hidden": turn(number, "yes", "no", "yes")}

    def sign_in(self, person):
        person.sign_in("[name=__ac_name]")

    def perform(self, person, row):
        person.enter("#searchGadget", row["name"])
        person.submit()
        person.follow(person.see("#search-results a", row["name"]))
        person.follow("#contentview-edit a")
        person.wait_for(".tox-tinymce")
        person.enter("#form-widgets-IDublinCore-description", row["summary"])
        person.click(person.see(".autotoc-nav a", "Settings"))
        person.tick("[type=checkbox][name*=exclude_from_nav]", row["hidden"])
        person.follow("#form-buttons-save")
        person.follow("#contentview-edit a")
        person.click(person.see(".autotoc-nav a", "Settings"))

    def records(self):
        pages = json.loads(self.run(self.programs / "python", "-c", READ))
        return {
            int(number): {"name": name, "summary": summary, "hidden": "yes" if hidden else "no"}
            for number, (name, summary, hidden) in pages.items()
        }
