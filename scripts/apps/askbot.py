"""Askbot: page through the users, and in one's profile set the city and the country."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import CITIES, PASSWORD, PEOPLE, USER, turn, unique_name
from apps.rig.django_site import serve_django

COUNTRIES = {"Austria": "AT", "Belgium": "BE", "Australia": "AU", "Brazil": "BR"}
SETTINGS = """
import os, askbot, jinja2
home = os.path.dirname(askbot.__file__)
SITE_ID, ASKBOT_URL, LOGIN_URL, STATIC_URL, MEDIA_URL, MEDIA_ROOT = 1, "", "/account/signin/", "/m/", "/upfiles/", "."
STATIC_ROOT, STATICFILES_DIRS, LANGUAGES = "static", [("default/media", home + "/media")], [("en", "English")]
ASKBOT_SELF_TEST, ASKBOT_USE_LOCAL_FONTS, ASKBOT_TRANSLATE_URL, CELERY_TASK_ALWAYS_EAGER = False, True, False, True
CELERY_BROKER_URL, EMAIL_BACKEND = "memory://", "django.core.mail.backends.dummy.EmailBackend"
CSRF_COOKIE_NAME, LIVESETTINGS_CACHE_TIMEOUT, ENABLE_HAYSTACK_SEARCH, COMPRESS_ENABLED = "_csrf", 6000, False, False
ALLOW_UNICODE_SLUGS, ASKBOT_USE_STACKEXCHANGE_URLS, NOTIFICATION_DELAY_TIME = False, False, 900
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "TIMEOUT": 6000}}
SILENCED_SYSTEM_CHECKS = ["django_recaptcha.recaptcha_test_key_error"]
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder", "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "compressor.finders.CompressorFinder"]
INSTALLED_APPS = [
    "askbot", "askbot.deps.django_authopenid", *INSTALLED_APPS, "django.contrib.humanize", "django.contrib.sitemaps",
    "django.contrib.sites", *"avatar django_recaptcha compressor django_jinja django_countries followit".split(),
    "keyedcache", "livesettings"]
MIDDLEWARE += ["askbot.middleware." + name for name in (
    "analytics_session.AnalyticsSessionMiddleware", "anon_user.ConnectToSessionMessagesMiddleware",
    "forum_mode.ForumModeMiddleware", "cancel.CancelActionMiddleware", "view_log.ViewLogMiddleware")]
AUTHENTICATION_BACKENDS = [
    "django.contrib.auth.backends.ModelBackend", "askbot.deps.django_authopenid.backends.AuthBackend"]
processors = [
    "askbot.context.application_settings", "askbot.user_messages.context_processors.user_messages",
    "django.contrib.messages.context_processors.messages", "django.contrib.auth.context_processors.auth"]
TEMPLATES.insert(0, {"BACKEND": "django.template.backends.jinja2.Jinja2", "APP_DIRS": True, "OPTIONS": {
    "environment": "askbot.skins.jinja2_environment.factory", "autoescape": False, "undefined": jinja2.Undefined,
    "context_processors": processors}})
JINJA2_EXTENSIONS = ("compressor.contrib.jinja2ext.CompressorExtension",)
"""
URLS = """
from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("askbot.urls")), path("admin/", admin.site.urls), path("followit/", include("followit.urls")),
    path("settings/", include("livesettings.urls"))]
"""
SEED = f"""
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction

call_command("migrate", skip_checks=True)
from askbot.conf import settings
settings.update("ENABLE_GRAVATAR", False)
settings.update("APP_URL", "http://127.0.0.1")
with transaction.atomic():
    User.objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}").set_status("d")
    for number, name, email in {[(person["id"], unique_name(person), person["email"]) for person in PEOPLE]}:
        user = User.objects.create(id=number, username=name, email=email)
        user.set_status("a")
"""


class Askbot(App):
    stack = "Python (Django), server-rendered with jQuery"
    words = ("profile",)

    def start(self):
        programs = install.pip("askbot==0.13.0")
        serve_django(self, programs, settings=SETTINGS, seed=SEED, path="/users/", urls=URLS)

    def values(self, number):
        return {"city": turn(number, *CITIES), "country": turn(number, *COUNTRIES)}

    def sign_in(self, person):
        person.follow(person.see("a[href*=signin]").first)
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.follow("a.with-users-icon")
        for page in range(2, 9):
            if person.see(".user-name-link", row["name"]).count():
                break
            person.follow(person.see(f"a[href*='page={page}']").first)
        person.follow(person.see(".user-name-link", row["name"]))
        person.follow("a[href$='/edit/']")
        person.enter("[name=city]", row["city"])
        person.choose("[name=country]", row["country"])
        person.follow("[type=submit][value=Update]")

    def records(self):
        return self.table("""select id, username, email, location, country
            from auth_user join askbot_userprofile on auth_user_ptr_id = id where id > 1""")

    def expected(self, record, row):
        return record | {"location": row["city"], "country": COUNTRIES[row["country"]]}
