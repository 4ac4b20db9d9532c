"""Canaille: search the users as one types, and on one's profile set the street and the city."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import CITIES, PASSWORD, STREETS, USER, turn

SETTINGS = f"""SECRET_KEY = "for invented data only"
PREFERRED_URL_SCHEME = "http"
[CANAILLE]
DATABASE = "sql"
[CANAILLE.ACL.DEFAULT]
[CANAILLE.ACL.ADMIN]
FILTER = {{user_name = "{USER}"}}
PERMISSIONS = ["manage_users"]
[CANAILLE_SQL]
DATABASE_URI = "sqlite:///office.sqlite"
"""
SEED = f"""
import json
from canaille import create_app
from canaille.app import models

app = create_app()
with app.app_context(), app.backend.session():
    clerk = models.User(user_name="{USER}", formatted_name="Clerk", family_name="Clerk", password="{PASSWORD}")
    app.backend.save(clerk)
    for person in json.load(open("people.json")):
        first, last = person["name"].split(" ", 1)
        app.backend.save(models.User(
            user_name=str(person["id"]), formatted_name=person["name"], given_name=first, family_name=last,
            emails=[person["email"].replace(".test", ".org")]))
"""


class Canaille(App):
    stack = "Python (Flask), server-rendered with htmx and Fomantic"
    key = ("id",)
    words = ("Street",)

    def start(self):
        python = install.pip("canaille[front,sqlite]==0.3.6") / "python"
        self.write("canaille.toml", SETTINGS)
        self.seed(python, source=SEED)
        self.serve(python, "-m", "flask", "-A", "canaille", "run", "-h", "127.0.0.1", "-p", self.port)
        self.database = f"sqlite:///{self.folder}/office.sqlite"

    def values(self, number):
        return {"street": STREETS[number], "city": turn(number, *CITIES)}

    def sign_in(self, person):
        for box, text in ("[name=login]", USER), ("[name=password]", PASSWORD):
            person.enter(box, text)
            with person.page.expect_response(person.page.url):  # Its check of the box would race with the sign-in.
                person.press("Tab")
            person.follow("form button.primary")

    def perform(self, person, row):
        person.click(person.see("a", "Users").first)
        person.enter("[name=query]", row["id"])
        person.pause(4)
        person.click(person.row(row["id"]).locator("a[href*=profile]").last)
        person.enter("[name=street]", row["street"])
        person.enter("[name=locality]", row["city"])
        person.click("[value=edit-profile]")
        person.wait_for("text=Profile updated")

    def records(self):
        return self.table("""select user_name id, formatted_name, emails, street, locality city
            from user where user_name like '1%'""")
