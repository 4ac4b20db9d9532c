"""Running a job on this machine."""

import contextlib
import threading
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot.batch import records
from surefoot.batch.runner import Batch
from surefoot.batch.settings import Settings
from surefoot.errors import SurefootError
from surefoot.replay.result import Result
from surefoot.service.events import Notice, OnEvent, RowEnded
from surefoot.service.job import Job
from surefoot.sheets import report, results
from surefoot.text.secrets import Secrets


@dataclass(frozen=True)
class Finished:
    results: dict[int, Result]  # the last for each row that ran, by its number
    ok: bool  # whether every row ran, and none needs a person
    files: tuple[Path, Path] | None  # the results sheet and the report, if they could be saved


def run(
    job: Job,
    settings: Settings,
    secrets: Secrets,
    ledger: str | None,
    batch: str | None,
    on_event: OnEvent,
    stop: threading.Event,
) -> Finished:
    """Raises SurefootError if no row could run. Once `stop` is set, no further row is begun."""
    running = Batch(
        job.workflow, replace(settings, files=job.files, back_to_back=True), secrets, ledger, batch, stop.is_set
    )
    done: dict[int, Result] = {}
    failed = False
    with contextlib.closing(running):
        for warning in job.warnings:
            on_event(Notice(warning))
        if settings.workers > 1 and not records.naming(job.workflow):
            on_event(Notice(records.ONE_RECORD))
        try:
            for result in running.each(job.rows):
                on_event(RowEnded(result, corrects=result.row in done))
                done[result.row] = result
        except SurefootError as error:
            if not done:
                raise
            failed = True
            on_event(Notice(f"surefoot: {error}"))
    ok = not failed and len(done) == len(job.rows) and all(result.ok for result in done.values())
    try:
        saved = results.write(job.sheet, job.columns, job.sheet_rows, done, running.folder(), job.workflow.outputs)
        page, title = saved.with_name("report.html"), job.workflow.folder.resolve().name
        report.write(page, title, len(job.rows), list(done.values()), dry_run=settings.dry_run)
    except OSError as error:
        advice = "The ledger has every outcome: make room, and run the sheet again to get them."
        on_event(Notice(f"surefoot: Cannot save the results and the report: {error.strerror}. {advice}"))
        return Finished(done, ok, None)
    return Finished(done, ok, (saved, page))
