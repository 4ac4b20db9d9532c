"""WuttaWeb: filter the people by their full name, and on one's form set the middle name."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn

LIBRARIES = {
    "vue": ("vue@2.7.14", "dist/vue.min.js"),
    "vue_resource": ("vue-resource@1.5.3", "dist/vue-resource.min.js"),
    "buefy": ("buefy@0.9.29", "dist/buefy.min.js"),
    "buefy_css": ("buefy@0.9.29", "dist/buefy.min.css"),
    "fontawesome": ("@fortawesome/fontawesome-free@5.15.4", "js/all.min.js"),
}
"""Its pages would ask other hosts for these."""
SITE = f"""
import json, sys, uuid
import waitress, webob.static, wuttaweb.app
from wuttjamaican.conf import make_config

config = make_config("wutta.conf")
app = config.get_app()
session, auth, model = app.make_session(), app.get_auth_handler(), app.model
model.Base.metadata.create_all(session.bind)
for person in json.load(open("people.json")):
    first, last = person["name"].split(" ", 1)
    session.add(model.Person(uuid=uuid.UUID(f"{{person['id']:032}}"), full_name=person["name"], first_name=first,
        last_name=last))
session.add(clerk := model.User(username="{USER}"))
auth.set_user_password(clerk, "{PASSWORD}")
clerk.roles.append(role := auth.get_role_administrator(session))
for action in "list", "view", "edit":
    auth.grant_permission(role, "people." + action)
auth.get_role_anonymous(session), auth.get_role_authenticated(session)
session.commit()
site = wuttaweb.app.main(dict(), **{{"wutta_config": config, "beaker.session.type": "memory"}})
libraries = webob.static.DirectoryApp(".")
def route(request, respond):
    return (libraries if request["PATH_INFO"].startswith("/libraries/") else site)(request, respond)
waitress.serve(route, host="127.0.0.1", port=sys.argv[1])
"""


class WuttaWeb(App):
    stack = "Python (Pyramid), server-rendered with Vue and Buefy"
    words = ("Middle Name",)

    def start(self):
        python = install.pip("wuttaweb==0.36.2", "setuptools<80") / "python"
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        settings = f"[wutta.db]\ndefault.url = {self.database}\n[wuttaweb]\n"
        for name, (pin, file) in LIBRARIES.items():
            self.write(copy := f"libraries/{file}", (install.npm_files(pin) / file).read_text(encoding="utf-8"))
            settings += f"liburl.{name} = /{copy}\n"
        self.write("wutta.conf", settings)
        self.write("people.json", json.dumps(PEOPLE))
        self.serve(python, self.write("office.py", SITE), self.port, path="/people/")

    def values(self, number):
        return {"middle_name": turn(number, "Alex", "René", "St John", "Mary-Lou", "D'Arcy")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("form input[type=text]", row["name"])
        with person.page.expect_response("**/people/?*"):
            person.press("Enter")
        person.follow(person.row(row["name"]).locator("a", has_text="Edit"))
        person.enter("[name=middle_name]", row["middle_name"], by="keys")
        person.submit()

    def records(self):
        return self.table("select uuid id, full_name, first_name, middle_name, last_name from person")
