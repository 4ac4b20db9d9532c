"""Taguette: find a tag in the list of a project's codebook, and in its dialog set the description."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, unique_name

SETTINGS = """
NAME, SECRET_KEY, DOMAIN = "Office", "for invented data only", "127.0.0.1:{port}"
BIND_ADDRESS, PORT, DATABASE = "127.0.0.1", {port}, "sqlite:///office.sqlite"
TOS_FILE, X_HEADERS, COOKIES_PROMPT, EMAIL, MAIL_SERVER = None, False, False, "office@example.test", None
"""
SEED = f"""
import asyncio
from taguette import database

session = database.connect("sqlite:///office.sqlite", create_tables=True)()
admin, clerk = database.User(login="admin"), database.User(login="{USER}")
asyncio.run(clerk.set_password("{PASSWORD}"))
project = database.Project(id=1, name="Interviews", description="")
session.add_all([admin, database.ProjectMember(project=project, user=clerk, privileges=database.Privileges.ADMIN)])
session.commit()
"""
SERVE = """
from taguette.main import main
from taguette.web.base import Application

Application.check_messages = lambda self: None  # It would ask its makers for news.
main()
"""
TAG = "insert into tags (id, project_id, path, description) values (:id, 1, :path, iif(:id % 3, '', 'From ' || :city))"


class Taguette(App):
    stack = "Python (Tornado), one page with Bootstrap dialogs and long polling"
    words = ("Highlights",)

    def start(self):
        python = install.pip("taguette==1.5.2", "setuptools<80") / "python"
        self.seed(python, source=SEED)
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        self.sql(TAG, [person | {"path": unique_name(person)} for person in PEOPLE])
        settings = self.write("settings.py", SETTINGS.format(port=self.port))
        self.serve(python, self.write("serve.py", SERVE), "--no-browser", "server", settings, path="/project/1")

    def values(self, number):
        return {"description": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=login]")

    def perform(self, person, row):
        person.click("#tags-tab")
        person.click(person.row(row["name"], "#tags li").get_by_text("Edit"))
        person.enter("#tag-add-description", row["description"])
        person.click("#tag-add-form [type=submit]")
        person.see("#tag-add-form").wait_for(state="hidden")

    def records(self):
        return self.table("select id, path, description from tags")
