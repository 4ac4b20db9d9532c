"""Datasette: filter a table by a column, and set a row's credit and note in a dialog."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, NOTES
from apps.rig.servers import add_customers


class Datasette(App):
    stack = "Python, server-rendered with dialogs by script"
    words = ("customers",)

    def start(self):
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        add_customers(self)
        settings = self.write("datasette.json", json.dumps({"permissions": {"update-row": True, "delete-row": True}}))
        options = f"--config={settings}", f"--port={self.port}"
        self.serve(install.pip("datasette==1.0a41") / "datasette", "office.sqlite", *options, path="/office/customers")

    def values(self, number):
        return {"credit": AMOUNTS[number], "note": NOTES[number]}

    def perform(self, person, row):
        person.choose("[name=_filter_column]", "name")
        person.enter("[name=_filter_value]", row["name"])
        person.submit()
        person.click(person.row(row["name"]).locator("[data-row-action=edit]"))
        person.enter(".row-edit-input[name=credit]", row["credit"])
        person.enter(".row-edit-input[name=note]", row["note"])
        person.click(person.see("dialog button", "Save"))
        person.see("dialog").wait_for(state="hidden")

    def records(self):
        return self.table("select id, name, email, city, born, printf('%.2f', credit) credit, note from customers")
