"""ephios: search the volunteers, and on one's form set the date of birth and the telephone number."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, USER
from apps.rig.servers import prepared

ADDRESS = f"{USER}@example.test"
SETTINGS = {
    "DJANGO_SETTINGS_MODULE": "ephios.settings", "DEBUG": "true", "SECRET_KEY": "for invented data only",
    "ALLOWED_HOSTS": "127.0.0.1", "EMAIL_URL": "dummymail://", "DEFAULT_FROM_EMAIL": ADDRESS, "SERVER_EMAIL": ADDRESS,
    "ADMINS": ADDRESS,
}  # fmt: skip
SEED = f"""
import json, django
django.setup()
from django.core.management import call_command
from ephios.core.models import UserProfile

call_command("migrate")
clerk = UserProfile(email="{ADDRESS}", display_name="Clerk", is_superuser=True, is_staff=True, preferred_language="en")
clerk.set_password("{PASSWORD}")
clerk.save()
for person in json.load(open("people.json")):
    UserProfile.objects.create(
        id=person["id"], email=person["email"], display_name=person["name"], date_of_birth=person["born"])
"""


class Ephios(App):
    stack = "Python (Django), server-rendered with Bootstrap and Select2"
    words = ("Add user",)

    def start(self):
        python = install.pip("ephios==0.27.1") / "python"
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        self.environment |= SETTINGS | {"SITE_URL": self.origin, "DATABASE_URL": self.database}
        self.environment["DATA_DIR"] = str(self.folder)
        prepared(self, SEED, lambda: self.seed(python, source=SEED), "office.sqlite")
        self.run(python, "-m", "django", "compilejsi18n")
        self.serve(python, "-m", "django", "runserver", "--noreload", f"127.0.0.1:{self.port}", path="/users/")

    def values(self, number):
        return {"born": f"{1961 + number}-{number % 12 + 1:02}-{number + 3:02}", "phone": f"+44 7700 900{100 + number}"}

    def sign_in(self, person):
        person.sign_in("[name=username]", ADDRESS)

    def perform(self, person, row):
        person.enter("[name=query]", row["name"])
        person.submit()
        person.follow(person.row(row["name"], "li").locator("a[href*='/edit/']"))
        person.enter_date("[name=date_of_birth]", row["born"])
        person.enter("[name=phone]", row["phone"])
        person.follow("[value=Save]")

    def records(self):
        return self.table("select id, display_name, email, is_active, date_of_birth born, phone from userprofile")
