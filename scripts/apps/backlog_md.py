"""Backlog.md: open a task from the table, and in its dialog replace the description in a Markdown editor."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE

SETTINGS = """project_name: Office
default_status: To Do
statuses: [To Do, In Progress, Done]
remote_operations: false
check_active_branches: false
auto_commit: false
"""
TASK = """---
id: TASK-{id}
title: {name}
status: To Do
created_date: '2025-01-01'
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
Lives in {city}
<!-- SECTION:DESCRIPTION:END -->
"""


class BacklogMd(App):
    stack = "Bun, a single page with React"
    words = ("Tasks",)

    def start(self):
        program = next(install.npm("backlog.md@1.52.0").glob("backlog.md-linux-*/backlog"))
        self.write("backlog/config.yml", SETTINGS)
        for person in PEOPLE:
            self.write(f"backlog/tasks/task-{person['id']} - Task.md", TASK.format(**person))
        self.serve(program, "browser", "--no-open", "--port", self.port, path="/tasks")

    def values(self, number):
        return {"description": NOTES[number]}

    def perform(self, person, row):
        person.click(person.see("td button", row["name"]))
        person.click(person.see("[role=dialog] button", "Edit"))
        person.enter(person.see("[role=dialog] .w-md-editor textarea").first, row["description"])
        person.click("[title=Save]")
        person.wait_for("[role=dialog] button", "Edit")

    def records(self):
        def fields(text):
            found = dict(re.findall(r"^(title|status): '?(.*?)'?$", text, re.MULTILINE))
            return found | {"description": re.search(r"BEGIN -->\n(.*?)\n<!--", text, re.DOTALL)[1]}

        paths = (self.folder / "backlog/tasks").glob("*.md")
        return {int(path.name.split()[0][5:]): fields(path.read_text(encoding="utf-8")) for path in paths}
