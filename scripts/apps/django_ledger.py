"""Django Ledger: in the long list of customers, open a row's menu under the mouse, and set a street and a tax rate."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, STREETS, USER
from apps.rig.django_site import serve_django

SETTINGS = """
INSTALLED_APPS += ["django_ledger"]
LOGIN_URL, STATICFILES_DIRS, TEMPLATES[0]["DIRS"] = "/auth/login/", [{!r}], ["templates"]
TEMPLATES[0]["OPTIONS"]["context_processors"] += ["django_ledger.context.django_ledger_context"]
"""
URLS = """
from django.urls import include, path

urlpatterns = [path("", include("django_ledger.urls", namespace="django_ledger"))]
"""
SEED = f"""
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from django_ledger.models import EntityModel

call_command("migrate")
office = EntityModel.create_entity("Office", True, User.objects.create_superuser("{USER}", password="{PASSWORD}"), 1)
for person in json.load(open("people.json")):
    office.create_customer(dict(customer_name=person["name"], customer_code=person["id"], address_1="1 Old Road"))
"""
FRAME = "django_ledger/layouts/base.html"


class DjangoLedger(App):
    stack = "Python (Django), server-rendered with Bulma"
    words = ("Customer",)

    def start(self):
        programs = install.pip("django-ledger==0.8.5", "django==5.2.6")
        frame = next(programs.parent.glob(f"lib/*/site-packages/django_ledger/templates/{FRAME}")).read_text("utf-8")
        self.write(f"templates/{FRAME}", frame.replace("https://cdn.jsdelivr.net/npm/bulma@1.0.4", "/static"))
        settings = SETTINGS.format(str(install.npm_files("bulma@1.0.4")))
        serve_django(self, programs, settings=settings, seed=SEED, path="/", urls=URLS)
        self.url += "customer/{slug}/list/".format(**self.sql("select slug from django_ledger_entitymodel")[0])

    def values(self, number):
        return {"street": STREETS[number], "rate": f"0.{number + 5:02}5"}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        if not person.see("th", "Customer Number").count():  # Signing in leads to the dashboard.
            person.page.goto(self.url)
        person.row(row["name"]).locator(".dropdown-trigger").hover()
        person.follow(person.see(".dropdown-item", "Update"))
        person.enter("#id_address_1", row["street"])
        person.enter("#id_sales_tax_rate", row["rate"])
        person.follow(person.see("button", "Update Customer"))

    def records(self):
        return self.table("""select customer_code id, customer_name, active, hidden, address_1 street,
            printf('%.3f', sales_tax_rate) rate from django_ledger_customermodel""")
