"""Hordak on PostgreSQL: book a transaction from the bank to one customer's account, which a long list offers."""

from decimal import Decimal

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, DATES, NOTES, PASSWORD, USER
from apps.rig.django_site import serve_django
from apps.rig.servers import start_postgres

SETTINGS = """
INSTALLED_APPS += ["mptt", "hordak"]
LOGIN_URL = "/admin/login/"
DATABASES = dict(default=dict(
    ENGINE="django.db.backends.postgresql", HOST="127.0.0.1", PORT={}, NAME="postgres", USER="{}", PASSWORD="{}"))
"""
URLS = """
from django.contrib import admin
from django.urls import include, path
urlpatterns = [path("admin/", admin.site.urls), path("", include("hordak.urls", namespace="hordak"))]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from hordak.models import Account

call_command("migrate")
User.objects.create_superuser("{USER}", password="{PASSWORD}")
Account.objects.create(name="Bank", type="AS", is_bank_account=True, currencies=["EUR"])
for person in json.load(open("people.json")):
    account = Account.objects.create(name=person["name"], type="AS", currencies=["EUR"])
    Account.objects.filter(id=account.id).update(id=person["id"])  # It makes no account with a given id.
"""


class Hordak(App):
    stack = "Python (Django), server-rendered with no scripts"
    words = ("Accounts",)

    def start(self):
        programs = install.pip("django-hordak==2.0.0", "django<5.2", "psycopg[binary]")
        settings, database = SETTINGS.format(start_postgres(self), USER, PASSWORD), self.database
        serve_django(self, programs, settings=settings, urls=URLS, seed=SEED, path="/")
        self.database = database

    def values(self, number):
        return {"amount": AMOUNTS[number], "date": DATES[number], "description": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.follow(person.see("a", "Create transaction"))
        person.enter("[name=amount_0]", row["amount"], by="keys")
        for box, account in ("[name=debit_account]", "Bank"), ("[name=credit_account]", row["name"]):
            labels = map(str.strip, person.see(box).locator("option").all_text_contents())
            person.choose(box, next(label for label in labels if label.partition(" [")[0] == account), by="keys")
        person.enter("[name=date]", row["date"], by="keys")
        person.enter("[name=description]", row["description"], by="keys")
        person.press("Tab")
        person.submit()

    def records(self):
        return self.grouped("""select own.account_id, coalesce(own.debit, own.credit), t.date::text, t.description,
            other.account_id other from hordak_leg own join hordak_transaction t on t.id = own.transaction_id
            join hordak_leg other on other.transaction_id = t.id and other.id != own.id
            where own.account_id != 1 order by t.id""")

    def expected(self, record, row):
        return [*record, (Decimal(row["amount"]), row["date"], row["description"], 1)]
