"""Directus on PostgreSQL: search a collection, and on one item's page set the city and the note."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.node import confine_node
from apps.rig.servers import add_customers, read_customers, start_postgres

ADDRESS = f"{USER}@example.com"  # It takes no address that ends in ".test".
PROGRAM = """
const Module = require("module"), load = Module._load;
// The sandbox for extensions would take minutes to compile, and there are none.
Module._load = (name, ...rest) => (name.endsWith("out/isolated_vm") ? { ivm: {} } : load(name, ...rest));
import("@directus/api/cli/run.js"); // The command `directus` would first check for updates.
"""


class Directus(App):
    stack = "Node, single-page (Vue)"
    words = ("Customers",)

    def start(self):
        (self.folder / "node_modules").symlink_to(install.npm("directus@11.2.2"))
        confine_node(self)
        self.environment |= {
            "DB_CLIENT": "pg", "DB_HOST": "127.0.0.1", "DB_PORT": str(start_postgres(self)), "DB_DATABASE": "postgres",
            "DB_USER": USER, "DB_PASSWORD": PASSWORD, "ADMIN_EMAIL": ADDRESS, "ADMIN_PASSWORD": PASSWORD,
            "HOST": "127.0.0.1", "PORT": str(self.port), "SECRET": "for invented data only", "TELEMETRY": "false",
            "PRESSURE_LIMITER_ENABLED": "false",
        }  # fmt: skip
        for name in "uploads", "extensions":
            (self.folder / name).mkdir()
        self.run("node", program := self.write("directus.js", PROGRAM), "bootstrap")
        add_customers(self)
        self.sql("insert into directus_collections (collection) values ('customers')")
        self.sql("""insert into directus_fields (collection, field, sort, hidden)
            select table_name, column_name, ordinal_position, column_name = 'id'
            from information_schema.columns where table_name = 'customers'""")
        self.serve("node", program, "start", path="/admin/content/customers")

    def values(self, number):
        return {"city": turn(number, "Harwell", "Köln", "New Ashford", "São Paulo"), "note": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[type=email]", ADDRESS)

    def perform(self, person, row):
        person.click(".search-input .icon-search")
        person.enter(".search-input input", row["name"])
        person.page.wait_for_timeout(1500)
        person.click(person.see("td", row["name"]))
        for label, text in ("City", row["city"]), ("Note", row["note"]):
            person.enter(person.see(f".field:has(.field-name:has-text('{label}')) input:enabled"), text)
        person.click(".header-bar button:has([data-icon=check])")
        person.wait_for(".search-input")

    def records(self):
        return read_customers(self)
