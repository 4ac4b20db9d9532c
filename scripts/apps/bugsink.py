"""Bugsink: search a project's issues, and on one's history post a comment and then resolve it."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER
from apps.rig.django_site import OFFLINE
from apps.rig.servers import prepared

SETTINGS = f"""{OFFLINE}
from bugsink.settings.default import *
SECRET_KEY, TIME_ZONE, SNAPPEA = "for invented data only", "UTC", dict(TASK_ALWAYS_EAGER=True)
EMAIL_BACKEND, BUGSINK = "django.core.mail.backends.dummy.EmailBackend", dict(PHONEHOME=False, SINGLE_TEAM=True)
MIDDLEWARE = ["office.offline", *MIDDLEWARE]  # The history would fetch a picture of each user.
"""
SEED = f"""
import json, uuid, django
django.setup()
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.utils import timezone
from compat.timestamp import format_timestamp
from ingest.views import BaseIngestAPIView
from projects.models import Project, ProjectMembership
from teams.models import Team

call_command("migrate")
clerk = get_user_model().objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}")
project = Project.objects.create(id=1, name="Shop", team=Team.objects.create(name="Office"))
ProjectMembership.objects.create(project=project, user=clerk, accepted=True, send_email_alerts=False)
for person in json.load(open("people.json")):
    event = dict(
        event_id=uuid.uuid4().hex, timestamp=format_timestamp(timezone.now()), platform="python",
        fingerprint=[person["email"]], tags=dict(city=person["city"]),
        exception=dict(values=[dict(type=["KeyError", "ValueError"][person["id"] % 2], value=person["email"])]))
    about = dict(event_id=event["event_id"], project_id=1, ingested_at=event["timestamp"])
    BaseIngestAPIView.digest_event(about, event)
"""


class Bugsink(App):
    stack = "Python (Django), server-rendered with Tailwind"
    key = ("email",)
    words = ("History",)

    def start(self):
        python = install.pip("bugsink==2.6.2") / "python"
        self.write("office.py", SETTINGS)
        self.environment["DJANGO_SETTINGS_MODULE"] = "office"
        prepared(self, SEED, lambda: self.seed(python, source=SEED), "db.sqlite3")
        self.serve(python, "-m", "django", "runserver", "--noreload", f"127.0.0.1:{self.port}", path="/issues/1/")
        self.database = f"sqlite:///{self.folder}/db.sqlite3"

    def values(self, number):
        return {"comment": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("[name=q]", row["email"])
        person.submit()
        person.follow(person.see("td a").filter(has_text=row["email"]))
        person.follow(person.see("a", "History"))
        person.enter("[name=comment]", row["comment"])
        person.follow(person.see("button", "Post comment"))
        person.follow("[name=action][value=resolve]")

    def records(self):
        return self.table("""select substr(calculated_value, 2, instr(calculated_value, '@') - 2) id,
            is_resolved, is_muted, is_deleted, (select group_concat(comment, ' | ') from issues_turningpoint
            where issue_id = i.id and comment != '') comment from issues_issue i""")

    def expected(self, record, row):
        return record | {"comment": row["comment"], "is_resolved": 1}
