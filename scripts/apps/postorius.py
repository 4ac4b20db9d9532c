"""Postorius on Mailman: search the members, and set how one gets the mail and whether the address is hidden."""

from apps.rig import install
from apps.rig.app import App, free_port, listening
from apps.rig.data import PASSWORD, USER, turn
from apps.rig.django_site import serve_django

MODES = {"Plain Text Digests": 2, "MIME Digests": 3, "Regular": 1}
MAILMAN = """[mailman]
layout: here
[webservice]
hostname: 127.0.0.1
port: {port}
workers: 1
admin_user: {user}
admin_pass: {password}
[mta]
incoming: mailman.mta.null.NullMTA
"""
MEMBERS = """
import json
from mailman.app.lifecycle import create_list
from mailman.config import config
from mailman.core.initialize import initialize
from mailman.interfaces.domain import IDomainManager
from mailman.interfaces.usermanager import IUserManager
from zope.component import getUtility

initialize("mailman.cfg")
getUtility(IDomainManager).add("example.test")
news = create_list("news@example.test")
news.send_welcome_message = False
for person in json.load(open("people.json")):
    news.subscribe(getUtility(IUserManager).create_user(person["email"], person["name"]).addresses[0])
config.db.commit()
"""
SETTINGS = """
INSTALLED_APPS += "django.contrib.sites django.contrib.humanize postorius django_mailman3 django_gravatar".split()
INSTALLED_APPS += ["allauth", "allauth.account", "allauth.socialaccount"]
MIDDLEWARE += ["allauth.account.middleware.AccountMiddleware", "postorius.middleware.PostoriusMiddleware"]
TEMPLATES[0]["OPTIONS"]["context_processors"] += [
    "django_mailman3.context_processors.common", "postorius.context_processors.postorius"]
SITE_ID, LOGIN_URL, LOGOUT_URL, ACCOUNT_EMAIL_VERIFICATION = 1, "account_login", "account_logout", "none"
MAILMAN_REST_API_URL, MAILMAN_REST_API_USER, MAILMAN_REST_API_PASS = "http://127.0.0.1:{port}", "{user}", "{password}"
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
"""
URLS = """
from django.urls import include, path

urlpatterns = [path("", include("postorius.urls")), path("", include("django_mailman3.urls")),
               path("accounts/", include("allauth.urls"))]
"""
SEED = f"""
from django.contrib.auth.models import User
from django.core.management import call_command

call_command("migrate")
User.objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}")
"""


class Postorius(App):
    stack = "Python (Django), server-rendered with Bootstrap"
    key = ("email",)
    words = ("Subscription Options",)

    def start(self):
        programs = install.pip("mailman==3.3.10", "postorius==1.3.13", "django<5.1", "sqlalchemy<2.1")
        api = {"port": free_port(), "user": USER, "password": PASSWORD}
        configuration = self.write("mailman.cfg", MAILMAN.format(**api))
        self.seed(programs / "python", source=MEMBERS)
        self.spawn(programs / "runner", "-C", configuration, "--runner=rest:0:1")
        self.wait(lambda: listening(api["port"]))
        path = "/lists/news.example.test/members/member/"
        serve_django(self, programs, settings=SETTINGS.format(**api), seed=SEED, path=path, urls=URLS)
        self.database = f"sqlite:///{self.folder}/var/data/mailman.db"

    def values(self, number):
        return {"delivery": turn(number, *MODES), "hidden": turn(number, "Yes", "No")}

    def sign_in(self, person):
        person.follow(person.see("a", "Sign In"))
        person.sign_in("[name=login]")

    def perform(self, person, row):
        person.enter("[name=q]", row["email"])
        person.submit()
        person.follow(person.see("td a[title='Member options']").filter(has_text=f"<{row['email']}>"))
        person.choose("#id_delivery_mode", row["delivery"], by="keys")
        person.click(f"[name=hide_address][value={row['hidden'] == 'Yes'}]")
        person.follow("form:has(#id_delivery_mode) [type=submit]")

    def records(self):
        return self.table("""select substr(email, 2, instr(email, '@') - 2) id, delivery_mode, hide_address
            from member m join address a on a.id = address_id join preferences p on p.id = m.preferences_id""")

    def expected(self, record, row):
        return record | {"delivery_mode": MODES[row["delivery"]], "hide_address": row["hidden"] == "Yes"}
