"""NEMO: pick a laboratory's user from a search's suggestions, and set the day their access ends and their training."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, USER, turn
from apps.rig.django_site import serve_django

SETTINGS = """
INSTALLED_APPS += ["django.contrib.humanize", "NEMO", "rest_framework", "django_filters", "mptt", "auditlog"]
MIDDLEWARE += ["NEMO.middleware.RemoteUserAuthenticationMiddleware", "NEMO.middleware.DeviceDetectionMiddleware"]
TEMPLATES[0]["OPTIONS"]["context_processors"] += [
    "NEMO.context_processors.hide_logout_button", "NEMO.context_processors.base_context"]
AUTHENTICATION_BACKENDS = ["NEMO.views.authentication.RemoteUserAuthenticationBackend"]
AUTH_USER_MODEL, ROOT_URLCONF, LOGIN_URL, ALLOW_CONDITIONAL_URLS = "NEMO.User", "NEMO.urls", "login", True
BASE_DIR, MEDIA_ROOT, MEDIA_URL, IDENTITY_SERVICE = ".", "media", "/media/", {"available": False}
DATE_INPUT_FORMATS, EMAIL_BACKEND = ["%Y-%m-%d"], "django.core.mail.backends.dummy.EmailBackend"
MIGRATION_MODULES = {name.split(".")[-1]: None for name in INSTALLED_APPS}  # They would take minutes.
"""
SEED = f"""
import json
from django.core.management import call_command
from NEMO.models import User

call_command("migrate", run_syncdb=True)
User.objects.create_superuser("{USER}", "Desk", "Clerk", "{USER}@example.test")
for person in json.load(open("people.json")):
    first, last = person["name"].split(" ", 1)
    User.objects.create(
        id=person["id"], username=f"p{{person['id']}}", first_name=first, last_name=last, email=person["email"])
"""


class Nemo(App):
    stack = "Python (Django), server-rendered with Bootstrap and typeahead"
    words = ("Edit user",)

    def start(self):
        self.environment["REMOTE_USER"] = USER  # It leaves signing in to the web server.
        serve_django(self, install.pip("NEMO==8.1.5"), settings=SETTINGS, seed=SEED, path="/users/")

    def values(self, number):
        return {"expiration": DATES[number], "training_required": turn(number, "no", "no", "yes")}

    def perform(self, person, row):
        person.enter("#search", row["name"])
        person.follow(person.see(".tt-suggestion").filter(has_text=re.compile(rf"^{re.escape(row['name'])} \(")))
        person.follow(person.see("a", "Edit user"))
        person.enter("[name=access_expiration]", row["expiration"])
        person.tick("[name=training_required]", row["training_required"])
        person.follow(person.see("button", "Save changes"))

    def records(self):
        return self.table("""select id, first_name, last_name, is_active, access_expiration expiration,
            iif(training_required, 'yes', 'no') training_required from NEMO_user""")
