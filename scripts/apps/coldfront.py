"""ColdFront: filter all projects by title, and on one's form set the description and the field of science."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, turn, unique_name
from apps.rig.servers import prepared

FIELDS = "Geology", "Chemistry", "Chemistry (organic)"
SEED = f"""
import json, django
django.setup()
from coldfront.core.field_of_science.models import FieldOfScience
from coldfront.core.project.models import Project, ProjectStatusChoice
from django.contrib.auth.models import User
from django.core.management import call_command

call_command("migrate")
call_command("add_default_project_choices")
clerk = User.objects.create_superuser("{USER}", password="{PASSWORD}")
other, *_ = [FieldOfScience.objects.create(description=name) for name in ("Other", *{FIELDS})]
for number, title in json.load(open("titles.json")).items():
    Project.objects.create(
        id=int(number), title=title, pi=clerk, description="Not described yet", field_of_science=other,
        status=ProjectStatusChoice.objects.get(name="Active"))
"""


class ColdFront(App):
    stack = "Python (Django), server-rendered with Bootstrap"
    words = ("Field of Science",)

    def start(self):
        python = install.pip("coldfront==1.1.10") / "python"
        self.environment |= {"DJANGO_SETTINGS_MODULE": "coldfront.config.settings", "DEBUG": "true"}
        self.environment["SECRET_KEY"] = "for invented data only"
        self.write("titles.json", json.dumps({person["id"]: unique_name(person) for person in PEOPLE}))
        prepared(self, SEED, lambda: self.seed(python, source=SEED), "coldfront.db")
        self.serve(python, "-m", "django", "runserver", "--noreload", f"127.0.0.1:{self.port}", path="/project/")
        self.database = f"sqlite:///{self.folder}/coldfront.db"

    def values(self, number):
        return {"description": f"Reviewed. {NOTES[number]}", "field": turn(number, *FIELDS)}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.click("#expand_button")
        person.enter("[name=title]", row["name"])
        person.tick("[name=show_all_projects]", "yes")
        person.follow("[value=Search]")
        person.follow(person.row(row["name"]).locator("a").first)
        person.follow("a[href$='/update/']")
        person.enter("[name=description]", row["description"])
        person.choose("[name=field_of_science]", row["field"], by="keys")
        person.follow("[type=submit][value=Save]")

    def records(self):
        return self.table("""select p.id, title, status_id, p.description, f.description field
            from project_project p join field_of_science_fieldofscience f on f.id = field_of_science_id""")
