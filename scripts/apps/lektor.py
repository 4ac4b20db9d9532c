"""Lektor: find a page by its title, and set its date, its role and its text."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, NOTES, PEOPLE, turn

MODEL = """[model]
label = {{ this.title }}
[fields.title]
type = string
[fields.role]
type = select
choices = Member, Board member, Guest
[fields.joined]
type = date
[fields.body]
type = markdown
"""


class Lektor(App):
    stack = "Python (Flask), with a React page"
    words = ("Edit",)

    def start(self):
        programs = install.pip("lektor==3.3.14")
        self.write("site/office.lektorproject", "[project]\nname = Office\n")
        self.write("site/models/page.ini", MODEL)
        self.write("site/templates/page.html", "<h1>{{ this.title }}</h1><p>{{ this.role }}</p>{{ this.body }}")
        self.write("site/content/contents.lr", "title: People\n")
        for person in PEOPLE:
            self.write(f"site/content/{person['id']}/contents.lr", f"title: {person['name']}\n")
        self.serve(programs / "lektor", "--project", "site", "server", "-p", self.port, path="/admin/edit?path=/")

    def values(self, number):
        return {"role": turn(number, "Board member", "Member", "Guest"), "joined": DATES[number], "body": NOTES[number]}

    def perform(self, person, row):
        person.click("[title='Find Files']")
        person.type(row["name"])
        person.click(person.see(".search-results strong", row["name"]))
        person.wait_for(".breadcrumb a.active", row["name"])
        person.pause(3)
        person.choose("select", row["role"])
        person.enter_date("[type=date]", row["joined"])
        person.enter("textarea", row["body"])
        person.click(person.see("button", "Save Changes"))
        person.wait_for("iframe")

    def records(self):
        def fields(person):
            text = (self.folder / f"site/content/{person['id']}/contents.lr").read_text(encoding="utf-8")
            return {name: value.strip() for name, value in (part.split(":", 1) for part in text.split("\n---\n"))}

        return {person["id"]: fields(person) for person in PEOPLE}
