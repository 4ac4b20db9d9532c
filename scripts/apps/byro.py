"""byro: search the members, and on one's tab of data set an address and a kind of contact."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, STREETS, USER, turn
from apps.rig.servers import prepared

SETTINGS = """[database]
engine = sqlite3
name = office.sqlite
[site]
url = {origin}
secret = for invented data only
debug = True
[locale]
language_code = en
[filesystem]
static = {folder}/static
"""
SEED = f"""
import json, django
django.setup()
from django.contrib.auth.models import User
from django.core.management import call_command
from byro.common.models import Configuration
from byro.members.models import Member

call_command("migrate")
User.objects.create_superuser("{USER}", password="{PASSWORD}")
Configuration.get_solo()
Configuration.objects.update(name="Club", backoffice_mail="a@example.test", mail_from="a@example.test", language="en")
for person in json.load(open("people.json")):
    member = Member.objects.create(id=person["id"], number=person["id"], name=person["name"], email=person["email"])
    member.memberships.create(start="2020-01-01", amount=10, interval=1)
"""


class Byro(App):
    stack = "Python (Django), server-rendered with Bootstrap"
    words = ("Members",)

    def start(self):
        python = install.pip("byro==2026.4.0", python="3.12") / "python"
        settings = self.write("byro.cfg", SETTINGS.format(origin=self.origin, folder=self.folder))
        self.environment |= {"BYRO_CONFIG_FILE": str(settings), "BYRO_DATA_DIR": str(self.folder)}
        self.environment["DJANGO_SETTINGS_MODULE"] = "byro.settings"
        prepared(self, SEED, lambda: self.seed(python, source=SEED), "office.sqlite")
        self.serve(python, "-m", "byro", "runserver", "--noreload", f"127.0.0.1:{self.port}", path="/members/list")
        self.database = f"sqlite:///{self.folder}/office.sqlite"

    def values(self, number):
        return {"address": STREETS[number], "kind": turn(number, "organization", "role", "person")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("form:has([name=filter]) [name=q]", row["name"])
        person.submit()
        person.follow(person.see("table a", row["name"]))
        person.follow("a[href$='/data']")
        person.enter("[name=Member_-address]", row["address"])
        person.choose("[name=Member_-member_contact_type]", row["kind"])
        person.follow(person.see("button", "Save"))

    def records(self):
        return self.table("select id, name, email, address, member_contact_type kind from members_member")
