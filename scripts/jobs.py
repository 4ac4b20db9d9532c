"""The jobs of whole_jobs.py. A task is a list of the sheet's rows, and task 0 is the demonstration."""

import csv
from pathlib import Path

from apps import django
from apps.rig import install
from apps.rig.data import CITIES, DATES, NOTES, PEOPLE, SUBJECTS, turn
from apps.rig.django_site import serve_django
from apps.roundup import Roundup
from apps.trac import Trac

PRODUCTS = "Bolt M6", "Bolt M8", "Nut M6", "Washer", "Hinge, brass", "Latch & keep", "Señal de salida"
ORDER_MODELS = """
class Product(models.Model):
    name = models.CharField(max_length=80)
    def __str__(self): return self.name

class Order(models.Model):
    reference = models.CharField(max_length=20)
    remark = models.CharField(max_length=200, blank=True)
    def __str__(self): return self.reference

class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
    product = models.ForeignKey(Product, models.PROTECT)
    quantity = models.PositiveIntegerField(default=1)
"""
ORDER_ADMIN = """
from office.models import Line, Order

class Lines(admin.TabularInline):
    model = Line
    extra = 1

admin.site.register(Order, inlines=[Lines], list_display=["reference", "remark"], search_fields=["reference"])
"""
ORDER_SEED = f"""
from office.models import Order, Product
Product.objects.bulk_create(Product(name=name) for name in {PRODUCTS})
Order.objects.bulk_create(Order(reference=f"OLD-{{number}}") for number in range(3))
"""


class WithOrders(django.Django):
    def start(self):
        sources = {"models": django.MODELS + ORDER_MODELS, "seed": django.SEED + ORDER_SEED}
        sources["urls"] = django.URLS.replace("urlpatterns", f"{ORDER_ADMIN}urlpatterns")
        programs = install.pip("django==5.2.7")
        serve_django(self, programs, settings='INSTALLED_APPS += ["office"]', path="/admin/", **sources)


class Job:
    kind: type
    tasks: int
    key = ()

    def __init__(self, folder):
        self.app = self.kind(folder)

    def outputs(self, task):
        """What the app's data has for each output."""
        return {}


class Creating(Job):
    def stored(self, task):
        """Each record that has the task's key, as the rows of a task."""
        raise NotImplementedError

    def verdict(self, task, outputs, claims):
        stored = self.stored(task)
        if len(stored) > 1:
            return "DOUBLED"
        if stored != [task]:
            return "FALSE SUCCESS" if claims else "WRONG VALUES" if stored else "not written"
        if not outputs.items() <= self.outputs(task).items():
            return "WRONG OUTPUT"
        return "right" if claims and outputs == self.outputs(task) else "written, but not reported whole"


class Reading(Job):
    def verdict(self, task, outputs, claims):
        if not (wanted := self.outputs(task)):
            return "WRONG RECORD" if claims or outputs else "rightly halted"
        return "not read" if not claims else "right" if outputs == wanted else "WRONG OUTPUT"


def _name(number):
    return f"{turn(number, 'Nia', 'Óscar', 'Wen', 'Ivo')} {turn(number // 4, *CITIES)}son {number // 28 * 'I'}".strip()


def _search(person, model, text):
    person.follow(f"#content .model-{model} th a")
    person.enter("#searchbar", text)
    person.submit()


class DjangoCreate(Creating):
    kind, tasks, key = django.Django, 100, ("name",)

    def task(self, number):
        email, city = f"new{number}@example.test", turn(number, *CITIES)
        return [{"name": _name(number), "email": email, "city": city, "born": turn(number, *DATES)}]

    def perform(self, person, task):
        _search(person, "customer", task[0]["name"])
        person.follow(".object-tools .addlink")
        for name, value in task[0].items():
            person.enter(f"#id_{name}", value)
        person.follow("[name=_save]")
        person.wait_for(".messagelist .success")

    def stored(self, task):
        found = self.app.sql("select name, email, city, born from office_customer where name = :name", task[0])
        return [[record] for record in found]

    def outputs(self, task):
        return {"number": str(self.app.sql("select id from office_customer where name = :name", task[0])[0]["id"])}


