"""When a sheet is due. The clock is the test's."""

import threading
from datetime import datetime

import pytest
from clocks import Sleepless
from studio_pages import stored_workflow
from typer.testing import CliRunner

from surefoot.cli import app
from surefoot.errors import SurefootError
from surefoot.service import kept_secrets
from surefoot.service.unattended import plan
from surefoot.service.unattended.arrivals import OPEN_ENDED_SECONDS, QUIET_SECONDS
from surefoot.service.unattended.plan import Plan
from surefoot.service.unattended.watching import RETRY_SECONDS, Watch
from surefoot.text.secrets import Secrets
from surefoot.workflow.yaml.read import load

FRIDAY = datetime(2027, 1, 1, 9)
SHEET = "patient,note\nOmar Testa,Pay 100\n"


class Friday(Sleepless):
    def now(self):
        return FRIDAY.timestamp() + self.seconds


@pytest.fixture
def watch(tmp_path):
    (stored_workflow(tmp_path / "calls") / "inbox").mkdir()
    return Watch(tmp_path / "calls", Plan(inbox="inbox"), clock=Friday())


def due_after(watch, seconds):
    watch.clock.sleep(seconds)
    return watch.due()


def test_a_sheet_is_due_once_it_has_stopped_growing(watch):
    for lines in range(1, 4):
        (watch.inbox / "a.csv").write_text(SHEET * lines)
        assert not due_after(watch, QUIET_SECONDS) and not due_after(watch, 1)
    assert due_after(watch, QUIET_SECONDS).sheet.name == "a.csv"


def test_a_sheet_that_a_program_is_still_writing_is_not_due(watch):
    with (watch.inbox / "a.csv").open("w") as file:
        print(SHEET, file=file, flush=True)
        assert not watch.due() and not due_after(watch, 3600)
    assert due_after(watch, QUIET_SECONDS)


def test_a_sheet_whose_last_value_may_be_cut_short_waits_longer(watch):
    (watch.inbox / "a.csv").write_text(SHEET[:-2])
    assert not watch.due() and not due_after(watch, QUIET_SECONDS)
    assert due_after(watch, OPEN_ENDED_SECONDS)


def test_the_files_of_a_download_or_an_open_spreadsheet_are_no_sheets(watch):
    for name in "~$a.xlsx", ".~lock.a.csv", "a.csv.part", "a.csv.crdownload":
        (watch.inbox / name).write_text(SHEET)
    assert not watch.due() and not due_after(watch, 3600)


def test_a_sheet_that_changes_as_it_is_read_is_not_run(watch):
    (sheet := watch.inbox / "a.csv").write_text(SHEET)
    due = watch.due() or due_after(watch, QUIET_SECONDS)
    sheet.write_text(SHEET + "Janet Sample,Pay 1")
    assert watch.run(due, Secrets({}), print, threading.Event()) is None and sheet.exists()


def test_a_sheet_that_cannot_start_stays_for_another_try_and_is_told_of_once(watch, site):
    (watch.inbox / "a.csv").write_text(SHEET)
    secrets = Secrets({"notify": site.url.replace("http", "json")})
    for _ in range(2):
        due = due_after(watch, RETRY_SECONDS) or due_after(watch, QUIET_SECONDS)
        with pytest.raises(SurefootError, match="password"):
            watch.run(due, secrets, lambda _: None, threading.Event())
        assert not due_after(watch, QUIET_SECONDS)
    assert [message["message"][:20] for message in site.written] == ["No row could be run."]


def test_times_that_passed_while_the_computer_slept_give_one_run(tmp_path):
    (tmp_path / "a.csv").write_text(SHEET)
    watch = Watch(tmp_path, Plan(rows="a.csv", every=10), clock=Friday())
    assert not due_after(watch, 590) and not due_after(watch, QUIET_SECONDS)
    assert not due_after(watch, 7200) and due_after(watch, QUIET_SECONDS).is_scheduled
    assert not due_after(watch, QUIET_SECONDS)


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ({"at": ("07:30", "5:00 pm")}, datetime(2027, 1, 1, 17)),
        ({"at": ("09:00",)}, datetime(2027, 1, 2, 9)),
        ({"at": ("07:30",), "weekdays": True}, datetime(2027, 1, 4, 7, 30)),
        ({"every": 90}, datetime(2027, 1, 1, 10, 30)),
        ({"every": 24 * 60, "weekdays": True}, datetime(2027, 1, 4)),
        ({"every": 7 * 24 * 60}, datetime(2027, 1, 8, 9)),
        ({"every": 5 * 24 * 60, "weekdays": True}, datetime(2027, 1, 6, 9)),
    ],
)
def test_the_next_run_after_a_friday_morning(schedule, expected):
    assert Plan(rows="a.csv", **schedule).next_after(FRIDAY) == expected


@pytest.mark.parametrize("given", [{"at": ("25:00",)}, {"every": -1}, {"at": ("7:00",), "every": 5}, {}])
def test_a_schedule_that_makes_no_sense_is_refused(given):
    with pytest.raises(SurefootError):
        Plan(rows="a.csv", **given)


def test_a_plan_of_a_newer_format_is_refused(tmp_path):
    (tmp_path / plan.FILE).write_text('{"format": 2}')
    with pytest.raises(SurefootError, match="newer surefoot"):
        plan.read(tmp_path)


def test_a_kept_secret_is_for_one_workflow_at_one_host(watch, kept):
    folder = str(watch.folder)
    assert CliRunner().invoke(app, ["secret", folder, "password"], input="kept one\n").exit_code == 0
    assert kept_secrets.secrets_for(load(watch.folder)).find("password") == "kept one"
    path = watch.folder / "workflow.yaml"
    path.write_text((text := path.read_text()).replace("clinic.example", "other.example"))
    assert not kept_secrets.secrets_for(load(watch.folder)).find("password")
    path.write_text(text)
    assert CliRunner().invoke(app, ["secret", folder, "password", "--forget"]).exit_code == 0 and not kept
