"""What is reported, beside what the app's database holds."""

import contextlib
import threading

import pytest
from office import STEPS
from website import HALT_TIMEOUT, Answer

from surefoot import SurefootError
from surefoot.ledger.ledger import Ledger
from surefoot.workflow import sources

BO, CY = {"name": "Bo Ek", "note": "Letter sent"}, {"name": "Cy Ott", "note": "Letter sent"}
WRITTEN = [(2, "Letter sent")]


@pytest.fixture
def run(office, replay):
    """Runs in one batch, so that a second call is a rerun. Returns the outcomes, and keeps the results."""

    def outcomes(*rows, checked=True, **options):
        options = {"batch": None, "timeout": HALT_TIMEOUT} | options
        outcomes.results = replay(options.pop("workflow", None) or office.workflow(checked), *rows, **options)
        return [result.outcome for result in outcomes.results]

    return outcomes


def test_a_row_is_written_once_unless_a_new_batch_asks_again(office, run):
    assert run(BO, CY, BO | {"name": "bo  EK"}) == ["verified", "verified", "skipped"]
    assert "same as row 1" in run.results[2].reason
    assert run(CY, BO) == ["skipped", "skipped"] and office.notes == [*WRITTEN, (3, "Letter sent")]
    assert run(BO, batch="again") == ["verified"] and len(office.notes) == 3


def test_without_a_system_of_record_a_row_is_unverified_and_still_written_once(office, run):
    assert run(BO, checked=False) + run(BO, checked=False) == ["unverified", "skipped"]
    assert office.notes == WRITTEN


def test_a_banner_that_lies_is_refuted_and_the_row_is_left_for_a_person(office, run):
    faults = {
        "refused": (lambda person, body: Answer({}, 409), ["absent"]),
        "cut short": (lambda person, body: office.add(person, body[:3]), ["cut"]),
        "twice": (lambda person, body: office.add(person, body) or office.add(person, body), ["duplicate"]),
        "neighbour": (lambda person, body: office.add(person + 1, body), ["absent", "wrong record"]),
        "lost": (lambda *note: office.add(*note) or office.store("delete from notes where id = 1"), ["collateral"]),
    }
    office.save = lambda person, body: faults[body][0](person, body)
    rows = [BO | {"note": note} for note in faults]
    for _ in "first run", "rerun":
        assert run(*rows, timeout=1) == ["refuted"] * len(faults) and office.posts == len(faults)
        assert [[one.kind for one in result.differences] for result in run.results] == [
            one for _, one in faults.values()
        ]
        assert all(result.screenshot.read_bytes() for result in run.results)
    assert 'cut in notes, body: expected "cut short", found "cut".' in run.results[1].reason


def test_an_equal_row_from_before_does_not_cover_for_a_dropped_save(office, run):
    office.add(2, "Letter sent")
    office.save = lambda *note: None
    assert run(BO) == ["refuted"]


@pytest.mark.parametrize("ending", ["hangs", "504"])
def test_a_write_whose_reply_is_lost_is_verified_and_not_sent_again(office, run, site, ending):
    office.save = lambda *note: office.add(*note) or (site.closing.wait() if ending == "hangs" else Answer({}, 504))
    assert run(BO) + run(BO) == ["verified", "skipped"]
    assert (office.notes, office.posts) == (WRITTEN, 1)


def test_a_write_that_lands_a_second_late_is_verified(office, run):
    office.save = lambda *note: threading.Timer(1, office.add, note).start()
    assert run(BO, timeout=10) == ["verified"]


def test_a_write_that_may_still_come_is_unknown_and_is_checked_again_but_never_sent(office, run):
    office.save = lambda *note: Answer({}, 504)
    assert run(BO) + run(BO) == ["unknown", "unknown"]
    office.add(2, "Letter sent")
    assert run(BO) + run(BO) == ["verified", "skipped"] and office.posts == 1


