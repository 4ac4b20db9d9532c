"""Nomad: open a customer's variable from its folder, press Edit, and change two of its items."""

import httpx

from apps.rig import install
from apps.rig.app import App, free_port
from apps.rig.data import AMOUNTS, NOTES, PEOPLE

SETTINGS = """data_dir = "{app.folder}/data"
bind_addr = "127.0.0.1"
disable_update_check = true
ports {{ http = {app.port}, rpc = {rpc}, serf = {serf} }}
advertise {{ http = "127.0.0.1", rpc = "127.0.0.1", serf = "127.0.0.1" }}
server {{ enabled = true, bootstrap_expect = 1 }}
consul {{ auto_advertise = false, server_auto_join = false, client_auto_join = false }}
"""


class Nomad(App):
    stack = "Go, single-page (Ember)"
    key = ("id",)
    words = ("Variables",)

    def start(self):
        settings = self.write("nomad.hcl", SETTINGS.format(app=self, rpc=free_port(), serf=free_port()))
        self.serve(install.conda("nomad=1.11.3") / "nomad", "agent", "-config", settings, path="/ui/variables")
        self.api = httpx.Client(base_url=f"{self.origin}/v1", trust_env=False, timeout=60)
        self.wait(lambda: self.api.put("var/shared/mail", json={"Items": {"host": "mail.example.test"}}).is_success)
        for person in PEOPLE:
            items = {"name": person["name"], "quota": "10", "note": "None yet"}
            items |= {"city": person["city"]} if person["id"] % 3 else {}
            self.api.put(f"var/customers/{person['id']}", json={"Items": items}).raise_for_status()

    def values(self, number):
        return {"note": NOTES[number], "quota": AMOUNTS[number]}

    def perform(self, person, row):
        person.click(person.see("td a", "customers"))
        person.click(person.see("td a", row["id"]))
        person.click(person.see("a", "Edit"))
        person.wait_for("form textarea")
        names = [box.input_value() for box in person.see(".key-value input").all()]
        for name in "note", "quota":
            person.enter(person.see(".key-value textarea").nth(names.index(name)), row[name])
        person.click(person.see("button", "Save Variables"))
        person.wait_for("text=successfully saved")

    def records(self):
        paths = [each["Path"] for each in self.api.get("vars", params={"prefix": "customers/"}).json()]
        return {int(path.split("/")[1]): self.api.get(f"var/{path}").json()["Items"] for path in paths}
