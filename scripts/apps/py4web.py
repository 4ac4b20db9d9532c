"""py4web: search its grid of customers, and on one's form set a date of review, the credit and a note."""

import shutil

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, DATES, NOTES, PEOPLE

SITE = """
import os, secrets
from py4web import DAL, Field, Session, action
from py4web.utils.grid import Grid

db, session = DAL("sqlite://office.sqlite", folder=os.getcwd()), Session(secret=secrets.token_urlsafe())
db.define_table("customer", Field("name"), Field("city"), Field("review", "date"), Field("credit", "decimal(10,2)"),
                Field("note", "text"))
db.commit()

@action("index", method=["GET", "POST"])
@action.uses("index.html", session, db)
def index():
    return {"grid": Grid(db.customer, search_queries=[["Name", lambda text: db.customer.name.contains(text)]])}
"""
PAGE = """<!doctype html><meta charset="utf-8"><title>Office</title>
<link rel="stylesheet" href="/office/static/css/no.css">
<main><h1>Customers</h1>[[=grid.render()]]</main><script src="/office/static/js/utils.js"></script>"""


class Py4web(App):
    stack = "Python (py4web), server-rendered"
    words = ("Customers",)

    def start(self):
        programs = install.pip("py4web==1.20260805.0")
        scaffold = next(programs.parent.glob("lib/*/site-packages/py4web/assets/*_scaffold.zip"))
        shutil.unpack_archive(scaffold, self.folder / "scaffold")
        self.copy(self.folder / "scaffold/static", "apps/office/static")
        self.write("apps/__init__.py", "")
        self.write("apps/office/__init__.py", SITE)
        self.write("apps/office/templates/index.html", PAGE)
        options = "--host=127.0.0.1", f"--port={self.port}", "--watch=off", "--dashboard_mode=none", "--yes"
        self.serve(programs / "py4web", "run", "apps", *options, path="/office/index")
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        self.sql("insert into customer (id, name, city) values (:id, :name, :city)", PEOPLE)

    def values(self, number):
        return {"review": DATES[number], "credit": AMOUNTS[number], "note": NOTES[number]}

    def perform(self, person, row):
        person.enter("[name=search_string]", row["name"])
        person.submit()
        person.follow(person.row(row["name"]).locator(".grid-edit-button"))
        person.enter_date("#customer_review", row["review"])
        person.enter("#customer_credit", row["credit"])
        person.enter("#customer_note", row["note"])
        person.follow("[name=_submit]")

    def records(self):
        return self.table("select id, name, city, review, printf('%.2f', credit) credit, note from customer")
