"""Misago on PostgreSQL: filter the forum's users by address in a dialog, and set one's rank and title."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django
from apps.rig.servers import start_postgres

RANKS = "Veterans", "Helpers", "Helpers (retired)"
SETTINGS = """
import misago.settings
INSTALLED_APPS = [name for name in misago.settings.INSTALLED_APPS if name != "debug_toolbar"]
MISAGO_NOTIFICATIONS_RETRY_DELAY = 5
INSTALLED_PLUGINS, AUTH_USER_MODEL, MEDIA_ROOT, MEDIA_URL = [], "misago_users.User", "media", "/media/"
AUTHENTICATION_BACKENDS, USE_TZ = ["misago.users.authbackends.MisagoBackend"], True
LOGIN_URL, LOGOUT_URL, LOGIN_REDIRECT_URL = "misago:login", "misago:logout", "misago:index"
TEMPLATES[0]["OPTIONS"]["context_processors"] = misago.settings.TEMPLATE_CONTEXT_PROCESSORS
MIDDLEWARE += ["misago." + name for name in (
    "users.middleware.RealIPMiddleware", "core.middleware.FrontendContextMiddleware",
    "cache.middleware.cache_versions_middleware", "conf.middleware.dynamic_settings_middleware",
    "socialauth.middleware.socialauth_providers_middleware", "users.middleware.UserMiddleware",
    "acl.middleware.user_acl_middleware", "core.middleware.ExceptionHandlerMiddleware",
    "users.middleware.OnlineTrackerMiddleware", "admin.middleware.AdminAuthMiddleware",
    "threads.middleware.UnreadThreadsCountMiddleware")]
DATABASES = dict(default=dict(
    ENGINE="django.db.backends.postgresql", HOST="127.0.0.1", PORT={port}, NAME="postgres", USER="{user}",
    PASSWORD="{password}"))
"""
URLS = """
import misago.graphql.admin.versioncheck as updates
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog

updates.get_latest_version = lambda: updates.__version__  # No setting turns this check off.
urlpatterns = [
    path("", include("misago.urls", namespace="misago")),
    path("django-i18n.js", JavaScriptCatalog.as_view(), name="django-i18n"),
]
"""
SEED = f"""
import json
from django.core.management import call_command
from misago.users.models import Rank, User

call_command("migrate")
for name in {RANKS}:
    Rank.objects.create(name=name, slug=name)
User.objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}")
for person in json.load(open("people.json")):
    User.objects.create_user(f"p{{person['id']}}", person["email"])
User.objects.update(avatars=[dict(size=400, url="/static/misago/img/blank-avatar.png")])
"""


class Misago(App):
    stack = "Python (Django), server-rendered with Bootstrap"
    key = ("email",)
    words = ("Users",)

    def start(self):
        programs = install.pip("misago==0.39.6", python="3.12")
        settings = SETTINGS.format(port=start_postgres(self), user=USER, password=PASSWORD)
        database = self.database
        serve_django(self, programs, settings=settings, seed=SEED, path="/admincp/", urls=URLS)
        self.database = database

    def values(self, number):
        return {"rank": turn(number, *RANKS), "title": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.follow("a[href='/admincp/users/']")
        person.click("[data-target='#filter-modal']")
        person.enter("#filter-modal [name=email]", row["email"])
        person.submit()
        person.follow(person.row(row["email"]).locator("a.item-name"))
        person.choose("[name=rank]", row["rank"])
        person.enter("[name=title]", row["title"])
        person.follow(person.see("button", "Save changes"))

    def records(self):
        return self.table("""select substring(username from 2) id, email, is_active, r.name rank, u.title
            from misago_users_user u join misago_users_rank r on r.id = rank_id where not is_superuser""")
