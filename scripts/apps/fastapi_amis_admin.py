"""FastAPI-Amis-Admin: filter a table by name, and set a row's city and note in a dialog."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, turn
from apps.rig.servers import ONLY_ITSELF, add_customers, read_customers

LIBRARIES = "amis@6.3.0", "vue@2.7.14", "history@5.3.0"
"""Its pages would ask another host for these."""
SITE = f"""
import sys
import fastapi, fastapi.staticfiles, sqlmodel, uvicorn
from fastapi_amis_admin import admin, i18n
from fastapi_amis_admin.models import Field

class Customer(sqlmodel.SQLModel, table=True):
    __tablename__ = "customers"
    id: int = Field(None, primary_key=True, title="ID")
    name: str = Field(title="Name")
    email: str = Field(title="Email")
    city: str = Field(title="City")
    note: str = Field("", title="Note")

i18n.set_language("en_US")
site = admin.AdminSite(admin.Settings(
    database_url="sqlite:///office.sqlite?check_same_thread=False", amis_cdn="/libraries", site_icon="",
    language="en_US"))

@site.register_admin
class Customers(admin.ModelAdmin):
    page_schema, model, search_fields = "Customers", Customer, [Customer.name]

server = fastapi.FastAPI()
server.mount("/libraries", fastapi.staticfiles.StaticFiles(directory="libraries", follow_symlink=True))
site.mount_app(server)
uvicorn.run(server, host="127.0.0.1", port=int(sys.argv[1]), headers=[("Content-Security-Policy", "{ONLY_ITSELF}")])
"""


class FastapiAmisAdmin(App):
    stack = "Python (FastAPI), single-page (amis, on React)"
    words = ("Customers",)

    def start(self):
        pins = "fastapi-amis-admin==0.7.3", "uvicorn", "sqlmodel==0.0.19", "fastapi==0.111.0", "pydantic==2.7.4"
        pins += ("pydantic-settings==2.3.4",)
        (libraries := self.folder / "libraries").mkdir()
        for pin in LIBRARIES:
            (libraries / pin).symlink_to(install.npm_files(pin))
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        add_customers(self)
        self.serve(install.pip(*pins) / "python", self.write("office.py", SITE), self.port, path="/admin/")

    def values(self, number):
        return {"city": turn(number, "Harwell", "Köln", "New Ashford", "São Paulo"), "note": NOTES[number]}

    def perform(self, person, row):
        person.click(person.see("a", "Customers"))
        person.click(person.see("button", "Filter"))
        person.enter("input[name=name]", row["name"])
        with person.page.expect_response("**/list*"):
            person.press("Enter")
        person.see("td", row["name"]).hover()
        person.click(person.see(".cxd-Table-itemActions a").first)
        person.page.wait_for_function("() => document.querySelector('[role=dialog] [name=city]')?.value")
        person.enter("[role=dialog] [name=city]", row["city"])
        person.enter("[role=dialog] [name=note]", row["note"], by="keys")
        person.click(person.see("[role=dialog] button", "Confirm"))
        person.see("[role=dialog]").wait_for(state="hidden")

    def records(self):
        return read_customers(self)
