"""Django OAuth Toolkit: open an application from the list of all, and set its client type and redirect address."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, USER, turn
from apps.rig.django_site import serve_django

SETTINGS = """
INSTALLED_APPS += ["oauth2_provider"]
LOGIN_URL = "/admin/login/"
"""
URLS = """
from django.contrib import admin
from django.urls import include, path

urlpatterns = [path("admin/", admin.site.urls), path("o/", include("oauth2_provider.urls"))]
"""
SEED = f"""
import json
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.management import call_command
from oauth2_provider.models import Application

call_command("migrate")
owner, secret = User.objects.create_superuser("{USER}", password="{PASSWORD}"), make_password("unused")
for person in json.load(open("people.json")):
    Application.objects.create(
        id=person["id"], name=person["name"], user=owner, client_type="confidential", client_secret=secret,
        authorization_grant_type="authorization-code", redirect_uris="https://old.example.test/back")
"""


class OAuthToolkit(App):
    stack = "Python (Django), server-rendered"
    words = ("Client type",)

    def start(self):
        programs = install.pip("django-oauth-toolkit==3.4.1", "django==5.2.6")
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/o/applications/", urls=URLS)

    def values(self, number):
        address = f"https://desk{number + 1}.example.test/back?from=portal"
        return {"kind": turn(number, "Public", "Confidential", "Public"), "address": address}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.follow(person.see("li a", row["name"]))
        person.follow(person.see("a", "Edit"))
        person.choose("[name=client_type]", row["kind"], by="keys")
        person.enter("[name=redirect_uris]", row["address"], by="keys")
        person.reach("[type=submit]", by="keys")
        person.submit()

    def records(self):
        return self.table("""select id, name, client_id, client_secret, authorization_grant_type, client_type,
            redirect_uris from oauth2_provider_application""")

    def expected(self, record, row):
        return record | {"client_type": row["kind"].lower(), "redirect_uris": row["address"]}
