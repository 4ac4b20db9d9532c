"""amagi-crm: search the contacts as you type, and in one's dialog set the telephone number and the notes."""

import re

import httpx

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE


class AmagiCrm(App):
    """Its database holds the contacts encrypted, so they are read through its API."""

    stack = "Python (FastAPI), single-page (plain script)"
    words = ("Contacts",)

    def start(self):
        program = install.pip("amagi-crm==0.1.0") / "amagi-crm"
        self.environment["DATABASE_URL"] = f"sqlite:///{self.folder}/office.sqlite"
        self.token = self.variables["SUREFOOT_SECRET_PASSWORD"] = re.search(r"acrm_\S+", self.run(program, "init"))[0]
        self.serve(program, "serve", "--host=127.0.0.1", f"--port={self.port}")
        with self.api() as api:
            for person in PEOPLE:
                first, last = person["name"].split(" ", 1)
                contact = {"first_name": first, "last_name": last, "email": person["email"]}
                api.post("contacts", json=contact).raise_for_status()

    def api(self):
        headers = {"Authorization": f"Bearer {self.token}"}
        return httpx.Client(base_url=f"http://127.0.0.1:{self.port}/api/", headers=headers, trust_env=False, timeout=60)

    def values(self, number):
        return {"phone": f"020 7946 {number + 100:04}", "notes": NOTES[number]}

    def sign_in(self, person):
        person.enter("#token", self.token)
        person.press("Enter")

    def perform(self, person, row):
        person.enter("#contact-search", row["name"])
        person.wait_for("#contact-count:has-text('match')")
        person.click(person.see("td strong", row["name"]))
        person.enter("[name=phone]", row["phone"])
        person.enter("[name=notes]", row["notes"], by="keys")
        person.click("dialog [type=submit]")
        person.see("dialog").wait_for(state="hidden")

    def records(self):
        with self.api() as api:
            contacts = api.get("contacts?limit=1000").raise_for_status().json()["items"]
        ids = {person["email"]: person["id"] for person in PEOPLE}
        fields = "first_name", "last_name", "phone", "notes"
        return {ids.get(each["email"], -each["id"]): {name: each[name] for name in fields} for each in contacts}
