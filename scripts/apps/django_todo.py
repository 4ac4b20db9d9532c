"""django-todo: search the tasks, unfold one's form, and set its due date, who does it, and its description."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

STAFF = "Ruth Adams (ruth)", "Ruth Adamson (ruthie)", "Yusuf Kaya (yusuf)"
SETTINGS = """
INSTALLED_APPS += ["django.contrib.sites", "dal", "dal_select2", "todo"]
SITE_ID, LOGIN_URL, STATICFILES_DIRS, TEMPLATES[0]["DIRS"] = 1, "/admin/login/", [{!r}], ["templates"]
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
"""
URLS = """
from django.contrib import admin
from django.urls import include, path

urlpatterns = [path("admin/", admin.site.urls), path("", include("todo.urls", namespace="todo"))]
"""
FRAME = """<!doctype html><meta charset="utf-8"><title>{% block title %}{% endblock %}</title>
<link rel="stylesheet" href="/static/css/bootstrap.min.css">{% block extrahead %}{% endblock %}
<nav class="navbar bg-light px-3"><a href="/">Lists</a>
<form action="/search/"><input name="q" placeholder="Search" class="form-control"></form></nav>
<main class="container">{% for message in messages %}<div class="alert alert-success">{{ message }}</div>{% endfor %}
{% block content %}{% endblock %}</main><script src="/static/js/bootstrap.bundle.min.js"></script>"""
SEED = f"""
import json
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from todo.models import Task, TaskList

call_command("migrate")
clerk, group = User.objects.create_superuser("{USER}", password="{PASSWORD}"), Group.objects.create(name="Desk")
group.user_set.add(clerk)
for first, last, login in map(str.split, {STAFF!r}):
    group.user_set.create(username=login.strip("()"), first_name=first, last_name=last)
calls = TaskList.objects.create(name="Calls", slug="calls", group=group)
for person in json.load(open("people.json")):
    Task(id=person["id"], task_list=calls, title=person["name"], note=person["city"], created_by=clerk).save()
"""


class DjangoTodo(App):
    stack = "Python (Django), server-rendered with Bootstrap"
    words = ("Lists",)

    def start(self):
        programs = install.pip("django-todo==2.7.0", "django==5.2.6")
        settings = SETTINGS.format(str(install.npm_files("bootstrap@5.3.3") / "dist"))
        self.write("templates/base.html", FRAME)  # The app leaves the frame of its pages to the site.
        serve_django(self, programs, settings=settings, seed=SEED, path="/", urls=URLS)

    def values(self, number):
        note = re.sub("[&<>]", "", NOTES[number])  # The app would store these as markup, and surefoot refute the row.
        return {"note": note, "due": DATES[number], "assignee": turn(number, *STAFF)}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("[name=q]", row["name"])
        person.submit()
        person.follow(person.see(".post_list a", row["name"]))
        person.click("#EditTaskButton")
        person.enter("#id_note", row["note"])
        person.enter_date("#id_due_date", row["due"])
        person.click(person.see("#id_assigned_to option", row["assignee"]))
        person.follow("[name=add_edit_task]")

    def records(self):
        return self.table("""select t.id, title, note, due_date due,
            group_concat(first_name || ' ' || last_name || ' (' || username || ')') assignee from todo_task t
            left join todo_task_assigned_to on task_id = t.id left join auth_user u on u.id = user_id group by t.id""")
