"""Prisma Studio on PostgreSQL: filter a table, set a row's city and credit in their cells, save, and confirm."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, turn
from apps.rig.node import confine_node
from apps.rig.servers import add_customers, read_customers, start_postgres


class PrismaStudio(App):
    stack = "Node, single-page (React with Radix and TanStack Table)"
    words = ("customers",)

    def start(self):
        program = install.conda("nodejs=22") / "node", install.npm("prisma@7.10.1") / "prisma/build/index.js"
        start_postgres(self)
        add_customers(self)
        confine_node(self)
        # These stop its telemetry, its check for updates, and the download of an engine that Studio does not use.
        self.environment |= {"CHECKPOINT_DISABLE": "1", "PRISMA_SCHEMA_ENGINE_BINARY": "/bin/true"}
        options = "--url", self.database.replace("+psycopg", ""), "--port", self.port, "--browser", "none"
        self.serve(*program, "studio", *options)

    def values(self, number):
        return {"city": turn(number, "Harwell", "Köln", "New Ashford", "São Paulo"), "credit": AMOUNTS[number]}

    def perform(self, person, row):
        person.wait_for("td")
        person.click("[aria-label='Add filter']")  # Its search is dropped at the first edit, and a filter is not.
        menu = person.see("[data-radix-popper-content-wrapper]")
        person.click(menu.get_by_text("name", exact=True))
        person.click(menu.get_by_text("Equal", exact=True))
        person.enter("[aria-label='Filter value for name']", row["name"])
        person.press("Enter")
        person.page.wait_for_timeout(1000)
        for column, name in (3, "city"), (4, "credit"):
            person.see("td", row["name"]).locator("..").locator("td").nth(column).dblclick()
            person.page.wait_for_timeout(400)
            person.press("Control+a")
            person.type(row[name])
            person.press("Enter")
        person.click(person.see("button", "Save 1 row"))
        person.click(person.see("button", "yes, write to db"))
        person.see("button", "Discard edits").wait_for(state="hidden")

    def records(self):
        return read_customers(self)
