"""iommi's admin: search the customers, and on one's form pick a team, write a note and set a switch."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

TEAMS = "Sales", "Support", "Sales (export)"
LIBRARIES = "select2@4.0.12", "jquery@3.4.1", "bootstrap@5.3.3", "@popperjs/core@2.10.2", "bootstrap-icons@1.7.1"
"""Its pages would ask other hosts for these."""
SETTINGS = """
INSTALLED_APPS += ["iommi", "office"]
MIDDLEWARE += ["office.local.libraries", "iommi.middleware"]
STATICFILES_DIRS, IOMMI_DEBUG, IOMMI_DEFAULT_STYLE = ["libraries"], False, "bootstrap5"
"""
LOCAL = """
def libraries(respond):
    def rewritten(request):
        response = respond(request)
        response.content = response.content.replace(b"https://cdn.jsdelivr.net/npm/", b"/static/").replace(
            b"https://code.jquery.com/jquery-3.4.1.js", b"/static/jquery@3.4.1/dist/jquery.js")
        return response
    return rewritten
"""
URLS = """
from django.urls import include, path
from iommi.admin import Admin

class Office(Admin):
    class Meta:
        apps__office_customer__include = True
        parts__list_office_customer__columns__name__filter = dict(include=True, freetext=True)

urlpatterns = [path("admin/", include(Office.urls()))]
"""
MODELS = """
from django.db import models

class Team(models.Model):
    name = models.CharField(max_length=40, unique=True)
    def __str__(self):
        return self.name

class Customer(models.Model):
    name, email = models.CharField(max_length=80), models.EmailField()
    team = models.ForeignKey(Team, models.PROTECT, null=True, blank=True)
    note, active = models.CharField(max_length=200, blank=True), models.BooleanField(default=True)
    def __str__(self):
        return self.name
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from office.models import Customer, Team

call_command("migrate", run_syncdb=True)
User.objects.create_superuser("{USER}", password="{PASSWORD}")
Team.objects.bulk_create(Team(name=name) for name in {TEAMS})
for person in json.load(open("people.json")):
    Customer.objects.create(id=person["id"], name=person["name"], email=person["email"])
"""


class Iommi(App):
    stack = "Python (Django), server-rendered with Bootstrap, Select2 and a table that reloads in place"
    words = ("Customers",)

    def start(self):
        for pin in LIBRARIES:
            self.copy(install.npm_files(pin), f"libraries/{pin}")
        programs = install.pip("iommi==7.31.0", "django==5.2.7")
        modules = {"urls": URLS, "local": LOCAL, "models": MODELS}
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/admin/office/customer/", **modules)

    def values(self, number):
        return {"team": turn(number, *TEAMS), "note": NOTES[number], "active": turn(number, "no", "yes")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("[name=freetext_search]", row["name"])
        person.page.wait_for_timeout(1500)
        person.follow(person.row(row["name"]).locator("a[href$='/edit/']"))
        person.click("#id_team + .select2")
        person.click(person.see(".select2-results__option", row["team"]))
        person.enter("[name=note]", row["note"])
        person.tick("[name=active]", row["active"])
        person.follow(person.see("button", "Save"))

    def records(self):
        return self.table("""select c.id, c.name, email, t.name team, note, iif(active, 'yes', 'no') active
            from office_customer c left join office_team t on t.id = team_id""")
