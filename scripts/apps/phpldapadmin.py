"""phpLDAPadmin: unfold the tree, open a person, set a street, and confirm the table of changes."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import STREETS
from apps.rig.directory import ADMIN, BASE, read_directory, start_directory
from apps.rig.servers import PHP, serve_php

SETTINGS = """<?php
$config->custom->appearance['hide_template_warning'] = true;
$servers = new Datastore();
$servers->newServer('ldap_pla');
$servers->setValue('server', 'name', 'Staff');
$servers->setValue('server', 'host', '127.0.0.1');
$servers->setValue('server', 'port', {port});
$servers->setValue('server', 'base', ['{base}']);
$servers->setValue('login', 'auth_type', 'session');
"""


class PhpLdapAdmin(App):
    stack = "PHP, server-rendered panes, over OpenLDAP"
    key = ("id",)
    words = ("Staff",)

    def start(self):
        install.system(*PHP)
        root, port = install.debian("phpldapadmin"), start_directory(self)
        site = self.copy(root / "usr/share/phpldapadmin", "usr/share/phpldapadmin")
        self.copy(root / "etc/phpldapadmin", "etc/phpldapadmin")
        for name in site / "config/config.php", "etc/phpldapadmin/config.php":
            self.write(name, SETTINGS.format(port=port, base=BASE))
        serve_php(self, site / "htdocs")

    def values(self, number):
        return {"street": STREETS[number]}

    def sign_in(self, person):
        person.click(person.see("#ajSID_1 a", "login"))
        person.sign_in("#login", ADMIN)

    def perform(self, person, row):
        for branch in "dc=example", "ou=people":
            line = person.see(".treemenudiv").filter(has_text=branch).last
            if line.locator("img[alt='+-'][src*=expand]").count():
                person.click(line.locator("img[alt='+-']"))
                person.pause(3)
        person.click(person.see("a.phplm", f"uid={row['id']}"))
        person.enter("[name='new_values[street][0]']", row["street"])
        person.click("input[value='Update Object']")
        person.wait_for("table.result_table")
        person.click("input[value='Update Object']")
        person.wait_for("tr.updated")

    def records(self):
        return read_directory(self)
