"""Tiny Tiny RSS: in the preferences, search the users, and in a dialog set one's e-mail address and access level."""

import hashlib

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn, unique_name
from apps.rig.servers import PHP, load_mariadb, serve_php, start_mariadb

SETTINGS = """<?php $dbtype = 'mysql'; $dbserver = '127.0.0.1'; $dbname = 'office';
$dbport = {port}; $dbuser = '{user}'; $dbpass = '{password}'; """


class TinyTinyRss(App):
    stack = "PHP, a single page with Dojo"
    words = ("Users",)

    def start(self):
        install.system(*PHP)
        self.copy(install.debian("tt-rss"))
        site = self.folder / "usr/share/tt-rss/www"
        self.write("etc/tt-rss/database.php", SETTINGS.format(port=start_mariadb(self), user=USER, password=PASSWORD))
        for path in "/etc/", "/var/":
            self.edit("etc/tt-rss/config.php", f"'{path}", f"'{self.folder}{path}")
        self.edit("etc/tt-rss/config.php", "%SELF_URL_PATH", f"{self.origin}/")
        self.edit("etc/tt-rss/config.php", "'CHECK_FOR_UPDATES', true", "'CHECK_FOR_UPDATES', false")
        load_mariadb(self, (site / "../schema/ttrss_schema_mysql.sql").read_text())
        account = {"user": USER, "digest": f"SHA1:{hashlib.sha1(PASSWORD.encode()).hexdigest()}"}
        self.sql("update ttrss_users set login = :user, pwd_hash = :digest", account)
        self.sql("alter table ttrss_users modify login varchar(120) collate utf8_bin")
        people = [person | {"name": unique_name(person)} for person in PEOPLE]
        self.sql("insert into ttrss_users (id, login, pwd_hash, email) values (:id, :name, '', :email)", people)
        serve_php(self, site, "/prefs.php", never_root=True)

    def values(self, number):
        return {"email": f"desk{number}@example.test", "level": turn(number, "Power User", "User")}

    def sign_in(self, person):
        person.sign_in("[name=login]")

    def perform(self, person, row):
        person.click("#pref-tabs_tablist_userConfigTab")
        person.enter("#user_search", row["name"])
        person.click(person.page.get_by_role("button", name="Search"))
        person.pause(8)
        person.click(person.see("td", f"person {row['name']}"))
        person.click("#access_level")
        person.click(person.see(".dijitMenuItemLabel", row["level"]))
        person.enter(".dijitDialog [name=email]", row["email"])
        person.click(person.see(".dijitDialog .dijitButtonText", "Save"))
        person.pause(8)

    def records(self):
        return self.table("select id, login, email, if(access_level, 'Power User', 'User') level from ttrss_users")
