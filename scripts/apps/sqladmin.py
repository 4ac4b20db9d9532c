"""SQLAdmin: search the customers, and set one's adviser, a date in flatpickr and a credit."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, DATES, PASSWORD, USER, turn
from apps.rig.servers import ONLY_ITSELF, add_customers

ADVISERS = "Ruth Adams", "Ruth Adamson", "Yusuf Kaya", "Noor Bakker"
SITE = f"""
from sqladmin import Admin, ModelView
from sqladmin.authentication import AuthenticationBackend
from sqlalchemy import Column, Date, ForeignKey, Integer, Numeric, String, create_engine
from sqlalchemy.orm import declarative_base, relationship
from starlette.applications import Starlette

Base = declarative_base()

class Adviser(Base):
    __tablename__ = "advisers"
    id, name = Column(Integer, primary_key=True), Column(String)
    def __str__(self):
        return self.name

class Customer(Base):
    __tablename__ = "customers"
    id = Column(Integer, primary_key=True)
    name, city, credit, review = Column(String), Column(String), Column(Numeric(10, 2)), Column(Date)
    adviser_id, adviser = Column(ForeignKey("advisers.id")), relationship(Adviser)

class Customers(ModelView, model=Customer):
    column_list, column_searchable_list = ["id", "name", "city"], ["name"]

class Accounts(AuthenticationBackend):
    async def login(self, request):
        form = await request.form()
        request.session["known"] = (form["username"], form["password"]) == ("{USER}", "{PASSWORD}")
        return request.session["known"]
    async def authenticate(self, request):
        return request.session.get("known", False)

app = Starlette()
Admin(app, create_engine("sqlite:///office.sqlite"), authentication_backend=Accounts("invented")).add_view(Customers)

@app.middleware("http")
async def offline(request, respond):
    response = await respond(request)
    response.headers["Content-Security-Policy"] = "{ONLY_ITSELF}"
    return response
"""
PACKAGES = "sqladmin==0.21.0", "starlette==0.47.3", "sqlalchemy==2.0.43", "uvicorn==0.35.0", "itsdangerous==2.2.0"


class SqlAdmin(App):
    stack = "Python (Starlette), server-rendered with Tabler"
    words = ("Customers",)

    def start(self):
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        self.write("office.py", SITE)
        add_customers(self)
        self.sql("alter table customers add adviser_id integer")
        self.sql("create table advisers (id integer primary key, name)")
        self.sql("insert into advisers (name) values (:name)", [{"name": name} for name in ADVISERS])
        self.serve(install.pip(*PACKAGES) / "uvicorn", "office:app", f"--port={self.port}", path="/admin/")

    def values(self, number):
        return {"adviser": turn(number, *ADVISERS), "review": DATES[number], "credit": AMOUNTS[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.follow(person.see("a.nav-link", "Customers"))
        with person.next_page():
            person.enter("#search-input", row["name"])  # It searches a second after the last key.
        person.follow(person.row(row["name"]).locator("a[href*='/edit/']"))
        person.choose("#adviser", row["adviser"])
        person.enter("#credit", row["credit"])
        person.enter("#review", row["review"])
        person.click(".card-title")
        person.follow("input[value=Save]")

    def records(self):
        return self.table("""select c.id, c.name, city, a.name adviser, review, printf('%.2f', credit) credit
            from customers c left join advisers a on a.id = adviser_id""")
