"""Lessons that a model proposes, on real pages. The site's log is the judge."""

import contextlib

import pytest
from form_pages import NOTE, SAVE, App, Clinic, box
from tool_client import connected
from website import HALT_TIMEOUT, Answer

from surefoot.batch.settings import Settings
from surefoot.service import proposals

ROW = {"patient": "Tomas Berg", "note": "Cough"}
FORM = """
inputs: [patient, note]
steps:
  - on_record: {heading 1: $patient}
  - fill: {Note: $note}
  - commit: Save Encounter
    request: POST /api/encounters
"""


class Model:
    def __init__(self, call, folder):
        self.call, self.folder = call, folder

    def proposes(self, *actions, row=ROW):
        before = (self.folder / "workflow.yaml").read_bytes()
        actions = [{"control": action} if isinstance(action, str) else action for action in actions]
        result = self.call("propose_lesson", workflow=self.folder.name, inputs=row, actions=actions)
        assert (self.folder / "workflow.yaml").read_bytes() == before
        assert len(proposals.pending(self.folder)) == (not result["failed"])
        return result

    def runs_once_approved(self, proposed, **more):
        proposals.approve(self.folder, proposed["proposal"]["id"])
        return self.call(self.folder.name, **ROW, **more)["outcome"]


@pytest.fixture
def model(spare_browser):
    with contextlib.ExitStack() as stack:
        settings = Settings(timeout=HALT_TIMEOUT, attach=spare_browser)
        yield lambda workflow: Model(stack.enter_context(connected([workflow.folder], settings)), workflow.folder)


def test_a_renamed_link_is_learned_and_no_other_link_is_followed(desk, model, site):
    asking = model(desk.record(Clinic()))
    Clinic(link='<a href="/patients/{id}">Chart</a> <a href="/patients/{id}/remove">Drop</a>').serve(site)
    seen = asking.call("show_halt", workflow=asking.folder.name, inputs=ROW)
    assert [control["name"] for control in seen["controls"]] == ["Chart", "Drop"]  # of this record alone
    assert "not known to send" in asking.proposes("Drop")["error"]
    proposed = asking.proposes("Chart")
    assert proposed["proposal"]["rehearsal"]["result"] == "same"
    assert not site.writes and not [call for call in site.calls if "remove" in call.path]
    assert asking.runs_once_approved(proposed) == "unverified"
    assert site.written == [{"patient_id": "5238", "note": "Cough"}]


def test_a_lesson_whose_write_lacks_the_rows_values_fails_its_rehearsal(by_hand, model, site):
    asking = model(by_hand(FORM))
    empty = """<button type="button" onclick="post('/api/encounters', {note: ''})">Clear</button>"""
    site["/"] = App(buttons=SAVE.replace("Save Encounter", "File") + empty).form("Tomas Berg")
    assert "still halts" in asking.proposes("Clear")["error"]
    assert "because of its record" in asking.proposes("File", row=ROW | {"patient": "Priya Nair"})["error"]
    assert not site.writes


def test_a_new_field_may_become_an_input(by_hand, model, site):
    asking = model(by_hand(FORM))
    site["/"] = App(fields=NOTE + box("Ward", "ward", "required")).form("Tomas Berg")
    proposed = asking.proposes({"control": "Ward", "value": "East", "input": "ward"})
    assert not site.writes and asking.runs_once_approved(proposed, ward="West") == "unverified"
    assert site.written == [{"note": "Cough", "ward": "West"}]


def test_a_notice_that_must_tell_the_app_waits_for_the_person(by_hand, model, site):
    asking, told = model(by_hand(FORM)), []
    notice = """<dialog open><h2>Terms</h2><button onclick="agree(this)">Agree</button></dialog>
    <script>const agree = (button) => fetch('/agree', {method: 'POST'}).then(() => location.reload())</script>"""
    site["/"] = lambda _: App().form("Tomas Berg") if told else App().page(notice)
    site["POST /agree"] = lambda call: told.append(call) or Answer({})
    proposed = asking.proposes("Agree")
    assert proposed["proposal"]["rehearsal"]["result"] == "partial" and not told
    assert "POST /agree" in proposed["proposal"]["remarks"][0]
    assert asking.runs_once_approved(proposed) == "unverified" and site.written == [{"note": "Cough"}]
