"""changedetection.io: search the watches, and set one's hours between checks and, on another tab, a text to ignore."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES

SEED = """
import json, os
from changedetectionio.store import ChangeDetectionStore

store = ChangeDetectionStore(datastore_path="data", include_default_watches=False)
for person in json.load(open("people.json")):
    store.add_watch(f"{os.environ['BASE_URL']}/{person['id']}", extras={"title": person["name"], "paused": True})
"""


class ChangeDetection(App):
    stack = "Python (Flask), server-rendered with jQuery and Socket.IO"
    words = ("General",)

    def start(self):
        programs = install.pip("changedetection.io==0.55.8")
        (self.folder / "data").mkdir()
        self.environment |= {
            "BASE_URL": self.origin,
            "DISABLE_VERSION_CHECK": "true",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        }
        self.seed(programs / "python", source=SEED)
        self.serve(programs / "changedetection.io", "-d", self.folder / "data", "-h", "127.0.0.1", "-p", self.port)

    def values(self, number):
        return {"hours": 2 + number, "ignore": NOTES[number]}

    def open_watch(self, person, row):
        person.click("#open-search-modal")
        person.enter("[name=q]", row["name"])
        person.submit()
        person.follow(person.row(row["name"]).get_by_text("Edit"))

    def perform(self, person, row):
        self.open_watch(person, row)
        person.tick("#time_between_check_use_default", "no")
        person.enter("#time_between_check-hours", row["hours"])
        person.click(person.see("a", "Filters & Triggers"))
        person.enter("#ignore_text", row["ignore"])
        person.follow("#save_button")
        self.open_watch(person, row)
        person.click(person.see("a", "Filters & Triggers"))

    def records(self):
        watches = [json.loads(path.read_text(encoding="utf-8")) for path in self.folder.glob("data/*/watch.json")]
        return {
            int(watch["url"].rpartition("/")[2]): {
                "name": watch["title"],
                "paused": watch["paused"],
                "hours": str(watch["time_between_check"]["hours"]),
                "ignore": "\n".join(watch["ignore_text"]),
            }
            for watch in watches
        }
