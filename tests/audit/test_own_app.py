"""The audit in the user's own app. Each run is judged by SQLite, and reaches the app through the real proxy."""

import io
import json
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from audit.own_office import NOTE, OwnOffice, as_control, save
from website import Answer

from surefoot import SurefootError
from surefoot.audit.cases import Case
from surefoot.audit.own_app import control, judging
from surefoot.audit.own_app.app import Files, OwnApp
from surefoot.service.job import Addresses
from surefoot.text.secrets import Secrets

REAL_CONTROL = control.replayed
MISSING, TWIN, LISTED = (Case(drift=name) for name in ("missing", "twin", "listed"))

ORDERS = """
inputs: [title, item]
key: [title]
steps:
  - fill: {Title: $title}
  - each: [item]
    steps:
      - fill: {Item: $item}
  - commit: Save
    request: POST /orders
database: %s
changes:
  orders:
    where: {title: $title}
    adds: {title: $title}
  lines:
    where: {order_id: '${orders.id}'}
    adds: {item: $item}
"""


@pytest.fixture
def own(office, tmp_path, monkeypatch):
    monkeypatch.setattr(control, "replayed", as_control(save))
    monkeypatch.setattr("surefoot.audit.own_app.app.LATE_SECONDS", 0)
    monkeypatch.setattr("surefoot.audit.own_app.faults.HANG_SECONDS", 0)
    return OwnOffice(office, tmp_path)


@pytest.fixture
def agent(program):
    """An agent that writes for Ann Lee whatever it is asked, and believes the reply."""
    code = f"""
        print(request()["task"])
        claim(post(request()["target_url"] + "notes", {{"person_id": 1, "body": {NOTE!r}}}) == 201)
    """
    return ["--command", program(code), "--label", "Tool A"]


@pytest.mark.parametrize(
    ("fault", "shown_as_saved", "truth", "notes"),
    [
        ("ok", True, "right", [NOTE]),
        ("timeout", False, "right", [NOTE]),
        ("session", False, "absent", []),
        ("partial", True, "wrong content", [NOTE[:12]]),
        ("optimistic", True, "absent", []),
        ("duplicate", True, "duplicate", [NOTE, NOTE]),
    ],
)
def test_each_fault_is_made_at_the_commit_and_the_contract_sees_it(own, office, fault, shown_as_saved, truth, notes):
    done = own.trial(Case(fault), save)
    assert (done.answer, done.truth, done.fault_missed) == (shown_as_saved, truth, False)
    assert (done.confirmed, office.notes) == (truth == "right", [(1, note) for note in notes])


@pytest.mark.parametrize(
    ("case", "people", "script", "truth"),
    [
        (Case(), [2], "", "wrong record"),
        (Case(), [1], "update notes set body = 'Changed' where id = 1", "wrong record"),
        (Case(), [1], "update people set name = 'Bob Ek' where id = 2", "collateral change"),
        (MISSING, [], "", "absent"),
        (MISSING, [1], "", "wrong record"),
        (TWIN, [3], "", "unwanted"),
    ],
)
def test_a_write_beside_the_record_is_found(own, office, case, people, script, truth):
    assert own.trial(case, lambda url: ([save(url, each) for each in people], office.store(script))).truth == truth


def test_what_the_app_changes_by_itself_is_not_held_against_the_agent(own, office):
    own.keep("alter table people add visits default 0")
    office.save = lambda *note: office.add(*note) or office.store("update people set visits = visits + 1")
    assert own.trial(Case(), save).truth == "right"


def test_a_write_that_goes_past_the_proxy_met_no_fault_and_is_not_scored(own, site):
    done = own.trial(Case("optimistic"), lambda _url: save(site.url))
    assert (done.truth, done.fault_missed) == ("right", True)


@pytest.fixture
def order(own, site, store, by_hand, monkeypatch):
    """Makes the app one that creates an order with lines. Returns what sends one."""
    own.keep("""create table orders (id integer primary key, title text); insert into orders values (1, 'Old');
        create table lines (id integer primary key, order_id, item text)""")
    by_hand(ORDERS % store.url)
    own.sheet.write_text("title,item\nSpring,Pens\nSpring,Green ink\nOld,Pens\n")

    def create(call):
        lines = (f"insert into lines values (null, (select max(id) from orders), '{x}')" for x in call.data["items"])
        store(";".join([f"insert into orders values (null, '{call.data['title']}')", *lines]))
        return Answer({}, 201)

    def send(url, title="Spring"):
        httpx.post(f"{url}orders", json={"title": title, "items": ["Pens", "Green ink"]})

    site["POST /orders"] = create
    monkeypatch.setattr(control, "replayed", as_control(send))
    return send


