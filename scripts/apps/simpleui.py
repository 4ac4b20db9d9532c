"""SimpleUI: open the members in a framed tab, search them, and set one's fee, plan and day of renewal."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, DATES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

PLANS = "Family", "Single", "Single (reduced)"
SETTINGS = """
INSTALLED_APPS = ["simpleui", *INSTALLED_APPS, "office"]
SIMPLEUI_STATIC_OFFLINE, SIMPLEUI_ANALYSIS, SIMPLEUI_HOME_INFO = True, False, False
"""
MODELS = f"""
from django.db import models

class Member(models.Model):
    name = models.CharField(max_length=80)
    city = models.CharField(max_length=40)
    plan = models.CharField(max_length=40, blank=True, choices=[(plan, plan) for plan in {PLANS}])
    fee = models.DecimalField(max_digits=10, decimal_places=2, default=0)
    renewal = models.DateField(null=True, blank=True)

    def __str__(self):
        return self.name
"""
URLS = """
from django.contrib import admin
from django.urls import path
from office.models import Member

admin.site.register(Member, list_display=["name", "city", "plan", "fee", "renewal"], search_fields=["name"])
urlpatterns = [path("admin/", admin.site.urls)]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from office.models import Member

call_command("migrate", run_syncdb=True)
User.objects.create_superuser("{USER}", password="{PASSWORD}")
for person in json.load(open("people.json")):
    Member.objects.create(id=person["id"], name=person["name"], city=person["city"])
"""


class SimpleUi(App):
    stack = "Python (Django), framed pages with Vue and Element"
    words = ("Members",)

    def start(self):
        programs = install.pip("django-simpleui==2026.1.13", "django==5.2.7")
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/admin/", urls=URLS, models=MODELS)

    def values(self, number):
        return {"plan": turn(number, *PLANS), "fee": AMOUNTS[number], "renewal": DATES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.click(person.see(".el-submenu__title", "Office"))
        person.click(person.see(".el-menu-item", "Members"))
        inside = person.page.frame_locator("iframe:visible").locator
        person.enter(inside("#changelist-search input[type=text]"), row["name"])
        person.press("Enter")
        inside("text=200 total").wait_for()
        person.click(person.see(inside("th a"), row["name"]))
        person.choose(inside("#id_plan"), row["plan"])
        person.enter(inside("#id_fee"), row["fee"])
        person.enter(inside("#id_renewal"), row["renewal"])
        person.click(inside("[name=_save]"))
        person.wait_for(inside("th a"), row["name"])

    def records(self):
        return self.table("select id, name, city, plan, printf('%.2f', fee) fee, renewal from office_member")
