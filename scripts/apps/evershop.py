"""EverShop on PostgreSQL: search the coupons by code, and on one's form set the description and the amount."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER
from apps.rig.node import confine_node
from apps.rig.servers import start_postgres

PIN, ADDRESS = "@evershop/evershop@2.2.1", f"{USER}@example.test"
COUPON = """insert into coupon (coupon_id, coupon, description, discount_amount, discount_type) overriding system value
    values (:id, :code, :name, 1, 'fixed_discount_to_entire_order')"""


def build(folder):
    (folder / "node_modules").symlink_to(install.npm(PIN, "concat-stream@2.0.0"))
    (folder / "package.json").write_text('{"type": "module"}')
    install.call("node_modules/.bin/evershop", "build", "--skip-minify", cwd=folder)


class EverShop(App):
    stack = "Node, React rendered on the server"
    key = ("id",)
    words = ("Coupons",)

    def start(self):
        self.copy(install.cached("evershop", PIN, build))
        confine_node(self)
        self.environment |= {
            "DB_HOST": "127.0.0.1", "DB_PORT": str(start_postgres(self)), "DB_NAME": "postgres", "DB_USER": USER,
            "DB_PASSWORD": PASSWORD, "PORT": str(self.port), "EVERSHOP_HOME_URL": self.origin,
        }  # fmt: skip
        self.write("config/default.json", f'{{"shop": {{"homeUrl": "{self.origin}"}}}}')
        self.serve(program := "node_modules/.bin/evershop", "start", path="/admin")
        self.run(program, "user:create", "--name", "Clerk", "--email", ADDRESS, "--password", PASSWORD)
        self.sql(COUPON, [person | {"code": str(person["id"])} for person in PEOPLE])

    def values(self, number):
        return {"description": NOTES[number], "amount": 5 + number}

    def sign_in(self, person):
        person.sign_in("[name=email]", ADDRESS)

    def perform(self, person, row):
        person.follow("a[href$='/admin/coupons']")
        person.enter("[name=coupon]", row["id"])
        person.submit()
        person.follow(person.see("td a", row["id"]))
        person.enter("[name=description]", row["description"])
        person.enter("[name=discount_amount]", row["amount"])
        person.click(person.see("button", "Save"))
        person.wait_for("text=successfully")

    def records(self):
        return self.table("""select coupon_id id, coupon, status, description, discount_amount::int::text amount
            from coupon""")
