"""django-wiki: search for an article, replace its text, and say what was changed."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

SETTINGS = """
INSTALLED_APPS += "django.contrib.sites django.contrib.humanize django_nyt mptt sekizai sorl.thumbnail wiki".split()
TEMPLATES[0]["OPTIONS"]["context_processors"].append("sekizai.context_processors.sekizai")
SITE_ID, WIKI_ANONYMOUS, WIKI_REVISIONS_PER_MINUTES, WIKI_REVISIONS_PER_HOUR = 1, False, 1000, 1000
"""
URLS = """
from django.urls import include, path

urlpatterns = [path("notifications/", include("django_nyt.urls")), path("", include("wiki.urls"))]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction
from wiki.models import URLPath

call_command("migrate")
User.objects.create_superuser("{USER}", password="{PASSWORD}")
with transaction.atomic():
    root = URLPath.create_root(title="Office", content="Welcome")
    for person in json.load(open("people.json")):
        URLPath.create_urlpath(root, "p%d" % person["id"], title=person["name"], content="Lives in " + person["city"])
"""


class DjangoWiki(App):
    stack = "Python (Django), server-rendered with Bootstrap"
    words = ("Office",)

    def start(self):
        programs = install.pip("wiki==0.13.0")
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/_accounts/login/?next=/", urls=URLS)

    def values(self, number):
        return {"text": NOTES[number], "summary": turn(number, "After a call", "From a letter")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter(person.see("[name=q]").first, row["name"])
        person.submit()
        person.follow(person.see("td a").filter(has_text=re.compile(rf"^\s*{re.escape(row['name'])}\s*/")))
        person.follow("a[href$='_edit/']")
        person.enter("[name=content]", row["text"])
        person.enter("[name=summary]", row["summary"])
        person.follow("#id_save")

    def records(self):
        return self.table("""select substr(slug, 2) id, title, content text, user_message summary from wiki_urlpath p
            join wiki_article a on a.id = p.article_id join wiki_articlerevision r on r.id = current_revision_id
            where slug is not null""")
