"""Homebridge UI: find a user's card among all the others, and in its dialog set the user name and the admin switch."""

import hashlib
import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn
from apps.rig.node import confine_node

NO_CALLS = """
// It would ask for lists of plug-ins and for updates, and has no setting against that.
require("net").Socket.prototype.connect = function () {
  process.nextTick(() => this.destroy(new Error("This copy makes no connections.")));
  return this;
};
"""


class Homebridge(App):
    stack = "Node (NestJS), single-page (Angular with Bootstrap dialogs)"
    words = ("Users",)

    def start(self):
        home = install.npm("homebridge-config-ui-x@5.10.0") / "homebridge-config-ui-x"
        bridge = {"name": "Office", "username": "0E:00:00:00:00:01", "pin": "031-45-154", "port": 51826}
        settings = {"platform": "config", "name": "Config", "host": "127.0.0.1", "port": self.port, "lang": "en"}
        settings |= {"disableServerMetricsMonitoring": True, "scheduledBackupDisable": True}
        self.write("config.json", json.dumps({"bridge": bridge, "platforms": [settings]}))
        login = {
            "salt": "salt",
            "hashedPassword": hashlib.pbkdf2_hmac("sha512", PASSWORD.encode(), b"salt", 1000).hex(),
        }
        users = [{"id": 1, "name": "Clerk", "username": USER, "admin": True}]
        users += [{"id": it["id"], "name": it["name"], "username": f"p{it['id']}", "admin": False} for it in PEOPLE]
        self.write("auth.json", json.dumps([user | login for user in users]))
        confine_node(self)
        self.environment["NODE_OPTIONS"] += f" --require {self.write('no-calls.cjs', NO_CALLS)}"
        self.serve("node", home / "dist/bin/standalone.js", "-U", self.folder, path="/users")

    def values(self, number):
        return {"username": f"desk.{number + 1}", "admin": turn(number, "yes", "no")}

    def sign_in(self, person):
        person.sign_in("[formcontrolname=username]")

    def perform(self, person, row):
        person.click(person.row(row["name"], ".card").locator("button").first)
        person.enter("[formcontrolname=username]", row["username"])
        if person.page.locator("[formcontrolname=admin]").is_checked() != (row["admin"] == "yes"):
            person.click("[formcontrolname=admin] + label")
        person.click(person.see(".modal button", "Save"))
        person.see(".modal").wait_for(state="hidden")

    def records(self):
        users = json.loads((self.folder / "auth.json").read_text(encoding="utf-8"))
        return {user["id"]: user | {"admin": "yes" if user["admin"] else "no"} for user in users}
