"""Zope's management interface: open a person's folder from a list of all, and set its properties."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, NOTES, PASSWORD, USER

SEED = """
import json, transaction
from OFS.Folder import manage_addFolder

manage_addFolder(app, "people")
for person in json.load(open("people.json")):
    manage_addFolder(app.people, name := f"p{person['id']}", person["name"])
    app.people[name].manage_addProperty("credit", "0.00", "string")
    app.people[name].manage_addProperty("note", "", "string")
transaction.commit()
"""
READ = """
import json, ZODB, ZODB.FileStorage

people = ZODB.DB(ZODB.FileStorage.FileStorage("var/Data.fs", read_only=True)).open().root()["Application"].people
print(json.dumps({name[1:]: dict(it.propertyItems()) for name, it in people.objectItems()}))
"""
SIGNED_IN = """
from Zope2.Startup.run import make_wsgi_app
from waitress import serve
import base64, sys

zope = make_wsgi_app({}, "etc/zope.conf")
header = "Basic " + base64.b64encode(sys.argv[2].encode()).decode()
serve(lambda given, respond: zope(given | {"HTTP_AUTHORIZATION": header}, respond), host="127.0.0.1", port=sys.argv[1])
"""
"""Zope has no page for signing in, so the server does that for the person."""


class ZopeZmi(App):
    stack = "Python (Zope), server-rendered with Bootstrap, in frames"
    words = ("Properties",)

    def start(self):
        self.programs = programs = install.pip("Products.CMFPlone==6.1.3")  # It brings a Zope.
        self.run(programs / "mkwsgiinstance", "-d", ".", "-u", account := f"{USER}:{PASSWORD}")
        self.seed(programs / "zconsole", "run", "etc/zope.conf", source=SEED)
        self.serve(programs / "python", self.write("serve.py", SIGNED_IN), self.port, account, path="/people/manage")

    def values(self, number):
        return {"credit": AMOUNTS[number], "note": NOTES[number]}

    def perform(self, person, row):
        main = person.page.frame_locator("[name=manage_main]")
        person.click(main.locator("td.zmi-object-id a").filter(has_text=f"({row['name']})"))
        person.wait_for(main.locator("text=There are currently no items"))
        person.click(main.locator("a[href*=manage_propertiesForm]"))
        person.enter(main.locator("[name^='credit:']"), row["credit"])
        person.enter(main.locator("[name^='note:']"), row["note"])
        person.click(main.locator("[name='manage_editProperties:method']"))
        person.wait_for(main.locator("text=Saved changes"))

    def records(self):
        folders = json.loads(self.run(self.programs / "python", "-c", READ))
        return {int(number): fields for number, fields in folders.items()}
