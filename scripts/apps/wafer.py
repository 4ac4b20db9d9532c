"""Wafer: find a talk on the pages of a conference's submissions, and review it with notes and two scores."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

SETTINGS = """
from wafer.settings import *
ROOT_URLCONF, WSGI_APPLICATION, STATIC_ROOT, MEDIA_ROOT = "wafer.urls", None, "static", "media"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "office.sqlite"}}
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
MIDDLEWARE += ("office.offline",)
WAFER_MENUS = [{"name": "talks", "label": "Talks", "url": "/talks/"}]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction
from wafer.talks.models import ReviewAspect, Talk

call_command("migrate")
call_command("createcachetable")
call_command("wafer_add_default_groups")
with transaction.atomic():
    User.objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}")
    ReviewAspect.objects.bulk_create([ReviewAspect(id=1, name="Relevance"), ReviewAspect(id=2, name="Clarity")])
    for person in json.load(open("people.json")):
        author = User.objects.create_user("p%d" % person["id"], person["email"], first_name=person["name"])
        talk = Talk.objects.create(
            talk_id=person["id"], title="Lessons from " + person["city"], abstract="What we learned.",
            corresponding_author=author)
        talk.authors.add(author)
"""


class Wafer(App):
    stack = "Python (Django), server-rendered with Bootstrap and markItUp"
    words = ("Review",)

    def start(self):
        programs = install.pip("wafer==0.17.0")
        vendor = install.npm("bootstrap@5.3.3", "jquery@3.7.1", "@fortawesome/fontawesome-free@6.7.2")
        settings = f"{SETTINGS}STATICFILES_DIRS = [('vendor', '{vendor}')]"
        serve_django(self, programs, settings=settings, seed=SEED, path="/talks/")

    def values(self, number):
        return {"notes": NOTES[number], "relevance": turn(number, 2, -1, 0, 1), "clarity": turn(number, 1, 2, -2)}

    def sign_in(self, person):
        person.follow("a[href*=login]")
        person.sign_in("[name=username]")
        person.follow(person.see("nav a", "Talks"))

    def perform(self, person, row):
        person.wait_for(".author")
        if not person.see(".author", row["name"]).count():
            person.follow(person.see(".page-link", "2"))
        person.follow(person.row(row["name"]).locator("a"))
        person.click("a[href='#review']")
        person.enter("[name=notes]", row["notes"])
        person.enter("[name=aspect_1]", row["relevance"])
        person.enter("[name=aspect_2]", row["clarity"])
        person.follow("#review [type=submit]")

    def records(self):
        return self.table("""select t.talk_id id, title, r.notes,
            (select cast(value as text) from talks_score where review_id = r.id and aspect_id = 1) relevance,
            (select cast(value as text) from talks_score where review_id = r.id and aspect_id = 2) clarity
            from talks_talk t left join talks_review r using (talk_id)""")
