"""Machina: search a forum for a customer's topic, and edit its first post, giving a reason."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

SETTINGS = """
from machina import MACHINA_MAIN_STATIC_DIR, MACHINA_MAIN_TEMPLATE_DIR
INSTALLED_APPS += ["mptt", "haystack", "widget_tweaks", "machina"] + ["machina.apps.forum" + name for name in (
    "", "_conversation", "_conversation.forum_attachments", "_conversation.forum_polls", "_feeds", "_moderation",
    "_search", "_tracking", "_member", "_permission")]
MIDDLEWARE += ["machina.apps.forum_permission.middleware.ForumPermissionMiddleware"]
TEMPLATES[0]["DIRS"], STATICFILES_DIRS = [MACHINA_MAIN_TEMPLATE_DIR], [MACHINA_MAIN_STATIC_DIR]
TEMPLATES[0]["OPTIONS"]["context_processors"] += ["machina.core.context_processors.metadata"]
CACHES = dict.fromkeys(["default", "machina_attachments"], {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"})
HAYSTACK_CONNECTIONS = {"default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": "index"}}
LOGIN_URL = "/admin/login/"
MIGRATION_MODULES = {name.split(".")[-1]: None for name in INSTALLED_APPS}  # They are slow.
"""
URLS = """
from django.contrib import admin
from django.urls import include, path
urlpatterns = [path("admin/", admin.site.urls), path("", include("machina.urls"))]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction
from machina.apps.forum.models import Forum
from machina.apps.forum_conversation.models import Post, Topic

call_command("migrate", run_syncdb=True)
with transaction.atomic():
    clerk = User.objects.create_superuser("{USER}", password="{PASSWORD}")
    forum = Forum.objects.create(name="Customers", type=Forum.FORUM_POST)
    for person in json.load(open("people.json")):
        both = dict(id=person["id"], poster=clerk, subject=person["name"])
        ends = dict(first_post_id=person["id"], last_post_id=person["id"], last_post_on=clerk.date_joined)
        Topic.objects.bulk_create([Topic(forum=forum, type=0, status=0, slug="topic", posts_count=1, **both, **ends)])
        Post.objects.bulk_create([Post(topic_id=person["id"], content="Nothing noted yet", **both)])
    forum.update_trackers()
call_command("update_index")
"""


class Machina(App):
    stack = "Python (Django), server-rendered with Bootstrap and a Markdown editor"
    words = ("Customers",)

    def start(self):
        programs = install.pip("django-machina==1.3.1", "django<5", "whoosh", "setuptools<80")
        serve_django(self, programs, settings=SETTINGS, urls=URLS, seed=SEED, path="/forum/customers-1/")

    def values(self, number):
        return {"content": NOTES[number], "reason": turn(number, "Phone call", "Letter received", "Asked at the desk")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("nav [name=q]", row["name"])
        person.submit()
        person.follow(person.see("a", row["name"]).first)
        person.follow("a[href*='/update/']")
        person.enter(".CodeMirror", row["content"])
        person.enter("[name=update_reason]", row["reason"])
        person.follow("[type=submit][value=Submit]")

    def records(self):
        return self.table("select id, subject, content, update_reason reason from forum_conversation_post")
