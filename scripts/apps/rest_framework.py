"""Django REST framework's admin pages: search the customers in one dialog, and edit one in another."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

TIERS = "Gold", "Gold plus", "Silver"
SETTINGS = """
INSTALLED_APPS += ["rest_framework", "office"]
REST_FRAMEWORK = {
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.AdminRenderer"],
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.SessionAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_FILTER_BACKENDS": ["rest_framework.filters.SearchFilter"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination", "PAGE_SIZE": 25,
}
"""
MODELS = f"""
from django.db import models

class Customer(models.Model):
    name, email, city = models.CharField(max_length=80), models.EmailField(), models.CharField(max_length=40)
    born, review = models.DateField(), models.DateField(null=True, blank=True)
    tier = models.CharField(max_length=20, default="Bronze", choices=[(it, it) for it in ("Bronze", *{TIERS})])
    note = models.TextField(blank=True)
"""
URLS = """
from django.urls import include, path
from rest_framework import routers, serializers, viewsets
from office.models import Customer

class Fields(serializers.HyperlinkedModelSerializer):
    class Meta:
        model, fields = Customer, "__all__"

class Customers(viewsets.ModelViewSet):
    queryset, serializer_class, search_fields = Customer.objects.order_by("name"), Fields, ["name"]

router = routers.DefaultRouter()
router.register("customers", Customers)
urlpatterns = [path("auth/", include("rest_framework.urls")), path("", include(router.urls))]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from office.models import Customer

call_command("migrate", run_syncdb=True)
User.objects.create_user("{USER}", password="{PASSWORD}")
Customer.objects.bulk_create(Customer(**person) for person in json.load(open("people.json")))
"""


class RestFramework(App):
    stack = "Python (Django REST framework), server-rendered with Bootstrap dialogs and jQuery"
    words = ("Edit",)

    def start(self):
        programs = install.pip("djangorestframework==3.16.1", "django==5.2.7")
        serve_django(self, programs, settings=SETTINGS, models=MODELS, urls=URLS, seed=SEED, path="/customers/")

    def values(self, number):
        return {"review": DATES[number], "tier": turn(number, *TIERS), "note": NOTES[number]}

    def sign_in(self, person):
        person.follow(person.see("a", "Log in"))
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.click(person.see("button", "Filters"))
        person.enter("[name=search]", row["name"])
        person.submit()
        person.follow(person.row(row["name"]).locator("a").last)
        person.click(person.see("button", "Edit"))
        person.wait_for(".modal.in")
        person.pause(8)  # The dialog slides in.
        person.enter_date("[name=review]", row["review"])
        person.choose("[name=tier]", row["tier"], by="keys")
        person.enter("[name=note]", row["note"], by="keys")
        person.click(person.see("button", "Save"))
        person.see(".modal.in").wait_for(state="hidden")

    def records(self):
        return self.table("select * from office_customer")
