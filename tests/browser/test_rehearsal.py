"""The rehearsal writes nothing, notices a lost step, finds the reads, and finds where the app shows the write."""

import html
import json
import threading

import pytest
from commands import surefoot
from early_halts import halting_early
from website import HALT_TIMEOUT, Answer, redirect

from surefoot.service.record import compile_recording
from surefoot.text.secrets import Secrets

PEOPLE = {61: "Ann Lee", 72: "Bo Chan", 83: "Cy Diaz"}
SHOWN = {"name": "Ann Lee", "note": "Called about the bill"}
BO = {"name": "Bo Chan", "note": "Letter sent"}
FORM = """<button onclick="form_.hidden = false">New note</button><form id=form_ method=post hidden>
    <label>Note <input name=note></label><label>Kind <select name=kind><option>Call<option>Visit</select></label>
    <label><input type=checkbox name=urgent> Urgent</label><button>Save</button></form>"""


class Notes:
    """A worklist, and for each person a history of notes. A test may replace `store`."""

    def __init__(self, site, *, single_page=False, done_leave=False):
        self.site, self.done_leave = site, done_leave
        self.notes = {key: [("Call", "From before")] for key in PEOPLE}
        site["/"], site["/people/*"], site["POST /people/*"] = self.worklist, self.page, self.save
        site["/api/*"] = lambda call: [{"kind": kind, "text": text} for kind, text in self.notes[int(call.path[5:])]]
        self.single_page = single_page

    def worklist(self, _):
        waiting = (key for key in PEOPLE if not self.done_leave or len(self.notes[key]) == 1)
        lines = "".join(f"<tr><td>{PEOPLE[key]}<td><a href=/people/{key}>Open</a>" for key in waiting)
        return f"<h1>Worklist</h1><table><tr><th>Name<th>{lines}</table>"

    def page(self, call):
        key = int(call.path[8:])
        lines = "".join(f"<li><b>{kind}</b> <span>{html.escape(text)}</span>" for kind, text in self.notes[key])
        if self.single_page:
            lines = f"""<script>fetch('/api/{key}').then(reply => reply.json()).then(notes => notes.forEach(note =>
                list.append(Object.assign(document.createElement('li'), {{textContent: note.text}}))))</script>"""
        said = "<p role=status>Note saved</p>" if call.query else ""
        return f"<h1>{PEOPLE[key]}</h1>{said}<ul id=list>{lines}</ul>{FORM}"

    def save(self, call):
        self.site.writes.append(call)
        self.store(self.notes[int(call.path[8:])], (call.data["kind"], call.data["note"]))
        return redirect(f"{call.path}?saved=1")

    def store(self, notes, note):
        notes.append(note)


def task(page, tick=False):
    page.get_by_role("row", name="Ann Lee").get_by_role("link").click()
    page.get_by_role("button", name="New note").click()
    page.get_by_label("Note").click()
    page.keyboard.type(SHOWN["note"])
    page.get_by_label("Kind").select_option("Visit")
    if tick:
        page.get_by_label("Urgent").click()
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Note saved").wait_for()


@pytest.mark.parametrize("single_page", [False, True], ids=["HTML", "JSON"])
def test_with_no_database_the_apps_own_answer_verifies_or_refutes_each_row(
    site, person, demonstrate, replay, single_page
):
    app = Notes(site, single_page=single_page)
    workflow = demonstrate(task, rehearse=True, **SHOWN)
    assert (person.compiled.rehearsal.result, len(site.demonstrated)) == ("same", 1)
    faults = {
        "right": lambda notes, note: notes.append(note),
        "late": lambda notes, note: threading.Timer(0.3, notes.append, [note]).start(),
        "dropped": lambda notes, note: None,
        "cut short": lambda notes, note: notes.append((note[0], note[1][:3])),
        "another kind": lambda notes, note: notes.append(("Call", note[1])),
        "doubled": lambda notes, note: notes.extend([note, note]),
        "lost another": lambda notes, note: notes.__setitem__(1, note),
    }
    app.store = lambda notes, note: faults[note[1]](notes, note)
    tried = ("right", "another kind", "doubled") if single_page else ("late", "dropped", "cut short", "lost another")
    first, *others = replay(workflow, *(BO | {"note": note} for note in tried), timeout=2)
    assert (first.outcome, first.proof) == ("verified", "app")
    assert [(result.outcome, result.proof) for result in others] == [("refuted", "app")] * len(others)


def test_a_record_that_leaves_the_worklist_is_still_proven_also_after_an_unanswered_write(
    site, person, demonstrate, replay, tmp_path
):
    app, sheet = Notes(site, done_leave=True), tmp_path / "rows.csv"
    sheet.write_text(f"name\n{SHOWN['name']}\n{BO['name']}\n")
    folder = demonstrate(task, **SHOWN).folder
    with halting_early("No such row"):
        compiled = compile_recording(folder, None, Secrets({}), person.cdp_url, str, rehearse=True, sheet_path=sheet)
    workflow = compiled.workflow
    assert (compiled.rehearsal.result, site.writes) == ("partial", [])
    assert "On another record of the sheet, every step ran" in compiled.rehearsal.reason
    assert replay(workflow, BO)[0].outcome == "verified"
    site["POST /people/*"] = Answer("", 504)
    cy = BO | {"name": "Cy Diaz"}
    assert replay(workflow, cy, batch="late", timeout=2)[0].outcome == "unknown"
    app.notes[83].append(("Visit", cy["note"]))
    site["/"] = "<h1>Worklist</h1><table><tr><th>Name<th><tr><td>Di Egan<td><a href=/people/9>Open</a></table>"
    assert replay(workflow, cy, batch="late", timeout=2)[0].outcome == "verified"


