"""CRUDAdmin: search a table by a column, tick a row, and on its form set the credit and the note."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, NOTES, PASSWORD, USER
from apps.rig.servers import ONLY_ITSELF, add_customers

SITE = f"""
import contextlib, decimal, sys
import fastapi, pydantic, uvicorn
from crudadmin import CRUDAdmin
from sqlalchemy import Column, Date, Integer, Numeric, String, orm
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine

class Base(orm.DeclarativeBase):
    pass

class Customer(Base):
    __tablename__ = "customers"
    id = Column(Integer, primary_key=True)
    name, email, city, born = Column(String), Column(String), Column(String), Column(Date)
    credit, note = Column(Numeric(10, 2)), Column(String)

class Fields(pydantic.BaseModel):
    name: str
    email: str
    city: str
    credit: decimal.Decimal
    note: str = ""

engine = create_async_engine("sqlite+aiosqlite:///office.sqlite")

async def session():
    async with AsyncSession(engine) as opened:
        yield opened

clerk = dict(username="{USER}", password="{PASSWORD}")
admin = CRUDAdmin(session, "for invented data only, and long enough", initial_admin=clerk, secure_cookies=False)
admin.add_view(Customer, Fields, Fields)

@contextlib.asynccontextmanager
async def lifespan(site):
    await admin.initialize()
    yield

site = fastapi.FastAPI(lifespan=lifespan)
site.mount("/admin", admin.app)
uvicorn.run(site, host="127.0.0.1", port=int(sys.argv[1]), headers=[("Content-Security-Policy", "{ONLY_ITSELF}")])
"""


class CrudAdmin(App):
    stack = "Python (FastAPI), server-rendered with htmx"
    words = ("Customer",)

    def start(self):
        python = install.pip("crudadmin==0.6.0", "uvicorn", "aiosqlite") / "python"
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        add_customers(self)
        self.serve(python, self.write("office.py", SITE), self.port, path="/admin/")

    def values(self, number):
        return {"credit": AMOUNTS[number], "note": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.click(person.see("a[href*='/Customer']").first)
        person.choose("[name=column-to-search]", "name")
        person.enter("[name=search-input]", row["name"], by="keys")
        person.page.wait_for_timeout(1500)
        person.click(person.row(row["name"]).locator("[type=checkbox]"))
        person.click("a[onclick^=handleUpdate]")
        person.enter("[name=credit]", row["credit"])
        person.enter("[name=note]", row["note"], by="keys")
        person.click("form [type=submit]:has-text('Update')")
        person.wait_for("#successBanner")

    def records(self):
        return self.table("select id, name, email, city, born, printf('%.2f', credit) credit, note from customers")
