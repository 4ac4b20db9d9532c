"""MLflow: search the registered models, and give one a description and a tag."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE, turn, unique_name


class Mlflow(App):
    stack = "Python, single-page (React)"
    words = ("Registered Models",)

    def start(self):
        programs = install.pip("mlflow==3.4.0", "sqlalchemy<2.1")
        self.environment |= {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        options = "--host=127.0.0.1", f"--port={self.port}", "--workers=1", f"--backend-store-uri={self.database}"
        self.serve(programs / "mlflow", "server", *options, path="/#/models")
        names = [{"name": unique_name(person)} for person in PEOPLE]
        self.sql("insert into registered_models (name, creation_time, last_updated_time) values (:name, 1, 1)", names)

    def values(self, number):
        return {"description": NOTES[number], "team": turn(number, "Sales", "Risk", "Support")}

    def sign_in(self, person):
        """There is no sign-in, but a new browser is shown a notice once."""
        person.click(".du-bois-light-modal-close")

    def perform(self, person, row):
        person.enter("[data-testid=model-search-input]", row["name"])
        person.press("Enter")
        person.pause(4)
        person.click(person.see("a", row["name"]))
        person.click("[data-testid=descriptionEditButton]")
        person.enter("textarea", row["description"])
        person.click(person.see("button", "Save"))
        person.see("textarea").wait_for(state="hidden")
        person.click(person.see("[role=button]", "Tags"))
        person.enter("[placeholder=Name]", "team")
        person.enter("[placeholder=Value]", row["team"], by="keys")
        person.click(person.see("button", "Add"))
        person.wait_for("td", row["team"])

    def records(self):
        found = self.sql("""select name, description, value team from registered_models
            left join (select name, value from registered_model_tags where key = 'team') using (name)""")
        numbers = {unique_name(person): person["id"] for person in PEOPLE}
        return {numbers[model["name"]]: model for model in found}
