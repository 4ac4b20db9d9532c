"""Zabbix: filter the hosts, and in a dialog set one's description and whether it is enabled."""

import gzip

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, turn, unique_name
from apps.rig.servers import PHP, load_mariadb, serve_php, start_mariadb

SETTINGS = """<?php
$DB = ['TYPE' => 'MYSQL', 'SERVER' => '127.0.0.1', 'PORT' => '{port}', 'DATABASE' => 'office', 'USER' => '{user}',
    'PASSWORD' => '{password}', 'DOUBLE_IEEE754' => true];
"""


class Zabbix(App):
    stack = "PHP, server-rendered with dialogs loaded by script"
    words = ("Hosts",)

    def start(self):
        install.system(*PHP)
        root = install.debian("zabbix-frontend-php", "zabbix-server-mysql")
        site = self.copy(root / "usr/share/zabbix", "usr/share/zabbix")
        settings = SETTINGS.format(port=start_mariadb(self), user=USER, password=PASSWORD)
        self.write(site / "conf/zabbix.conf.php", settings)
        self.edit(site / "include/classes/core/CConfigFile.php", "/etc/zabbix", site / "conf")
        load_mariadb(self, "alter database office collate utf8mb4_bin")
        for name in "schema", "images", "data":
            load_mariadb(
                self, gzip.decompress((root / f"usr/share/zabbix-server-mysql/{name}.sql.gz").read_bytes()).decode()
            )
        self.sql("update config set server_check_interval = 0, default_lang = 'en_GB'")  # There is no server to ask.
        digest = self.run("php", "-r", f"echo password_hash('{PASSWORD}', PASSWORD_BCRYPT);")
        self.sql("update users set username=:user, passwd=:digest where userid=1", {"user": USER, "digest": digest})
        hosts = [person | {"name": unique_name(person)} for person in PEOPLE]
        self.sql("insert into hosts (hostid, host, name, description) values (100000 + :id, :id, :name, '')", hosts)
        self.sql("insert into hosts_groups values (100000 + :id, 100000 + :id, 2)", hosts)
        serve_php(self, site, "/index.php?request=zabbix.php%3Faction%3Dhost.list")

    def values(self, number):
        return {"description": NOTES[number], "enabled": turn(number, "no", "yes", "no")}

    def sign_in(self, person):
        person.sign_in("#name")

    def perform(self, person, row):
        person.enter("#filter_host", row["name"])
        person.submit()
        person.click(person.see("td a", row["name"]))
        person.enter(".overlay-dialogue #description", row["description"])
        person.tick(".overlay-dialogue #status", row["enabled"])
        person.follow(person.see(".overlay-dialogue button", "Update"))

    def records(self):
        return self.table("""select hostid - 100000 id, host, name, description, if(status, 'no', 'yes') enabled
            from hosts where hostid > 100000""")
