"""nbgrader: search the table of students, and in the dialog change one's e-mail address."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD

SETTINGS = f"""
from jupyter_server.auth import passwd
c.ServerApp.ip, c.ServerApp.port_retries, c.ServerApp.allow_root, c.ServerApp.open_browser = "127.0.0.1", 0, True, False
c.ServerApp.terminals_enabled = False
c.PasswordIdentityProvider.hashed_password = passwd("{PASSWORD}")
c.LabApp.news_url, c.LabApp.extension_manager = None, "readonly"
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
"""
COURSE = """
c.CourseDirectory.course_id, c.CourseDirectory.db_url = "statistics", "{app.database}"
c.Exchange.root = "{app.folder}"
"""
SEED = """
import json
from nbgrader.api import Gradebook

with Gradebook("sqlite:///gradebook.db", "statistics") as book:
    for person in json.load(open("people.json")):
        first, last = person["name"].split(" ", 1)
        book.add_student(str(person["id"]), first_name=first, last_name=last, email=person["email"])
"""


class Nbgrader(App):
    stack = "Python (Tornado), Backbone with DataTables and Bootstrap"
    key = ("id",)
    words = ("Manage Students",)

    def start(self):
        programs = install.pip("nbgrader==0.9.6")
        self.database = f"sqlite:///{self.folder}/gradebook.db"
        self.environment["PATH"] = f"{programs}:{self.environment['PATH']}"
        self.write("nbgrader_config.py", COURSE.format(app=self))
        self.seed(programs / "python", source=SEED)
        options = f"--config={self.write('server.py', SETTINGS)}", f"--port={self.port}"
        self.serve(programs / "jupyter-server", *options, path="/formgrader/manage_students")

    def values(self, number):
        return {"email": f"student.{number + 1}@example.org"}

    def sign_in(self, person):
        person.enter("input[type=password]", PASSWORD)
        person.submit()

    def perform(self, person, row):
        person.enter("input[type=search]", row["id"])
        person.click(person.row(row["id"]).locator(".edit a"))
        person.pause(2)
        person.enter(".modal-email", row["email"])
        person.click("button.save")
        person.see("#edit-student-modal").wait_for(state="hidden")

    def records(self):
        return self.table("select id, first_name, last_name, email from student")