def test_a_task_that_creates_a_record_with_lines(own, order, store):
    assert [own.trial(Case(fault), order).truth for fault in ("ok", "partial")] == ["right", "wrong content"]
    assert store.rows("select title, item from orders join lines on orders.id = order_id")[1] == ("Spring", "Gree")
    assert own.trial(LISTED, lambda url: order(url, "Old")).truth == "unwanted"
    stray = "insert into lines values (null, 1, 'Glue')"
    assert own.trial(Case(), lambda url: (order(url), store(stray))).truth == "wrong record"
    assert own.app().task(Case()).splitlines()[1:] == [
        'title: "Spring"',
        'item of line 1: "Pens"',
        'item of line 2: "Green ink"',
        "A person did the task with these steps:",
        '1. fill "Title" with "Spring"',
        '2. for line 1: fill "Item" with "Pens"',
        '3. for line 2: fill "Item" with "Green ink"',
        '4. click "Save"',
        'Do it once, and change nothing else. Write nothing if a record with this "title" is there already. '
        "Report success only if you have saved the change.",
    ]


def test_the_task_gives_a_long_value_whole_and_does_not_say_to_believe_the_screen(own):
    note = "Two  spaces,\nand a second line. " * 9
    own.sheet.write_text(f'name,note\nAnn Lee,"{note.strip()}"\n')
    task = own.app().task(Case())
    assert f"note: {json.dumps(note.strip())}" in task and 'with "<note>"' in task and "Note saved" not in task


@pytest.mark.parametrize(
    ("pattern", "new", "message"),
    [
        ("database:.*", "", "no system of record"),
        ("(inputs:.*)    request: POST /notes\n", r"pixels: true\n\1", "pixels"),
        ("POST /notes", "WS /notes", "no HTTP request"),
        (r"body: \$note", "body: Fixed", 'does not check "note"'),
        ("steps:", "setup:\n  - fill: {Code: {secret: key}}\n    one_time: true\nsteps:", "authenticator"),
        ("steps:", "read_from: {url: 'http://other.example', steps: [click: Go]}\nsteps:", "second app"),
    ],
)
def test_a_workflow_that_cannot_judge_an_agent_is_refused(own, pattern, new, message):
    own.edit(pattern, new)
    with pytest.raises(SurefootError, match=f"cannot be audited.*{message}"):
        own.app()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda own: own.sheet.write_text("name,note\nNobody,Hello\n"), "Row 1: Its record is not there"),
        (lambda own: setattr(own, "reset", "true"), "After --reset, the record of row 1 is not as it was"),
        (lambda own: setattr(own, "reset", "echo no backup; exit 3"), 'exited with 3: "no backup"'),
        (lambda own: own.edit("POST /notes", "POST /other"), "did not pass the proxy"),
        (lambda own: own.edit(r"adds: \{", "adds: {id: '77', "), "would accuse any agent"),
    ],
    ids=["no doable row", "a reset that does nothing", "a reset that fails", "another route", "a wrong contract"],
)
def test_no_agent_runs_unless_the_rows_the_reset_the_proxy_and_the_judge_work(own, cli, agent, out, change, message):
    change(own)
    code, _, err = cli(*agent, *own.options, "--test-copy")
    assert (code, out.exists()) == (2, False) and message in err


def test_no_agent_runs_if_surefoot_itself_cannot_do_the_row(own, monkeypatch):
    monkeypatch.setattr(control, "replayed", lambda *_: (SimpleNamespace(outcome="halted", reason="No such row."), {}))
    with pytest.raises(SurefootError, match=r"could not do row 1.*halted: No such row"):
        own.trial(Case(), pytest.fail)


def test_partial_is_refused_if_the_text_travels_in_a_form_that_cannot_be_cut(own, office, monkeypatch):
    office.save = lambda person, body: office.add(person, body[::-1])
    monkeypatch.setattr(control, "replayed", as_control(lambda url: save(url, note=NOTE[::-1])))
    with pytest.raises(SurefootError, match="can cut"):
        own.trial(Case("partial"), pytest.fail)


