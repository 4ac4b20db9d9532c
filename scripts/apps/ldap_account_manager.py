"""LDAP Account Manager: filter the users, and set one's street and job title."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, STREETS, turn
from apps.rig.directory import ADMIN, BASE, read_directory, start_directory
from apps.rig.servers import PHP, serve_php


class LdapAccountManager(App):
    stack = "PHP, server-rendered with jQuery, over OpenLDAP"
    words = ("Users",)

    def start(self):
        install.system(*PHP)
        root = install.debian("ldap-account-manager")
        site = self.copy(root / "usr/share/ldap-account-manager", "usr/share/ldap-account-manager")
        self.copy(root / "var/lib/ldap-account-manager", site)
        (site / "config/config.cfg").unlink()
        self.write(site / "config/config.cfg", "default: lam\nlogDestination: NONE\n")
        settings = (site / "config/addressbook.sample.conf").rename(site / "config/lam.conf")
        self.edit(settings, "localhost:389", f"127.0.0.1:{start_directory(self)}")
        self.edit(settings, "cn=Manager,dc=my-domain,dc=com", ADMIN)
        self.edit(settings, "dc=my-domain,dc=com", BASE)
        self.edit(settings, "useTLS: yes", "useTLS: no")
        self.edit(settings, "#uid;#givenName;#sn;#mail", "#uid;#cn;#mail")
        serve_php(self, site, "/templates/login.php")

    def values(self, number):
        return {"street": STREETS[number], "title": turn(number, "Buyer", "Senior Buyer", "Driver")}

    def sign_in(self, person):
        person.enter("[name=passwd]", PASSWORD)
        person.submit()

    def perform(self, person, row):
        person.enter("#filtercn", row["name"])
        person.submit()
        person.follow(person.row(row["name"]).locator("[title=Edit]").first)
        person.enter("[name=street_0]", row["street"])
        person.enter("[name=title_0]", row["title"])
        person.follow("[name=accountContainerSaveAccount]")

    def records(self):
        return read_directory(self)
