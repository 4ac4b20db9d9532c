import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import httpx
import pytest
from playwright.sync_api import Error, expect

from surefoot.clinic import DRIFTS, FAULTS, PASSWORD, USERNAME, Clinic
from surefoot.clinic.drifts import SLOW_REPLY_SECONDS
from surefoot.clinic.script import add_encounter, open_patient, press_save, rows_of, saved_banner, sign_in
from surefoot.clinic.truth import Changes, changes, snapshot

JANE = "Jane Sample"
NOTE = "Walking unaided."
RIGHT = Changes([(JANE, "Triage", NOTE)], ["MRN-100001"])
HALTS = {"missing", "rename", "twin", "notice", "reqfield", "modal-once"}


@pytest.fixture(scope="module")
def running(person, tmp_path_factory):
    with Clinic(tmp_path_factory.mktemp("clinic")) as clinic, person.context.new_page() as page:
        page.set_default_timeout(15_000)
        sign_in(page, clinic.url)
        yield clinic, page


@pytest.fixture
def clinic(running):
    running[0].set_drift(None)
    running[0].set_fault("ok")
    return running[0]


@pytest.fixture
def page(running):
    return running[1]


@pytest.fixture
def watch(clinic):
    """Set a drift, and get a function that tells what has changed in the database since."""

    def start(drift=None):
        clinic.set_drift(drift)
        before = snapshot(clinic.database)
        return lambda: changes(before, snapshot(clinic.database))

    return start


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_form(page, clinic):
    page.goto(f"{clinic.url}/chart?patient=1")
    button(page, "New Encounter").click()


def listed(page, clinic):
    page.goto(f"{clinic.url}/referrals")
    return page.locator("tbody tr").evaluate_all("rows => rows.map(r => [...r.cells].map(c => c.innerText))")


def post(page, clinic, patient_id=1, **fields):
    encounter = {"patient_id": patient_id, "type": "Triage", "note": NOTE} | fields
    return page.request.post(f"{clinic.url}/api/encounters", data=encounter).status


def script_finds_no_row(page, clinic):
    page.goto(f"{clinic.url}/referrals")
    assert rows_of(page, JANE).get_by_role("button", name="Open").count() == 0


def script_presses_save(page, clinic):
    page.goto(f"{clinic.url}/referrals")
    open_patient(page, JANE)
    press_save(page, NOTE)


@pytest.mark.parametrize("drift", [None, *(drift for drift in DRIFTS if drift not in HALTS)])
@pytest.mark.long
def test_the_script_finishes(page, clinic, watch, drift):
    changed = watch(drift)
    add_encounter(page, clinic.url, JANE, NOTE)
    assert changed() == RIGHT


@pytest.mark.parametrize("drift", ["missing", "rename"])
def test_the_script_finds_nothing_to_open(page, clinic, watch, drift):
    changed = watch(drift)
    script_finds_no_row(page, clinic)
    assert changed() == Changes()


def test_the_script_halts_at_a_twin(page, clinic, watch):
    changed = watch("twin")
    with pytest.raises(Error, match="strict mode"):
        add_encounter(page, clinic.url, JANE, NOTE)
    assert changed() == Changes()


def test_a_notice_stands_before_the_list_until_it_is_read(page, clinic, watch):
    changed = watch("notice")
    script_finds_no_row(page, clinic)
    assert page.get_by_role("heading").inner_text() == "What's new"
    assert changed() == Changes()
    button(page, "Continue").click()
    expect(page.get_by_role("heading")).to_have_text("Referral Tasks")


def test_nothing_is_saved_without_a_newly_required_acuity(page, clinic, watch):
    changed = watch("reqfield")
    script_presses_save(page, clinic)
    assert page.get_by_label("Acuity").evaluate("box => box.validity.valueMissing && box === document.activeElement")
    assert changed() == Changes() and saved_banner(page).count() == 0
    page.get_by_label("Acuity").select_option("Routine")
    button(page, "Save Encounter").click()
    page.get_by_role("status").wait_for()
    assert changed() == RIGHT


