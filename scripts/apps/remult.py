"""Remult's admin on PostgreSQL: filter the customers, and in one's row of the grid set the credit and the note."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, NOTES
from apps.rig.node import confine_node
from apps.rig.servers import add_customers, read_customers, start_postgres

SITE = """
const { Fields, describeEntity } = require("remult"), { remultApi } = require("remult/remult-express");
const { createPostgresDataProvider } = require("remult/postgres");

class Customer {}
const [port, connectionString] = process.argv.slice(2), text = Fields.string;
describeEntity(Customer, "customers", {
  id: Fields.integer({ allowApiUpdate: false }), name: text(), city: text(), credit: Fields.number(), note: text(),
}, { allowApiCrud: true });
const dataProvider = createPostgresDataProvider({ connectionString });
require("express")().use(remultApi({ entities: [Customer], dataProvider, admin: true })).listen(port);
"""


class Remult(App):
    stack = "Node, single-page (Svelte) with a grid of boxes"
    words = ("Customers",)

    def start(self):
        (self.folder / "node_modules").symlink_to(install.npm("remult@3.3.18", "express@4.21.2", "pg@8.16.3"))
        confine_node(self)
        start_postgres(self)
        add_customers(self)
        self.sql("update customers set note = 'Pays by cheque', credit = 50 where id % 4 = 0")
        database = self.database.replace("+psycopg", "")
        self.serve("node", self.write("site.js", SITE), self.port, database, path="/api/admin")

    def values(self, number):
        return {"credit": AMOUNTS[number], "note": NOTES[number]}

    def perform(self, person, row):
        person.click("a[href='#/entity/customers']")
        person.click(person.see("button", "Filter"))
        person.enter(".filter__group input", row["name"])
        person.click(person.see("button", "Apply"))
        person.page.wait_for_timeout(1000)
        lines = person.see("tbody tr").all()
        line = next(line for line in lines if line.locator("input").nth(1).input_value() == row["name"])
        person.enter(line.locator("[type=number]"), row["credit"])
        person.enter(line.locator("input").last, row["note"], by="keys")
        person.click(line.locator(".save-button"))

    def records(self):
        return read_customers(self)
