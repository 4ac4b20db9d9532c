"""pretix: search an event's orders, and under one set a comment, a date to follow up, and a warning at check-in."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_collected
from apps.rig.servers import prepared

SETTINGS = """[pretix]
url = {origin}
datadir = {folder}
[django]
secret = for invented data only
"""
SEED = f"""
import datetime, json, django
django.setup()
from django.core.management import call_command
from django.db import transaction
from django_scopes import scopes_disabled
from pretix.base.models import InvoiceAddress, Organizer, User
from pretix.base.settings import GlobalSettingsObject

call_command("migrate")
GlobalSettingsObject().settings.update_check_perform = False
with scopes_disabled(), transaction.atomic():
    clerk = User.objects.create_user("{USER}@example.test", "{PASSWORD}")
    office = Organizer.objects.create(name="Office", slug="office")
    office.teams.create(name="Desk", all_events=True, all_event_permissions=True).members.add(clerk)
    day = datetime.datetime(2030, 5, 1, tzinfo=datetime.UTC)
    event = office.events.create(name="Forum", slug="forum", date_from=day, currency="EUR")
    ticket = event.items.create(name="Ticket", default_price=0, admission=True)
    for person in json.load(open("people.json")):
        order = event.orders.create(
            id=person["id"], code=f"A{{person['id']}}", email=person["email"], status="p", total=0, expires=day,
            sales_channel=office.sales_channels.get(identifier="web"))
        InvoiceAddress.objects.create(order=order, name_parts={{"_scheme": "full", "full_name": person["name"]}})
        order.all_positions.create(item=ticket, price=0, positionid=1)
        order.create_transactions(is_new=True)
"""


class Pretix(App):
    stack = "Python (Django), server-rendered with Bootstrap and jQuery"
    words = ("Internal comment",)

    def start(self):
        python = install.pip("pretix==2026.8.0") / "python"
        settings = self.write("pretix.cfg", SETTINGS.format(origin=self.origin, folder=self.folder))
        self.environment |= {"PRETIX_CONFIG_FILE": str(settings), "DJANGO_SETTINGS_MODULE": "pretix.settings"}
        prepared(self, SEED, lambda: self.seed(python, source=SEED), "db.sqlite3")
        serve_collected(self, python, "/control/event/office/forum/orders/")
        self.database = f"sqlite:///{self.folder}/db.sqlite3"

    def values(self, number):
        return {"comment": NOTES[number], "follow_up": DATES[number], "attention": turn(number, "yes", "no")}

    def sign_in(self, person):
        person.sign_in("[name=email]", f"{USER}@example.test")

    def perform(self, person, row):
        person.enter(".filter-form [name=query]", row["name"])
        person.submit()
        found = person.see("tr").filter(has_text=re.compile(rf"\.test\s*{re.escape(row['name'])}\s*\d{{4}}-"))
        person.follow(found.locator("strong a"))
        person.enter("[name=comment]", row["comment"])
        person.enter("[name=custom_followup_at]", row["follow_up"])
        person.tick("[name=checkin_attention]", row["attention"], by="keys")
        person.follow(person.see("button", "Update comment"))

    def records(self):
        return self.table("""select id, code, status, email, comment, custom_followup_at follow_up,
            iif(checkin_attention, 'yes', 'no') attention from pretixbase_order""")
