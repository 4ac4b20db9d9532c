"""Runs that are killed, that overlap, or whose ledger fails, judged by the app's database."""

import contextlib
import json
import os
import signal
import sqlite3
import stat
import threading

import pytest
from commands import finish, start, surefoot

from surefoot import SurefootError
from surefoot.batch.runner import Batch
from surefoot.batch.settings import Settings

resource = pytest.importorskip("resource", reason="Windows has none")


@pytest.fixture
def arguments(office, tmp_path, spare_browser):
    def for_rows(*notes, checked=True):
        (tmp_path / "rows.csv").write_text("name,note\n" + "".join(f"{note}\n" for note in notes))
        folder = office.workflow(checked).folder
        return "run", folder, "--rows", tmp_path / "rows.csv", "--json", "--timeout", 2, "--attach", spare_browser

    return for_rows


def outcomes(done):
    return [json.loads(line)["outcome"] for line in done.stdout.splitlines()]


def kill_at_the_commit(office, arguments, *, writes):
    """The run dies while the app has its request in hand."""
    arrived, dead = threading.Event(), threading.Event()

    def save(*note):
        if writes:
            office.add(*note)
        arrived.set()
        dead.wait()

    office.save = save
    process = start(*arguments)
    assert arrived.wait(60)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    dead.set()
    office.save = office.add


def test_after_a_kill_the_database_decides(office, arguments):
    run = arguments("Bo Ek,One", "Cy Ott,Two")
    kill_at_the_commit(office, run, writes=True)
    done = surefoot(*run)
    assert (done.returncode, outcomes(done)) == (0, ["verified", "verified"])
    assert office.notes == [(2, "One"), (3, "Two")]
    files = [path for path in run[1].rglob("*") if path.name != "workflow.yaml"]
    assert {"ledger.db", "results.csv", "report.html"} <= {path.name for path in files}
    assert not [path for path in files if stat.S_IMODE(path.stat().st_mode) & 0o077]


@pytest.mark.parametrize("checked", [True, False], ids=["nothing in the database", "no database"])
def test_a_row_that_cannot_be_decided_is_not_sent_again_until_a_person_says_so(office, arguments, checked):
    run = arguments("Bo Ek,One", checked=checked)
    kill_at_the_commit(office, run, writes=not checked)
    shown = surefoot("status", run[1])
    assert shown.returncode == 1 and "1 unknown" in shown.stdout and 'name "Bo Ek"' in shown.stdout
    done = surefoot(*run)
    assert (done.returncode, outcomes(done), office.posts) == (1, ["unknown"], 1)
    assert "is left to settle" in surefoot("resolve", run[1], 2, "--written").stderr
    assert surefoot("resolve", run[1], 1, "--not-written" if checked else "--written").returncode == 0
    assert outcomes(surefoot(*run)) == ["verified" if checked else "skipped"]
    assert office.notes == [(2, "One")]
    assert json.loads(surefoot("status", run[1], "--json").stdout)["rows"] == []


@pytest.mark.parametrize("ledger", ["store", "postgres_store"], ids=["SQLite", "PostgreSQL"])
def test_two_runs_of_one_sheet_at_once_write_each_row_once(office, arguments, ledger, request, site):
    rows = [(2 + number % 2, f"Note {number // 2}") for number in range(6)]
    run = arguments(*(f"{'Bo Ek' if person == 2 else 'Cy Ott'},{note}" for person, note in rows))[:-2]
    run += ("--timeout", 20, *(["--ledger", request.getfixturevalue(ledger).url] if ledger != "store" else []))
    page, together, visits = site.routes["GET /"], threading.Barrier(2), []
    site["/"] = lambda call: (visits.append(call), len(visits) > 2 or together.wait(60), page)[-1]
    both = [finish(process) for process in [start(*run), start(*run)]]
    assert office.notes == rows and [done.returncode for done in both] == [0, 0]
    assert [sorted(pair) for pair in zip(*map(outcomes, both), strict=True)] == [["skipped", "verified"]] * len(rows)


def test_equal_rows_are_reported_before_the_first_write(office, arguments):
    done = surefoot(*arguments("Bo Ek,One", "BO EK,One"))
    assert done.stderr.startswith("Row 2 is the same as row 1") and outcomes(done) == ["verified", "skipped"]


def test_a_full_disk_stops_the_batch_before_a_press_and_loses_nothing(office, spare_browser):
    rows = [{"name": "Bo Ek", "note": note} for note in ("One", "Two")]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    workflow, seen = office.workflow(), []

    def fill_the_disk(*note):
        office.add(*note)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))

    office.save = fill_the_disk
    try:
        with (
            contextlib.closing(Batch(workflow, Settings(attach=spare_browser))) as batch,
            pytest.raises(SurefootError) as error,
        ):
            seen += batch.each(rows)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "Free some disk space" in str(error.value) and office.posts == 1
    office.save = office.add
    with contextlib.closing(sqlite3.connect(workflow.folder / "ledger.db")) as ledger, ledger:
        ledger.execute("update surefoot_rows set ended = 0")  # as if this process had ended
    with contextlib.closing(Batch(workflow, Settings(attach=spare_browser))) as batch:
        assert [result.outcome for result in batch.each(rows)] == ["verified", "verified"]
    assert office.notes == [(2, "One"), (2, "Two")]
