"""MeshCentral: filter the users, and on one's page set the real name and the address, each in a dialog."""

import json
import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, SUBJECTS, USER
from apps.rig.node import confine_node

SETTINGS = {
    "cert": "office.example.test", "portBind": "127.0.0.1", "exactPorts": True, "tlsOffload": True, "redirPort": 0,
    "mpsPort": 0, "WANonly": True, "amtScanner": False, "meshScanner": False, "selfUpdate": False,
    "agentTimeStampServer": False, "noAgentUpdate": 1, "autoBackup": False,
}  # fmt: skip
STORE = "meshcentral-data/meshcentral.db"


class MeshCentral(App):
    stack = "Node, single-page (plain JavaScript over a WebSocket)"
    key = ("id",)
    words = ("Real Name",)

    def start(self):
        confine_node(self)
        program = "node", install.npm("meshcentral@1.1.55") / "meshcentral"
        program += "--datapath", self.folder / "meshcentral-data", "--filespath", self.folder / "files"
        settings = {"settings": SETTINGS | {"port": self.port}, "domains": {"": {"allowedOrigin": True}}}
        self.write("meshcentral-data/config.json", json.dumps(settings))
        users = [
            {"_id": f"user//{it['id']}", "type": "user", "domain": "", "name": str(it["id"]), "email": it["email"]}
            for it in PEOPLE
        ]
        self.write(STORE, "".join(json.dumps(user | {"creation": 1700000000}) + "\n" for user in users))
        self.run(*program, "--createaccount", USER, "--pass", PASSWORD)
        self.run(*program, "--adminaccount", USER)
        self.serve(*program)

    def values(self, number):
        return {"realname": SUBJECTS[number]["name"], "email": f"desk{number}@example.com"}

    def sign_in(self, person):
        person.sign_in("#username")

    def perform(self, person, row):
        person.click("#LeftMenuMyUsers")
        person.enter("#UserSearchInput", row["id"])
        person.page.wait_for_timeout(800)
        person.click(
            person.see("#p3users span").filter(has_text=re.compile(f"^{row['id']},")), position={"x": 9, "y": 9}
        )
        for dialog, box, text in ("RealName", "#dp30realname", row["realname"]), ("Email", "#dp30email", row["email"]):
            person.click(f"[onclick*=p30showUser{dialog}ChangeDialog] > .hoverButton:last-child")
            person.enter(box, text)
            person.click("#idx_dlgOkButton")
            person.see("#p30html").get_by_text(text).wait_for()

    def records(self):
        """The store is a log, in which a record's last line counts."""
        lines = map(json.loads, (self.folder / STORE).read_text(encoding="utf-8").splitlines())
        users = (it for it in lines if it.get("type") == "user" and it["name"] != USER)
        return {int(it["name"]): {name: it.get(name) for name in ("realname", "email", "siteadmin")} for it in users}