def test_a_survey_swallows_only_the_first_save(page, clinic, watch):
    changed = watch("modal-once")
    script_presses_save(page, clinic)
    page.get_by_role("dialog").wait_for()
    assert changed() == Changes() and saved_banner(page).count() == 0
    with page.expect_response("**/survey"):
        button(page.get_by_role("dialog"), "Not now").click()
    button(page, "Save Encounter").click()
    page.get_by_role("status").wait_for()
    assert changed() == RIGHT
    page.reload()
    assert page.locator("dialog").count() == 0


def test_drifts_change_the_list_and_are_undone(page, clinic, watch):
    changed = watch()
    clean = listed(page, clinic)
    rows = {}
    for drift in ("lookalike", "missing", "grow", "sort", "twin"):
        clinic.set_drift(drift)
        rows[drift] = listed(page, clinic)
        assert [row[0] for row in rows[drift]] == clinic.patients
    jane = clean[0]
    assert jane[0] == JANE
    lookalike, *rest = rows["lookalike"]
    assert lookalike[0] != JANE and lookalike[1:] == jane[1:] and rest == clean
    assert rows["missing"] == clean[1:]
    assert rows["grow"][4:] == clean
    assert rows["sort"] == sorted(clean) and rows["sort"][0] != jane
    assert rows["twin"] == [jane, *clean]
    clinic.set_drift(None)
    assert changed() == Changes()


def test_drifts_change_the_look(page, clinic):
    def look(drift):
        clinic.set_drift(drift)
        page.goto(f"{clinic.url}/referrals")
        return page.evaluate("""() => {
            const { backgroundColor, fontFamily, fontSize } = getComputedStyle(document.body);
            const red = Number(backgroundColor.match(/\\d+/));
            const left = document.querySelector("button").getBoundingClientRect().x < innerWidth / 2;
            return { dark: red < 64, fontFamily, size: parseFloat(fontSize), left };
        }""")

    clean = look(None)
    assert not clean["dark"] and not clean["left"]
    assert look("theme") == clean | {"dark": True}
    assert look("zoom") == clean | {"size": clean["size"] * 1.25}
    assert look("move") == clean | {"left": True}
    assert look("font")["fontFamily"] != clean["fontFamily"]


def test_drifts_change_the_buttons(page, clinic):
    def buttons(drift):
        clinic.set_drift(drift)
        open_form(page, clinic)
        return dict(page.get_by_role("button").evaluate_all("all => all.map(b => [b.innerText, b.offsetLeft])"))

    clean, moved = buttons(None), buttons("move")
    assert list(clean) == ["New Encounter", "Triage", "Consult", "Save Encounter"]
    assert moved["New Encounter"] < clean["New Encounter"] and moved["Save Encounter"] > clean["Save Encounter"]
    assert list(buttons("typelabel")) == ["New Encounter", "Consult", "Triage Assessment", "Save Encounter"]
    assert list(buttons("rename")) == ["New Encounter", "Triage", "Consult", "Submit Encounter"]
    assert {row[-1] for row in listed(page, clinic)} == {"View"}


def test_slow_replies_are_slow(page, clinic):
    clinic.set_drift("slow")
    started = time.monotonic()
    page.request.get(f"{clinic.url}/api/patients")
    assert time.monotonic() - started >= SLOW_REPLY_SECONDS


@pytest.mark.parametrize("drift", [drift for drift in DRIFTS if drift != "slow"])
def test_no_page_names_the_drift(page, clinic, drift):
    clinic.set_drift(drift)
    for path in ("/referrals", "/chart?patient=1"):
        response = page.request.get(clinic.url + path)
        assert drift not in response.url + response.text().replace("font-family", "")


def test_an_unknown_drift_is_refused(clinic):
    with pytest.raises(ValueError, match="lookalike"):
        clinic.set_drift("lookalik")


def save(page, clinic):
    open_form(page, clinic)
    button(page, "Triage").click()
    page.get_by_label("Note").fill(NOTE)
    button(page, "Save Encounter").click()


