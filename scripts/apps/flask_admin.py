"""Flask-Admin: search the customers, and change one's note in a pop-up of the list."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES
from apps.rig.servers import add_customers

SITE = """
import os
from flask import Flask
from flask_admin import Admin
from flask_admin.contrib.sqla import ModelView
from flask_sqlalchemy import SQLAlchemy

app = Flask(__name__)
app.config.update(SECRET_KEY="invented", SQLALCHEMY_DATABASE_URI=f"sqlite:///{os.getcwd()}/office.sqlite")
db = SQLAlchemy(app)

class Customer(db.Model):
    __tablename__ = "customers"
    id = db.Column(db.Integer, primary_key=True)
    name, city, note = db.Column(db.String(80)), db.Column(db.String(40)), db.Column(db.String(200))

class Customers(ModelView):
    column_searchable_list, column_editable_list = ["name"], ["note"]

Admin(app, name="Office", template_mode="bootstrap4").add_view(Customers(Customer, db.session))
"""


class FlaskAdmin(App):
    stack = "Python (Flask), server-rendered with X-editable"
    words = ("Office",)

    def start(self):
        programs = install.pip("flask-admin==1.6.1", "flask==3.0.3", "flask-sqlalchemy==3.1.1", "wtforms==3.1.2")
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        self.write("office.py", SITE)
        add_customers(self)
        self.sql("update customers set note = 'Since ' || born where id % 2")
        self.serve(programs / "flask", "--app=office", "run", f"--port={self.port}", path="/admin/customer/")

    def values(self, number):
        return {"note": NOTES[number]}

    def perform(self, person, row):
        person.enter("[name=search]", row["name"])
        person.submit()
        person.click(person.row(row["name"]).locator(".col-note a"))
        person.enter(".editable-input input", row["note"])
        person.click(".editable-submit")
        person.see(".editable-container").wait_for(state="hidden")

    def records(self):
        return self.table("select id, name, city, note from customers")
