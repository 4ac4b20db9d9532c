"""hexo-admin: pick a post from the list, open it in the editor, and add a line at its end. It saves by itself."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE
from apps.rig.node import confine_node

PACKAGES = "hexo@7.3.0", "hexo-admin@2.3.0", "hexo-server@3.0.0", "hexo-renderer-marked@6.3.0"
POST = """---
title: {title}
date: {born} 12:00:00
tags: [{tags}]
---
A visit to {city}."""


class HexoAdmin(App):
    stack = "Node, single-page (React) with CodeMirror"
    words = ("Posts",)

    def start(self):
        (self.folder / "node_modules").symlink_to(install.npm(*PACKAGES))
        confine_node(self)
        plugins = dict(pin.split("@") for pin in PACKAGES)
        self.write("package.json", json.dumps({"hexo": {"version": plugins["hexo"]}, "dependencies": plugins}))
        self.write("_config.yml", "title: Visits\n")
        for person in PEOPLE:
            post = POST.format(title=json.dumps(person["name"]), tags="" if person["id"] % 3 else "travel", **person)
            self.write(f"source/_posts/p{person['id']}.md", post)
        self.serve("node_modules/.bin/hexo", "server", "-i", "127.0.0.1", "-p", self.port, path="/admin/")

    def values(self, number):
        return {"line": NOTES[number]}

    def perform(self, person, row):
        person.click(person.see(".posts_post-title", row["name"]))
        person.click(person.see(".posts_post--selected .posts_edit-link"))
        person.click(".CodeMirror-line, .CodeMirror-code pre")
        person.press("Control+End", "Enter")
        person.type(row["line"])
        person.page.wait_for_timeout(3000)

    def records(self):
        posts = {int(path.stem[1:]): path.read_text(encoding="utf-8") for path in self.folder.glob("source/_posts/*")}
        return {number: {"lines": text.rpartition("---\n")[2].strip().splitlines()} for number, text in posts.items()}

    def expected(self, record, row):
        return {"lines": [*record["lines"], row["line"]]}
