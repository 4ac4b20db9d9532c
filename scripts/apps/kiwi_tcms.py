"""Kiwi TCMS: search the test cases, and on one's form set the priority and the notes."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.django_site import OFFLINE
from apps.rig.servers import prepared

SETTINGS = f"""{OFFLINE}
import inspect
inspect.getargspec = inspect.getfullargspec  # Its RPC library still asks for this.
from tcms.settings.product import *
DATABASES = dict(default=dict(ENGINE="django.db.backends.sqlite3", NAME="office.sqlite"))
MIDDLEWARE += ["office.offline"]
STATIC_ROOT, MEDIA_ROOT, EMAIL_BACKEND = "static", "uploads", "django.core.mail.backends.dummy.EmailBackend"
"""
SEED = f"""
import json, django
django.setup()
from django.contrib.auth.models import User
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from tcms.management.models import Classification, Priority, Product
from tcms.testcases.models import TestCase, TestCaseStatus

settings.MIGRATION_MODULES = dict.fromkeys(apps.app_configs)  # They would take minutes.
call_command("migrate", run_syncdb=True)
TestCaseStatus.objects.create(name="CONFIRMED", is_confirmed=True)
Priority.objects.bulk_create(Priority(value=f"P{{number}}") for number in range(1, 6))
clerk = User.objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}")
product = Product.objects.create(name="Office", classification=Classification.objects.create(name="Tools"))
for person in json.load(open("people.json")):
    TestCase.objects.create(
        id=person["id"], summary=person["email"], text="Sign in as this customer.", notes="", author=clerk,
        category=product.category.get(), priority=Priority.objects.get(value="P5"),
        case_status=TestCaseStatus.objects.get(name="CONFIRMED"))
"""


class KiwiTcms(App):
    stack = "Python (Django), server-rendered with PatternFly, DataTables and JSON-RPC"
    key = ("email",)  # Its table of results shows an apostrophe as "&#x27;", so the cases are named for addresses.
    words = ("Priority",)

    def start(self):
        python = install.pip("kiwitcms==12.4", "setuptools<80") / "python"
        self.write("office.py", SETTINGS)
        self.environment["DJANGO_SETTINGS_MODULE"] = "office"
        prepared(self, SEED, lambda: self.seed(python, source=SEED), "office.sqlite")
        options = "--noreload", "--insecure", f"127.0.0.1:{self.port}"
        self.serve(python, "-m", "django", "runserver", *options, path="/cases/search/")
        self.database = f"sqlite:///{self.folder}/office.sqlite"

    def values(self, number):
        return {"priority": turn(number, "P2", "P1", "P3"), "notes": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.wait_for("#resultsTable td a")
        person.enter("#id_summary", row["email"])
        with person.page.expect_response("**/json-rpc/"):
            person.click("#btn_search")
        person.follow(person.see("#resultsTable a", row["email"]))
        person.click(".navbar li:has(a[href$='/edit/']) > .dropdown-toggle")
        person.follow("a[href$='/edit/']")
        person.click("button[data-id=id_priority]")
        person.click(person.see(".dropdown-menu a", row["priority"]))
        person.enter("#id_notes", row["notes"])
        person.follow(person.see("button", "Save"))

    def records(self):
        return self.table("""select c.id, summary, text, case_status_id, value priority, notes
            from testcases_testcase c join management_priority p on p.id = priority_id""")
