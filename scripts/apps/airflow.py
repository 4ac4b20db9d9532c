"""Airflow: search the variables for a person's, and in a dialog set its value and its description."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, NOTES, PASSWORD, PEOPLE, USER, unique_name
from apps.rig.servers import prepared

SETTINGS = f"""[core]
load_examples = False
fernet_key =
simple_auth_manager_users = {USER}:admin
[api]
secret_key = for invented data only
[api_auth]
jwt_secret = for invented data only, and long enough for the signature that it is used with
"""


class Airflow(App):
    stack = "Python (FastAPI), single-page (React with Chakra)"
    words = ("Variables",)

    def start(self):
        program = install.pip("apache-airflow-core==3.3.2") / "airflow"
        self.environment["AIRFLOW_HOME"] = str(self.folder)
        self.write("airflow.cfg", SETTINGS)
        self.write("simple_auth_manager_passwords.json.generated", json.dumps({USER: PASSWORD}))
        prepared(self, str(program), lambda: self.run(program, "db", "migrate"), "airflow.db")
        self.database = f"sqlite:///{self.folder}/airflow.db"
        variables = [person | {"key": unique_name(person)} for person in PEOPLE]
        self.sql("insert into variable (id, key, val, is_encrypted) values (:id, :key, '0', 0)", variables)
        self.serve(program, "api-server", "--host", "127.0.0.1", "--port", self.port, "--workers", 1, path="/variables")

    def values(self, number):
        return {"value": AMOUNTS[number], "description": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("input[placeholder^=Search]", row["name"])
        person.pause(4)
        person.click(person.row(row["name"]).get_by_label("Edit Variable"))
        person.enter("[name=value]", row["value"])
        person.enter("[name=description]", row["description"], by="keys")
        person.click(person.see("button", "Save"))
        person.see("[name=value]").wait_for(state="hidden")

    def records(self):
        return self.table("select id, key, val value, description from variable")
