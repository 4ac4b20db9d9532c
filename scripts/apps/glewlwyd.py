"""Glewlwyd: search the users, and in a dialog set one's e-mail address and add a scope from a menu."""

import base64
import hashlib

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn

SCOPES = "billing", "billing_read", "archive"
SALT = "0123456789abcdef"


class Glewlwyd(App):
    stack = "C, a single page with React and Bootstrap"
    words = ("Users",)

    def start(self):
        install.system("fonts-fork-awesome", "sqlite3")
        root = install.debian("glewlwyd", "glewlwyd-common")
        self.run("cp", "-rL", root / "usr/share/glewlwyd/webapp", "site")
        self.run("rm", "-r", "site/config.json")
        self.run("cp", root / "usr/share/glewlwyd/templates/config.json", "site")
        settings = self.write(
            "conf", (root / "usr/share/glewlwyd/templates/glewlwyd-debian.conf.properties").read_text()
        )
        for old, new in {
            "port=4593": f'port={self.port}\nbind_address="127.0.0.1"\nstatic_files_path="{self.folder}/site/"',
            "_G_EXTRNAL_URL_": self.origin,
            "/var/log": self.folder,
            "/usr/lib": root / "usr/lib",
            '@include "/etc/glewlwyd/glewlwyd-db.conf"': 'database = {type = "sqlite3"; path = "office.sqlite"};',
        }.items():
            self.edit(settings, old, new)
        schema = (root / "usr/share/dbconfig-common/data/glewlwyd/install/sqlite3").read_text()
        self.run("sqlite3", "office.sqlite", input=f"pragma synchronous = off;\n{schema}")
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        digest = hashlib.pbkdf2_hmac("sha256", PASSWORD.encode(), SALT.encode(), 1000) + SALT.encode()
        self.sql("update g_user set gu_username = :user", {"user": USER})
        self.sql("update g_user_password set guw_password = :it", {"it": base64.b64encode(digest).decode()})
        self.sql(
            "insert into g_user (gu_id, gu_username, gu_name, gu_email) values (:id, 'p' || :id, :name, :email)", PEOPLE
        )
        self.sql("insert into g_scope (gs_name, gs_display_name) values (:it, :it)", [{"it": it} for it in SCOPES])
        self.serve(root / "usr/bin/glewlwyd", "-c", settings)

    def values(self, number):
        return {"email": f"new.{number}@example.test", "scope": turn(number, *SCOPES)}

    def sign_in(self, person):
        person.follow("button[title='Log in']")
        person.sign_in("#username")
        person.follow(person.see("button", "Continue"))

    def perform(self, person, row):
        person.wait_for("[title=Edit]")
        person.enter("[type=search]", row["name"])
        person.press("Enter")
        person.see("td", "Aiko Berg").wait_for(state="hidden")
        person.click(edit := person.row(row["name"]).locator("[title=Edit]"))
        person.wait_for(".modal:focus")  # It takes the focus once it has slid in.
        person.enter("#modal-edit-email", row["email"])
        person.click("#modal-edit-scope")
        person.click(person.see(".modal .dropdown-item", row["scope"]))
        person.click(person.see(".modal button", "OK"))
        person.wait_for("td", row["email"])
        person.see(".modal").wait_for(state="hidden")
        person.click(edit)
        person.wait_for("#modal-edit-email")

    def records(self):
        scopes = self.grouped("select gu_id, gus_name from g_user_scope_user join g_user_scope using (gus_id)")
        users = self.table("select gu_id id, gu_username, gu_name, gu_enabled, gu_email email from g_user")
        return {number: fields | {"scopes": scopes.get(number)} for number, fields in users.items()}

    def expected(self, record, row):
        return record | {"email": row["email"], "scopes": [*record["scopes"], (row["scope"],)]}
