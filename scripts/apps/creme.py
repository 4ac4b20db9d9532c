"""Creme CRM: search for an organisation, and on its form set a sector, a date of creation and a description."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, NOTES, PASSWORD, USER, turn
from apps.rig.servers import prepared

SETTINGS = """
from os.path import abspath
from creme.settings import *

SECRET_KEY, ALLOWED_HOSTS, LANGUAGE_CODE, TIME_ZONE = "for invented data only", ["127.0.0.1"], "en", "UTC"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "office.sqlite"}}
INSTALLED_APPS = INSTALLED_DJANGO_APPS + [
    "creme." + name for name in "creme_core creme_config documents assistants activities persons".split()
]
MEDIA_ROOT, STATIC_ROOT = abspath("upload"), abspath("static")
"""
SEED = f"""
import json, django
django.setup()
from django.contrib.auth import get_user_model
from django.core.management import call_command
from creme.persons.models import Organisation

call_command("migrate")
call_command("creme_populate")
clerk = get_user_model().objects.get()
clerk.username = "{USER}"
clerk.set_password("{PASSWORD}")
clerk.save()
for person in json.load(open("people.json")):
    Organisation.objects.create(user=clerk, name=person["name"], email=person["email"], siren=person["id"])
"""


class Creme(App):
    stack = "Python (Django), server-rendered with jQuery widgets"
    words = ("Organisation",)

    def start(self):
        programs = install.pip("creme-crm==2.8.6")
        self.write("office.py", SETTINGS)
        self.environment |= {"DJANGO_SETTINGS_MODULE": "office", "PYTHONPATH": str(self.folder)}
        prepared(self, SEED, lambda: self.seed(programs / "python", source=SEED), "office.sqlite")
        self.run(programs / "creme", "generatemedia")
        self.serve(programs / "creme", "runserver", "--noreload", f"127.0.0.1:{self.port}")
        self.database = f"sqlite:///{self.folder}/office.sqlite"

    def values(self, number):
        sector = turn(number, "Industry", "Food Industry", "Software")
        return {"sector": sector, "founded": DATES[number], "description": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("[placeholder=Search]", row["name"])
        person.pause(4)
        person.follow(person.see("[class*=search] a", row["name"]).last)
        person.follow("a.card-button[href*='organisation/edit']")
        person.click("#id_sector + .select2")
        person.click(person.see("[role=option]", row["sector"]))
        person.enter("#id_creation_date", row["founded"])
        person.enter("#id_description", row["description"])
        person.follow("[type=submit]")

    def records(self):
        return self.table("""select siren id, name, email, title sector, creation_date founded, description
            from persons_organisation join creme_core_cremeentity e on e.id = cremeentity_ptr_id
            left join persons_sector s on s.id = sector_id where siren != ''""")
