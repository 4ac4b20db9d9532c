"""JupyterHub: search the users in the admin panel, and set one's user name and whether they are an admin."""

import os

from apps.rig import install
from apps.rig.app import App, free_port
from apps.rig.data import PASSWORD, PEOPLE, USER, turn

SETTINGS = """
c.JupyterHub.bind_url = "{origin}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{hub}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{proxy}"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = "{password}"
c.Authenticator.admin_users = {{"{user}"}}
"""


class JupyterHub(App):
    stack = "Python (Tornado), single-page (React with Bootstrap)"
    key = ("email",)
    words = ("Add Users",)

    def start(self):
        programs, modules = install.pip("jupyterhub==6.1.1"), install.npm("configurable-http-proxy@4.6.3")
        self.environment["PATH"] = f"{modules}/.bin:{os.environ['PATH']}"
        ports = {"hub": free_port(), "proxy": free_port()}
        self.write("jupyterhub_config.py", SETTINGS.format(origin=self.origin, user=USER, password=PASSWORD, **ports))
        self.serve(programs / "jupyterhub", path="/hub/admin")
        self.database = f"sqlite:///{self.folder}/jupyterhub.sqlite"
        self.sql("insert into users (id, name, admin, cookie_id) values (:id, :email, 0, :id)", PEOPLE)

    def values(self, number):
        return {"username": f"desk.{number + 101}@example.org", "admin": turn(number, "yes", "no", "yes")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("[name=user_search]", row["email"])
        person.pause(4)
        person.click(person.see("tr").filter(has_text=row["email"]).get_by_text("Edit User"))
        person.enter("[placeholder='updated username']", row["username"])
        person.tick("#admin-check", row["admin"])
        person.click(person.see("button", "Apply"))
        person.enter("[name=user_search]", row["username"])
        person.wait_for(person.see("tr").filter(has_text=row["username"]))

    def records(self):
        return self.table("select id, name username, iif(admin, 'yes', 'no') admin from users where id > 1000")
