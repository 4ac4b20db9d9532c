"""SQLPad: search the saved queries in a drawer, and give one a new text in its editor."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, PASSWORD, PEOPLE, USER
from apps.rig.node import confine_node

LOGIN = f"{USER}@example.test"
DIGEST = f"require('./lib/passhash').getPasshash('{PASSWORD}').then(console.log)"


class Sqlpad(App):
    stack = "Node, single-page (React with the Ace editor)"
    words = ("Queries",)

    def start(self):
        server = install.npm("sqlpad@3.1.0") / "sqlpad/server.js"
        common = {"tags": [], "createdBy": LOGIN, "modifiedBy": LOGIN, "modifiedDate": {"$$date": 1700000000000}}
        queries = [
            common | {"_id": str(person["id"]), "name": person["name"], "queryText": "select * from orders"}
            for person in PEOPLE
        ]
        self.write("data/queries.db", "".join(json.dumps(query) + "\n" for query in queries))
        digest = self.run("node", "-e", DIGEST, cwd=server.parent).strip()
        self.write(
            "data/users.db", json.dumps({"_id": "1", "email": LOGIN, "role": "admin", "passhash": digest}) + "\n"
        )
        confine_node(self)
        settings = {"IP": "127.0.0.1", "PORT": self.port, "DB_PATH": self.folder / "data"}
        self.environment |= {f"SQLPAD_{name}": str(value) for name, value in settings.items()}
        self.serve("node", server)

    def values(self, number):
        return {"query": f"select * from orders where placed >= '{DATES[number]}'"}

    def sign_in(self, person):
        person.sign_in("[name=email]", LOGIN)

    def perform(self, person, row):
        person.click(person.see("button", "Queries"))
        person.enter("input[placeholder*=earch]", row["name"])
        person.pause(2)
        person.click(person.see("a").filter(has=person.page.get_by_text(row["name"], exact=True)))
        person.wait_for(f'input[value="{row["name"]}"]')
        person.enter(".ace_content", row["query"])
        with person.page.expect_response(lambda response: response.request.method == "PUT"):
            person.press("Control+s")

    def records(self):
        """The file is a journal, in which a query's last line counts."""
        lines = (self.folder / "data/queries.db").read_text(encoding="utf-8").splitlines()
        return {
            int(query["_id"]): {"name": query["name"], "tags": query["tags"], "query": query["queryText"]}
            for query in map(json.loads, lines)
        }
