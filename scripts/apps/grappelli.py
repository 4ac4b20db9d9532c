"""Grappelli: search the orders, and on one's form set the delivery date and, by autocomplete, the depot."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import CITIES, DATES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

MODELS = """
from django.db import models

class Depot(models.Model):
    name = models.CharField(max_length=40)

    def __str__(self):
        return self.name

    @staticmethod
    def autocomplete_search_fields():
        return ["name__icontains"]

class Order(models.Model):
    customer = models.CharField(max_length=80)
    city = models.CharField(max_length=40)
    depot = models.ForeignKey(Depot, models.PROTECT, null=True, blank=True)
    delivery = models.DateField(null=True, blank=True)
"""
URLS = """
from django.contrib import admin
from django.urls import include, path
from office.models import Depot, Order

admin.site.register(Depot)
admin.site.register(
    Order, list_display=["customer", "city", "depot", "delivery"], search_fields=["customer"],
    raw_id_fields=["depot"], autocomplete_lookup_fields={"fk": ["depot"]})
urlpatterns = [path("grappelli/", include("grappelli.urls")), path("admin/", admin.site.urls)]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from office.models import Depot, Order

call_command("migrate", run_syncdb=True)
User.objects.create_superuser("{USER}", password="{PASSWORD}")
for name in {CITIES}:
    Depot.objects.create(name=name)
for person in json.load(open("people.json")):
    Order.objects.create(id=person["id"], customer=person["name"], city=person["city"])
"""


class Grappelli(App):
    stack = "Python (Django), server-rendered with jQuery UI"
    words = ("Orders",)

    def start(self):
        programs = install.pip("django-grappelli==4.0.4", "django==5.2.7")
        settings = 'INSTALLED_APPS = ["grappelli", *INSTALLED_APPS, "office"]'
        serve_django(self, programs, settings=settings, seed=SEED, path="/admin/", urls=URLS, models=MODELS)

    def values(self, number):
        return {"depot": turn(number, *CITIES), "delivery": DATES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.follow(person.see("a", "Orders"))
        person.enter("[name=q]", row["name"])
        person.submit()
        person.follow(person.see("th a", row["name"]))
        person.enter("#id_depot-autocomplete", row["depot"])
        person.click(person.see(".ui-autocomplete li", row["depot"]))
        person.enter("#id_delivery", row["delivery"])
        person.follow("[name=_save]")

    def records(self):
        return self.table("""select o.id, customer, city, d.name depot, delivery
            from office_order o left join office_depot d on d.id = depot_id""")
