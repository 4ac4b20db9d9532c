"""Signal K: click a user in the list of all, and in the form below it change the user's permissions."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn, unique_name
from apps.rig.node import confine_node

RIGHTS = {"Read/Write": "readwrite", "Admin": "admin"}
UNUSED = "appstore", "mfd_webapp", "nmea-tcp", "tcp", "wasm"
SETTINGS = {
    "mdns": False,
    "interfaces": dict.fromkeys(UNUSED, False),
    "pipedProviders": [],
    "security": {"strategy": "./tokensecurity"},
}
OFFLINE = 'globalThis.fetch = async () => { throw new Error("Outside fetches are turned off.") };'


class SignalK(App):
    stack = "Node, single-page (React with Bootstrap)"
    words = ("Users",)

    def start(self):
        modules = install.npm("signalk-server@2.23.0")
        digest = self.run("node", "-p", f"require('{modules}/bcryptjs').hashSync('{PASSWORD}')").strip()
        users = [{"username": unique_name(person), "type": "readonly"} for person in PEOPLE]
        users.append({"username": USER, "type": "admin", "password": digest})
        self.write("security.json", json.dumps({"users": users, "secretKey": "for invented data only"}))
        self.write("settings.json", json.dumps(SETTINGS))
        self.environment |= {"PORT": str(self.port), "DISABLEPLUGINS": "1", "SIGNALK_DISABLE_SERVER_UPDATES": "1"}
        confine_node(self)
        home = self.copy(modules / "signalk-server", "server")
        (home / "node_modules").symlink_to(modules)  # It looks for its pages there.
        program = "--require", self.write("offline.cjs", OFFLINE), home / "bin/signalk-server"
        self.serve("node", *program, "-c", self.folder, path="/admin/#/security/users")

    def values(self, number):
        return {"rights": turn(number, *RIGHTS)}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.click(person.see("td", row["name"]))
        person.choose("select[name=type]", row["rights"])
        person.click(person.see("button", "Apply"))
        person.see("select[name=type]").wait_for(state="hidden")

    def records(self):
        users = json.loads((self.folder / "security.json").read_text(encoding="utf-8"))["users"]
        ids = {unique_name(person): person["id"] for person in PEOPLE}
        return {ids.get(user["username"], -place): user for place, user in enumerate(users)}

    def expected(self, record, row):
        return record | {"type": RIGHTS[row["rights"]]}
