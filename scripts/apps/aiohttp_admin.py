"""aiohttp-admin: filter the customers by name, open one's form, and set a review date and a note."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, NOTES, PASSWORD, USER
from apps.rig.servers import ONLY_ITSELF, add_customers, read_customers

SERVER = f"""
import sys
import aiohttp_admin, sqlalchemy
from aiohttp import web
from aiohttp_admin.backends.sqlalchemy import SAResource
from sqlalchemy.ext.asyncio import create_async_engine

async def check(user, password):
    return (user, password) == ("{USER}", "{PASSWORD}")

async def offline(request, response):
    response.headers["Content-Security-Policy"] = "{ONLY_ITSELF}"

column = sqlalchemy.Column
customers = sqlalchemy.Table(
    "customers", sqlalchemy.MetaData(), column("id", sqlalchemy.Integer, primary_key=True),
    *(column(name, sqlalchemy.String) for name in ("name", "email", "city")),
    column("review", sqlalchemy.Date), column("note", sqlalchemy.String))
app = web.Application()
app.on_response_prepare.append(offline)
resource = SAResource(create_async_engine("sqlite+aiosqlite:///office.sqlite"), customers)
aiohttp_admin.setup(app, dict(security=dict(check_credentials=check, secure=False), resources=[dict(model=resource)]))
web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]))
"""


class AiohttpAdmin(App):
    stack = "Python (aiohttp), single-page (React)"
    words = ("Customers",)

    def start(self):
        programs = install.pip("aiohttp-admin[sa]==0.1.0a3", "aiosqlite==0.21.0", "sqlalchemy==2.0.36")
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        add_customers(self)
        self.serve(programs / "python", self.write("server.py", SERVER), self.port, path="/admin")

    def values(self, number):
        return {"review": DATES[number], "note": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("[name=name]", row["name"])
        person.see("[aria-label='Go to page 2']").wait_for(state="hidden")
        person.click(person.row(row["name"]).locator("[aria-label=Edit]"))
        person.wait_for("[aria-label=Save]")
        person.pause(2)
        person.enter_date("[name=review]", row["review"])
        person.enter("[name=note]", row["note"])
        person.click("[aria-label=Save]")
        person.wait_for(".MuiSnackbar-root")
        person.see(".MuiSnackbar-root").wait_for(state="hidden")

    def records(self):
        return read_customers(self)
