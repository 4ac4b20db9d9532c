"""Runs of the clinic's task that the studio starts, pauses, stops and settles. The clinic's database is the judge."""

import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from commands import finish, start
from studio_pages import forms_of, stored_workflow, table_in, words

from surefoot.clinic import PASSWORD, truth
from surefoot.service import batches
from surefoot.service.unattended import arrivals

SIGN_IN = {"secret:password": PASSWORD}


@pytest.fixture
def forms(tmp_path, clinic, spare_browser):
    stored_workflow(tmp_path / "work/calls", clinic)
    with forms_of(tmp_path / "work", spare_browser) as opened:
        opened.press(opened.get("/w/calls/sign-in"), "Save", **SIGN_IN)
        yield opened


@pytest.fixture
def notes(clinic):
    """Those that have been written since the test began."""
    before = truth.snapshot(clinic.database)
    return lambda: [note for _, _, note in truth.changes(before, truth.snapshot(clinic.database)).added]


def until(holds):
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_run_starts_once_and_can_be_paused_stopped_and_taken_up(forms, notes):
    check = forms.drop("/w/calls/run", "patient,note\nOmar Testa,Same\nOmar Testa,Same\nJanet Sample,Last\n")
    assert "Is each of them meant?" in words(check)
    with ThreadPoolExecutor(2) as clicks:
        first, second = clicks.map(lambda _: forms.press(check, "Run all rows", equal="each"), range(2))
    assert first.url == second.url and first.is_success
    paused = forms.press(first, "Pause")
    assert "This workflow is busy" in words(forms.press(forms.get(check.url), "Run all rows", equal="each"))
    until(lambda: "1 of 3 rows" in words(forms.get(paused.url)))
    stopped = forms.ended(forms.press(paused, "Stop"))
    assert "1 of 3 rows Stopped" in words(stopped) and notes() == ["Same"]
    assert forms.press(check, "Run all rows", equal="each").url == first.url

    forms.ended(forms.press(forms.get(check.url), "Run all rows", equal="each"))
    assert notes() == ["Same", "Same", "Last"]
    assert batches.status(batches.BatchRef(forms.folder / "calls")).totals == {"verified": 3}


def test_a_row_that_may_be_written_is_sent_again_only_once_a_person_has_settled_it(forms, clinic, notes):
    clinic.set_fault("optimistic")
    forms.ended(forms.press(forms.drop("/w/calls/run", "patient,note\nOmar Testa,Lost\n"), "Run all", timeout="2"))
    clinic.set_fault("ok")
    needs = forms.get("/w/calls/needs")
    assert "Look at the record in the app" in words(needs) and "cell:note" not in needs.text
    assert "cannot be changed" in words(
        forms.ended(forms.press(needs, "It is written", do="retry", **{"cell:note": "x"}))
    )
    settled = forms.press(forms.get("/w/calls/needs"), "It is not written")
    assert notes() == []
    assert "Nothing needs a person" in words(forms.ended(forms.press(settled, "Try again")))
    assert notes() == ["Lost"]


def test_a_sheet_that_lands_is_run_and_someone_is_told_only_counts(forms, notes, site, monkeypatch):
    monkeypatch.setattr(arrivals, "QUIET_SECONDS", 0)
    page = forms.get("/w/calls/unattended")
    forms.press(page, "Save the address", **{"secret:notify": site.url.replace("http", "json")})
    forms.press(page, "Save", watches="yes", inbox="from the ward")
    (inbox := forms.folder / "from the ward").joinpath("may.csv").write_text(
        "patient,note\nOmar Testa,Landed\nJanet Sample,\n"
    )
    until(lambda: site.written)
    assert notes() == ["Landed"] and [path.name for path in inbox.iterdir()] == ["done"]
    (message,) = site.written
    assert message["message"] == "1 of 2 rows needs a person: 1 verified, 1 halted."
    assert not any(text in json.dumps(message) for text in ("Omar", "Janet", "Landed", "may.csv"))
    assert "1 needs a person" in words(forms.get("/"))
    assert [row["outcome"] for row in table_in(forms.get("/w/calls/rows.xlsx").content)] == ["verified", "halted"]


@pytest.mark.long
def test_the_command_line_watches_a_folder_too(tmp_path, clinic, notes):
    folder = stored_workflow(tmp_path / "calls", clinic)
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "a.csv").write_text("name\nOmar Testa\n")
    (inbox / "b.csv").write_text("patient,note\nOmar Testa,Watched\n")
    watch = start("watch", folder, "--inbox", inbox, "--json")
    try:
        ends = (line["ok"] for line in map(json.loads, watch.stdout) if line.get("event") == "finished")
        assert [next(ends), next(ends)] == [False, True]
    finally:
        watch.send_signal(signal.SIGINT)
        finish(watch)
    assert notes() == ["Watched"] and sorted(path.name for path in inbox.iterdir()) == ["done", "refused"]
