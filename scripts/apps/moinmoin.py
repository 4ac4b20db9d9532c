"""MoinMoin 2: search a wiki for a person's page, and on its form set the summary and a tag."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE, turn, unique_name
from apps.rig.servers import prepared

IDS = {unique_name(person): person["id"] for person in PEOPLE}
SEED = """
import io, json, subprocess
from flask import g
from moin.app import before_wiki, create_app

app = create_app()
with app.test_request_context():
    before_wiki()
    for name in json.load(open("names.json")):
        fields = dict(name=[name], namespace="", contenttype="text/x.moin.wiki;charset=utf-8", itemtype="default")
        fields |= dict(rev_number=1, language="en", summary="", comment="Added", tags=[])
        g.unprotected_storage[name].store_revision(fields, io.BytesIO(b"A customer."))
subprocess.run(["tar", "-cf", "wiki.tar", "wiki"], check=True)
"""


class MoinMoin(App):
    stack = "Python (Flask), server-rendered with jQuery"
    words = ("Modify",)

    def start(self):
        programs = install.pip("moin==2.0.0b5")
        self.run(programs / "moin", "create-instance")
        self.edit("wikiconfig.py", "YOUR-TRUSTED-EDITORS-GROUP:read,write,create All:read", "All:read,write,create")
        self.edit("wikiconfig.py", 'edit_locking_policy = "lock"', "edit_locking_policy = None")
        self.write("names.json", json.dumps([*IDS]))

        def build():
            self.run(programs / "moin", "index-create")
            self.seed(programs / "python", source=SEED)

        prepared(self, SEED, build, "wiki.tar")
        self.run("tar", "-xf", "wiki.tar")
        self.serve(programs / "moin", "run", "--host", "127.0.0.1", "--port", self.port, path="/Aiko Berg")

    def values(self, number):
        return {"summary": NOTES[number], "tag": turn(number, "renewal", "overdue", "new address")}

    def perform(self, person, row):
        person.enter("[name=q]", row["name"])
        person.submit()
        person.follow(person.see("#finalresults a", row["name"]).first)
        person.follow(person.see("a[href*='+modify']").first)
        person.enter("[name=meta_form_summary]", row["summary"])
        person.enter("[name=meta_form_tags]", row["tag"], by="keys")
        person.follow(person.see("button", "OK"))

    def records(self):
        revisions = [json.loads(path.read_bytes()) for path in self.folder.glob("wiki/data/default/meta/*")]
        return {
            IDS[it["name"][0]]: {"summary": it["summary"], "tag": ",".join(it["tags"])}
            for it in sorted(revisions, key=lambda it: it["rev_number"])
        }
