"""pretalx: search an event's proposals, and set one's track, its duration and an internal note."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.servers import prepared

TRACKS = "Finance", "Health", "Health and safety"
SETTINGS = """[database]
backend = sqlite3
name = office.sqlite
[site]
url = {origin}
secret = for invented data only
debug = True
[filesystem]
data = {folder}
static = {folder}/static
"""
SEED = f"""
import datetime, json, django
django.setup()
from django.core.management import call_command
from django_scopes import scopes_disabled
from pretalx.common.models.settings import GlobalSettings
from pretalx.event.models import Event
from pretalx.event.utils import create_organiser_with_team
from pretalx.person.models import User

call_command("migrate")
GlobalSettings().settings.update_check_enabled, GlobalSettings().settings.update_check_ack = False, True
with scopes_disabled():
    clerk = User.objects.create_user(email="{USER}@example.test", name="Clerk", password="{PASSWORD}")
    organiser, _ = create_organiser_with_team(name="Office", slug="office", users=[clerk])
    organiser.teams.update(all_events=True, can_change_submissions=True)
    day = datetime.date(2030, 5, 1)
    event = Event.objects.create(
        name="Forum", slug="forum", organiser=organiser, email=clerk.email, date_from=day, date_to=day)
    for name in {TRACKS}:
        event.tracks.create(name=name, color="#336699")
    for person in json.load(open("people.json")):
        event.submissions.create(
            id=person["id"], title=person["name"], abstract=person["city"], submission_type=event.cfp.default_type)
"""


class Pretalx(App):
    stack = "Python (Django), server-rendered with Choices.js"
    words = ("Internal notes",)

    def start(self):
        python = install.pip("pretalx==2025.2.2", python="3.12") / "python"
        settings = self.write("pretalx.cfg", SETTINGS.format(origin=self.origin, folder=self.folder))
        self.environment |= {"PRETALX_CONFIG_FILE": str(settings), "DJANGO_SETTINGS_MODULE": "pretalx.settings"}
        prepared(self, SEED, lambda: self.seed(python, source=SEED), "office.sqlite")
        address, path = f"127.0.0.1:{self.port}", "/orga/event/"
        self.serve(python, "-m", "pretalx", "runserver", "--noreload", address, path=path)
        self.database = f"sqlite:///{self.folder}/office.sqlite"

    def values(self, number):
        return {"track": turn(number, *TRACKS), "duration": 20 + 5 * number, "note": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=login_email]", f"{USER}@example.test")

    def perform(self, person, row):
        person.follow("a[href$='/submissions/']")
        person.enter("#id_q", row["name"])
        person.submit()
        person.follow(person.see("td a", row["name"]))
        person.click(".choices:has(#id_track)")
        person.click(person.see(".choices__item--choice", row["track"]))
        person.enter("#id_internal_notes", row["note"])
        person.enter("#id_duration", row["duration"])
        person.follow(person.see("button", "Save"))

    def records(self):
        return self.table("""select s.id, title, state, t.name track, cast(duration as text) duration,
            internal_notes note from submission_submission s left join submission_track t on t.id = track_id""")
