"""FUXA: find a user in the table of all, and in the dialog add the user to a group."""

import json
import shutil
from pathlib import Path

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PEOPLE, turn
from apps.rig.node import confine_node

PIN = "@frangoteam/fuxa@1.3.4"
GROUPS = {"Operator": 2, "Engineer": 4, "Supervisor": 8}
OPERATOR = "insert into users (username, fullname, password, groups, info) values ('p' || :id, :name, 'x', 1, '{}')"


def build(folder):
    """Its SQLite binding is compiled here, with the headers that come with Node."""
    install.system("libsqlite3-dev", "g++", "make")
    install.call("npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", PIN)
    modules, node = folder / "node_modules", Path(shutil.which("node")).resolve().parents[1]
    install.call(modules / ".bin/node-gyp", "rebuild", f"--nodedir={node}", "--sqlite=/usr", cwd=modules / "sqlite3")


class Fuxa(App):
    stack = "Node, single-page (Angular Material)"
    words = ("Username",)

    def start(self):
        home = install.cached("fuxa", PIN, build) / "node_modules/@frangoteam/fuxa"
        changes = json.dumps({"uiHost": "127.0.0.1", "uiPort": self.port, "hideEditorOnboarding": True})
        self.write(
            "_appdata/settings.js", f"module.exports = {{...require('{home}/settings.default.js'), ...{changes}}}"
        )
        confine_node(self)
        self.serve("node", home / "main.js", "--userDir", self.folder, "--port", self.port, path="/users")
        self.database = f"sqlite:///{self.folder}/_appdata/users.fuxap.db"
        self.sql(OPERATOR, PEOPLE)

    def values(self, number):
        return {"group": turn(number, *GROUPS)}

    def perform(self, person, row):
        person.click(person.row(row["name"], "mat-row").locator("button").first)
        person.click(person.see("mat-list-option", row["group"]))
        person.click(person.see("button", "OK"))
        person.see("mat-dialog-container").wait_for(state="hidden")

    def records(self):
        return self.table("select substr(username, 2) id, fullname, groups from users where username like 'p%'")

    def expected(self, record, row):
        return record | {"groups": record["groups"] | GROUPS[row["group"]]}
