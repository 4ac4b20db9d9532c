"""OctoPrint: page through the users in the settings, and in one's dialog make them an operator, active or not."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER

PLUGINS = """achievements announcements classicwebcam corewizard discovery errortracking health_check pluginmanager
    softwareupdate tracking"""
SETTINGS = {
    "server": {"firstRun": False, "onlineCheck": {"enabled": False}, "pluginBlacklist": {"enabled": False}},
    "plugins": {"_disabled": PLUGINS.split()},
    "accessControl": {"defaultReauthenticationTimeout": 0},
}
HASH = f"from octoprint.access.users import UserManager; print(UserManager.create_password_hash('{PASSWORD}'))"
READ = "import json, yaml; print(json.dumps(yaml.safe_load(open('users.yaml'))))"


class OctoPrint(App):
    stack = "Python (Flask and Tornado), single-page (Knockout)"
    key = ("id",)
    words = ("Access Control",)

    def start(self):
        self.programs = install.pip("OctoPrint==1.11.8")
        account = {"password": self.run(self.programs / "python", "-c", HASH).strip(), "permissions": []}
        users = {"_version": 2, USER: account | {"active": True, "groups": ["admins", "users"]}}
        for person in PEOPLE:
            users[f"p{person['id']}"] = account | {"active": person["id"] % 3 == 1, "groups": ["readonly"]}
        self.write("users.yaml", json.dumps(users))
        self.write("config.yaml", json.dumps(SETTINGS))
        options = "--iknowwhatimdoing", "--host=127.0.0.1", f"--port={self.port}"
        self.spawn(self.programs / "octoprint", "--basedir", self.folder, "serve", *options)
        # Until then, a server that only says to wait holds the port.
        self.wait(lambda: b"Listening on http" in (self.folder / "log.txt").read_bytes())
        self.url = f"{self.origin}/"

    def values(self, number):
        return {"active": "no" if number % 4 == 3 else "yes"}

    def sign_in(self, person):
        person.sign_in("#login-user")

    def perform(self, person, row):
        person.click("#navbar_show_settings")
        person.click(person.see("#settings_dialog a", "Access Control"))
        person.wait_for("td.settings_users_name")
        while not person.see("td.settings_users_name", name := f"p{row['id']}").count():  # It has no search for users.
            person.click(person.see("#settings_dialog li:not(.disabled) > a", "»"))
        person.click(person.row(name).locator("[title='Update User']"))
        person.wait_for(active := "#settings-usersDialogAddUserActive")
        person.tick(active, row["active"])
        person.click(person.see("#settings-usersEditorDialog a", "Groups"))
        person.click("#settings-usersEditorDialog [value=users]")
        person.click(person.see("#settings-usersEditorDialog button", "Confirm"))
        person.see("#settings-usersEditorDialog").wait_for(state="hidden")

    def records(self):
        return {
            int(name[1:]): {"active": "yes" if user["active"] else "no", "groups": sorted(user["groups"])}
            for name, user in json.loads(self.run(self.programs / "python", "-c", READ)).items()
            if name.startswith("p")
        }

    def expected(self, record, row):
        return {"active": row["active"], "groups": ["readonly", "users"]}
