"""`run --workers` and `--rate`, judged by the app's database."""

import contextlib
import itertools
import json
import signal
import threading
from dataclasses import replace

import psutil
import pytest
from commands import finish, start
from website import Answer

import surefoot
from surefoot import SurefootError
from surefoot.batch import records
from surefoot.batch.runner import Batch
from surefoot.batch.settings import Settings
from surefoot.ledger.ledger import Ledger


def test_records_run_side_by_side_and_the_rows_of_one_in_order(office, site):
    names = ["Bo Ek", "BO EK", "Bo Ek", "Cy Ott"]
    rows = [{"name": name, "note": note} for name, note in zip(names, "1231", strict=True)]
    together, page, seen = threading.Barrier(2), site.routes["GET /"], []

    def save(person, note):
        if note == "1":
            together.wait(60)
        office.add(person, note)

    def double_late(result):
        seen.append(result)
        if len(seen) == len(rows):
            office.add(3, "1")

    site["/"], office.save = Answer(page, headers={"Set-Cookie": "seen=1"}), save
    results = surefoot.run(office.workflow(), rows, workers=3, timeout=60, on_result=double_late)
    assert [result.outcome for result in results] == ["verified", "verified", "verified", "refuted"]
    assert [note for person, note in office.notes if person == 2] == ["1", "2", "3"] and office.posts == 4
    assert sum(call.path == "/" and "Cookie" not in call.headers for call in site.calls) == 2


def test_workers_share_a_browser_and_each_gate_gets_the_requests_of_its_own_frames(office, site):
    together, browsers = threading.Barrier(2), set()

    def save(*note):
        together.wait(60)
        browsers.update(set(browser_processes()) - others)
        office.add(*note)

    stray = "<script>fetch('/stray', {method: 'POST', body: 'x'}).catch(() => fetch('/held'))</script>"
    site["/form"], office.save, others = site.routes["GET /"] + stray, save, set(browser_processes())
    site["/outer"] = "<iframe src=/form width=700 height=300></iframe>"
    site["/"] = f"<iframe src={site.url.replace('127.0.0.1', 'localhost')}/outer width=800 height=400></iframe>"
    rows = [{"name": name, "note": name} for name in ("Bo Ek", "Cy Ott")]
    results = surefoot.run(office.workflow(), rows, workers=2, timeout=60)
    assert [result.outcome for result in results] == ["verified"] * 2
    assert (sorted(office.notes), office.posts, len(browsers)) == ([(2, "Bo Ek"), (3, "Cy Ott")], 2, 1)
    assert sum(call.path == "/held" for call in site.calls) == 2 and not browsers & set(browser_processes())


def test_workers_go_on_when_their_browser_is_killed(office, site):
    together, page, others = threading.Barrier(2), site.routes["GET /"], set(browser_processes())
    loads = itertools.count()

    def kill_at_first(_):
        if next(loads) < 2 and together.wait(60) == 0:
            for process in set(browser_processes()) - others:
                process.kill()
        return page

    site["/"] = kill_at_first
    results = surefoot.run(office.workflow(), [{"name": name, "note": "1"} for name in ("Bo Ek", "Cy Ott")], workers=2)
    assert ([result.outcome for result in results], office.posts) == (["verified"] * 2, 2)


def browser_processes():
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if "--remote-debugging-pipe" in (line := " ".join(process.cmdline())) and "--type=" not in line:
                yield from [process] * (not line.startswith("/bin/sh"))


def test_ctrl_c_finishes_the_rows_under_way_and_begins_no_other(office, sheet):
    arrived, go_on = threading.Barrier(3), threading.Event()
    office.save = lambda *note: (arrived.wait(60), go_on.wait(60), office.add(*note))[-1]
    rows, folder = sheet("Bo Ek,1", "Bo Ek,2", "Cy Ott,1", "Ann Lee,1"), office.workflow().folder
    process = start("run", folder, "--rows", rows, "--workers", 2, "--timeout", 60, "--json")
    arrived.wait(60)
    process.send_signal(signal.SIGINT)
    assert process.stderr.readline().startswith("Stopping")
    go_on.set()
    done = finish(process)
    told = sorted((line["row"], line["outcome"]) for line in map(json.loads, done.stdout.splitlines()))
    assert (done.returncode, told, sorted(office.notes)) == (
        1,
        [(1, "verified"), (3, "verified")],
        [(2, "1"), (3, "1")],
    )
    assert "2 not run (from row 2 on)" in done.stderr
    (results,) = folder.glob("runs/*/results.csv")
    assert [line.split(",")[2] for line in results.read_text().splitlines()[1:]] == ["verified", "not run"] * 2


