"""phpLDAPadmin: unfold the tree, open a person, set a street, and confirm the table of changes."""

import base64
import re

from apps.rig import install
from apps.rig.app import App, free_port, listening
from apps.rig.data import PASSWORD, PEOPLE, STREETS, USER
from apps.rig.servers import PHP, serve_php

BASE = "dc=example,dc=test"
ADMIN = f"cn={USER},{BASE}"
DIRECTORY = """include {root}/etc/ldap/schema/core.schema
include {root}/etc/ldap/schema/cosine.schema
include {root}/etc/ldap/schema/inetorgperson.schema
modulepath {root}/usr/lib/ldap
moduleload back_mdb
database mdb
directory .
suffix "{base}"
rootdn "{admin}"
rootpw {password}
"""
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
PERSON = """
dn: uid={id},ou=people,{base}
objectClass: inetOrgPerson
uid: {id}
cn: {name}
sn: {name}
mail: {email}
street: 1 Old Road
"""


class PhpLdapAdmin(App):
    stack = "PHP, server-rendered panes, over OpenLDAP"
    key = ("id",)
    words = ("Staff",)

    def start(self):
        install.system(*PHP)
        self.root, port = install.debian("phpldapadmin", "slapd"), free_port()
        site = self.copy(self.root / "usr/share/phpldapadmin", "usr/share/phpldapadmin")
        self.copy(self.root / "etc/phpldapadmin", "etc/phpldapadmin")
        self.environment["LD_LIBRARY_PATH"] = str(next(self.root.glob("usr/lib/*-linux-gnu")))
        self.write("slapd.conf", DIRECTORY.format(root=self.root, base=BASE, admin=ADMIN, password=PASSWORD))
        top = f"dn: {BASE}\nobjectClass: domain\n\ndn: ou=people,{BASE}\nobjectClass: organizationalUnit\n"
        entries = top + "".join(PERSON.format(base=BASE, **person) for person in PEOPLE)
        self.run(self.root / "usr/sbin/slapadd", "-f", "slapd.conf", input=entries)
        self.spawn(self.root / "usr/sbin/slapd", "-f", "slapd.conf", "-h", f"ldap://127.0.0.1:{port}", "-d", 0)
        self.wait(lambda: listening(port))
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
        text = self.run(self.root / "usr/sbin/slapcat", "-f", "slapd.conf", "-o", "ldif-wrap=no")
        found = {}
        for entry in text.split("\n\n")[2:-1]:
            lines = re.findall(r"^(uid|cn|sn|mail|street):(:?) (.*)", entry, re.MULTILINE)
            fields = {name: base64.b64decode(value).decode() if coded else value for name, coded, value in lines}
            found[int(fields["uid"])] = fields
        return found
