"""Decap CMS: search a collection of staff pages, and in one's editor set the team and a note, and publish it."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE, turn
from apps.rig.servers import ONLY_ITSELF

TEAMS = ["Sales", "Sales support", "Post room"]
FIELDS = [
    {"name": "name", "label": "Name"},
    {"name": "city", "label": "City"},
    {"name": "team", "label": "Team", "widget": "select", "options": TEAMS, "required": False},
    {"name": "note", "label": "Note", "widget": "text", "required": False},
]
STAFF = {"name": "staff", "label": "Staff", "folder": "staff", "extension": "json", "identifier_field": "name"}
PAGE = '<!doctype html><meta charset="utf-8"><title>Content Manager</title><body><script src="decap-cms.js"></script>'
SITE = f"""
const express = require("express"), site = express(), [port, files] = process.argv.slice(2);
site.use((request, response, next) => {{
  response.set("Content-Security-Policy", "{ONLY_ITSELF} blob:");
  next();
}});
site.use(express.static("admin"), express.static(files));
require("decap-server/dist/middlewares").registerLocalFs(site).then(() => site.listen(port, "127.0.0.1"));
"""


class DecapCms(App):
    stack = "Node, single-page (React with Emotion), over files"
    words = ("Staff",)

    def start(self):
        (self.folder / "node_modules").symlink_to(install.npm("decap-server@3.11.3"))
        backend, collections = {"name": "proxy", "proxy_url": "/api/v1"}, [STAFF | {"fields": FIELDS}]
        self.write(
            "admin/config.yml", json.dumps({"backend": backend, "media_folder": "media", "collections": collections})
        )
        self.write("admin/index.html", PAGE)
        for person in PEOPLE:
            self.write(f"staff/{person['id']}.json", json.dumps({"name": person["name"], "city": person["city"]}))
        self.serve("node", self.write("site.js", SITE), self.port, install.npm_files("decap-cms@3.16.3") / "dist")

    def values(self, number):
        return {"team": turn(number, *TEAMS), "note": NOTES[number]}

    def sign_in(self, person):
        person.click(person.see("button", "Login"))

    def perform(self, person, row):
        person.enter("[placeholder='Search all']", row["name"])
        person.press("Enter")
        person.wait_for("text=Search Results")
        person.click(person.see("a h2", row["name"]))
        person.click("[id^=team-field]")
        person.click(person.see("[role=option]", row["team"]))
        person.enter("[id^=note-field]", row["note"])
        person.click(person.see("[role=button]", "Publish"))
        person.click(person.see("[role=menuitem]", "Publish now"))
        person.wait_for("text=Entry saved")

    def records(self):
        return {int(file.stem): json.loads(file.read_bytes()) for file in self.folder.glob("staff/*.json")}
