"""Unleash on PostgreSQL: search the users, and on one's form set the e-mail address and the role."""

import re

from playwright.sync_api import expect

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import ONLY_ITSELF, start_postgres

SITE = f"""
const [port, databasePort] = process.argv.slice(2), user = "{USER}", password = "{PASSWORD}";
require("unleash-server").start({{
  db: {{ host: "127.0.0.1", port: databasePort, database: "postgres", user, password, ssl: false }},
  server: {{ host: "127.0.0.1", port, unleashUrl: `http://127.0.0.1:${{port}}` }},
  authentication: {{ initialAdminUser: {{ username: user, password }} }},
  versionCheck: {{ enable: false }},
  telemetry: false,
  preHook: (app) => app.use((request, response, next) => {{
    response.set("Content-Security-Policy", "{ONLY_ITSELF}");
    next();
  }}),
}});
"""


class Unleash(App):
    stack = "Node, single-page (React with MUI)"
    words = ("Users",)

    def start(self):
        (self.folder / "node_modules").symlink_to(install.npm("unleash-server@6.10.1"))
        port = start_postgres(self)
        self.environment |= {"CHECK_VERSION": "false", "SEND_TELEMETRY": "false"}
        self.serve("node", self.write("site.js", SITE), self.port, port, path="/admin/users")
        self.sql("insert into users (id, name, email) values (:id, :name, :email)", PEOPLE)
        self.sql("""insert into role_user (role_id, user_id, project)
            select roles.id, users.id, 'default' from roles, users where roles.name = 'Viewer' and users.id > 1000""")

    def values(self, number):
        return {"email": f"desk.{number + 1}@example.org", "role": turn(number, "Editor", "Admin", "Viewer")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("[placeholder^=Search]", row["name"])
        person.pause(3)
        found = person.see("[role=row]").filter(has_text=re.compile(rf"{re.escape(row['name'])}(p|desk\.)\d+@"))
        person.click(found.get_by_title("User actions"))
        person.click(person.see("[role=menuitem]", "Edit user"))
        expect(person.see("form input").first).to_have_value(row["name"])
        person.enter("[type=email]", row["email"])
        person.click("form [role=combobox]")
        person.click(person.see("[role=option]").filter(has=person.page.get_by_text(row["role"], exact=True)))
        person.page.wait_for_timeout(2000)  # Any sooner, the list comes back from its cache with the old values.
        person.click(person.see("button", "Save"))
        person.enter("[placeholder^=Search]", row["name"])
        person.wait_for(person.page.get_by_text(row["email"]))

    def records(self):
        return self.table("""select u.id, u.name, email, r.name as role
            from users u join role_user on user_id = u.id join roles r on r.id = role_id where u.id > 1000""")
