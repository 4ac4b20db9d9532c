"""Fauxton on PouchDB Server: jump to a customer's document by its id, and change two values in the JSON editor."""

import httpx

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PEOPLE, turn


class Fauxton(App):
    stack = "Node, single-page (React with an Ace editor)"
    key = ("id",)
    words = ("Save Changes",)

    def start(self):
        server = install.npm("pouchdb-server@4.2.0") / ".bin/pouchdb-server"
        self.serve(server, "--in-memory", "--host", "127.0.0.1", "--port", self.port, path="/_utils/")
        self.ask("PUT", "")
        documents = [person | {"_id": str(person["id"]), "tier": "Basic", "visits": 0} for person in PEOPLE]
        self.ask("POST", "/_bulk_docs", json={"docs": documents})

    def ask(self, method, path, **options):
        return httpx.request(method, f"{self.origin}/customers{path}", trust_env=False, timeout=60, **options).json()

    def values(self, number):
        return {"tier": turn(number, "Gold", "Silver", "Bronze"), "visits": 12 + 7 * number}

    def perform(self, person, row):
        person.click(person.see("a", "customers"))
        person.enter(".Select-control", row["id"])
        person.click(person.see(".Select-option", row["id"]))
        for name in "tier", "visits":
            value = person.see(".ace_line").filter(has_text=f'"{name}"').locator(".ace_string, .ace_numeric")
            person.click(value, click_count=2, force=True)  # The editor lies over its own text.
            person.type(row[name])
        person.click(".save-doc")
        person.enter(".Select-control", row["id"])
        person.click(person.see(".Select-option", row["id"]))
        person.wait_for(".ace_line")

    def records(self):
        rows = self.ask("GET", "/_all_docs?include_docs=true")["rows"]
        return {int(row["id"]): {name: value for name, value in row["doc"].items() if name != "_rev"} for row in rows}

    def expected(self, record, row):
        return record | {"tier": row["tier"], "visits": int(row["visits"])}
