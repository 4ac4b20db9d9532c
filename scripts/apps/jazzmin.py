"""Jazzmin: search the users, and on a tab of one's form set the staff status and, in a Select2 box, a group."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, USER, turn
from apps.rig.django_site import serve_django

GROUPS = "Sales", "Sales support", "Post room"
URLS = """
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.urls import path

UserAdmin.filter_horizontal = ["user_permissions"]
urlpatterns = [path("admin/", admin.site.urls)]
"""
SEED = f"""
import json
from django.contrib.auth.models import Group, User
from django.core.management import call_command

call_command("migrate")
User.objects.create_superuser("{USER}", password="{PASSWORD}")
for name in {GROUPS}:
    Group.objects.create(name=name)
for person in json.load(open("people.json")):
    first, last = person["name"].split(" ", 1)
    User.objects.create(
        id=person["id"], username=f"u{{person['id']}}", first_name=first, last_name=last, email=person["email"])
"""


class Jazzmin(App):
    stack = "Python (Django), server-rendered with AdminLTE and Select2"
    key = ("email",)
    words = ("Users",)

    def start(self):
        programs = install.pip("django-jazzmin==3.0.5", "django==5.2.7")
        settings = 'INSTALLED_APPS.insert(0, "jazzmin")'
        serve_django(self, programs, settings=settings, seed=SEED, path="/admin/", urls=URLS)

    def values(self, number):
        return {"group": turn(number, *GROUPS), "staff": turn(number, "yes", "no")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.follow(person.see("#jazzy-sidebar a", "Users"))
        person.enter("#searchbar", row["email"])
        person.submit()
        person.follow(person.row(row["email"]).locator("th a"))
        person.click(person.see(".nav-link", "Permissions"))
        person.tick("[name=is_staff]", row["staff"])
        person.click(".field-groups .select2-selection")
        person.click(person.see(".select2-results__option", row["group"]))
        person.follow("[name=_save]")

    def records(self):
        return self.table("""select u.id, email, is_active, iif(is_staff, 'yes', 'no') staff,
            group_concat(g.name) "group" from auth_user u left join auth_user_groups on user_id = u.id
            left join auth_group g on g.id = group_id group by u.id""")
