"""Shuup: filter a shop's contacts by name, and on one's form set the telephone number and the merchant's notes."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER
from apps.rig.django_site import OFFLINE
from apps.rig.servers import prepared

SETTINGS = f"""{OFFLINE}
from shuup_workbench.settings.base_settings import *
DATABASES["default"]["NAME"], SHUUP_TELEMETRY_ENABLED = "office.sqlite", False
MIDDLEWARE += ["office.offline"]
"""
SEED = f"""
import json, django
django.setup()
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from shuup.core.models import PersonContact, Shop, get_person_contact

settings.MIGRATION_MODULES = dict.fromkeys(apps.app_configs)  # They would take minutes.
call_command("migrate", run_syncdb=True)
call_command("shuup_init")
Shop.objects.update(maintenance_mode=False)
get_person_contact(User.objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}"))
for person in json.load(open("people.json")):
    contact = PersonContact(id=person["id"], name=person["name"], email=person["email"])
    contact.save()
    contact.shops.add(Shop.objects.get())
"""


class Shuup(App):
    stack = "Python (Django), server-rendered with Mithril tables"
    words = ("Contacts",)

    def start(self):
        python = install.pip("shuup==3.1.0", "setuptools<58", "markupsafe<2.1", python="3.8") / "python"
        self.write("office.py", SETTINGS)
        (self.folder / "shop").mkdir()
        self.environment |= {"DJANGO_SETTINGS_MODULE": "office", "SHUUP_WORKBENCH_BASE_DIR": f"{self.folder}/shop"}
        prepared(self, SEED, lambda: self.seed(python, source=SEED), "office.sqlite")
        self.serve(python, "-m", "django", "runserver", "--noreload", f"127.0.0.1:{self.port}", path="/sa/contacts/")
        self.database = f"sqlite:///{self.folder}/office.sqlite"

    def values(self, number):
        return {"phone": f"+44 20 7946 0{100 + number}", "notes": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.wait_for("a.row-name")
        person.enter(".picotable-filter-name input", row["name"])
        person.click(person.see("button", "Apply filters"))
        person.page.wait_for_timeout(1500)
        person.follow(person.see("td a", row["name"]))
        person.follow("a[href$='/edit/']")
        person.enter("[name=base-phone]", row["phone"])
        person.enter("[name=base-merchant_notes]", row["notes"])
        person.follow(person.see("button", "Save"))

    def records(self):
        return self.table("select id, name, email, is_active, phone, merchant_notes notes from shuup_contact")
