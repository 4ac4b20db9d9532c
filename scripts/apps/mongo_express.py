"""mongo-express: search a collection by name, open the document, and change its city in a code editor."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import turn
from apps.rig.mongodb import start_mongodb

CLIENT = """
const client = new (require("mongodb").MongoClient)(process.env.ME_CONFIG_MONGODB_URL);
const customers = client.db().collection("customers");
"""
SEED = CLIENT + 'customers.insertMany(require("./people.json")).then(() => client.close());'
READ = CLIENT + "customers.find().toArray().then((all) => console.log(JSON.stringify(all))).then(() => client.close());"


class MongoExpress(App):
    stack = "Node, server-rendered with Bootstrap and CodeMirror, over MongoDB"
    words = ("Viewing Collection",)

    def start(self):
        (self.folder / "node_modules").symlink_to(modules := install.npm("mongo-express@1.0.0"))
        port = start_mongodb(self)
        self.environment |= {"ME_CONFIG_MONGODB_URL": f"mongodb://127.0.0.1:{port}/office"}
        self.environment |= {"VCAP_APP_HOST": "127.0.0.1", "PORT": str(self.port), "ME_CONFIG_BASICAUTH_USERNAME": ""}
        self.seed("node", source=SEED)
        self.serve("node", modules / "mongo-express/app.js", path="/db/office/customers")

    def values(self, number):
        return {"city": turn(number, "Harwell", "Köln", "New Ashford", "São Paulo")}

    def search(self, person, name):
        person.enter("#key", "name")
        person.enter("#value", name, by="keys")
        person.submit()

    def perform(self, person, row):
        self.search(person, row["name"])
        person.follow(person.see("td", row["name"]))
        person.see(".CodeMirror-line").filter(has_text="city:").locator(".cm-string").dblclick()
        person.type(row["city"])
        person.follow(person.see("button", "Save"))
        self.search(person, row["name"])

    def records(self):
        return {fields["id"]: fields for fields in json.loads(self.run("node", "-e", READ))}
