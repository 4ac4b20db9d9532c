"""Icinga Web: search its own roles, and set the users and the groups that one is given to."""

import configparser

from apps.icinga_director import MODULES, PACKAGES, SETTINGS
from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import PHP, load_mariadb, serve_php, start_mariadb


class IcingaWeb(App):
    stack = "PHP, columns loaded by jQuery that refresh themselves"
    key = ("id",)
    words = ("Roles",)

    def start(self):
        install.system(*PHP)
        self.copy(install.debian(*PACKAGES, *(f"icingaweb2-module-{name}" for name in MODULES), "icingacli"))
        home, port = self.folder / "usr/share/icingaweb2", start_mariadb(self)
        self.edit(home / "public/index.php", "require_once '", f"return require '{self.folder}")
        roles = "".join(f'\n[Team {it["id"]}]\nusers = "p{it["id"]}"' for it in PEOPLE)
        for name in "config", "authentication", "resources", "roles":
            text = SETTINGS[name].format(home=home, port=port, user=USER, password=PASSWORD)
            self.write(f"settings/{name}.ini", text + roles * (name == "roles") + "\n")
        self.environment |= {
            "ICINGAWEB_CONFIGDIR": str(self.folder / "settings"),
            "ICINGAWEB_STORAGEDIR": str(self.folder),
            "ICINGAWEB_LIBDIR": str(self.folder / "usr/share/icinga-php"),
        }
        load_mariadb(self, (home / "schema/mysql.schema.sql").read_text())
        digest = self.run("php", "-r", f"echo password_hash('{PASSWORD}', PASSWORD_BCRYPT);")
        self.sql(f"insert into icingaweb_user (name, active, password_hash) values ('{USER}', 1, :it)", {"it": digest})
        self.database = None  # The roles are kept in a file.
        serve_php(self, home / "public", "/role/list", routed=True)

    def values(self, number):
        return {"users": f"p{2000 + number},deputy{number}", "groups": turn(number, "Sales", "Night shift", "R&D")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("#col1 [name=q]", row["id"])
        person.press("Enter")
        person.see("td a", "all").wait_for(state="hidden")
        person.click(person.see("td a", f"Team {row['id']}"))
        person.enter("[name=users]", row["users"])
        person.enter("[name=groups]", row["groups"], by="keys")
        person.click(person.see("[name=btn_submit]").last)
        person.wait_for("#notifications .success")

    def records(self):
        roles = configparser.ConfigParser(interpolation=None)
        roles.read(self.folder / "settings/roles.ini", encoding="utf-8")
        return {
            int(name.split()[1]): {field: text.strip('"') for field, text in roles[name].items()}
            for name in roles
            if name.startswith("Team ")
        }
