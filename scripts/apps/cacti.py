"""Cacti: search the sites, and set one's address and notes."""

import hashlib

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, STREETS, USER
from apps.rig.servers import PHP, load_mariadb, serve_php, start_mariadb

SETTINGS = """<?php
$database_type = 'mysql'; $database_default = 'office'; $database_hostname = '127.0.0.1'; $database_port = '{port}';
$database_username = '{user}'; $database_password = '{password}'; $database_ssl = false;
$poller_id = 1; $url_path = '/'; $cacti_session_name = 'Cacti';
"""


class Cacti(App):
    stack = "PHP, panes loaded by jQuery"
    words = ("Sites",)

    def start(self):
        install.system(*PHP)
        self.copy(install.debian("cacti"))
        root = self.folder / "usr/share/cacti"
        self.write("etc/cacti/debian.php", SETTINGS.format(port=start_mariadb(self), user=USER, password=PASSWORD))
        load_mariadb(self, (root / "conf_templates/cacti.sql").read_text(encoding="utf-8"))
        self.sql("update version set cacti = :it", {"it": (root / "site/include/cacti_version").read_text().strip()})
        account = {"user": USER, "digest": hashlib.md5(PASSWORD.encode()).hexdigest()}
        self.sql("update user_auth set username=:user, password=:digest, must_change_password='' where id=1", account)
        self.sql("insert into sites (id, name, city, notes, zoom) values (:id, :name, :city, '', 12)", PEOPLE)
        self.sql("replace into settings values ('path_cactilog', :log)", {"log": str(self.write("cacti.log", ""))})
        serve_php(self, root / "site", "/index.php")

    def values(self, number):
        return {"street": STREETS[number], "notes": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("#login_username")

    def perform(self, person, row):
        person.wait_for("#menu_management")
        if not person.see("#menu a[href*='sites.php']").count():
            person.click("#menu_management > a")
        person.click("#menu a[href*='sites.php']")
        person.enter("#filter", row["name"])
        person.press("Enter")
        person.pause(5)
        person.click(person.see("a.linkEditMain", row["name"]))
        person.enter("#address1", row["street"])
        person.enter("#notes", row["notes"])
        person.click("input[value=Save]")
        person.wait_for("#messageContainer")

    def records(self):
        return self.table("select id, name, city, address1 street, notes from sites")
