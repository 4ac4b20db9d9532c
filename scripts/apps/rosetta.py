"""Rosetta: search a catalogue of messages, and give one its translation and its mark for review."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

SETTINGS = """
INSTALLED_APPS += ["rosetta"]
LOGIN_URL, ROSETTA_LANGUAGES, ROSETTA_AUTO_COMPILE = "/admin/login/", [("de", "German")], False
"""
URLS = """
from django.contrib import admin
from django.urls import include, path
urlpatterns = [path("rosetta/", include("rosetta.urls")), path("admin/", admin.site.urls)]
"""
CATALOGUE = "office/locale/de/LC_MESSAGES/django.po"
SEED = f"""
import json, polib
from django.contrib.auth.models import User
from django.core.management import call_command

call_command("migrate")
User.objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}")
catalogue = polib.POFile()
catalogue.metadata = {{"Content-Type": "text/plain; charset=UTF-8"}}
for person in json.load(open("people.json")):
    number = person["id"]
    catalogue.append(polib.POEntry(
        msgid=person["name"], msgctxt=person["city"], occurrences=[("credits.html", number)],
        msgstr=person["name"] if number % 3 else "", flags=["fuzzy"] * (number % 6 == 1)))
catalogue.save("{CATALOGUE}")
"""
READ = f"""
import json, polib
print(json.dumps([[it.occurrences[0][1], it.msgid, it.msgstr, it.fuzzy] for it in polib.pofile("{CATALOGUE}")]))
"""


class Rosetta(App):
    stack = "Python (Django), server-rendered, with gettext files"
    words = ("Translate into",)

    def start(self):
        self.programs = install.pip("django-rosetta==0.10.3")
        self.write(CATALOGUE, "")
        path = "/rosetta/files/project/de/0/"
        serve_django(self, self.programs, settings=SETTINGS, urls=URLS, seed=SEED, path=path)
        self.database = None  # The messages are in a file.

    def values(self, number):
        return {"translation": NOTES[number], "fuzzy": turn(number, "yes", "no", "no")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("#searchbar", row["name"])
        person.submit()
        line = person.see("tr").filter(has=person.see(".message", row["name"]))
        person.enter(line.locator("textarea"), row["translation"])
        person.tick(line.locator("[type=checkbox]"), row["fuzzy"])
        person.follow("[name=_next]")

    def records(self):
        return {
            int(number): {"name": name, "translation": text, "fuzzy": "yes" if fuzzy else "no"}
            for number, name, text, fuzzy in json.loads(self.run(self.programs / "python", "-c", READ))
        }
