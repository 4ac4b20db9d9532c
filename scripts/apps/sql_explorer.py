"""SQL Explorer: search the saved queries, and on one's page set the description and the SQL."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER
from apps.rig.django_site import serve_django

SETTINGS = """
INSTALLED_APPS += ["explorer"]
EXPLORER_CONNECTIONS, EXPLORER_DEFAULT_CONNECTION = {"Office": "default"}, "default"
EXPLORER_ENABLE_ANONYMOUS_STATS = False
"""
URLS = """
from django.contrib import admin
from django.urls import include, path
urlpatterns = [path("explorer/", include("explorer.urls")), path("admin/", admin.site.urls)]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from explorer.models import DatabaseConnection, Query

call_command("migrate")
clerk = User.objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}")
Query.objects.bulk_create(
    Query(
        id=person["id"], title=person["name"], sql=f"select {{person['id']}} as customer", created_by_user=clerk,
        description="" if person["id"] % 3 else "For " + person["city"],
        database_connection=DatabaseConnection.objects.get())
    for person in json.load(open("people.json")))
"""


class SqlExplorer(App):
    stack = "Python (Django), server-rendered with List.js and CodeMirror"
    words = ("Description",)

    def start(self):
        programs = install.pip("django-sql-explorer==5.3.1")
        serve_django(self, programs, settings=SETTINGS, urls=URLS, seed=SEED, path="/explorer/")

    def values(self, number):
        return {"description": NOTES[number], "sql": f"select {number + 2000} as first_year"}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter(".search", row["name"])
        person.follow(person.see("td a", row["name"]))
        person.enter("#id_description", row["description"])
        person.enter(".cm-content", row["sql"])
        person.follow("#save_button")

    def records(self):
        return self.table("select id, title, description, sql, database_connection_id from explorer_query")
