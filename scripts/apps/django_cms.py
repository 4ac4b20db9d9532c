"""django CMS: search the page tree for a person's page, and in its settings set the page title and the description."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER
from apps.rig.django_site import serve_django

SETTINGS = """
INSTALLED_APPS = ["djangocms_admin_style", *INSTALLED_APPS, "django.contrib.sites", "cms", "menus", "treebeard"]
INSTALLED_APPS += ["sekizai", "office"]
MIDDLEWARE += ["django.middleware.locale.LocaleMiddleware"] + ["cms.middleware." + name for name in (
    "user.CurrentUserMiddleware", "page.CurrentPageMiddleware", "toolbar.ToolbarMiddleware")]
TEMPLATES[0]["OPTIONS"]["context_processors"] += [
    "django.template.context_processors.i18n", "sekizai.context_processors.sekizai",
    "cms.context_processors.cms_settings"]
SITE_ID, LANGUAGES, CMS_TEMPLATES = 1, [("en", "English")], [("page.html", "Page")]
CMS_CONFIRM_VERSION4, CMS_ENABLE_UPDATE_CHECK, X_FRAME_OPTIONS = True, False, "SAMEORIGIN"
"""
PAGE = """{% load cms_tags sekizai_tags %}<html><head>{% render_block "css" %}</head>
<body>{% cms_toolbar %}{% placeholder "content" %}{% render_block "js" %}</body></html>"""
URLS = """
from django.contrib import admin
from django.urls import include, path

urlpatterns = [path("admin/", admin.site.urls), path("", include("cms.urls"))]
"""
SEED = f"""
import json
from cms.api import create_page
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction

call_command("migrate")
User.objects.create_superuser("{USER}", password="{PASSWORD}")
with transaction.atomic():
    for person in json.load(open("people.json")):
        create_page(person["name"], "page.html", "en", slug=f"p{{person['id']}}", reverse_id=person["id"])
"""


class DjangoCms(App):
    stack = "Python (Django), server-rendered with jsTree"
    words = ("Page Tree",)

    def start(self):
        programs = install.pip("django-cms==5.0.13", "django==5.2.7")
        self.write("office/templates/page.html", PAGE)
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/admin/cms/pagecontent/", urls=URLS)

    def values(self, number):
        return {"page_title": f"Desk {number + 101}", "description": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("[name=q]", row["name"])
        person.submit()
        person.wait_for(".jstree-anchor", row["name"])
        titles = [text.strip() for text in person.see(".jstree-anchor").all_inner_texts()]
        person.follow(person.see(".jstree-grid-cell a[href$='/change/']").nth(titles.index(row["name"])))
        person.enter("#id_page_title", row["page_title"])
        person.enter("#id_meta_description", row["description"])
        person.follow("[name=_save]")

    def records(self):
        return self.table("""select reverse_id id, title, page_title, meta_description description, c.in_navigation
            from cms_pagecontent c join cms_page p on p.id = page_id""")
