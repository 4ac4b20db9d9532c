"""Wagtail: search for a person's page, set its role and its rich text, and publish it."""

import html
import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

SETTINGS = """
INSTALLED_APPS += ["office", "taggit", "modelcluster", "wagtail"]
INSTALLED_APPS += ["wagtail." + name for name in "admin users documents images search sites".split()]
WAGTAIL_SITE_NAME, WAGTAILADMIN_BASE_URL = "Office", "http://127.0.0.1"
WAGTAIL_ENABLE_UPDATE_CHECK, WAGTAIL_GRAVATAR_PROVIDER_URL = False, None
TEMPLATES[0]["DIRS"] = ["templates"]
"""
MODELS = """
from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page

class PersonPage(Page):
    role, intro = models.CharField(max_length=40), RichTextField()
    content_panels = Page.content_panels + ["role", "intro"]
"""
URLS = """
from django.urls import include, path

urlpatterns = [path("admin/", include("wagtail.admin.urls")), path("", include("wagtail.urls"))]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from office.models import PersonPage
from wagtail.models import Page

call_command("makemigrations", "office")
call_command("migrate")
User.objects.create_superuser("{USER}", password="{PASSWORD}")
home = Page.objects.get(depth=2)
for person in json.load(open("people.json")):
    text = f"<p>Lives in {{person['city']}}.</p>"
    home.add_child(instance=PersonPage(title=person["name"], slug=f"p{{person['id']}}", role="Member", intro=text))
"""


class Wagtail(App):
    stack = "Python (Django), server-rendered with Stimulus and a Draft.js editor"
    words = ("Pages",)

    def start(self):
        programs = install.pip("wagtail==7.0.2", "django==5.2.6")
        self.write("templates/office/person_page.html", "<h1>{{ page.title }}</h1>{{ page.intro|safe }}")
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/admin/", urls=URLS, models=MODELS)

    def values(self, number):
        return {"role": turn(number, "Treasurer", "Chair", "Vice chair"), "intro": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("#menu-search-q", row["name"])
        person.submit()
        person.follow(person.see(".title-wrapper a", row["name"]))
        person.enter("#id_role", row["role"])
        person.enter(".public-DraftEditor-content", row["intro"])
        person.click("footer .w-dropdown__toggle")
        person.follow("[name=action-publish]")

    def records(self):
        pages = self.table("""select substr(slug, 2) id, title, live, role, intro
            from wagtailcore_page join office_personpage on page_ptr_id = wagtailcore_page.id""")
        return {key: page | {"intro": html.unescape(re.sub("<.*?>", "", page["intro"]))} for key, page in pages.items()}
