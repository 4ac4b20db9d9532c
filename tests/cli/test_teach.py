"""Lessons given through the real `teach`, and what they cannot do."""

import contextlib
import json
import signal
import threading

import pytest
from commands import finish, start
from early_halts import halting_early
from form_pages import NOTE, SAVE, App, Clinic, box, clicks, types
from website import HALT_TIMEOUT

import surefoot
from surefoot.author.teach.teaching import Teaching
from surefoot.clinic import PASSWORD
from surefoot.clinic.person import LESSONS, clinic_task
from surefoot.clinic.truth import changes, snapshot
from surefoot.text.secrets import Secrets
from surefoot.workflow import sources
from surefoot.workflow.yaml.amend import amended


def teach_here(person, workflow, row, *moves):
    """Teaches without starting the command, and returns the taught workflow."""
    with contextlib.ExitStack() as stack:
        with person.context.expect_page() as opened:
            teaching = Teaching(workflow, Secrets({"password": PASSWORD}), person.cdp_url, HALT_TIMEOUT)
        stack.callback(teaching.close)
        with halting_early(""):
            teaching.halt(row)
        with teaching.watch({}, done := threading.Event()):
            for move in moves:
                move(opened.value)
            done.set()
        lesson = teaching.lesson({})
    path = workflow.folder / "workflow.yaml"
    path.write_text(amended(path.read_text(), lesson))
    return surefoot.load(path)


@pytest.mark.long
def test_three_lessons_finish_what_halted(person, clinic, replay, tmp_path):
    shown = {"patient": "Jane Sample", "note": "Shown once"}
    person.context.clear_cookies()
    source = sources.given(f"sqlite:///{clinic.database}", None)
    person.demonstrate(clinic.url, tmp_path, shown, clinic_task(**shown), source)
    path = tmp_path / "workflow.yaml"
    path.write_text("# Ask Pat before changing this.\n" + path.read_text())
    before = snapshot(clinic.database)

    def row(drift, acuity=""):
        return {"patient": "Janet Sample", "note": f"Under {drift}", "acuity": acuity}

    def run(acuities):
        """One batch, with a row under each of these drifts."""
        drifts = iter(acuities)

        def next_drift(*_):
            clinic.set_drift(next(drifts, None))

        next_drift()
        rows, options = map(row, acuities, acuities.values()), {"secrets": {"password": PASSWORD}, "timeout": 2}
        results = replay(surefoot.load(tmp_path), *rows, batch=None, on_result=next_drift, **options)
        return [result.outcome for result in results]

    with halting_early('"Acuity" says'):
        assert run({"theme": "", "reqfield": ""}) == ["verified", "halted"]
    for drift in "notice", "modal-once":
        clinic.set_drift(drift)
        teach_here(person, surefoot.load(tmp_path), row(drift), LESSONS[drift])
    clinic.set_drift("reqfield")
    with person.context.expect_page() as opened:
        options = ["--attach", person.cdp_url, "--json", "--timeout", 2, "--input", "acuity=Routine"]
        process = start("teach", tmp_path, *options)
    assert json.loads(process.stdout.readline())["event"] == "recording"
    LESSONS["reqfield"](opened.value)
    process.send_signal(signal.SIGINT)
    done = finish(process)
    assert done.returncode == 0, done.stderr
    assert "\n+" in json.loads(done.stdout)["difference"]
    assert path.read_text().startswith("# Ask Pat") and "acuity: {option: $acuity}" in path.read_text()
    assert len(changes(before, snapshot(clinic.database)).added) == 1  # no lesson wrote

    # Without the box its value would be lost. The last row was written before there was such an input.
    acuities = {"notice": "", "modal-once": "", "reqfield": "Urgent", None: "Urgent", "theme": "Urgent"}
    assert run(acuities) == ["verified", "verified", "verified", "halted", "skipped"]
    written = changes(before, snapshot(clinic.database))
    assert written.added == [("Janet Sample", "Triage", f"Under {drift}") for drift in ("theme", *LESSONS)]
    assert written.other == []


