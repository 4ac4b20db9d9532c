"""adminsite: search the customers, open one, and in its form set the credit and a note."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, NOTES
from apps.rig.servers import add_customers

SERVER = """
import decimal, sys
import uvicorn
from adminsite import Admin, ModelView
from sqlalchemy import Numeric, String, Text, create_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
from starlette.applications import Starlette

class Base(DeclarativeBase): pass

class Customer(Base):
    __tablename__ = "customers"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(String(80))
    email: Mapped[str] = mapped_column(String(80))
    city: Mapped[str] = mapped_column(String(40))
    credit: Mapped[decimal.Decimal] = mapped_column(Numeric(10, 2))
    note: Mapped[str | None] = mapped_column(Text)

class Customers(ModelView[Customer]):
    fields = [Customer.id, Customer.name, Customer.email, Customer.city, Customer.credit, Customer.note]
    searchable_fields = [Customer.name, Customer.email]

app = Starlette()
app.mount("/admin", Admin(create_engine("sqlite:///office.sqlite"), views=[Customers]))
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]))
"""


class Adminsite(App):
    stack = "Python (Starlette), server-rendered with htmx"
    words = ("Customers",)

    def start(self):
        programs = install.pip("adminsite==0.6.0", "uvicorn==0.35.0", "aiosqlite==0.21.0")
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        add_customers(self)
        self.serve(programs / "python", self.write("server.py", SERVER), self.port, path="/admin/")

    def values(self, number):
        return {"credit": AMOUNTS[number], "note": NOTES[number]}

    def perform(self, person, row):
        person.click(person.see("a", "Customers").first)
        person.enter("[aria-label='Search customers']", row["name"])
        person.press("Enter")
        person.see("[aria-label='Page 8']").wait_for(state="hidden")
        person.pause(3)
        person.click(person.row(row["name"]).locator("a"))
        person.click(person.see("a", "Edit"))
        person.enter("[name=credit]", row["credit"])
        person.enter("[name=note]", row["note"], by="keys")
        person.click(".sticky .btn-primary[type=submit]")
        person.wait_for("a", "Edit")

    def records(self):
        return self.table("select id, name, email, city, printf('%.2f', credit) credit, note from customers")
