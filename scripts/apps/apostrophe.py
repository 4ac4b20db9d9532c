"""Apostrophe on MongoDB: search the customers in their manager, and in one's editor set the tier and the note."""

import json
import shutil

from apps.rig import install
from apps.rig.app import App, free_port, listening
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, turn
from apps.rig.node import confine_node

PIN, TIERS = "apostrophe@4.32.2", ("Gold", "Gold plus", "Silver", "Bronze")
SITE = f"""
const choices = {json.dumps(["Basic", *TIERS])}.map((it) => ({{ label: it, value: it }}));
const add = {{
  email: {{ type: "string", label: "Email" }},
  tier: {{ type: "select", label: "Tier", choices, def: "Basic" }},
  note: {{ type: "string", label: "Note" }},
}};
const seed = async (self) => {{
  const request = self.apos.task.getReq();
  await self.apos.user.insert(request, {{ title: "Clerk", username: "{USER}", password: "{PASSWORD}", role: "admin" }});
  for (const {{ name, email }} of require("./people.json"))
    await self.insert(request, {{ ...self.newInstance(), title: name, email }});
}};
require("apostrophe")({{
  shortName: "office", root: module,
  modules: {{
    "@apostrophecms/express": {{ options: {{ session: {{ secret: "for invented data only" }} }} }},
    customer: {{
      extend: "@apostrophecms/piece-type",
      options: {{ label: "Customer", pluralLabel: "Customers", autopublish: true }},
      fields: {{ add, group: {{ basics: {{ label: "Basics", fields: ["title", ...Object.keys(add)] }} }} }},
      tasks: (self) => ({{ seed: {{ usage: "Adds the people", task: () => seed(self) }} }}),
    }},
  }},
}});
"""
READ = """
const client = new (require("mongodb").MongoClient)(process.env.APOS_MONGODB_URI);
client.db().collection("aposDocs").find({ type: "customer", aposMode: "published" })
  .project({ title: 1, email: 1, tier: 1, note: 1, archived: 1 }).toArray()
  .then((all) => console.log(JSON.stringify(all))).then(() => client.close());
"""


class Apostrophe(App):
    stack = "Node, server-rendered with stacked dialogs in Vue, over MongoDB"
    words = ("Customers",)

    def start(self):
        (self.folder / "node_modules").symlink_to(install.npm(PIN))
        self.write("package.json", json.dumps({"dependencies": {"apostrophe": "*"}}))
        (data := self.folder / "data").mkdir()
        server, port = install.conda("mongodb") / "mongod", free_port()
        self.spawn(server, "--dbpath", data, "--bind_ip", "127.0.0.1", "--port", port, "--nounixsocket")
        self.wait(lambda: listening(port))
        confine_node(self)
        self.environment["PATH"] = f"{install.conda('nodejs=22')}:{self.environment['PATH']}"
        self.environment |= {"APOS_MONGODB_URI": f"mongodb://127.0.0.1:{port}/office", "APOS_RELEASE_ID": "1"}
        self.environment |= {"NODE_ENV": "production", "ADDRESS": "127.0.0.1", "PORT": str(self.port)}
        self.write("app.js", SITE)
        self.write("modules/@apostrophecms/home-page/views/page.html", "{% extends data.outerLayout %}")
        self.write("people.json", json.dumps(PEOPLE))

        def build(folder):
            self.run("node", "app.js", "@apostrophecms/asset:build")
            shutil.copytree(self.folder / "public", folder / "public")

        self.copy(install.cached("apostrophe", PIN, build))
        self.run("node", "app.js", "customer:seed")
        self.serve("node", "app.js", path="/login")

    def values(self, number):
        return {"tier": turn(number, *TIERS), "note": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("input[type=text]")

    def perform(self, person, row):
        person.click(person.see("button", "Customers"))
        person.enter(".apos-modal .apos-toolbar input[type=text]", row["name"])
        person.page.wait_for_timeout(1500)
        person.click(person.see("td button", row["name"]))
        person.choose("[data-apos-field=tier] select", row["tier"])
        person.enter("[data-apos-field=note] input", row["note"])
        person.click(person.see("button", "Save"))
        person.see("[data-apos-field=note]").wait_for(state="hidden")

    def records(self):
        return {int(it["email"][1:].split("@")[0]): it for it in json.loads(self.run("node", "-e", READ))}