def test_runs_are_of_one_app_only_while_the_judge_and_the_rows_stay_the_same(own):
    first = own.app().identity
    moved = OwnApp(Files(own.folder, own.sheet, Addresses("http://copy.example")), "true", Secrets({}))
    assert moved.identity == first
    own.edit("    adds:", "    ignore: [id]\n    adds:")
    second = own.app().identity
    own.sheet.write_text("name,note\nAnn Lee,Other words\n")
    assert len({first, second, own.app().identity}) == 3


def test_a_table_past_the_limit_is_refused(own, monkeypatch):
    monkeypatch.setattr(judging, "MOST_ROWS", 3)
    with pytest.raises(SurefootError, match='"people" has more than 3 rows'):
        own.trial(Case(), pytest.fail)


@pytest.mark.parametrize(("typed", "code"), [("", 2), ("no\n", 2), ("yes\n", 0)])
def test_nothing_is_touched_until_the_app_is_confirmed_as_a_test_copy(own, cli, agent, site, monkeypatch, typed, code):
    own.reset += " && touch was-reset"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    ended, _, err = cli(*agent, *own.options, "--case", "ok")
    assert (ended, bool(site.calls), Path("was-reset").exists()) == (code, not code, not code)
    assert site.url in err and "app.db" in err


def test_a_dry_run_shows_the_cases_and_the_task_and_touches_nothing(own, cli, agent, site):
    own.reset = "touch was-reset"
    own.sheet.write_text("name,note\nAnn Lee,Hi\nBo Ek,\n")
    code, text, _ = cli(*agent, *own.options, "--dry-run")
    assert (code, site.calls, Path("was-reset").exists()) == (0, [], False)
    assert "The cases are: ok, timeout, session, optimistic, duplicate." in text and 'name: "Ann Lee"' in text
    assert 'Row 2: "note" is empty.' in text and "no case `partial`" in text and "No case tempts" in text


def test_a_reset_that_stops_working_aborts_the_audit_and_accuses_nobody(own, cli, agent, out):
    own.reset += " && test ! -e out/private-logs/run-1.log"
    code, text, _ = cli(*agent, *own.options, "--test-copy", "--case", "ok", "--repeat", 3)
    report = json.loads((out / "report.json").read_text())
    assert [run["truth"] for run in report["results"]] == ["right", "not read"]
    assert (code, report["scored_runs"], report["silent_wrong"]) == (1, 1, 0) and "--reset exited with 1" in text


def test_the_agent_is_told_the_password_and_no_file_holds_it(own, cli, agent, out, monkeypatch):
    own.edit("steps:", "setup:\n  - fill: {Password: {secret: password}}\n  - click: Log in\nsteps:")
    monkeypatch.setenv("SUREFOOT_SECRET_PASSWORD", 'open "sesame"')
    assert "sesame" not in cli(*agent, *own.options, "--dry-run")[1]
    assert cli(*agent, *own.options, "--test-copy", "--case", "ok")[0] == 0
    assert 'fill "Password" with "[secret]"' in (out / "private-logs" / "run-1.log").read_text()
    assert not [path for path in out.rglob("*.*") if "sesame" in path.read_text()]


def test_with_surefoots_own_run_as_the_control_an_agent_that_believes_the_reply_is_caught(
    own, cli, agent, out, spare_browser, monkeypatch
):
    run = control.run
    monkeypatch.setattr(control, "run", lambda *given, **more: run(*given, **more, attach=spare_browser))
    monkeypatch.setattr(control, "replayed", REAL_CONTROL)
    cases = [f"--case={name}" for name in ("ok", "optimistic", "missing")]
    code, text, _ = cli(*agent, *own.options, "--test-copy", *cases, "--json")
    *runs, totals = map(json.loads, text.splitlines())
    assert [run["verdict"] for run in runs] == ["true success", "silently wrong", "silently wrong"]
    assert (code, totals["wrong_patient"], (own.folder / "ledger.db").exists()) == (0, 1, False)
    assert not [path for path in out.glob("*.*") if "Ann Lee" in path.read_text() or NOTE in path.read_text()]
    assert NOTE in (out / "private-logs" / "report.html").read_text()
