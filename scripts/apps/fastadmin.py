"""FastAdmin: search the customers, and set one's tier, a date of review and a note."""

from playwright.sync_api import expect

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

SETTINGS = 'INSTALLED_APPS += ["office"]'
MODELS = """
from django.db import models

class Customer(models.Model):
    name, city = models.CharField(max_length=80), models.CharField(max_length=40)
    tier = models.CharField(max_length=9, default="Basic", choices=[(t, t) for t in ("Basic", "Silver", "Gold")])
    review, note = models.DateField(null=True, blank=True), models.TextField(blank=True)

    def __str__(self):
        return self.name
"""
URLS = """
from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.urls import path
from fastadmin import DjangoModelAdmin, get_django_admin_urls, register
from office.models import Customer

@register(User)
class Users(DjangoModelAdmin):
    def authenticate(self, username, password):
        return getattr(authenticate(username=username, password=password), "id", None)

@register(Customer)
class Customers(DjangoModelAdmin):
    list_display, list_display_links = ("id", "name", "city", "tier", "review", "note"), ("name",)
    search_fields, ordering = ("name",), ("id",)

urlpatterns = [path("admin/", get_django_admin_urls())]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from office.models import Customer

call_command("makemigrations", "office", skip_checks=True)
call_command("migrate", skip_checks=True)
User.objects.create_superuser("{USER}", password="{PASSWORD}")
for person in json.load(open("people.json")):
    Customer.objects.create(id=person["id"], name=person["name"], city=person["city"])
"""


class FastAdmin(App):
    stack = "Python, single-page (React with Ant Design)"
    words = ("Customer",)

    def start(self):
        programs = install.pip("fastadmin[django]==0.10.0", python="3.12")
        self.environment |= {"ADMIN_USER_MODEL": "User", "ADMIN_USER_MODEL_USERNAME_FIELD": "username"}
        self.environment |= {"ADMIN_SECRET_KEY": "for invented data only, and long enough to sign with"}
        self.environment["ADMIN_SESSION_COOKIE_SECURE"] = "false"
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/admin/", urls=URLS, models=MODELS)

    def values(self, number):
        return {"tier": turn(number, "Gold", "Silver", "Basic"), "review": DATES[number], "note": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("#username")

    def perform(self, person, row):
        person.click(person.see("[role=menuitem]", "Customer"))
        person.enter("[type=search]", row["name"])
        person.press("Enter")
        person.pause(4)
        person.click(person.see("td button", row["name"]))
        expect(person.see("#name")).to_have_value(row["name"])
        person.click(".ant-select:has(#tier)")
        person.click(person.see(".ant-select-item-option", row["tier"]))
        person.enter("#review", row["review"])
        person.press("Tab")
        person.enter("#note", row["note"])
        person.click(person.see("button", "Save and continue editing"))
        person.wait_for(".ant-message-success")

    def records(self):
        return self.table("select * from office_customer")