@pytest.fixture
def teach(person, desk, site):
    """Teaches on this variant of the app, and makes the desk's workflow the taught one."""

    def give(app, *moves):
        app.serve(site)
        row = {name: {"patient": "Tomas Berg", "note": "Cough"}[name] for name in desk.workflow.inputs}
        desk.workflow = teach_here(person, desk.workflow, row, *moves)
        assert not site.writes

    return give


def test_a_renamed_button_is_accepted_only_if_it_sends_the_same_write(desk, teach):
    desk.record(App())
    filed = App(buttons=SAVE.replace("Save Encounter", "File") + '<button type="button">Discard</button>')
    with pytest.raises(surefoot.SurefootError, match="did not send the write"):
        teach(filed, clicks("Discard"))
    teach(filed, clicks("File"))
    desk.finishes({"Taught": filed, "As before": App()})


def test_a_lesson_cannot_choose_a_record(desk, teach):
    desk.record(Clinic())
    with pytest.raises(surefoot.SurefootError, match="halts because of its record"):
        teach(Clinic(patients=(("1", "Tomas Berger"),)))
    renamed = Clinic(link='<a href="/patients/{id}">Chart</a>')
    with pytest.raises(surefoot.SurefootError, match="cannot stand in"):
        teach(renamed, lambda page: page.get_by_text("Chart").first.click())
    teach(renamed, lambda page: page.locator("a[href$='5238']").click())
    desk.finishes({"Taught": renamed})


def test_a_new_question_before_the_write_is_answered_and_a_new_field_filled(desk, teach):
    asks = App(
        chrome='<dialog><h2>Sure?</h2><button onclick="parentNode.close(); save()">Yes</button></dialog>',
        script="form.onsubmit = (event) => { event.preventDefault(); $('dialog').showModal(); }",
    )
    desk.record(App())
    teach(asks, clicks("Yes"))
    needs = App(fields=NOTE + box("Ward", "ward", "required"))
    teach(needs, types("Ward", "East"), clicks("Save Encounter"))
    desk.finishes({"Asked": asks, "Not asked": App()})
    desk.finishes({"With a ward": needs}, {"ward": "East"})


HANDLED = """
inputs: [patient, note]
steps:
  - click: Open
    row: {Patient: $patient}
  - on_record: {heading 1: $patient}
  - fill: {Note: $note}
  - commit: Save Encounter
    request: %s
interruptions:
  - when: Survey
    click: Later
"""


def surveying(later, save=""):
    return Clinic(
        chrome=f'<dialog><h2>Survey</h2><button onclick="parentNode.close(); {later}">Later</button></dialog>',
        script=f"""const usual = form.onsubmit;
        form.onsubmit = (event) => {{
          event.preventDefault(); {save}; $('dialog').showModal(); form.onsubmit = usual;
        }}""",
    )


def test_an_interruption_cannot_get_round_a_check(desk, by_hand):
    desk.workflow = by_hand(HANDLED % "POST /api/encounters")
    desk.halts({"Other record": surveying("$('h1').textContent = 'Priya Nair'")}, "not the record")
    desk.finishes(
        {
            "Tells on the row": surveying("post('/api/delete', {who: 'Tomas Berg'})"),
            "Sent already": surveying("", "send()"),
        }
    )


def test_a_commit_that_no_gate_watches_is_never_pressed_again(desk, by_hand):
    desk.workflow = by_hand(HANDLED.replace("interruptions", "  - see: Encounter saved\ninterruptions") % "none")
    presses = "$('#save').onclick = () => { fetch('/pressed') }"
    (ran,) = desk.run({"Cough": surveying("").plus(presses)}, timeout=HALT_TIMEOUT).values()
    assert ran.outcome == "unknown" and sum(call.path == "/pressed" for call in desk.site.calls) == 1
