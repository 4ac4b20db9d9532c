"""Baton: search the users, and on the form's tabs set one's e-mail address and add the user to a group."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, USER, turn
from apps.rig.django_site import serve_django

GROUPS = "Accounts", "Front desk", "Sales", "Sales support"
SETTINGS = """
INSTALLED_APPS = ["baton", *INSTALLED_APPS, "baton.autodiscover"]
BATON = {"GRAVATAR_ENABLED": False, "MESSAGES_TOASTS": True}
"""
URLS = """
from baton.autodiscover import admin
from django.contrib.admin import ModelAdmin
from django.contrib.auth.models import User
from django.urls import include, path

class Users(ModelAdmin):
    list_display, search_fields = ["username", "first_name", "email"], ["first_name"]
    filter_horizontal = ["groups"]
    fieldsets = [
        ("Person", {"fields": ["first_name", "email"], "classes": ["baton-tabs-init", "baton-tab-fs-access"]}),
        ("Access", {"fields": ["is_active", "groups"], "classes": ["tab-fs-access"]}),
    ]

admin.site.unregister(User)
admin.site.register(User, Users)
urlpatterns = [path("admin/", admin.site.urls), path("baton/", include("baton.urls"))]
"""
SEED = f"""
import json
from django.contrib.auth.models import Group, User
from django.core.management import call_command

call_command("migrate", skip_checks=True)
User.objects.create_superuser("{USER}", password="{PASSWORD}")
Group.objects.bulk_create(Group(name=name) for name in {GROUPS})
User.objects.bulk_create(
    User(id=person["id"], username="u%d" % person["id"], first_name=person["name"], email=person["email"])
    for person in json.load(open("people.json")))
"""


class Baton(App):
    stack = "Python (Django), server-rendered with Bootstrap and jQuery"
    words = ("Users",)

    def start(self):
        programs = install.pip("django-baton==5.9.3", "django==5.2.6")
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/admin/auth/user/", urls=URLS)

    def values(self, number):
        return {"email": f"desk{number}@example.test", "team": turn(number, *GROUPS)}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("#searchbar", row["name"])
        person.submit()
        person.follow(person.row(row["name"]).locator("a[href*='/change/']"))
        person.enter("[name=email]", row["email"])
        person.click(person.see(".nav-tabs .nav-link", "Access"))
        person.click(person.see("#id_groups_from option", row["team"]), click_count=2)
        person.follow("[name=_save]")

    def records(self):
        return self.table("""select id, first_name, email, is_active, (select group_concat(name) from auth_group g
            join auth_user_groups m on g.id = m.group_id where user_id = u.id) team from auth_user u""")
