"""A lesson on a page's pixels, and the rows after it, judged by the app's database."""

import contextlib
import threading

from small_window import small_window

import surefoot
from surefoot.batch.settings import Settings
from surefoot.ledger.ledger import Ledger
from surefoot.service import teach
from surefoot.service.events import TeachingStarted
from surefoot.text.secrets import Secrets

PAGE = """<!doctype html><style>body, input, button { font: 15px DejaVu Sans; padding: 6px 12px }</style>
<p><label>Note <input id=note size=20></label><p><button id=save>Save</button>
<div id=survey hidden><h2>Quick survey</h2><button onclick="survey.hidden = true">Not now</button></div>
<script>let asked = false;
save.onclick = () => {
  if (asked || note.value == "Sent at once") fetch("/save", {method: "POST", body: JSON.stringify([note.value])});
  survey.hidden = asked;
  asked = true;
}</script>"""
STEPS = """
    pixels: true
    inputs: [note]
    steps:
      - fill: {Note: $note}
      - commit: Save
    database: %s
    changes:
      notes:
        where: {body: $note}
        adds: {body: $note}
"""


def test_a_taught_survey_gets_a_second_press_only_if_the_first_wrote_nothing(
    person, site, store, by_hand, replay, spare_browser
):
    store("create table notes (id serial primary key, body text)")
    site["/"], site["POST /save"] = (
        PAGE,
        lambda call: store(f"insert into notes (body) values ('{call.data[0]}')") or {},
    )
    workflow, done, earlier = by_hand(STEPS % store.source.url), threading.Event(), person.context.pages
    states = []

    def note_states():
        with contextlib.closing(Ledger(workflow)) as ledger:
            states.append([entry.state for entry in ledger.entries()])

    def show(event):
        if isinstance(event, TeachingStarted):
            note_states()
            page = (person.context.pages[len(earlier) :] or [person.context.wait_for_event("page")])[0]
            for name in "Save", "Not now":
                page.get_by_role("button", name=name).click()
                page.screenshot()  # waits until the answer is drawn
            done.set()

    settings = Settings(timeout=1, attach=person.cdp_url)
    teach.save(teach.teach(workflow, {"note": "Never"}, {}, settings, Secrets({}), show, done))
    person.context.pages[-1].close()
    note_states()
    assert states == [["unknown"], []]
    with small_window(spare_browser):
        results = replay(surefoot.load(workflow.folder), {"note": "Swallowed"}, {"note": "Sent at once"}, timeout=1)
    assert [result.outcome for result in results] == ["verified"] * 2
    assert store.rows("select body from notes") == [("Swallowed",), ("Sent at once",)]
