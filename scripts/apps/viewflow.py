"""Viewflow's CRUD: search the customers, and on one's form pick a tier, write a note and set a switch."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

TIERS = "Gold", "Gold plus", "Silver", "Bronze"
SETTINGS = 'INSTALLED_APPS += ["viewflow", "office"]\nLOGIN_REDIRECT_URL = "/"'
MODELS = f"""
from django.db import models

class Customer(models.Model):
    name, email = models.CharField(max_length=80), models.EmailField()
    tier = models.CharField(max_length=20, choices=[(it, it) for it in ("Basic", *{TIERS})], default="Basic")
    note, active = models.CharField(max_length=200, blank=True), models.BooleanField(default=True)
    def __str__(self):
        return self.name
"""
URLS = """
from django.urls import path
from office.models import Customer
from viewflow.contrib.auth import AuthViewset
from viewflow.urls import Application, ModelViewset, Site

customers = ModelViewset(model=Customer, list_columns=("name", "email", "tier"), list_search_fields=["name"])
site = Site(title="Office", viewsets=[Application(title="Sales", app_name="sales", viewsets=[customers])])
urlpatterns = [path("accounts/", AuthViewset(with_profile_view=False).urls), path("", site.urls)]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from office.models import Customer

call_command("migrate", run_syncdb=True)
User.objects.create_superuser("{USER}", password="{PASSWORD}")
for person in json.load(open("people.json")):
    Customer.objects.create(id=person["id"], name=person["name"], email=person["email"])
"""


class Viewflow(App):
    stack = "Python (Django), server-rendered with Turbo and Material web components"
    words = ("Customers",)

    def start(self):
        programs = install.pip("django-viewflow==2.4.0", "django==5.2.7")
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/sales/customer/", urls=URLS, models=MODELS)

    def values(self, number):
        return {"tier": turn(number, *TIERS), "note": NOTES[number], "active": turn(number, "no", "yes", "no")}

    def sign_in(self, person):
        person.sign_in("input[name=username]")

    def perform(self, person, row):
        person.click(person.see("button", "search"))
        person.enter("input[name=_search]", row["name"])
        person.press("Enter")
        person.page.wait_for_url("**_search=*")
        person.click(person.see("td a", row["name"]))
        person.click(".mdc-select__anchor")
        person.click(person.see(".mdc-select li", row["tier"]))
        person.enter("input[name=note]", row["note"])
        person.tick("input[name=active]", row["active"])
        person.click(person.see("button[type=submit]").filter(has_text="Save"))
        person.wait_for("td a")

    def records(self):
        return self.table("select id, name, email, tier, note, iif(active, 'yes', 'no') active from office_customer")
