"""Label Studio: filter a project's tasks, open one, give it a class and a remark, and submit that."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.django_site import serve_collected
from apps.rig.servers import prepared

ADDRESS = f"{USER}@example.test"
FORM = """<View><Text name="customer" value="$name"/>
<Choices name="mood" toName="customer"><Choice value="Positive"/><Choice value="Neutral"/><Choice value="Negative"/>
</Choices><TextArea name="remark" toName="customer" maxSubmissions="1"/></View>"""
SEED = f"""
import json, django
django.setup()
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
import core.urls  # It loads the last of the models.
from data_manager.serializers import ViewSerializer
from organizations.models import Organization
from projects.models import Project
from tasks.models import Task
from users.models import User

settings.MIGRATION_MODULES = dict.fromkeys(apps.app_configs)  # They would take minutes.
call_command("migrate", run_syncdb=True)
clerk = User.objects.create_user(email="{ADDRESS}", password="{PASSWORD}", username="{USER}")
clerk.active_organization = Organization.create_organization(created_by=clerk, title="Office")
clerk.save()
project = Project.objects.create(
    id=1, title="Calls", label_config={FORM!r}, created_by=clerk, organization=clerk.active_organization)
tasks = Task.objects.bulk_create(
    Task(id=person["id"], inner_id=place, project=project, data=dict(name=person["name"], city=person["city"]))
    for place, person in enumerate(json.load(open("people.json")), 1))
project.summary.update_data_columns(tasks)
by_name = dict(filter="filter:tasks:data.name", operator="contains", type="String", value="e")
tab = dict(title="By name", type="list", target="tasks", filters=dict(conjunction="and", items=[by_name]))
view = ViewSerializer(data=dict(project=1, data=tab))
view.is_valid(raise_exception=True)
view.save(user=clerk)
"""


class LabelStudio(App):
    stack = "Python (Django), single-page (React with MobX and a virtual list)"
    words = ("Calls",)

    def start(self):
        python = install.pip("label-studio==1.23.2") / "python"
        self.environment["PYTHONPATH"] = str(next(python.parents[1].glob("lib/*/site-packages/label_studio")))
        self.environment |= {
            "DJANGO_SETTINGS_MODULE": "core.settings.label_studio", "LABEL_STUDIO_BASE_DATA_DIR": str(self.folder),
            "SECRET_KEY": "for invented data only", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": "",
            "LATEST_VERSION_CHECK": "false", "COLLECT_ANALYTICS": "false",
        }  # fmt: skip
        prepared(self, SEED, lambda: self.seed(python, source=SEED), "label_studio.sqlite3")
        serve_collected(self, python, "/projects/1/data", offline=True)
        self.database = f"sqlite:///{self.folder}/label_studio.sqlite3"

    def values(self, number):
        return {"mood": turn(number, "Positive", "Negative", "Neutral"), "remark": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=email]", ADDRESS)

    def perform(self, person, row):
        person.wait_for(".lsf-table__cell")
        person.click("[aria-label=Filters]")
        person.enter("[class*=filters] .lsf-input-dm", row["name"])
        person.page.wait_for_timeout(2500)
        person.click("[aria-label=Filters]")
        person.click(person.see(".lsf-table__cell", row["name"]))
        person.click(person.see(".lsf-editor label").filter(has_text=row["mood"]))
        person.enter("[name=remark]", row["remark"])
        person.press("Enter")
        person.click("[name=submit]")
        person.wait_for("button", "Update")

    def records(self):
        return {
            number: [{part["from_name"]: part["value"] for part in json.loads(result)} for (result,) in annotations]
            for number, annotations in self.grouped("select task_id, result from task_completion").items()
        }

    def expected(self, record, row):
        return [*record, {"mood": {"choices": [row["mood"]]}, "remark": {"text": [row["remark"]]}}]