def test_the_early_stop_counts_the_rows_of_all_workers(office):
    seen = []
    rows = [{"name": " " * (number % 2), "note": str(number)} for number in range(40)]
    with pytest.raises(SurefootError, match="Stopped early"):
        surefoot.run(office.workflow(), rows, workers=2, on_result=seen.append)
    assert len(seen) == 5


def test_the_rate_holds_over_runs_that_share_a_ledger_and_its_wait_can_be_stopped(office, spare_browser):
    workflow, asked = office.workflow(), iter(range(4))
    options = {"attach": spare_browser, "rate": 0.01, "timeout": 60}
    surefoot.run(workflow, [{"name": "Bo Ek", "note": "1"}], **options)
    rows = [{"name": "Bo Ek", "note": note} for note in "12"]
    with contextlib.closing(Batch(workflow, Settings(**options), stop=lambda: next(asked, None) is None)) as batch:
        assert [result.outcome for result in batch.each(rows)] == ["skipped"]
    assert office.notes == [(2, "1")]


def test_a_turn_comes_again_once_the_gap_has_passed(office, monkeypatch):
    with contextlib.closing(Ledger(office.workflow())) as ledger:
        times = iter([100, 104, 110, 110])
        monkeypatch.setattr(ledger.store, "now", lambda: next(times))
        assert [ledger.take_turn(10) for _ in range(4)] == [0, 6, 0, 10]


def test_the_gate_holds_back_a_write_whose_row_was_taken_over_after_the_click(office, site, spare_browser):
    workflow = office.workflow()
    site["/"] = site.routes["GET /"].replace("const reply", "await fetch('/slow'); const reply")

    def take_over(_call):
        with contextlib.closing(Ledger(workflow)) as ledger:
            (entry,) = ledger.in_states("sending")
            ledger.amend(replace(entry, state="unknown"), "sending")
        return {}

    site["/slow"] = take_over
    (result,) = surefoot.run(office.workflow(checked=False), [{"name": "Bo Ek", "note": "1"}], attach=spare_browser)
    assert (result.outcome, office.posts) == ("halted", 0) and "taken this row over" in result.reason


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"workers": 0}, "from 1 to"),
        ({"workers": 2, "attach": "http://127.0.0.1:1"}, "session of its own"),
        ({"workers": 2, "screen": "desktop"}, "cannot share one desktop"),
        ({"workers": 2, "screen": "vnc://127.0.0.1:1"}, "cannot share one desktop"),
        ({"rate": 0}, "more than 0"),
        ({"rate": float("nan")}, "more than 0"),
    ],
)
def test_options_that_cannot_work_are_refused(office, options, message):
    workflow, options = office.workflow(), dict(options)
    workflow = replace(workflow, url=options.pop("screen", workflow.url))
    with pytest.raises(SurefootError, match=message):
        surefoot.run(workflow, [{"name": "Bo Ek", "note": "1"}], **options)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("steps: [{click: Open, row: {A: $a}}, {commit: Save, row: {B: $b}}]", {"a"}),
        ("start: /people/$a\nsteps: [{fill: {B: $b}}, {commit: Save}]", {"a"}),
        ("steps: [{fill: {A: $a, B: $b}}, {commit: Save}]", set()),
        (
            "steps: [{commit: Save, row: {A: $a, B: $b}}]\nlookup: {who: {people: {name: $b}}}\n"
            "changes: {notes: {where: {person: '${who.id}'}, adds: {body: $a}}}",
            {"b"},
        ),
    ],
    ids=["a line of a record", "in the address", "nothing names it", "the check reads more than the row"],
)
def test_which_inputs_name_the_record(by_hand, text, names):
    assert records.naming(by_hand(f"inputs: [a, b]\n{text}\n")) == names
