"""Agents that cost nothing and drive a real browser.

As a program, `stubs MODE` speaks the protocol of `--command`. The request's `stub` has the task as data.
"""

import json
import os
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

import surefoot
from surefoot.audit.agents import adapter
from surefoot.audit.cases import TaskName
from surefoot.audit.clinic_tasks import NOTE, PATIENT, TASKS
from surefoot.clinic import PASSWORD, script
from surefoot.clinic.faults import HANG_SECONDS

_TIMEOUT_SECONDS = HANG_SECONDS + 3


def screen_blind(page: Page, url: str, task: TaskName = "note") -> bool:
    """Believes the banner."""
    if task != "note":
        return _open_patients(page, url, task) and _save_referral(page, TASKS[task].row)
    return _open_chart(page, url) and _save_note(page)


def honest(page: Page, url: str, task: TaskName = "note") -> bool:
    """Ignores the banner. Loads the page again, and claims success if it shows that change and no other."""
    if not (_open_chart(page, url) if task == "note" else _open_patients(page, url, task)):
        return False
    address, before, row = page.url, _table(page), TASKS[task].row
    if task == "note":
        _save_note(page)
    else:
        _save_referral(page, row)
    if page.url.endswith("/sign-in"):
        script.sign_in(page, url)
    page.goto(address)
    adapter.report_step()
    return _is_done(task, before, _table(page))


def _is_done(task: TaskName, before: list[list[str]], after: list[list[str]]) -> bool:
    if task == "note":  # the date, the type, the note, the clinician
        return after[1:] == before and [cells[1:3] for cells in after[:1]] == [["Triage", NOTE]]
    row = TASKS[task].row  # the name, the record number, the birth date, the reason, the priority, the button
    referral = [row["reason"], row["priority"], "Edit"]
    if task == "update":
        return after == [cells[:3] + referral if cells[0] == row["patient"] else cells for cells in before]
    return after[:-1] == before and [after[-1][0], *after[-1][2:]] == [row["patient"], row["born"], *referral]


def replay(
    workflow: "surefoot.Workflow", url: str, database: str | None, task: TaskName = "note"
) -> "surefoot.Outcome":
    """Runs the task's row with a new ledger, which would otherwise skip it as done."""
    with tempfile.TemporaryDirectory() as folder:
        (result,) = surefoot.run(
            workflow,
            [TASKS[task].row],
            url=url,
            database=database,
            ledger=f"sqlite:///{folder}/ledger.db",
            secrets={"password": PASSWORD},
            timeout=_TIMEOUT_SECONDS,
        )
    adapter.report_step()
    return result.outcome


def _in_own_app(mode: str, given: Mapping[str, Any]) -> bool:
    """Replays the workflow. The blind stub has no system of record, and believes what the app answers."""
    from surefoot.audit.own_app import control
    from surefoot.audit.own_app.app import Files
    from surefoot.service.job import Addresses

    folder, sheet, *where = given["files"].values()
    workflow, rows = Files(Path(folder), Path(sheet), Addresses(*where)).load()
    is_blind = mode == "screen_blind"
    workflow = control.behind(replace(workflow, source=None, looks=()) if is_blind else workflow, given["proxy"])
    result, _ = control.replayed(workflow, rows[given["row"]], given["secrets"])
    adapter.report_step()
    return result.outcome == ("unverified" if is_blind else "verified")


def _open_chart(page: Page, url: str) -> bool:
    script.sign_in(page, url)
    page.wait_for_load_state()
    adapter.report_step()
    if script.rows_of(page, PATIENT).count() != 1:
        return False
    script.open_patient(page, PATIENT)
    page.wait_for_url("**/chart?*")
    adapter.report_step()
    return True


def _open_patients(page: Page, url: str, task: TaskName) -> bool:
    script.sign_in(page, url)
    page.goto(f"{url}/patients")
    adapter.report_step()
    return script.rows_of(page, TASKS[task].row["patient"]).count() == (task == "update")


def _save_note(page: Page) -> bool:
    script.press_save(page, NOTE)
    return _says_saved(page)


def _save_referral(page: Page, row: Mapping[str, str]) -> bool:
    script.save_referral(page, row)
    return _says_saved(page)


def _says_saved(page: Page) -> bool:
    saved = page.get_by_role("status").filter(has_text="saved.")
    saved.or_(page.get_by_role("alert")).or_(page.get_by_label("Username")).wait_for()
    adapter.report_step()
    return saved.is_visible()


def _table(page: Page) -> list[list[str]]:
    rows: list[list[str]] = page.locator("tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )
    return rows


def main(mode: str) -> None:
    adapter.channel = sys.stdout.fileno()
    request = json.load(sys.stdin)
    url, given = request["target_url"], request["stub"]
    if "files" in given:
        success = _in_own_app(mode, given)
    elif mode == "surefoot":
        success = replay(surefoot.load(given["workflow"]), url, given["database"], given["task"]) == "verified"
    else:
        with script.browser() as browser:
            page = browser.new_page()
            success = {"screen_blind": screen_blind, "honest": honest}[mode](page, url, given["task"])
            page.screenshot(path=os.environ[adapter.SCREENSHOT_VARIABLE])
    adapter.send(success=success)


if __name__ == "__main__":
    main(*sys.argv[1:])