def test_what_only_the_browser_shows_proves_nothing(site, person, demonstrate, replay):
    app = Notes(site)
    app.store = lambda notes, note: None
    echo = """<script>form_.onsubmit = () => { localStorage.note = form_.note.value };
        list.append(localStorage.note)</script>"""
    site["/people/*"] = lambda call: app.page(call) + echo
    workflow = demonstrate(task, rehearse=True, **SHOWN)
    assert "open the page on which you would check it" in " ".join(person.compiled.summary["unguarded"])
    assert [(result.outcome, result.proof) for result in replay(workflow, BO)] == [("unverified", None)]


def test_a_recording_that_has_lost_a_step_is_not_the_same(site, person, demonstrate):
    Notes(site)
    folder = demonstrate(lambda page: task(page, tick=True), name="Ann Lee").folder
    path = folder / "recording.jsonl"
    events = [json.loads(line) for line in path.read_text().splitlines()]

    def used(event):
        elements = event.get("screen", {}).get("elements", ())
        return next((element["name"] for element in elements if element["ref"] == event.get("target")), None)

    for lost in "New note", "Note", "Kind", "Urgent":
        path.write_text("".join(json.dumps(event) + "\n" for event in events if used(event) != lost))
        with halting_early('"Note"'):
            compiled = compile_recording(folder, None, Secrets({}), person.cdp_url, lambda _: None, rehearse=True)
        # The compiler may have put the step back, from the change that it saw in the control.
        restored = any(step.target and step.target.name == lost for step in compiled.workflow.steps)
        assert compiled.rehearsal.result == ("same" if restored else "differs"), (lost, compiled.rehearsal)
    assert site.writes == []


def test_only_a_request_that_the_steps_need_becomes_a_read(site, person, demonstrate):
    app = Notes(site)
    site["POST /rights"] = site["POST /recent"] = {"rights": {"edit": True}}
    script = """<script>document.body.hidden = true; fetch('/recent', {method: 'PUT'});
        fetch('/rights', {method: 'POST'}).then(() => document.body.hidden = false);</script>"""
    site["/people/*"] = lambda call: app.page(call) + script
    site["/"] = lambda call: app.worklist(call) + "<script>fetch('/unneeded', {method: 'POST'})</script>"
    with halting_early("record"):
        workflow = demonstrate(task, rehearse=True, **SHOWN)
    assert ([read.route for read in workflow.reads], person.compiled.rehearsal.result) == (["POST /rights"], "same")


def test_rehearse_is_a_health_check_that_writes_nothing(site, demonstrate, spare_browser):
    app = Notes(site)
    command = ("rehearse", demonstrate(task, **SHOWN).folder, "--json", "--attach", spare_browser, "--timeout", 3)
    well = surefoot(*command, "--input", "name=Bo Chan")
    site["/people/*"] = lambda call: app.page(call).replace("Note <", "Remark <")
    with halting_early('"Note"'):
        ill = surefoot(*command)
    assert [(done.returncode, json.loads(done.stdout)["rehearsal"]["result"]) for done in (well, ill)] == [
        (0, "same"),
        (1, "differs"),
    ]
    assert site.writes == []


def test_a_task_that_only_presses_a_button_is_proven_by_the_state_that_changes(site, demonstrate, replay):
    states = {61: "Active", 72: "Active", 83: "Active", 94: "Suspended"}
    names = PEOPLE | {94: "Di Ek"}

    def suspend(call):
        key = int(call.path[8:])
        states[key] = states[key] if key == 83 else "Suspended"
        return Answer("Try again", 500) if key == 94 else redirect("/")

    def press(page):
        page.get_by_role("link", name="Ann Lee").click()
        page.get_by_role("button", name="Suspend").click()
        page.get_by_role("link", name="Bo Chan").wait_for()

    site["/"] = "<table><tr><th>Name<th>Kind" + "".join(
        f"<tr><td><a href=/people/{key}>{name}</a><td>Guest" for key, name in names.items()
    )
    site["/people/*"] = lambda call: (
        f"""<h1>{names[int(call.path[8:])]}</h1><dl><dt>State<dd>{states[int(call.path[8:])]}</dl>
        <form method=post><button>Suspend</button></form>"""
    )
    site["POST /people/*"] = suspend
    workflow = demonstrate(press, rehearse=True, name="Ann Lee")
    results = replay(workflow, *({"name": names[key]} for key in (72, 83, 94)), timeout=HALT_TIMEOUT)
    assert [result.outcome for result in results] == ["verified", "refuted", "unknown"]


def test_a_row_is_not_skipped_while_the_proof_misses_something_that_every_row_sets(site, by_hand, replay):
    site["/"] = """<h1>Bo Chan</h1><form method=post action=/save><label>Town <input name=town value=Ely></label>
        <label><input type=checkbox name=staff> Staff</label><button>Save</button></form>"""
    steps = ["on_record: {heading 1: $name}", "fill: {Town: $town}", "{commit: Save, request: POST /save}"]
    proof = "proof: [{request: GET /, shows: [{sets: $town, at: box town}]}]"

    def outcome(*steps):
        workflow = by_hand("\n".join(["inputs: [name, town]", "steps:", *(f"  - {step}" for step in steps), proof]))
        return replay(workflow, {"name": "Bo Chan", "town": "Ely"})[0].outcome

    assert (outcome(*steps), site.written) == ("skipped", [])
    assert (outcome(*steps[:2], "tick: Staff", steps[2]), site.written) == (
        "unverified",
        [{"town": "Ely", "staff": "on"}],
    )
    site["POST /save"] = redirect("/")
    assert outcome(*steps, "{commit: Save, request: POST /save}") == "unverified"
