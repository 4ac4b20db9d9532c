"""D-Tale: scroll the grid to a customer, and edit the note in its cell."""

import json

import httpx

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE
from apps.rig.servers import ONLY_ITSELF

SERVER = f"""
import sys
import pandas
from dtale.app import build_app
from dtale.views import startup

app = build_app(reaper_on=False, hide_shutdown=True)

@app.after_request
def offline(response):
    response.headers["Content-Security-Policy"] = "{ONLY_ITSELF} blob:"
    return response

startup("", data=pandas.read_json("people.json").assign(note="none yet"), data_id="1", hide_shutdown=True)
app.run(host="127.0.0.1", port=int(sys.argv[1]))
"""


class DTale(App):
    """It keeps the table in memory, so the records are read from the server."""

    stack = "Python (Flask), single-page (React with a virtual grid)"
    words = ("email",)

    def start(self):
        programs = install.pip("dtale==3.22.0")
        self.write("people.json", json.dumps(PEOPLE))
        self.serve(programs / "python", self.write("server.py", SERVER), self.port, path="/dtale/main/1")

    def values(self, number):
        return {"note": NOTES[number]}

    def perform(self, person, row):
        person.wait_for(".cell", "Ann Lee")
        name = person.see(".cell", row["name"])
        person.page.mouse.move(400, 400)
        for _ in range(20):
            if name.count() and name.bounding_box()["y"] < 900:
                break
            person.page.mouse.wheel(0, 500)
            person.page.wait_for_timeout(700)
        line = name.get_attribute("cell_idx").split("|")[1]
        person.click(f"[cell_idx='6|{line}']", click_count=2)
        person.wait_for(".cell input")
        person.press("Control+a")
        person.type(row["note"])
        person.press("Enter")
        person.see(".cell input").wait_for(state="hidden")

    def records(self):
        address, span = f"http://127.0.0.1:{self.port}/dtale/data/1", json.dumps([f"0-{len(PEOPLE) - 1}"])
        rows = httpx.get(address, params={"ids": span}, trust_env=False, timeout=60).json()["results"]
        return {int(row["id"]): row for row in rows.values()}
