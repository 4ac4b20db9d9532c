"""Radicale: find a calendar among the cards of all, and set its description."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, turn

SETTINGS = """[server]
hosts = 127.0.0.1:{port}
[auth]
type = htpasswd
htpasswd_filename = users
htpasswd_encryption = plain
[storage]
filesystem_folder = data
"""
DESCRIPTION = "C:calendar-description"


class Radicale(App):
    stack = "Python, single-page (plain JavaScript over CalDAV), with files"
    words = ("Logout",)

    def start(self):
        programs = install.pip("radicale==3.9.4")
        self.write("users", f"{USER}:{PASSWORD}\n")
        for person in PEOPLE:
            number = person["id"]
            properties = {
                "tag": "VCALENDAR",
                "D:displayname": person["name"],
                "C:supported-calendar-component-set": turn(number, "VEVENT", "VEVENT,VTODO"),
                "ICAL:calendar-color": turn(number, "#3366ccff", "#cc6633ff", "#339966ff"),
            } | ({DESCRIPTION: f"Visits in {person['city']}"} if number % 3 else {})
            self.write(f"data/collection-root/{USER}/{number}/.Radicale.props", json.dumps(properties))
        self.serve(programs / "radicale", "-C", self.write("config", SETTINGS.format(port=self.port)), path="/.web/")

    def values(self, number):
        return {"description": NOTES[number]}

    def perform(self, person, row):
        person.wait_for("[data-name=password], article")
        if person.see("[data-name=password]").count():  # It forgets the user whenever the page loads.
            person.sign_in("input[data-name=user]")
        card = person.row(row["name"], "article")
        card.hover()
        person.click(card.locator("[data-name=edit]"))
        person.enter("#editcollectionscene [data-name=description]", row["description"])
        person.click(person.see("button", "Save"))
        person.wait_for("article")

    def records(self):
        files = self.folder.glob(f"data/collection-root/{USER}/*/.Radicale.props")
        return {int(path.parent.name): json.loads(path.read_text(encoding="utf-8")) for path in files}

    def expected(self, record, row):
        return record | {DESCRIPTION: row["description"]}
