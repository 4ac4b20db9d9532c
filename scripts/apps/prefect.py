"""Prefect: search the variables, and in one's dialog set its value and add a tag."""

import json

import httpx

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PEOPLE, turn


class Prefect(App):
    stack = "Python, single-page (Vue)"
    key = ("id",)
    words = ("Variables",)

    def start(self):
        programs = install.pip("prefect==3.9.9")
        self.environment |= {"PREFECT_SERVER_ANALYTICS_ENABLED": "false", "PREFECT_API_URL": f"{self.origin}/api"}
        self.environment["PREFECT_UI_STATIC_DIRECTORY"] = str(self.folder / "ui")
        self.environment["PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT"] = "false"
        options = "--host=127.0.0.1", f"--port={self.port}", "--no-services"
        self.serve(programs / "prefect", "server", "start", *options, path="/variables")
        with httpx.Client(base_url=self.origin, trust_env=False, timeout=60) as client:
            for person in PEOPLE:
                client.post("/api/variables/", json={"name": f"limit_{person['id']}", "value": 0}).raise_for_status()
        self.database = f"sqlite:///{self.folder}/.prefect/prefect.db"

    def values(self, number):
        return {"limit": 150 + 25 * number, "tag": turn(number, "reviewed", "disputed", "renewal")}

    def perform(self, person, row):
        name = f"limit_{row['id']}"
        person.enter("[type=search]", name)
        person.pause(5)
        person.click(person.row(name).locator("button").last)
        person.click(person.see("button", "Edit"))
        person.enter(".p-modal textarea", row["limit"])
        person.click(".p-modal .p-select-button__control")
        person.type(row["tag"])
        person.click(person.see("[role=option]", row["tag"]))
        person.click(person.page.get_by_text(f"Edit {name}"))  # This closes the list of tags, which covers Save.
        person.click(person.see("button", "Save"))
        person.see(".p-modal textarea").wait_for(state="hidden")

    def records(self):
        variables = self.table("select substr(name, 7) id, cast(value as text) 'limit', tags from variable")
        return {number: fields | {"tags": json.loads(fields["tags"])} for number, fields in variables.items()}

    def expected(self, record, row):
        return record | {"limit": row["limit"], "tags": [*record["tags"], row["tag"]]}
