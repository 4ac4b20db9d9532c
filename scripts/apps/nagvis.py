"""NagVis: in the window that manages users, pick one from the list and move a role over to the selected ones."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn, unique_name
from apps.rig.servers import serve_php

SETTINGS = """[global]
language_detection="config"
[paths]
base="{folder}/usr/share/nagvis/"
htmlbase="/nagvis"
[backend_live_1]
backendtype="mklivestatus"
socket="unix:{folder}/no-monitor"
"""
DIGEST = f"require 'server/core/defines/global.php'; echo sha1(AUTH_PASSWORD_SALT . '{PASSWORD}');"


class NagVis(App):
    stack = "PHP, server-rendered forms in a window of its own script"
    words = ("Modify User",)

    def start(self):
        self.copy(install.debian("nagvis"))
        site = self.folder / "usr/share/nagvis/share"
        for name in "defines/global.php", "classes/GlobalMainCfg.php":
            for place in "/etc/", "/var/cache/":
                self.edit(site / "server/core" / name, f"'{place}", f"'{self.folder}{place}")
        # It would stop at each use of what PHP 8.2 has deprecated.
        handler = site / "server/core/functions/nagvisErrorHandler.php"
        self.edit(handler, '"nagvisExceptionErrorHandler"', '"nagvisExceptionErrorHandler", E_ALL & ~E_DEPRECATED')
        self.write("etc/nagvis/nagvis.ini.php", SETTINGS.format(folder=self.folder))
        self.write("usr/share/nagvis/share/var/tmpl/cache/.keep", "")
        for name in "cache", "compile":
            self.write(f"var/cache/nagvis/tmpl/{name}/.keep", "")
        (self.write("www/index.html", "").parent / "nagvis").symlink_to(site)
        serve_php(self, self.folder / "www", "/nagvis/frontend/nagvis-js/index.php")
        self.database = f"sqlite:///{self.folder}/etc/nagvis/auth.db"
        account = {"user": USER, "digest": self.run("php", "-r", DIGEST, cwd=site)}
        self.sql("update users set name = :user, password = :digest where userId = 1", account)
        users = [person | {"name": unique_name(person)} for person in PEOPLE]
        self.sql("insert into users (userId, name, password) values (:id, :name, 'unused')", users)

    def values(self, number):
        return {"role": turn(number, "Managers", "Users (read-only)", "Guests")}

    def sign_in(self, person):
        person.sign_in("[name=_username]")

    def perform(self, person, row):
        person.click("#user-ddheader")
        person.click(person.see("a", "Manage Users"))
        # The page has its own `Element`, which breaks the way that `choose` reads the options.
        names = person.see("#edit [name=user_id]").inner_text().splitlines()
        person.click("#edit [name=user_id]")
        person.press(*["ArrowDown"] * names.index(row["name"]), "Enter")
        person.click(person.see("[name=roles_available] option", row["role"]))
        person.click("#edit [name=add]")
        person.click("#edit [type=submit]")
        person.wait_for(".success")

    def records(self):
        return self.table("""select userId id, name, (select group_concat(r.name) from roles r
            join users2roles m using (roleId) where m.userId = u.userId) role from users u""")
