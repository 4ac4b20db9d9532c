"""Lino Così: open the organizations from a menu, search them, and in one's window set a remark and the street."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, STREETS, USER
from apps.rig.servers import prepared

PACKAGES = "lino-cosi==26.4.0", "lino==26.10.8", "lino-xl==26.10.5", "lino-extjs==26.8.0"
SETTINGS = """
from lino_cosi.lib.cosi.settings import *

class Site(Site):
    site_locale, demo_fixtures = None, ["std"]

SITE = Site(globals())
SECRET_KEY, DEBUG, ALLOWED_HOSTS = "for invented data only", True, ["127.0.0.1"]
DATABASES["default"]["NAME"] = "office.sqlite"
"""
SEED = f"""
import json, django
django.setup()
from django.core.management import call_command
from lino.api import rt

call_command("initdb", interactive=False)
clerk = rt.models.users.User(username="{USER}", user_type=rt.models.users.UserTypes.admin, language="en")
clerk.set_password("{PASSWORD}")
clerk.full_clean()
clerk.save()
for person in json.load(open("people.json")):
    rt.models.contacts.Company(id=person["id"], name=person["name"]).save()
"""


class LinoCosi(App):
    stack = "Python (Django), single-page (Ext JS 3)"
    words = ("Organizations",)

    def start(self):
        python = install.pip(*PACKAGES) / "python"
        self.write("office/__init__.py", "")
        self.write("office/settings.py", SETTINGS)
        self.environment["DJANGO_SETTINGS_MODULE"] = "office.settings"
        prepared(self, SEED, lambda: self.seed(python, source=SEED), "office.sqlite")
        self.serve(python, "-m", "django", "runserver", "--noreload", f"127.0.0.1:{self.port}")
        self.database = f"sqlite:///{self.folder}/office.sqlite"

    def values(self, number):
        return {"remarks": NOTES[number], "street": STREETS[number]}

    def sign_in(self, person):
        person.click(person.see("button", "Sign in"))
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.click(person.see("button", "Contacts"))
        person.click(person.see(".x-menu-item", "Organizations"))
        person.wait_for("text=Displaying 1")
        person.enter(person.see(".x-toolbar input").first, row["name"])
        person.press("Enter")
        person.see(".x-grid3-cell-inner", "Aiko Berg").wait_for(state="hidden")
        person.see(".x-grid3-cell-inner", row["name"]).dblclick()
        person.wait_for("text=No contact details")
        person.enter("[name=remarks]", row["remarks"])
        person.click(person.see(".x-tab-strip-text", "Contact"))
        person.enter("[name=street]", row["street"])
        with person.page.expect_response(lambda response: response.request.method == "PUT"):
            person.click(".x-tbar-disk")

    def records(self):
        return self.table("select id, name, remarks, street from contacts_partner")
