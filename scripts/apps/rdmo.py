"""RDMO: search the research projects, and on one's form of information set the description."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER
from apps.rig.django_site import serve_django

SETTINGS = """
from rdmo.core.settings import *
DEBUG, ROOT_URLCONF, WSGI_APPLICATION, STATIC_ROOT, MEDIA_ROOT = True, "office.urls", None, "static", "media"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "office.sqlite"}}
MIDDLEWARE += ["office.offline"]
OVERLAYS = dict.fromkeys(OVERLAYS, [])  # The tour for a new user.
MIGRATION_MODULES = {name.split(".")[-1]: None for name in INSTALLED_APPS}  # They are slow.
"""
URLS = """
from django.contrib import admin
from django.urls import include, path
from rdmo.core.views import about, api, home
urlpatterns = [
    path("", home, name="home"), path("about/", about, name="about"), path("api/", api, name="api"),
    path("", include("rdmo.core.urls")), path("api/v1/", include("rdmo.core.urls.v1")), path("admin/", admin.site.urls),
]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction
from rdmo.projects.models import Membership, Project
from rdmo.questions.models import Catalog

call_command("migrate", run_syncdb=True)
with transaction.atomic():
    clerk = User.objects.create_user("{USER}", "{USER}@example.test", "{PASSWORD}")
    catalog = Catalog.objects.create(uri_prefix="https://example.test", uri_path="plan", title_lang1="Data plan")
    catalog.sites.add(1)
    for person in json.load(open("people.json")):
        project = Project.objects.create(
            title=person["name"], catalog=catalog, site_id=1,
            description="Field work in " + person["city"] if person["id"] % 3 else "")
        Project.objects.filter(id=project.id).update(id=person["id"])  # It makes no project with a given id.
        Membership.objects.create(project_id=person["id"], user=clerk, role=["owner", "manager"][person["id"] % 2])
"""


class Rdmo(App):
    stack = "Python (Django), server-rendered with a list in React"
    words = ("Update project information",)

    def start(self):
        programs = install.pip("rdmo==2.5.2")
        serve_django(self, programs, settings=SETTINGS, urls=URLS, seed=SEED, path="/projects/")

    def values(self, number):
        return {"description": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("[placeholder='Search projects']", row["name"])
        with person.page.expect_response(lambda response: "search=" in response.url):
            person.press("Enter")
        person.pause(2)
        person.follow(person.see("td a", row["name"]))
        person.follow(person.see("a", "Update project information"))
        person.enter("[name=description]", row["description"], by="keys")
        person.follow("[type=submit][value^=Save]")

    def records(self):
        return self.table("select id, title, description, catalog_id, parent_id from projects_project")
