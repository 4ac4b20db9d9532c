"""Spirit: pick a forum's member from a list of two pages, and set their location and whether they are a moderator."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, STREETS, USER, turn
from apps.rig.django_site import serve_django

SETTINGS = """
from spirit.extra.project_template.project_name.settings.base import (
    AUTHENTICATION_BACKENDS, INSTALLED_APPS, LOGIN_URL, MIDDLEWARE, TEMPLATES)
MIDDLEWARE += ["office.offline"]
CACHES = dict.fromkeys(
    ["default", "st_rate_limit"], {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "TIMEOUT": None})
HAYSTACK_CONNECTIONS = {"default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": "index"}}
EMAIL_BACKEND, ST_SITE_URL, MEDIA_URL = "django.core.mail.backends.dummy.EmailBackend", "http://127.0.0.1/", "/media/"
MIGRATION_MODULES = {name.split(".")[-1]: None for name in INSTALLED_APPS}
MIGRATION_MODULES |= {name.replace(".", "_"): None for name in INSTALLED_APPS}  # They are slow.
"""
URLS = """
from django.contrib import admin
from django.urls import include, path
urlpatterns = [path("", include("spirit.urls")), path("admin/", admin.site.urls)]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction
from djconfig.models import Config

call_command("migrate", run_syncdb=True)
with transaction.atomic():
    Config.objects.create(key="topics_per_page", value="100")
    User.objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}")
    for person in json.load(open("people.json")):
        User.objects.create(id=person["id"], username=f"p{{person['id']}}", email=person["email"])
"""


class Spirit(App):
    stack = "Python (Django), server-rendered"
    key = ("id",)
    words = ("Edit user",)

    def start(self):
        programs = install.pip("django-spirit==0.14.3", "setuptools<80")
        serve_django(self, programs, settings=SETTINGS, urls=URLS, seed=SEED, path="/st/admin/user/")

    def values(self, number):
        return {"location": STREETS[number], "moderator": turn(number, "yes", "no", "yes")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.wait_for(".admin__tabs")
        if not person.see(edit := f"a[href$='/edit/{row['id']}/']").count():  # It has no search for members.
            person.follow(person.see("a", "2"))
        person.follow(edit)
        person.enter("[name=location]", row["location"], by="keys")
        person.tick("[name=is_moderator]", row["moderator"], by="keys")
        person.follow("[name=post]")

    def records(self):
        return self.table("""select u.id, username, email, is_active, location, is_administrator,
            iif(is_moderator, 'yes', 'no') moderator from auth_user u join spirit_user_userprofile on user_id = u.id""")