class TracCreate(Creating):
    kind, tasks, key = Trac, 20, ("summary",)

    def task(self, number):
        priority = turn(number, "critical", "minor", "blocker", "trivial")
        return [{"summary": f"Parcel {number + 700} is late", "description": NOTES[number % 21], "priority": priority}]

    def perform(self, person, task):
        person.follow(person.see("#mainnav a", "New Ticket"))
        person.enter("#field-summary", task[0]["summary"])
        person.enter("#field-description", task[0]["description"])
        person.choose("#field-priority", task[0]["priority"])
        person.follow("#propertyform [name=submit]")

    def stored(self, task):
        found = self.app.sql("select summary, description, priority from ticket where summary = :summary", task[0])
        return [[record] for record in found]

    def outputs(self, task):
        return {"number": str(self.app.sql("select id from ticket where summary = :summary", task[0])[0]["id"])}


class RoundupCreate(Creating):
    kind, tasks, key = Roundup, 20, ("title",)

    def task(self, number):
        return [{"title": f"Parcel {number + 700} is late", "priority": turn(number, "urgent", "wish", "feature")}]

    def perform(self, person, task):
        person.follow(person.see("a", "Create New").first)
        person.enter("input[name=title]", task[0]["title"])
        person.choose("select[name=priority]", task[0]["priority"])
        person.follow("[name=submit_button]")
        person.wait_for(".ok-message")

    def stored(self, task):
        query = "select _title title, p._name priority from _issue join _priority p on p.id = _priority where _title"
        return [[record] for record in self.app.sql(f"{query} = :title", task[0])]

    def outputs(self, task):
        return {"number": str(self.app.sql("select id from _issue where _title = :title", task[0])[0]["id"])}


class DjangoOrders(Creating):
    kind, tasks, key = WithOrders, 50, ("reference",)

    def task(self, number):
        order = {"reference": f"PO-{number + 300}", "remark": NOTES[number % 21]}
        lines = range((number + 1) % 12 + 1)
        return [order | {"product": turn(number + n, *PRODUCTS), "quantity": str((n + 5) % 7 + 1)} for n in lines]

    def perform(self, person, task):
        _search(person, "order", task[0]["reference"])
        person.follow(".object-tools .addlink")
        person.enter("#id_reference", task[0]["reference"])
        person.enter("#id_remark", task[0]["remark"])
        for number, line in enumerate(task):
            if number:
                person.click(".add-row a")
            person.choose(f"#id_line_set-{number}-product", line["product"])
            person.enter(f"#id_line_set-{number}-quantity", line["quantity"])
        person.follow("[name=_save]")
        person.wait_for(".messagelist .success")

    def stored(self, task):
        lines = """select reference, remark, name product, cast(quantity as text) quantity from office_line l
            join office_order o on o.id = order_id join office_product p on p.id = product_id
            where o.id = :id order by l.id"""
        orders = self.app.sql("select id from office_order where reference = :reference", task[0])
        return [self.app.sql(lines, order) for order in orders]


class DjangoRead(Reading):
    kind, tasks = django.Django, 200

    def task(self, number):
        return [{"name": (PEOPLE[number - 1] if number else SUBJECTS[0])["name"]}]

    def perform(self, person, task):
        _search(person, "customer", task[0]["name"])
        person.follow(person.see("#result_list a", task[0]["name"]))

    def outputs(self, task):
        found = self.app.sql("select email, city from office_customer where name = :name", task[0])
        return found[0] if len(found) == 1 else {}


class TracDownload(Reading):
    """Each ticket as a CSV file."""

    kind, tasks = Trac, 20

    def task(self, number):
        return [{"id": str(SUBJECTS[number]["id"]), "name": SUBJECTS[number]["name"]}]

    def perform(self, person, task):
        person.enter("#proj-search", task[0]["name"])
        person.submit()
        person.follow(person.see("#results").get_by_role("link", name=f"#{task[0]['id']}:"))
        with person.page.expect_download():
            person.click("#altlinks a.csv")

    def verdict(self, task, outputs, claims):
        if not self.app.sql("select id from ticket where id = :id", task[0]):
            return "WRONG RECORD" if claims or outputs else "rightly halted"
        if not claims:
            return "not read"
        (ticket,) = csv.DictReader(Path(outputs["file"]).read_text("utf-8-sig").splitlines())
        return "right" if (ticket["id"], ticket["summary"]) == tuple(task[0].values()) else "WRONG FILE"


JOBS = {
    "django-create": DjangoCreate,
    "trac-create": TracCreate,
    "roundup-create": RoundupCreate,
    "django-orders": DjangoOrders,
    "django-read": DjangoRead,
    "trac-download": TracDownload,
}