def test_an_equal_row_of_another_batch_that_wrote_nothing_does_not_excuse_a_duplicate(office, run):
    workflow = office.workflow()

    def twice(*note):
        with contextlib.closing(Ledger(workflow, batch="other")) as other:
            (ours,) = Ledger(workflow).in_states("sending")
            other.save(ours)
        office.add(*note), office.add(*note)

    office.save = twice
    assert run(BO, workflow=workflow) == ["refuted"]


def test_other_peoples_edits_meanwhile_do_not_matter(office, run):
    others = "insert into notes values (0, 3, 'Hers'); update people set name = 'Cy Ott-Lee' where id = 3"
    office.save = lambda *note: office.store(others) or office.add(*note)
    assert run(BO) == ["verified"]


def test_the_closing_sweep_corrects_a_row_that_was_doubled_or_written_since(office, run):
    seen, ann = [], BO | {"name": "Ann Lee"}

    def save(person, body):
        if person == 1:
            return Answer({}, 504)
        for each in [person] if person == 2 else [1, 2, 3]:
            office.add(each, body + "!" * (each == 3))
        return None

    office.save = save
    assert run(BO, ann, CY | {"note": "Letter sent"}, on_result=seen.append)[:2] == ["refuted", "verified"]
    assert [(one.row, one.outcome) for one in seen if one.row < 3] == [
        (1, "verified"),
        (2, "unknown"),
        (2, "verified"),
        (1, "refuted"),
    ]
    assert run(BO) == ["refuted"]


def test_a_twin_that_the_page_does_not_show_halts_the_row_until_it_is_gone(office, run):
    office.store("insert into people values (4, 'Bo Ek')")
    assert run(BO) + run(BO, dry_run=True) == ["halted", "halted"] and office.posts == 0
    assert 'has 2 records in people where name is "Bo Ek"' in run.results[0].reason
    office.store("delete from people where id = 4")
    assert run(BO, dry_run=True) + run(BO) == ["skipped", "verified"]


def test_a_system_of_record_that_fails_halts_before_the_commit_and_is_unknown_after_it(office, run):
    away, seen = office.file.with_name("away.db"), []

    def save(person, body):
        office.add(person, body)
        if person == 2:
            office.file.rename(away)

    office.save = save
    with pytest.raises(SurefootError, match="No search for late duplicates"):
        run(CY, BO, BO | {"note": "Second"}, on_result=seen.append)
    assert [result.outcome for result in seen] == ["verified", "unknown", "halted"] and office.posts == 2
    away.rename(office.file)
    office.save = office.add
    assert run(CY, BO, BO | {"note": "Second"}) == ["skipped", "verified", "verified"] and office.posts == 3


def test_a_check_with_nothing_to_check_is_no_success(office, run, by_hand):
    with pytest.raises(SurefootError, match="nothing to check"):
        run(BO, checked=False, database=office.store.url)
    loose = f"{STEPS}database: {office.store.url}\nlookup: {{r: {{people: {{name: $name}}}}}}\n"
    loose += "changes: {notes: {where: {person_id: '${r.id}'}, adds: {}}}"
    assert run(BO, workflow=by_hand(loose)) == ["unverified"] and office.posts == 1
    assert 'does not check "note"' in run.results[0].reason


def test_an_update_that_is_there_already_is_not_sent_now_or_later(office, run, by_hand):
    office.save = lambda person, body: office.store(f"update notes set body = '{body}' where person_id = {person}")
    text = (office.workflow().folder / "workflow.yaml").read_text().split("\n", 2)[2]
    rows, workflow = (BO | {"note": "A colleague wrote this"}, BO), by_hand(text.replace("adds", "sets"))
    assert run(*rows, workflow=workflow) + run(*rows, workflow=workflow) == [
        "skipped",
        "verified",
        "skipped",
        "skipped",
    ]
    assert office.posts == 1


def test_a_row_written_to_another_copy_of_the_app_is_not_taken_for_done(office, run, site):
    elsewhere = site.url.replace("127.0.0.1", "localhost")
    assert run(BO) + run(BO, url=elsewhere) == ["verified", "skipped"]
    office.store("delete from notes")
    assert run(BO, url=elsewhere) == ["halted"] and office.posts == 1


