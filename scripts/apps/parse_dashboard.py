"""Parse Dashboard on PostgreSQL: filter the grid of customers, and edit one's note and credit in their cells."""

import httpx
from playwright.sync_api import expect

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, NOTES, PASSWORD, PEOPLE, USER
from apps.rig.servers import ONLY_ITSELF, start_postgres

SITE = f"""
const [port, databasePort] = process.argv.slice(2), serverURL = `http://127.0.0.1:${{port}}/parse`;
const office = {{ appId: "office", appName: "Office", masterKey: "for invented data only", serverURL }};
const databaseURI = `postgres://{USER}:{PASSWORD}@127.0.0.1:${{databasePort}}/postgres`;
const server = new (require("parse-server").ParseServer)({{ ...office, databaseURI }});
const users = [{{ user: "{USER}", pass: "{PASSWORD}" }}];
const dashboard = new (require("parse-dashboard"))({{ apps: [office], users }});
const offline = (request, response, next) => {{
  response.set("Content-Security-Policy", "{ONLY_ITSELF}");
  next();
}};
server.start().then(() => require("express")()
  .use(offline).use("/parse", server.app).use("/dashboard", dashboard).listen(port, "127.0.0.1"));
"""


class ParseDashboard(App):
    stack = "Node, single-page (React with a grid of its own)"
    words = ("Customer",)

    def start(self):
        (self.folder / "node_modules").symlink_to(install.npm("parse-server@8.2.5", "parse-dashboard@7.5.0"))
        port = start_postgres(self)
        self.environment["npm_config_registry"] = self.origin  # Its check for updates has no switch, so it stays here.
        self.serve("node", self.write("site.js", SITE), self.port, port, path="/dashboard/apps")
        keys = {"X-Parse-Application-Id": "office", "X-Parse-Master-Key": "for invented data only"}
        with httpx.Client(base_url=self.origin, headers=keys, trust_env=False, timeout=60) as client:
            for person in PEOPLE:
                customer = {"number": person["id"], "name": person["name"], "credit": 0, "note": "None"}
                client.post("/parse/classes/Customer", json=customer).raise_for_status()
        self.sql("analyze")  # The dashboard shows the count that PostgreSQL estimates.

    def values(self, number):
        return {"credit": AMOUNTS[number], "note": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        page = person.page
        person.click(person.see("a", "Office"))
        person.click("a[title=Customer]")
        person.wait_for(page.get_by_text("Public Read + Write"))
        person.click(page.get_by_text("Filter", exact=True))
        person.enter(person.see("input[id='1']").last, "name")
        person.click(person.see("li", "name"))
        person.click(page.get_by_text("exists", exact=True))
        person.click(page.get_by_text("equals", exact=True))
        person.enter(person.see("input[type=text]").last, row["name"])
        person.click(person.see("button", "Apply"))
        expect(page.get_by_text("Public Read + Write")).to_have_count(1)
        for place, name in enumerate(("note", "credit"), 1):
            cell = person.see("span", row["name"]).locator(f"xpath=following-sibling::span[{place}]")
            person.click(cell, click_count=2)
            person.enter("#browser-table :is(textarea, input:not([type=checkbox]))", row[name])
            person.press("Enter")
            person.pause(3)

    def records(self):
        return self.table('select number id, name, credit::numeric(10, 2)::text, note from "Customer"')
