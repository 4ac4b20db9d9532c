"""OpenWISP: search the users, and in one's long form set the company and the internal notes."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_django

SETTINGS = """
INSTALLED_APPS = [
    "openwisp_users.accounts", *INSTALLED_APPS[1:], "django.contrib.sites", "allauth", "allauth.account",
    "allauth.socialaccount", "openwisp_users", "openwisp_utils.admin_theme", "admin_auto_filters",
    "django.contrib.admin", "rest_framework", "rest_framework.authtoken"]
MIDDLEWARE += ["allauth.account.middleware.AccountMiddleware"]
AUTH_USER_MODEL, SITE_ID, OPENWISP_USERS_AUTH_API = "openwisp_users.User", 1, False
EMAIL_BACKEND, CELERY_BROKER_URL = "django.core.mail.backends.dummy.EmailBackend", "memory://"
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.AppDirectoriesFinder", "openwisp_utils.staticfiles.DependencyFinder"]
del TEMPLATES[0]["APP_DIRS"]
TEMPLATES[0]["OPTIONS"]["loaders"] = [
    "django.template.loaders.app_directories.Loader", "openwisp_utils.loaders.DependencyLoader"]
TEMPLATES[0]["OPTIONS"]["context_processors"] += [
    "openwisp_utils.admin_theme.context_processor." + name for name in ("menu_groups", "admin_theme_settings")]
"""
URLS = """
from django.contrib import admin
from django.urls import include, path

urlpatterns = [path("admin/", admin.site.urls), path("accounts/", include("openwisp_users.accounts.urls"))]
"""
SEED = f"""
import json
from django.core.management import call_command
from openwisp_users.models import User

call_command("migrate", skip_checks=True)
User.objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}")
User.objects.bulk_create(
    User(username="p%d" % person["id"], first_name=person["name"], email=person["email"], password="!")
    for person in json.load(open("people.json")))
"""


class OpenWisp(App):
    stack = "Python (Django), server-rendered in a theme of its own"
    key = ("email",)
    words = ("Users",)

    def start(self):
        programs = install.pip("openwisp-users==1.3.2")
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/admin/openwisp_users/user/", urls=URLS)

    def values(self, number):
        return {"company": turn(number, "Northwind", "Berg & Sons", "Café Costa"), "notes": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username], [name=login]")

    def perform(self, person, row):
        person.enter("#searchbar", row["email"])
        person.submit()
        person.follow(person.row(row["email"]).locator("a[href*='/change/']"))
        person.enter("[name=company]", row["company"])
        person.enter("[name=notes]", row["notes"])
        person.follow(person.see("[name=_save]").last)

    def records(self):
        return self.table("""select substr(username, 2) id, first_name, email, is_active, company, notes
            from openwisp_users_user where not is_superuser""")
