"""Optuna Dashboard: search the studies, and write one's note."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE, unique_name

STUDY = "insert into studies (study_id, study_name) values (:id, :study)"
DIRECTION = "insert into study_directions values (:id, iif(:id % 2, 'MINIMIZE', 'MAXIMIZE'), :id, 0)"
NOTE = """insert into study_system_attributes (study_id, key, value_json)
    select study_id, column1, column2 from studies,
    (values ('dashboard:note_ver', '1'), ('dashboard:note_str:0', '"First attempt"')) where study_id % 4 = 0"""


class OptunaDashboard(App):
    stack = "Python (Bottle), single-page (React with MUI)"
    words = ("Note",)

    def start(self):
        programs = install.pip("optuna-dashboard==0.19.0")  # In 0.21 the editor stays open after a save.
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        self.run(programs / "python", "-c", f"import optuna; optuna.storages.RDBStorage({self.database!r})")
        self.sql(STUDY, [person | {"study": unique_name(person)} for person in PEOPLE])
        self.sql(DIRECTION, PEOPLE)
        self.sql(NOTE)
        options = "--host=127.0.0.1", f"--port={self.port}", self.database
        self.serve(programs / "optuna-dashboard", *options, path="/dashboard/")

    def values(self, number):
        return {"note": NOTES[number]}

    def perform(self, person, row):
        person.enter("#search-study", row["name"])
        person.page.wait_for_timeout(1000)
        person.click(person.see("h5").filter(has_text=re.compile(rf"^\d+\. {re.escape(row['name'])}$")))
        person.click("[title=Note] a")
        person.click(".MuiCard-root button")
        person.enter("textarea:not([aria-hidden])", row["note"])
        person.click(person.see("button", "Save"))
        person.see("textarea").first.wait_for(state="hidden")

    def records(self):
        return self.table("""select study_id id, study_name, json_extract(value_json, '$') note from studies left join
            (select * from study_system_attributes where key = 'dashboard:note_str:0') using (study_id)""")
