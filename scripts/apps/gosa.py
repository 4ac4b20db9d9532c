"""GOsa: search the users, and set one's telephone number and department."""

import base64
import hashlib
import re

from apps.rig import install
from apps.rig.app import App, free_port, listening
from apps.rig.data import PASSWORD, PEOPLE, USER, turn
from apps.rig.directory import ADMIN, BASE, DIRECTORY
from apps.rig.servers import PHP, serve_php

SCHEMAS = "samba3", "gosystem", "gofon", "gofax", "goto", "goserver", "gosa-samba3", "trust"
TOP = """dn: {base}
objectClass: domain
objectClass: gosaDepartment
objectClass: gosaAcl
objectClass: extensibleObject
ou: example
description: Office
gosaAclEntry: 0:psub:{clerk}:all/all;cmdrw

dn: ou=people,{base}
objectClass: organizationalUnit
"""
PERSON = """
dn: uid={uid},ou=people,{base}
objectClass: inetOrgPerson
objectClass: organizationalPerson
objectClass: person
objectClass: gosaAccount
uid: {uid}
cn: {0} {1}
givenName: {0}
sn: {1}
"""


class Gosa(App):
    stack = "PHP, server-rendered with Prototype, over OpenLDAP"
    words = ("Users",)

    def start(self):
        install.system(*PHP, "smarty4", "smarty-gettext", "gettext")
        self.copy(install.debian("gosa", "gosa-schema"))
        site, template = self.folder / "usr/share/gosa", self.folder / "usr/share/doc/gosa/gosa.conf"
        for source in "usr/sbin/update-gosa", *site.glob("include/*.inc"):
            text = (self.folder / source).read_text(encoding="utf-8")
            self.write(source, re.sub(r"/(etc|usr/share|usr/share/doc|var/\w+)/gosa", rf"{self.folder}\g<0>", text))
        for name in "var/spool/gosa", "var/cache/gosa/tmp":
            self.write(f"{name}/.keep", "")
        for step in "rescan-classes", "rescan-images":
            self.run("php", self.folder / "usr/sbin/update-gosa", step, cwd=site)
        values = {"location": "Office", "base": BASE, "connection": self.start_directory(), "admin": ADMIN}
        values |= {"password": PASSWORD, "instanceUUID": "office"}
        text = template.read_text().replace("{$config_checksum}", hashlib.md5(template.read_bytes()).hexdigest())
        text = re.sub(r"(?s)\{if .*\{/if\}|\{/?literal\}", "", text).replace('warnSSL="true"', 'warnSSL="false"')
        text = text.replace("<main ", '<main accountPrimaryAttribute="uid" ')
        self.write("etc/gosa/gosa.conf", re.sub(r"\{\$cv\.(\w+)\}", lambda found: values[found[1]], text))
        self.environment["PHP_INI_SCAN_DIR"] = f":{self.write('ini/gosa.ini', 'memory_limit = 512M').parent}"
        serve_php(self, site / "html", "/main.php")

    def start_directory(self):
        root, address = install.debian("slapd"), f"ldap://127.0.0.1:{(port := free_port())}"
        self.environment["LD_LIBRARY_PATH"] = str(next(root.glob("usr/lib/*-linux-gnu")))
        schemas = [root / "etc/ldap/schema/nis", *(self.folder / "etc/ldap/schema/gosa" / name for name in SCHEMAS)]
        settings = DIRECTORY.format(root=root, base=BASE, admin=ADMIN, password=PASSWORD)
        self.write(
            "slapd.conf",
            settings.replace("modulepath", "".join(f"include {it}.schema\n" for it in schemas) + "modulepath"),
        )
        entries = TOP.format(base=BASE, clerk=base64.b64encode(f"uid={USER},ou=people,{BASE}".encode()).decode())
        entries += PERSON.format("Desk", "Clerk", uid=USER, base=BASE) + f"userPassword: {PASSWORD}\n"
        entries += "".join(PERSON.format(*it["name"].split(" ", 1), uid=f"p{it['id']}", base=BASE) for it in PEOPLE)
        self.run(root / "usr/sbin/slapadd", "-q", "-f", "slapd.conf", input=entries)
        self.spawn(root / "usr/sbin/slapd", "-f", "slapd.conf", "-h", address, "-d", 0)
        self.wait(lambda: listening(port))
        return address

    def values(self, number):
        return {
            "phone": f"+44 20 7946 0{100 + number}",
            "department": turn(number, "Sales", "Sales support", "Post room"),
        }

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        first, last = row["name"].split(" ", 1)
        person.follow(person.see("a,div,span", "Users").last)
        person.enter("#search_filter", row["name"])
        person.submit()
        person.follow(user := person.see(person.see("tr").filter(has=person.see("a", first)).locator("a"), last))
        person.enter("[name=ou]", row["department"])
        person.enter("[name=telephoneNumber]", row["phone"])
        person.follow("[name=edit_finish]")
        person.follow(user)

    def records(self):
        text = self.run(install.debian("slapd") / "usr/sbin/slapcat", "-f", "slapd.conf", "-o", "ldif-wrap=no")
        names = {"givenName": "first", "sn": "last", "telephoneNumber": "phone", "ou": "department"}
        return {
            int(uid[1]): {
                names[name]: value for name, value in re.findall(r"(?m)^(\w+):+ (.*)", entry) if name in names
            }
            for entry in text.split("\n\n")
            if (uid := re.search(r"(?m)^uid: p(\d+)", entry))
        }
