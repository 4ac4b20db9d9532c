"""Mongo GUI: filter a collection by name, open the document in an editor, and change its city."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import turn
from apps.rig.mongodb import start_mongodb
from apps.rig.node import confine_node

CLIENT = """
const client = new (require("mongodb").MongoClient)(process.env.URL);
const customers = client.connect().then(() => client.db("office").collection("customers"));
"""
SEED = """customers.then((all) => all.insertMany(require("./people.json"))).then(() => client.close());"""
READ = """customers.then((all) => all.find().toArray()).then((all) => console.log(JSON.stringify(all)))
  .then(() => client.close());"""


class MongoGui(App):
    stack = "Node, single-page (Angular with NG-ZORRO), over MongoDB"
    words = ("customers",)

    def start(self):
        (self.folder / "node_modules").symlink_to(modules := install.npm("mongo-gui@0.0.21"))
        port = start_mongodb(self)
        confine_node(self)
        self.environment["URL"] = f"mongodb://127.0.0.1:{port}"
        # It does not start without these, though the task asks no model.
        self.environment |= {"OPENAI_API_KEY": "unused", "OPENAI_BASE_URL": self.origin}
        self.seed("node", source=CLIENT + SEED)
        self.serve("node", modules / "mongo-gui/server.js", "-p", self.port)

    def values(self, number):
        return {"city": turn(number, "Harwell", "Köln", "New Ashford", "São Paulo")}

    def perform(self, person, row):
        person.click(".db_item >> text=office")
        person.click(person.see("nz-sider >> text=customers"))
        person.enter("[placeholder=Key]", "name")
        person.enter("[placeholder=Value]", row["name"], by="keys")
        person.click(person.see("button", "Find"))
        person.wait_for("text=of 1 documents")
        person.see(person.page.get_by_text(row["name"])).hover()
        person.click("button:has(.anticon-edit)")
        person.page.wait_for_timeout(1000)  # The drawer slides in.
        person.see(".view-line").filter(has_text='"city"').locator(".mtk5").dblclick()
        person.type(row["city"])
        person.click(person.see("button", "Save"))
        person.see(".ant-drawer-open").wait_for(state="hidden")

    def records(self):
        return {fields["id"]: fields for fields in json.loads(self.run("node", "-e", CLIENT + READ))}
