"""doccano: search a project's labels, and on one's form pick a shortcut key from a menu and type a colour."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn, unique_name
from apps.rig.django_site import OFFLINE

SETTINGS = f"""{OFFLINE}
from config.settings.production import *
MIDDLEWARE = ["office.offline", *MIDDLEWARE]  # Its pages would fetch fonts.
"""
SEED = f"""
import django
django.setup()
from django.contrib.auth.models import User
from django.core.management import call_command
from projects.models import TextClassificationProject

call_command("migrate")
call_command("create_roles")
clerk = User.objects.create_superuser("{USER}", "{USER}@example.test", "{PASSWORD}")
TextClassificationProject.objects.create(
    id=1, name="Letters by sender", description="Post",
    project_type="DocumentClassification", created_by=clerk).add_admin()
"""
LABEL = """insert into label_types_categorytype
    (id, text, project_id, background_color, text_color, created_at, updated_at)
    values (:id, :text, 1, '#73D8FF', '#ffffff', '2024-01-01 09:00:00', '2024-01-01 09:00:00')"""
KEYS = "3014256789abcdefghijk"


class Doccano(App):
    stack = "Python (Django), single-page (Nuxt with Vuetify)"
    words = ("Labels",)

    def start(self):
        programs = install.pip("doccano==1.8.4", "setuptools<80", "numpy<2", "marshmallow<4")
        self.write("office.py", SETTINGS)
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        self.environment |= {
            "PYTHONPATH": f"{self.folder}:{next(programs.parent.glob('lib/*/site-packages/backend'))}",
            "DJANGO_SETTINGS_MODULE": "office",
            "STANDALONE": "True",
            "DEBUG": "False",
            "SECRET_KEY": "for invented data only",
            "DATABASE_URL": self.database,
            "CELERY_BROKER_URL": "memory://",
            "MEDIA_ROOT": str(self.folder / "media"),
        }
        self.seed(programs / "python", source=SEED)
        self.sql(LABEL, [person | {"text": unique_name(person)} for person in PEOPLE])
        self.serve(
            programs / "gunicorn", f"--bind=127.0.0.1:{self.port}", "--threads=4", "config.wsgi", path="/projects"
        )

    def values(self, number):
        return {"shortcut": KEYS[number], "colour": turn(number, "#F44E3B", "#009CE0", "#68BC00", "#AB149E")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.click(person.see("a", "Letters by sender"))
        person.click(person.see(".v-list-item", "Labels"))
        person.enter(".v-data-table input[type=text]:not([readonly])", row["name"])
        person.click(person.row(row["name"]).locator("button"))
        person.click("form .v-select")
        person.click(person.see("[role=option]", row["shortcut"]))
        person.enter(person.page.get_by_label("Color"), row["colour"])
        person.click(person.see("button", "Save"))
        person.wait_for(".v-data-table")

    def records(self):
        return self.table("select id, text, suffix_key shortcut, background_color colour from label_types_categorytype")
