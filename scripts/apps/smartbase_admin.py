"""SmartBase Admin: search a Tabulator table of customers, and on one's form set the credit limit and a note."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, NOTES, PASSWORD, USER
from apps.rig.django_site import serve_django

SETTINGS = """
INSTALLED_APPS += "django_smartbase_admin easy_thumbnails filer widget_tweaks ckeditor ckeditor_uploader".split()
INSTALLED_APPS += ["nested_admin", "office"]
MIDDLEWARE += ["django.middleware.locale.LocaleMiddleware"]
CKEDITOR_UPLOAD_PATH, SB_ADMIN_CONFIGURATION = "uploads/", "office.menus.Configuration"
"""
MODELS = """
from django.db import models

class Customer(models.Model):
    name = models.CharField(max_length=80)
    email = models.EmailField()
    city = models.CharField(max_length=40)
    born = models.DateField()
    credit = models.DecimalField(max_digits=10, decimal_places=2, default=0)
    note = models.TextField(blank=True)

    def __str__(self):
        return self.name
"""
ADMIN = """
from django.contrib import admin
from django_smartbase_admin.admin.admin_base import SBAdmin
from django_smartbase_admin.admin.site import sb_admin_site
from office.models import Customer

@admin.register(Customer, site=sb_admin_site)
class Customers(SBAdmin):
    sbadmin_list_display = "name", "email", "city", "credit"
    search_fields = ["name"]
    sbadmin_fieldsets = [("Customer", {"fields": ["name", "email", "city", "born", "credit", "note"]})]
"""
MENUS = """
from django_smartbase_admin.engine.configuration import SBAdminConfigurationBase, SBAdminRoleConfiguration
from django_smartbase_admin.engine.menu_item import SBAdminMenuItem

MENU = SBAdminRoleConfiguration(
    default_view=SBAdminMenuItem(view_id="office_customer"),
    menu_items=[SBAdminMenuItem(view_id="office_customer", icon="All-application")],
)

class Configuration(SBAdminConfigurationBase):
    def get_configuration_for_roles(self, user_roles):
        return MENU
"""
URLS = """
from django.urls import include, path
from django_smartbase_admin.admin.site import sb_admin_site
urlpatterns = [path("admin/", sb_admin_site.urls), path("i18n/", include("django.conf.urls.i18n"))]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from office.models import Customer

call_command("migrate", run_syncdb=True, skip_checks=True)
User.objects.create_superuser("{USER}", password="{PASSWORD}")
Customer.objects.bulk_create(Customer(**person) for person in json.load(open("people.json")))
"""


class SmartbaseAdmin(App):
    stack = "Python (Django), server-rendered with Tabulator and htmx"
    words = ("Customers",)

    def start(self):
        programs = install.pip("django-smartbase-admin==2.5.2")
        modules = {"models": MODELS, "admin": ADMIN, "menus": MENUS, "urls": URLS}
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/admin/office/customer/", **modules)

    def values(self, number):
        return {"credit": AMOUNTS[number], "note": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.wait_for(".tabulator-row")
        person.enter("input[name*=full_search]", row["name"])
        person.press("Enter")
        person.page.wait_for_timeout(1500)
        person.follow(person.see(".tabulator-cell", row["name"]))
        person.enter("[name=credit]", row["credit"])
        person.enter("[name=note]", row["note"], by="keys")
        person.follow("[name=_save]")

    def records(self):
        return self.table(
            "select id, name, email, city, born, printf('%.2f', credit) credit, note from office_customer"
        )
