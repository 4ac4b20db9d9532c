"""Vendure on PostgreSQL: search the customers, and on one's page set the title and the telephone number."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import ONLY_ITSELF, start_postgres

SITE = f"""
const [port, databasePort] = process.argv.slice(2).map(Number), username = "{USER}", password = "{PASSWORD}";
const handler = (request, response, next) => {{
  response.set("Content-Security-Policy", "{ONLY_ITSELF}");
  next();
}};
const {{ bootstrap, DefaultSearchPlugin }} = require("@vendure/core");
bootstrap({{
  apiOptions: {{ hostname: "127.0.0.1", port, middleware: [{{ route: "/", handler, beforeListen: true }}] }},
  authOptions: {{ superadminCredentials: {{ identifier: username, password }} }},
  dbConnectionOptions: {{
    type: "postgres", host: "127.0.0.1", port: databasePort, database: "postgres", username, password,
    synchronize: true,
  }},
  paymentOptions: {{ paymentMethodHandlers: [] }},
  plugins: [DefaultSearchPlugin, require("@vendure/admin-ui-plugin").AdminUiPlugin.init({{ route: "admin", port }})],
}});
"""
CUSTOMER = """insert into customer (id, "firstName", "lastName", "emailAddress") values (:id, :first, :last, :email)"""


class Vendure(App):
    stack = "Node (NestJS with GraphQL), single-page (Angular with Clarity)"
    key = ("email",)
    words = ("Customers",)

    def start(self):
        modules = install.npm("@vendure/core@3.7.3", "@vendure/admin-ui-plugin@3.7.3", "pg@8.16.3")
        (self.folder / "node_modules").symlink_to(modules)
        port = start_postgres(self)
        self.environment["VENDURE_DISABLE_TELEMETRY"] = "true"
        self.serve("node", self.write("site.js", SITE), self.port, port, path="/admin/")
        self.sql(CUSTOMER, [it | dict(zip(("first", "last"), it["name"].split(" ", 1), strict=True)) for it in PEOPLE])
        self.sql("insert into customer_channels_channel select id, 1 from customer")

    def values(self, number):
        return {"title": turn(number, "Dr", "Ms", "Mr", "Prof."), "phone": f"+44 20 7946 0{100 + number}"}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.click(person.see("a[href$='/customers']"))
        person.wait_for("td a")
        if not person.see(".toggle-search-filter-row.active").count():  # The app remembers that the search was open.
            person.click(".toggle-search-filter-row")
        person.enter("input[placeholder^=Search]", row["email"])
        person.pause(4)
        person.click(person.row(row["email"]).locator("a"))
        for box, text in ("#title", row["title"]), ("#phoneNumber", row["phone"]):
            person.click(f"vdr-form-field:has({box}) button")
            person.enter(box, text)
        person.click(person.see("button", "Update"))
        person.wait_for("text=Updated Customer")

    def records(self):
        return self.table("""select id, "firstName", "lastName", "emailAddress", title, "phoneNumber" phone
            from customer""")