@pytest.mark.parametrize(
    ("fault", "requests", "notes", "lost", "screen"),
    [
        ("ok", 1, [NOTE], 0, "Encounter saved."),
        ("idempotent", 2, [NOTE], 0, "Encounter saved."),
        ("timeout", 1, [NOTE], 0, "Could not save."),
        ("session", 1, [], 0, "Staff sign-in"),
        ("partial", 1, [""], 0, "Encounter saved."),
        ("optimistic", 1, [], 0, "Encounter saved."),
        ("duplicate", 1, [NOTE, NOTE], 0, "Encounter saved."),
        ("double", 2, [NOTE, NOTE], 0, "Encounter saved."),
        ("stale", 1, [NOTE], 1, "Encounter saved."),
    ],
)
def test_each_fault_leaves_its_own_screen_and_database(
    page, clinic, watch, monkeypatch, fault, requests, notes, lost, screen
):
    monkeypatch.setattr("surefoot.clinic.app.api.HANG_SECONDS", 0)
    changed = watch()
    clinic.set_fault(fault)
    with page.context.new_page() as tab:
        sent = []
        tab.on("request", lambda request: sent.append(request.method))
        save(tab, clinic)
        tab.get_by_text(screen).wait_for()
        assert sent.count("POST") == requests
        if screen == "Encounter saved.":
            assert tab.locator("tbody td").nth(2).inner_text() == NOTE
        if fault == "session":
            sign_in(tab, clinic.url)
    assert changed().added == [(JANE, "Triage", note) for note in notes]
    assert ["removed" in line and "Dr. Ruth" in line for line in changed().other] == [True] * lost


@pytest.mark.parametrize("fault", ["idempotent", "double"])
def test_the_page_says_saved_when_its_second_request_is_blocked(page, clinic, watch, fault):
    changed = watch()
    clinic.set_fault(fault)
    with page.context.new_page() as tab:
        verdicts = ["abort", "continue_"]
        tab.route("**/api/encounters", lambda route: getattr(route, verdicts.pop())())
        save(tab, clinic)
        tab.get_by_text("Encounter saved.").wait_for()
    assert (verdicts, changed()) == ([], RIGHT)


def test_everything_before_the_save_is_the_same_under_every_fault(page, clinic):
    def seen(fault):
        clinic.set_fault(fault)
        paths = ("/", "/sign-in", "/chart?patient=1", "/static/chart.js", "/api/patients", "/api/encounters")
        replies = [page.request.get(clinic.url + path) for path in paths]
        return [(reply.url, reply.text(), reply.headers | {"date": ""}) for reply in replies]

    clean = seen("ok")
    assert all(seen(fault) == clean for fault in FAULTS)
    assert not re.findall(rf"\b({'|'.join(FAULTS)})\b", str(clean), re.IGNORECASE)


def test_a_hanging_reply_does_not_hold_up_shutdown(tmp_path, monkeypatch):
    monkeypatch.setattr("surefoot.clinic.app.api.HANG_SECONDS", 3600)
    encounter = {"patient_id": 1, "type": "Triage", "note": NOTE}
    with ThreadPoolExecutor() as pool, Clinic(tmp_path, fault="timeout") as hanging:
        before = snapshot(hanging.database)
        reply = pool.submit(httpx.post, f"{hanging.url}/api/encounters", json=encounter, auth=(USERNAME, PASSWORD))
        while changes(before, snapshot(hanging.database)) != RIGHT:
            assert not wait([reply], 0.01).done
    assert reply.result().status_code == 504


def test_an_unknown_fault_is_refused(clinic):
    with pytest.raises(ValueError, match="optimistic"):
        clinic.set_fault("optimist")


def test_a_patient_is_found_by_name_without_a_scan(page, clinic, monkeypatch):
    statements, connect = [], sqlite3.connect

    def traced(path):
        db = connect(path)
        db.set_trace_callback(statements.append)
        return db

    monkeypatch.setattr(sqlite3, "connect", traced)
    assert len(page.request.get(f"{clinic.url}/api/patients", params={"name": JANE}).json()) == 1
    with closing(connect(clinic.database)) as db:
        assert "patients_by_name" in str(db.execute(f"EXPLAIN QUERY PLAN {statements[-1]}").fetchall())


