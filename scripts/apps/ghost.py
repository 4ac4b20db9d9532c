"""Ghost on MariaDB: search the members, and on one's page add a label and write a note."""

import shutil

import httpx

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import ONLY_ITSELF, start_mariadb

PIN, ADDRESS = "ghost@5.130.6", f"{USER}@example.test"
LABELS = "Donor", "Volunteer", "Former donor"
MEMBER = """insert into members (id, uuid, transient_id, name, email, status, created_at, created_by)
    values (lpad(:id, 24, '0'), uuid(), uuid(), :name, :email, 'free', from_unixtime(1700000000 + :id), '1')"""
LABEL = """insert into labels (id, name, slug, created_at, created_by)
    values (left(md5(:it), 24), :it, md5(:it), now(), '1')"""
OFFLINE = f"""
const response = require("http").ServerResponse.prototype, writeHead = response.writeHead;
response.writeHead = function (...given) {{
  this.setHeader("Content-Security-Policy", "{ONLY_ITSELF}");
  return writeHead.apply(this, given);
}};
"""


def build(folder):
    """Some of its dependencies are files in the package, so npm must run inside it."""
    shutil.copytree(install.npm_files(PIN), folder, dirs_exist_ok=True)
    install.call("npm", "pkg", "delete", "devDependencies", "optionalDependencies", cwd=folder)
    install.call("npm", "install", "--legacy-peer-deps", "--ignore-scripts", "--no-audit", "--no-fund", cwd=folder)


class Ghost(App):
    stack = "Node, single-page (Ember)"
    words = ("Members",)

    def start(self):
        home = install.cached("ghost", PIN, build)
        login = {"host": "127.0.0.1", "port": start_mariadb(self), "user": USER, "password": PASSWORD}
        self.environment |= {f"database__connection__{name}": str(value) for name, value in login.items()} | {
            "NODE_ENV": "office",  # It checks for updates only in "production" and "development".
            "url": self.origin,
            "server__host": "127.0.0.1",
            "server__port": str(self.port),
            "database__client": "mysql2",
            "database__connection__database": "office",
            "paths__contentPath": str(self.copy(home / "content", "content")),
            "privacy__useTinfoil": "true",
            "security__staffDeviceVerification": "false",
            "mail__transport": "stub",
        }
        self.serve("node", "-r", self.write("offline.js", OFFLINE), "index.js", path="/ghost/#/members", cwd=home)
        owner = {"name": "Clerk", "email": ADDRESS, "password": PASSWORD, "blogTitle": "Office"}
        setup = f"{self.origin}/ghost/api/admin/authentication/setup/"
        httpx.post(setup, json={"setup": [owner]}, trust_env=False, timeout=300).raise_for_status()
        self.sql(MEMBER, PEOPLE)
        self.sql(LABEL, [{"it": name} for name in LABELS])

    def values(self, number):
        return {"label": turn(number, *LABELS), "note": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=identification]", ADDRESS)

    def perform(self, person, row):
        person.enter("[placeholder^='Search members']", row["name"])
        person.pause(4)
        person.click(person.see("h3", row["name"]))
        person.click(".gh-member-label-input input")
        person.click(person.see("[role=option]").get_by_text(row["label"], exact=True))
        person.enter("#member-note", row["note"])
        person.click(person.see("button", "Save"))
        person.wait_for("button", "Saved")

    def records(self):
        return self.table("""select m.id, m.name, email, note, group_concat(l.name) label from members m
            left join members_labels on member_id = m.id left join labels l on l.id = label_id group by m.id""")
