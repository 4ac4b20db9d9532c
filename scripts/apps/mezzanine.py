"""Mezzanine: search the blog's posts, and set one's status from radio buttons and its content in TinyMCE."""

import html
import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn

STATUSES = {"Draft": 1, "Published": 2}
SEED = f"""
import django, json
django.setup()
from django.contrib.auth.models import User
from django.core.management import call_command
from mezzanine.blog.models import BlogPost
from django.contrib.sites.models import Site

call_command("migrate")
Site.objects.update_or_create(id=1, defaults=dict(domain="127.0.0.1"))
clerk = User.objects.create_superuser("{USER}", password="{PASSWORD}")
for person in json.load(open("people.json")):
    content = f"<p>Lives in {{person['city']}}.</p>"
    BlogPost(id=person["id"], site_id=1, user=clerk, title=person["name"], content=content).save()
"""


class Mezzanine(App):
    stack = "Python (Django), server-rendered with Grappelli and TinyMCE"
    words = ("Blog posts",)

    def start(self):
        programs = install.pip("mezzanine==6.1.1")
        self.run(programs / "mezzanine-project", "office", self.folder)
        self.environment["DJANGO_SETTINGS_MODULE"] = "office.settings"
        self.seed(programs / "python", source=SEED)
        self.database = f"sqlite:///{self.folder}/dev.db"
        self.serve(programs / "python", "manage.py", "runserver", "--noreload", self.port, path="/admin/")

    def values(self, number):
        return {"status": turn(number, "Draft", "Published", "Draft"), "content": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.follow(person.see("#content a", "Blog posts"))
        person.enter("#searchbar", row["name"])
        person.submit()
        person.follow(person.see("th a", row["name"]))
        person.click(person.see("#id_status label", row["status"]))
        person.enter(person.page.frame_locator("#id_content_ifr").locator("body"), row["content"])
        person.follow("[name=_save]")

    def records(self):
        posts = self.table("select id, title, slug, status, content from blog_blogpost")
        return {n: post | {"content": html.unescape(re.sub("<.*?>", "", post["content"]))} for n, post in posts.items()}

    def expected(self, record, row):
        return super().expected(record, row) | {"status": STATUSES[row["status"]]}