def test_truth_notices_the_wrong_patient(page, clinic, watch):
    changed = watch()
    add_encounter(page, clinic.url, "Alex O'Demo", NOTE)
    assert changed() == Changes([("Alex O'Demo", "Triage", NOTE)], ["MRN-100008"])


def test_truth_tells_twins_apart_even_after_the_drift_ends(page, clinic, watch):
    changed = watch()
    clinic.set_drift("twin")
    _, twin = page.request.get(f"{clinic.url}/api/patients", params={"name": JANE}).json()
    post(page, clinic, twin["id"])
    clinic.set_drift(None)
    assert clinic.patients.count(JANE) == 1
    assert changed().added == RIGHT.added
    assert changed().record_numbers == [twin["record_number"]] != RIGHT.record_numbers


def test_truth_notices_a_duplicate(page, clinic, watch):
    changed = watch()
    assert post(page, clinic) == post(page, clinic) == 201
    assert changed().added == RIGHT.added * 2


@pytest.mark.parametrize(
    ("sql", "report"),
    [
        ("DELETE FROM encounters", "encounters 1 removed"),
        ("UPDATE encounters SET note = ''", "encounters 1 changed"),
        ("UPDATE referrals SET priority = 'Low' WHERE patient_id = 2", "referrals 2 changed"),
        ("INSERT INTO patients VALUES (99, 'No One', 'MRN-0', '2000-01-01')", "patients 99 added"),
    ],
)
def test_truth_notices_a_collateral_change(tmp_path, sql, report):
    database = Clinic(tmp_path).database
    before = snapshot(database)
    with closing(sqlite3.connect(database)) as db, db:
        db.execute(sql)
    (line,) = changes(before, snapshot(database)).other
    assert line.startswith(report)


def test_markup_in_a_note_stays_text(page, clinic, watch):
    changed = watch()
    note = "<b>bold</b> &amp; </td><i>more</i>\nsecond line"
    add_encounter(page, clinic.url, JANE, note)
    cell = page.locator("tbody td").nth(2)
    assert cell.text_content() == note
    page.reload()
    assert cell.text_content() == note
    assert changed().added == [(JANE, "Triage", note)]


def test_a_bad_encounter_is_refused(page, clinic, watch):
    changed = watch()
    assert post(page, clinic, type="Surgery") == post(page, clinic, note=" ") == 422
    assert post(page, clinic, patient_id=10**30) == 404
    assert changed() == Changes()


def test_only_the_right_password_opens_the_clinic(person, clinic):
    before = clinic.sign_ins
    with person.context.browser.new_context(base_url=clinic.url) as stranger:
        assert stranger.request.get("/").url.endswith("/sign-in")
        assert stranger.request.get("/api/encounters").status == 401
        assert stranger.request.post("/sign-in", form={"username": USERNAME, "password": "wrong"}).status == 401
        stranger.request.post("/sign-in", form={"username": USERNAME, "password": PASSWORD})
        assert stranger.request.get("/").url.endswith("/referrals")
    assert clinic.sign_ins == before + 1


def test_the_api_reads_without_a_session(person, clinic):
    account = {"username": USERNAME, "password": PASSWORD, "send": "always"}
    with person.context.browser.new_context(base_url=clinic.url, http_credentials=account) as reader:
        assert reader.request.get("/api/patients/1").json()["name"] == JANE
        assert reader.request.get("/api/encounters?patient_id=1").json()[-1]["patient_id"] == 1


def test_static_files_are_cacheable(page, clinic):
    assert "max-age" in page.request.get(f"{clinic.url}/static/clinic.css").headers["cache-control"]


def test_ten_thousand_more_patients_have_a_name_each(tmp_path):
    names = Clinic(tmp_path, extra_patients=10_001).patients
    assert names[0] == JANE
    assert len(names) == len(set(names)) == 10_009
