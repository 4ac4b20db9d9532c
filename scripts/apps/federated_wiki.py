"""Federated Wiki: search for a person's page, open it beside the results, and rewrite a paragraph in place."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE
from apps.rig.node import confine_node


class FederatedWiki(App):
    stack = "Node, a single page with jQuery that lines pages up side by side"
    key = ("id",)
    words = ("Customer",)

    def start(self):
        modules = install.npm("wiki@0.40.2")
        confine_node(self)
        for person in PEOPLE:
            texts = "{name} lives in {city}.".format(**person), "Pays by cheque" if person["id"] % 3 else "No note yet"
            story = [{"type": "paragraph", "id": f"{person['id']}a{n}", "text": text} for n, text in enumerate(texts)]
            page = {"title": f"Customer {person['id']}", "story": story}
            journal = [{"type": "create", "item": page, "date": 1_700_000_000_000}]
            self.write(f"data/pages/customer-{person['id']}", json.dumps(page | {"journal": journal}))
        options = "--port", self.port, "--data", self.folder / "data", "--packageDir", modules, "--security_legacy"
        self.serve(
            install.conda("nodejs=22") / "node", modules / "wiki/index.js", *options, path="/view/welcome-visitors"
        )
        self.wait((self.folder / "data/status/site-index.json").exists)

    def values(self, number):
        return {"note": NOTES[number]}

    def perform(self, person, row):
        person.page.wait_for_timeout(1500)  # It loads the index for the search.
        if not person.see(".editEnable").count():
            person.click("footer > span:has(.editEnable)")
        person.enter("input.search", row["id"])
        person.click(person.see(".incremental-search a", f"Customer {row['id']}"))
        person.see(f"#customer-{row['id']} .item.paragraph").nth(1).dblclick()
        person.press("Control+a")
        person.type(row["note"])
        person.press("Control+s")
        person.wait_for(f"#customer-{row['id']} .journal .edit")

    def records(self):
        pages = {person["id"]: self.folder / f"data/pages/customer-{person['id']}" for person in PEOPLE}
        stories = {number: json.loads(path.read_text(encoding="utf-8"))["story"] for number, path in pages.items()}
        return {number: {"texts": [item["text"] for item in story]} for number, story in stories.items()}

    def expected(self, record, row):
        return {"texts": [record["texts"][0], row["note"]]}
