"""Mongoku: query a collection by name, and change the document's city in its editor."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import turn
from apps.rig.mongodb import start_mongodb
from apps.rig.node import confine_node

CLIENT = """
const client = new (require("mongodb").MongoClient)(process.env.MONGOKU_DEFAULT_HOST);
const customers = client.db("office").collection("customers");
"""
SEED = CLIENT + 'customers.insertMany(require("./people.json")).then(() => client.close());'
READ = CLIENT + "customers.find().toArray().then((all) => console.log(JSON.stringify(all))).then(() => client.close());"


class Mongoku(App):
    stack = "Node (SvelteKit), single-page, over MongoDB"
    words = ("customers",)

    def start(self):
        (self.folder / "node_modules").symlink_to(modules := install.npm("mongoku@2.11.3"))
        port = start_mongodb(self)
        confine_node(self)
        self.environment |= {"MONGOKU_DEFAULT_HOST": f"mongodb://127.0.0.1:{port}", "MONGOKU_SERVER_HOST": "127.0.0.1"}
        self.environment |= {"MONGOKU_SERVER_PORT": str(self.port), "MONGOKU_SERVER_ORIGIN": self.origin}
        self.seed("node", source=SEED)
        path = f"/servers/127.0.0.1:{port}/databases/office/collections/customers/documents"
        self.serve("node", modules / "mongoku/build/index.js", path=path)

    def values(self, number):
        return {"city": turn(number, "Harwell", "Köln", "New Ashford", "São Paulo")}

    def perform(self, person, row):
        person.wait_for("text=of 200 documents")
        person.enter("input[name=query]", f'{{name: "{row["name"]}"}}')
        person.press("Enter")
        person.wait_for("text=1 - 1 of 1 documents")
        person.see("main").get_by_text("@example.test").hover()
        person.click(person.see("button", "Edit"))
        person.see("textarea").dblclick(position={"x": 114, "y": 141})  # the city, on the sixth line
        person.type(row["city"])
        person.click(person.see("button", "Save"))
        person.see("textarea").wait_for(state="hidden")

    def records(self):
        return {fields["id"]: fields for fields in json.loads(self.run("node", "-e", READ))}
