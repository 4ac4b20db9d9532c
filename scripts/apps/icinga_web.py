"""Icinga Web: search its own roles, and set the users and the groups that one is given to."""

import configparser

from apps.icinga_director import SETTINGS, set_up
from apps.rig.app import App
from apps.rig.data import PEOPLE, turn
from apps.rig.servers import serve_php


class IcingaWeb(App):
    stack = "PHP, columns loaded by jQuery that refresh themselves"
    key = ("id",)
    words = ("Roles",)

    def start(self):
        roles = "".join(f'\n[Team {it["id"]}]\nusers = "p{it["id"]}"' for it in PEOPLE)
        settings = {name: SETTINGS[name] for name in ("config", "authentication", "resources")}
        home = set_up(self, settings | {"roles": SETTINGS["roles"] + roles})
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
