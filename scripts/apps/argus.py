"""Argus on PostgreSQL: search the incidents, and in a dialog acknowledge one with a message and a date of expiry."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, NOTES, PASSWORD, USER
from apps.rig.django_site import serve_django
from apps.rig.servers import start_postgres

SETTINGS = """
from argus.htmx.settings import *
DEBUG, ALLOWED_HOSTS, TIME_ZONE, STATIC_ROOT, SEND_NOTIFICATIONS = True, ["127.0.0.1"], "UTC", "static", False
PYPI_URL = ""  # It is asked for newer versions.
MEDIA_PLUGINS = ["argus.notificationprofile.media.email.EmailNotification"]
MIDDLEWARE += ["office.offline"]
INCIDENT_TABLE_COLUMNS = "row_select start_time combined_status level source search_description ticket".split()
"""
SEED = f"""
import json
from django.contrib.auth import get_user_model
from django.core.management import call_command
from argus.incident.models import Incident, get_or_create_default_instances

call_command("migrate")
get_user_model().objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}")
source = get_or_create_default_instances()[2]
for person in json.load(open("people.json")):
    Incident.objects.create(
        id=person["id"], source=source, source_incident_id=person["id"], level=person["id"] % 5 + 1,
        description="No signal from " + person["name"], start_time="2024-01-01T09:00Z", end_time="infinity")
"""


class Argus(App):
    stack = "Python (Django), htmx with daisyUI dialogs"
    words = ("Create acknowledgment",)

    def start(self):
        programs = install.pip("argus-server[htmx]==2.10.2")
        start_postgres(self)
        database = self.database
        self.environment["DATABASE_URL"] = database.replace("+psycopg", "")
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/incidents/")
        self.database = database

    def values(self, number):
        expires = DATES[number].replace("2024", "2040").replace("202", "203")  # It must lie ahead.
        return {"message": NOTES[number], "expires": expires}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.click("[aria-label='Filter by description']")
        person.enter("th [name=description]", row["name"])
        with person.page.expect_response(lambda response: "description=" in response.url):
            person.press("Enter")
        person.page.wait_for_timeout(1500)
        person.follow(person.see("td a", f"No signal from {row['name']}"))
        person.click(person.see("button", "Create acknowledgment"))
        person.enter("dialog[open] [name=description]", row["message"])
        person.enter_date("dialog[open] [name=expiration]", row["expires"])
        person.follow("dialog[open] [type=submit]")

    def records(self):
        return self.grouped("""select incident_id, description, expiration::date::text from argus_incident_event e
            left join argus_incident_acknowledgement on event_id = e.id where type != 'STA' order by e.id""")

    def expected(self, record, row):
        return [*record, (row["message"], row["expires"])]
