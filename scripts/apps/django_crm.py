"""Django-CRM: as a sales manager, search the contacts, and on one's long form set the phone and the description."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER
from apps.rig.django_site import serve_django

SETTINGS = """
from webcrm.settings import *
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "office.sqlite", "OPTIONS": {"timeout": 60}}}
EMAIL_BACKEND, MEDIA_ROOT = "django.core.mail.backends.dummy.EmailBackend", Path("media").resolve()
MAILING = LOAD_EXCHANGE_RATE = WEB_HELP = False
MIDDLEWARE += ["office.offline"]
"""
SEED = f"""
import json
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from django.db import transaction
from crm.models import Company, Contact

call_command("setupdata")
with transaction.atomic():
    clerk = User.objects.create_user("{USER}", "{USER}@example.test", "{PASSWORD}", is_staff=True)
    clerk.groups.set(Group.objects.filter(name__in=["managers", "co-workers", "Global sales"]))
    ours = dict(owner=clerk, department=Group.objects.get(name="Global sales"), country_id=1)
    for person in json.load(open("people.json")):
        first, last = person["name"].split(" ", 1)
        company, _ = Company.objects.get_or_create(full_name=person["city"] + " Trading", **ours)
        Contact.objects.create(
            id=person["id"], first_name=first, last_name=last, email=person["email"], birth_date=person["born"],
            company=company, **ours)
"""


class DjangoCrm(App):
    stack = "Python (Django), its admin made into a CRM"
    key = ("email",)
    words = ("Contact Person",)

    def start(self):
        install.system("libmariadb-dev", "pkg-config")
        programs = install.pip("django-crm-admin==3.1.0", "pillow", python="3.12")
        self.environment["TMPDIR"] = str(self.folder)  # For the locks of its workers.
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/en/123/crm/contact/")

    def values(self, number):
        return {"phone": f"+44 20 7946 0{100 + number * 7}", "description": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("#searchbar", row["email"])
        person.submit()
        person.follow(person.row(row["email"]).locator("th a"))
        person.enter("[name=description]", row["description"])
        person.enter("[name=phone]", row["phone"])
        person.follow(person.see("[name=_save]").first)

    def records(self):
        return self.table("select id, first_name, last_name, email, company_id, phone, description from crm_contact")
