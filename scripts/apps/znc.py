"""ZNC's web administration: find a user in the list, and on their form set the quit message and a limit."""

import hashlib
import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import unprivileged

SETTINGS = """Version = 1.8.2
LoadModule = webadmin
ProtectWebSessions = false
<Listener web>
Host = 127.0.0.1
Port = {port}
IPv4 = true
IPv6 = false
AllowIRC = false
</Listener>
"""
ACCOUNT = """<User {user}>
Pass = sha256#{digest}#salt#
Admin = {admin}
Nick = {user}
AltNick = {user}_
Ident = {user}
RealName = {name}
{more}
</User>
"""


class Znc(App):
    stack = "C++, server-rendered"
    key = ("id",)
    words = ("Manage Users",)

    def start(self):
        # It looks for its modules and skins in its data folder as well as in the system's.
        root = install.debian("znc")
        self.run("cp", root / "usr/bin/znc", ".")
        self.copy(root / "usr/lib/znc", "modules")
        self.copy(root / "usr/share/znc/modules", "modules")
        self.copy(root / "usr/share/znc/webskins", "webskins")
        digest = hashlib.sha256(f"{PASSWORD}salt".encode()).hexdigest()
        text = SETTINGS.format(port=self.port) + ACCOUNT.format(user=USER, digest=digest, admin=1, name=USER, more="")
        for person in PEOPLE:
            more = turn(person["id"], "", "QuitMsg = Gone home", "MaxNetworks = 3")
            text += ACCOUNT.format(user=f"p{person['id']}", digest=digest, admin=0, name=person["name"], more=more)
        self.write("configs/znc.conf", text)
        self.serve("./znc", "--foreground", "--datadir", self.folder, **unprivileged(self.folder))

    def values(self, number):
        return {"QuitMsg": NOTES[number], "MaxNetworks": 4 + number}

    def sign_in(self, person):
        person.sign_in("[name=user]")

    def perform(self, person, row):
        person.follow(person.see("a", "Manage Users"))
        person.follow(person.row(f"p{row['id']}").locator("a[href*=edituser]"))
        person.enter("[name=quitmsg]", row["QuitMsg"])
        person.enter("[name=maxnetworks]", row["MaxNetworks"])
        person.follow("[name=submit_return]")

    def records(self):
        text, found = (self.folder / "configs/znc.conf").read_text(encoding="utf-8"), {}
        for number, lines in re.findall(r"<User p(\d+)>(.*?)</User>", text, re.DOTALL):
            fields = dict(re.findall(r"^\s*(Nick|RealName|QuitMsg|MaxNetworks) = (.*)", lines, re.MULTILINE))
            found[int(number)] = {"QuitMsg": "%znc%", "MaxNetworks": "1"} | fields
        return found
