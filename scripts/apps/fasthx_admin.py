"""fasthx-admin: search the customers as you type, pick Edit from a row's menu, and set an e-mail address and a note."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES
from apps.rig.servers import add_customers, read_customers

SERVER = """
import sys
import uvicorn
from fastapi import FastAPI
from fasthx_admin import Admin, Base, CRUDView, init_db
from sqlalchemy import Column, Integer, String
from starlette.middleware.sessions import SessionMiddleware

init_db("sqlite:///office.sqlite", connect_args={"check_same_thread": False})

class Customer(Base):
    __tablename__, __admin_name__ = "customers", "Customers"
    id = Column(Integer, primary_key=True)
    name = Column(String(80), nullable=False)
    email = Column(String(80))
    city = Column(String(40))
    note = Column(String(200))

class Customers(CRUDView):
    model, column_list = Customer, ["id", "name", "email", "city"]

app = FastAPI()
app.add_middleware(SessionMiddleware, secret_key="for invented data only")
Admin(app, title="Office").add_view(Customers)
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]))
"""


class FasthxAdmin(App):
    stack = "Python (FastAPI), server-rendered with htmx and Bootstrap"
    words = ("Customers",)

    def start(self):
        programs = install.pip("fasthx-admin==0.6.6", "fastapi==0.115.12", "uvicorn==0.35.0")
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        add_customers(self)
        self.environment["AUTH_DISABLED"] = "1"
        self.serve(programs / "python", self.write("server.py", SERVER), self.port, path="/customers")

    def values(self, number):
        return {"email": f"desk.{number + 1}@example.org", "note": NOTES[number]}

    def perform(self, person, row):
        person.enter("[name=q]", row["name"])
        person.see("tbody tr").nth(10).wait_for(state="hidden")
        person.pause(2)
        person.click(person.row(row["name"]).locator("[data-bs-toggle=dropdown]"))
        person.click("a[href$='/edit']")
        person.enter("[name=email]", row["email"])
        person.enter("[name=note]", row["note"], by="keys")
        person.click(".form-save-btn")
        person.wait_for("[name=q]")

    def records(self):
        return read_customers(self)
