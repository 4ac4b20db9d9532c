"""MinIO's console: search the buckets, open a customer's, and set its quota."""

import httpx

from apps.rig import install
from apps.rig.app import App, free_port
from apps.rig.data import PASSWORD, PEOPLE, USER


class Minio(App):
    stack = "Go, single-page (React)"
    key = ("id",)
    words = ("Summary",)

    def start(self):
        self.environment |= {"MINIO_ROOT_USER": USER, "MINIO_ROOT_PASSWORD": PASSWORD, "MINIO_UPDATE": "off"}
        self.environment |= {"MINIO_BROWSER_LOGIN_ANIMATION": "off", "MINIO_CALLHOME_ENABLE": "off"}
        addresses = "--address", f"127.0.0.1:{free_port()}", "--console-address", f"127.0.0.1:{self.port}"
        program = install.conda("minio-server=2025.01.20.14.49.07") / "minio"
        self.serve(program, "server", self.folder / "data", *addresses, path="/buckets")
        self.api = httpx.Client(base_url=f"{self.origin}/api/v1", trust_env=False, timeout=60)
        self.api.post("login", json={"accessKey": USER, "secretKey": PASSWORD}).raise_for_status()
        for person in PEOPLE:
            quota = {"quota": {"enabled": True, "quota_type": "hard", "amount": 5 << 30}} if person["id"] % 4 else {}
            self.api.post("buckets", json={"name": f"customer-{person['id']}"} | quota).raise_for_status()

    def values(self, number):
        return {"quota": 20 + 5 * number}

    def sign_in(self, person):
        person.sign_in("#accessKey")

    def perform(self, person, row):
        person.click("#buckets")
        person.enter("#search-resource", f"customer-{row['id']}")
        person.click(f"#manageBucket-customer-{row['id']}")
        person.click("div:has(> .label:text-is('Quota:')) + button")
        person.wait_for("#bucket_quota-switch")
        if not person.see("#quota_size").count():
            person.click("#bucket_quota-switch")
        person.enter("#quota_size", row["quota"])
        person.click("#quota_unit-button")
        person.see("[label=Gi]").hover()
        person.click("[label=Gi].hovered")  # A click picks whichever unit the menu has marked.
        person.click("#save")
        person.see("#quota_size").wait_for(state="hidden")

    def records(self):
        quotas = {person["id"]: self.api.get(f"buckets/customer-{person['id']}/quota").json() for person in PEOPLE}
        return {number: {"quota": f"{each.get('quota', 0) / 2**30:g}"} for number, each in quotas.items()}
