"""Kolibri: search a school's users, and on one's form set the identifier and the gender."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, USER, turn

SEED = f"""
import json
from kolibri.utils.main import initialize
initialize()
from django.db import transaction
from kolibri.core.auth.models import Facility, FacilityUser
from kolibri.core.device.utils import provision_device

with transaction.atomic():
    school = Facility.objects.create(name="Office school")
    provision_device(default_facility=school, language_id="en", allow_guest_access=False)
    clerk = FacilityUser.objects.create_superuser("{USER}", "{PASSWORD}", school, "Desk Clerk")
    for person in json.load(open("people.json")):
        number = person["id"]
        FacilityUser.objects.create(
            facility=school, username=f"p{{number}}", full_name=person["name"], password=clerk.password,
            birth_year=person["born"][:4] if number % 3 else "NOT_SPECIFIED", gender="NOT_SPECIFIED",
            id_number="" if number % 4 else f"OLD-{{number}}")
"""
SERVE = """
import sys
from kolibri.utils.main import initialize
initialize()
from django.core.servers.basehttp import run
from kolibri.deployment.default.wsgi import application

# The command `kolibri start` would also run jobs that look for other devices.
run("127.0.0.1", int(sys.argv[1]), application, threading=True)
"""


class Kolibri(App):
    stack = "Python (Django), single-page (Vue)"
    words = ("Users",)

    def start(self):
        programs = install.pip("kolibri==0.19.5")
        self.environment |= {
            "KOLIBRI_HOME": str(self.folder / "home"), "KOLIBRI_LISTEN_ADDRESS": "127.0.0.1",
            "KOLIBRI_DISABLE_PING": "True", "KOLIBRI_ZEROCONF_ENABLED": "False",
            "KOLIBRI_CENTRAL_CONTENT_BASE_URL": self.origin, "KOLIBRI_DATA_PORTAL_SYNCING_BASE_URL": self.origin,
        }  # fmt: skip
        self.seed(programs / "python", source=SEED)
        self.serve(programs / "python", self.write("serve.py", SERVE), self.port, path="/en/facility/#/users")
        self.database = f"sqlite:///{self.folder}/home/db.sqlite3"

    def values(self, number):
        return {"identifier": f"S-{number + 2040}", "gender": turn(number, "Female", "Male")}

    def sign_in(self, person):
        person.click("[data-testid=signinlink]")
        for box, text in ("[type=text]", USER), ("[type=password]", PASSWORD):
            person.enter(f"input{box}", text)
            person.press("Enter")

    def perform(self, person, row):
        person.wait_for("tbody td")
        with person.page.expect_response(lambda response: "search=" in response.url):
            person.enter("[type=search]", row["name"])
        person.page.wait_for_timeout(1500)
        person.click(person.row(row["name"]).locator("button"))
        person.click(person.page.get_by_text("Edit details"))
        person.enter("label:has-text('Identifier') input", row["identifier"])
        person.click(".ui-select-label:has-text('Gender')")
        person.click(person.see(".ui-select-option", row["gender"]))
        person.click("form [type=submit]")
        person.wait_for("[type=search]")

    def records(self):
        return self.table(f"""select substr(username, 2) id, full_name, birth_year, id_number identifier, gender
            from kolibriauth_facilityuser where username != '{USER}'""")

    def expected(self, record, row):
        return record | {"identifier": row["identifier"], "gender": row["gender"].upper()}
