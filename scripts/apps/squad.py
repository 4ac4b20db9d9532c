"""SQUAD: open a project from its group's list, and in its settings set the description and the days of retention."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

VENDOR = "bootstrap@3.4.1", "jquery@3.7.1", "angular@1.8.3", "lodash@4.17.21", "font-awesome@4.7.0", "floatthead@2.2.5"
SETTINGS = """
import sys, types
# On import, it would download its scripts and styles. They come from npm instead.
sys.modules["squad.frontend.setup"] = types.SimpleNamespace(setup_staticfiles=lambda: None)
from squad.settings import *
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "office.sqlite"}}
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
CELERY_BROKER_URL, CELERY_TASK_ALWAYS_EAGER = "memory://", True
STATICFILES_STORAGE = "django.contrib.staticfiles.storage.StaticFilesStorage"
MIDDLEWARE = [*(name for name in MIDDLEWARE if "debug_toolbar" not in name), "office.offline"]
STATICFILES_DIRS = [
    ("bootstrap", "VENDOR/bootstrap/dist"), ("angularjs", "VENDOR/angular"), ("font-awesome", "VENDOR/font-awesome"),
    ("floatThead", "VENDOR/floatthead"), "VENDOR/jquery/dist", "VENDOR/lodash"]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction
from squad.core.models import Group

call_command("migrate")
with transaction.atomic():
    User.objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}")
    group = Group.objects.create(slug="benches", name="Test benches")
    for person in json.load(open("people.json")):
        group.projects.create(id=person["id"], slug="p%d" % person["id"], name=person["name"])
"""


class Squad(App):
    stack = "Python (Django), server-rendered with Bootstrap and AngularJS"
    words = ("Description",)

    def start(self):
        programs = install.pip("squad==1.98", "setuptools==75.8.0")
        settings = SETTINGS.replace("VENDOR", str(install.npm(*VENDOR)))
        self.environment |= {"XDG_DATA_HOME": str(self.folder), "SENTRY_DSN": ""}
        serve_django(self, programs, settings=settings, seed=SEED, path="/benches/")

    def values(self, number):
        return {"description": NOTES[number], "days": turn(number, 90, 365, 30, 14)}

    def sign_in(self, person):
        person.follow(person.see("a[href*=login]").first)
        person.sign_in("[name=username], [name=login]")

    def perform(self, person, row):
        if (more := person.see("a[href*=all_projects]")).count():
            person.follow(more)
        person.follow(person.see(".project strong", row["name"]))
        person.follow("a[href*='/settings']:has-text('Project settings')")
        person.enter("[name=description]", row["description"])
        person.enter("[name=data_retention_days]", row["days"])
        person.submit()

    def records(self):
        return self.table("""select id, name, is_public, is_archived, description,
            cast(data_retention_days as text) days from core_project""")
