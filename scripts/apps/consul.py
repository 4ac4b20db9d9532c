"""Consul: search the keys for a person's, and replace its value in a code editor."""

import base64
import json

import httpx

from apps.rig import install
from apps.rig.app import App, free_port
from apps.rig.data import NOTES, PEOPLE, unique_name


class Consul(App):
    stack = "Go, a single page with Ember and CodeMirror"
    words = ("Key/Value",)

    def start(self):
        ports = {name: free_port() for name in ("server", "serf_lan")} | dict.fromkeys(("dns", "grpc", "serf_wan"), -1)
        settings = {"ports": ports | {"http": self.port}, "bind_addr": "127.0.0.1", "disable_update_check": True}
        program, file = install.conda("consul=1.7.3") / "consul", self.write("consul.json", json.dumps(settings))
        self.serve(program, "agent", "-dev", "-config-file", file, path="/ui/dc1/kv")
        self.api = httpx.Client(base_url=f"{self.origin}/v1", trust_env=False, timeout=60)
        self.wait(lambda: self.api.get("status/leader").json())
        for person in PEOPLE:
            self.api.put(f"kv/{unique_name(person)}", content=person["city"])

    def values(self, number):
        return {"value": NOTES[number]}

    def perform(self, person, row):
        person.enter("[type=search]", row["name"])
        person.click(key := person.see("td a", row["name"]))
        person.click(".CodeMirror-line")
        person.press("Control+a")
        person.type(row["value"])
        person.click(person.see("button", "Save"))
        person.click(key)
        person.wait_for(".CodeMirror")

    def records(self):
        stored = {
            key["Key"]: base64.b64decode(key["Value"] or "").decode() for key in self.api.get("kv/?recurse").json()
        }
        return {person["id"]: {"value": stored.get(unique_name(person))} for person in PEOPLE}
