"""`surefoot.run`, for programs."""

import contextlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal

from surefoot.batch.runner import Batch
from surefoot.batch.settings import DEFAULT_TIMEOUT, Settings
from surefoot.errors import SurefootError
from surefoot.replay.result import Result
from surefoot.service.job import Addresses, check_files
from surefoot.text.quoting import listed
from surefoot.text.secrets import Secrets
from surefoot.workflow import tasks
from surefoot.workflow.model import Workflow


def run(
    workflow: Workflow,
    rows: Iterable[Mapping[str, str]],
    *,
    url: str | None = None,
    secrets: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    dry_run: bool = False,
    attach: str | None = None,
    headed: bool = False,
    on_result: Callable[[Result], object] | None = None,
    database: str | None = None,
    api: str | None = None,
    ledger: str | None = None,
    batch: str | None = None,
    workers: int = 1,
    rate: float | None = None,
    equal_rows: Literal["once", "each"] = "once",
) -> list[Result]:
    """Run the workflow once for each row, and return a result for each. The options are those of `surefoot run`.

    Where the workflow has lines, neighbouring rows are one task, with one result under the first row's number.
    `on_result` is called after each row, and again for a row whose outcome the closing sweep corrects.
    Raises SurefootError for bad input, before anything is written. It also does if the browser, the sign-in or the
    ledger fails part-way; `on_result` has then seen every row that ran.
    """
    checked = _checked(workflow, rows)
    check_files(workflow, checked, Path())
    results: dict[int, Result] = {}
    settings = Settings(timeout=timeout, dry_run=dry_run, attach=attach, headed=headed, workers=workers, rate=rate)
    settings = replace(settings, back_to_back=on_result is None)
    placed = Addresses(url, database, api).applied_to(workflow).reading(checked)
    if equal_rows not in ("once", "each"):
        raise SurefootError('equal_rows is "once" or "each".')
    checked = tasks.tasks_in(placed, checked)
    checked = tasks.each_meant(placed, checked) if equal_rows == "each" else checked
    with contextlib.closing(Batch(placed, settings, Secrets(secrets or {}), ledger, batch)) as running:
        for result in running.each(checked):
            results[result.row] = result
            if on_result:
                on_result(result)
    return [results[number] for number in sorted(results)]


def _checked(workflow: Workflow, rows: Iterable[Mapping[str, str]]) -> list[dict[str, str]]:
    """Each row's inputs. A demonstrated value is never a default."""
    checked = []
    for number, row in enumerate(rows, 1):
        if missing := [name for name in workflow.inputs if name not in row]:
            raise SurefootError(f"Row {number} has no {listed(missing)}. Give every input of the workflow.")
        if wrong := [name for name in workflow.inputs if not isinstance(row[name], str)]:
            raise SurefootError(f"In row {number}, {listed(wrong)} is not text. Give each value as the app shows it.")
        checked.append({name: row[name] for name in workflow.inputs})
    return checked