def add_note(page):
    row = page.get_by_role("row").filter(has_text="Bo Ek")
    row.get_by_label("Note").click()
    page.keyboard.type("Letter sent")
    row.get_by_role("button").click()
    page.get_by_text("Note saved.").wait_for()


def test_the_demonstrated_row_is_skipped_while_the_database_shows_it(office, run, demonstrate):
    office.store("alter table people add password_hash text default 'pbkdf2-secret'")
    workflow = demonstrate(add_note, source=office.store.source, **BO)
    assert run(BO, CY, workflow=workflow) == ["skipped", "verified"] and len(office.notes) == 2
    assert not any(b"pbkdf2" in file.read_bytes() for file in workflow.folder.glob("*.*"))
    office.store("delete from notes where id > 1")
    assert run(BO, workflow=workflow, ledger=f"sqlite:///{workflow.folder}/other.db") == ["verified"]


def test_a_contract_from_an_api(office, run, demonstrate, site, monkeypatch):
    def collection(table, *columns):
        def answer(call):
            records = [dict(zip(columns, row, strict=True)) for row in office.store.rows(f"select * from {table}")]
            records = [
                one for one in records if all(str(one.get(key, value)) == value for key, value in call.query.items())
            ]
            return {"items": records} if call.headers.get("X-Key") == "open-sesame" else Answer({}, 401)

        return answer

    site["/api/notes"], site["/api/people"] = (
        collection("notes", "id", "person_id", "body"),
        collection("people", "id", "name"),
    )
    secrets = {"api_token": "open-sesame"}
    workflow = demonstrate(
        add_note, secrets=secrets, source=sources.given(None, f"{site.url}/api/notes", "X-Key"), **BO
    )
    assert workflow.source.search == {"people": {"name": "name", "id": "id"}, "notes": {"person_id": "person_id"}}
    office.save = lambda person, body: office.add(person, body.removesuffix(" twice"))
    assert run(CY, CY | {"note": "Called twice"}, workflow=workflow, secrets=secrets) == ["verified", "refuted"]
    assert not any(b"open-sesame" in file.read_bytes() for file in workflow.folder.glob("*.*"))


def test_a_demonstration_that_changed_nothing_says_so_and_keeps_its_steps(office, demonstrate, tmp_path):
    office.save = lambda *note: None
    with pytest.raises(SurefootError, match=r"changed nothing in the database.*steps are saved"):
        demonstrate(add_note, source=office.store.source, **BO)
    assert "commit: Save" in (tmp_path / "workflow-1" / "workflow.yaml").read_text()


def test_a_refused_form_that_the_server_keeps_for_the_session_proves_nothing(site, demonstrate, replay):
    stored, typed = {"Ann Lee": "", "Bo Chan": "", "Cy Diaz": ""}, {}
    lines = "".join(f"<tr><td>{name}<td><a href='/p?name={name}'>Edit</a>" for name in stored)
    site["/"] = people = f"<table><tr><th>Name<th>{lines}</table>"

    def form(call):
        name = call.query["name"]
        return f"""<h1>{name}</h1><form method=post><label>Room
            <input name=room value="{(stored | typed)[name]}"></label><button>OK</button></form>"""

    def save(call):
        is_valid = call.data["room"].isalpha()
        (stored if is_valid else typed)[call.query["name"]] = call.data["room"]
        return people if is_valid else f"<p>Letters only, please</p>{form(call)}"

    def task(page):
        page.click("a")
        page.fill("input", "Attic")
        page.click("button")
        page.get_by_role("table").wait_for()

    site["/p"], site["POST /p"] = form, save
    workflow = demonstrate(task, rehearse=True, name="Ann Lee", room="Attic")
    results = replay(workflow, {"name": "Bo Chan", "room": "Cellar"}, {"name": "Cy Diaz", "room": "No. 4"}, timeout=1.5)
    assert [result.outcome for result in results] == ["verified", "unknown"]
    assert "Letters only, please" in results[1].reason
    assert stored == {"Ann Lee": "Attic", "Bo Chan": "Cellar", "Cy Diaz": ""}
