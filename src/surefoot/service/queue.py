"""Putting a job in the queue, and working on what is there."""

import contextlib
import threading
from collections import Counter
from dataclasses import dataclass, replace

from surefoot.batch import records
from surefoot.batch.queue import submissions, tables
from surefoot.batch.queue.worker import ScreenInDoubt, Worker
from surefoot.batch.settings import Settings
from surefoot.errors import SurefootError
from surefoot.ledger.ledger import Ledger
from surefoot.service.events import Notice, OnEvent, RowEnded
from surefoot.service.job import Job
from surefoot.text.secrets import masked, variable
from surefoot.workflow import addresses, sources
from surefoot.workflow.by_line import parts_of
from surefoot.workflow.model import Workflow


@dataclass(frozen=True)
class Submitted:
    workflow: str
    batch: str
    counts: Counter[str]  # of the rows that are now `queued`, `waiting` from before, `done` or `refuted`
    notices: list[str]


def submit(job: Job, settings: Settings, url: str, batch: str | None) -> Submitted:
    workflow = job.workflow
    settings.check(workflow)
    if workflow.downloads or parts_of(workflow):
        what = "A download would stay on its worker" if workflow.downloads else "Its lines are saved one by one"
        raise SurefootError(f"{what}, so this workflow cannot go in the queue. Use `surefoot run --workers`.")
    with contextlib.closing(tables.opened(url)) as store:
        ledger = Ledger(workflow, store, batch)
        counts = submissions.submit(
            ledger, workflow, job.rows, files=job.files, timeout=settings.timeout, rate=settings.rate
        )
    notices = list(job.warnings)
    if len(job.rows) > 1 and not records.naming(workflow):
        notices.append(records.ONE_RECORD)
    if needs := _needs(workflow):
        notices.append(f"Each worker needs {', '.join(needs)}.")
    return Submitted(ledger.workflow, ledger.batch, counts, notices)


def _needs(workflow: Workflow) -> list[str]:
    source = workflow.source and replace(workflow.source, url=masked(workflow.source.url))
    needs = [variable(name) for name in replace(workflow, source=source).secrets]
    if workflow.pixels:
        needs.append("the extra `pixels`")
    if addresses.is_screen(workflow.url):
        needs.append("a screen of its own")
    if source and (file := sources.sqlite_file(source.url)):
        needs.append(f"the file {file}")
    return needs


def work(url: str, screen: str | None, on_event: OnEvent, stop: threading.Event) -> bool:
    """Runs submitted rows until `stop` is set. False if it ended because its screen needs a person."""
    if screen is not None:
        if not addresses.is_screen(screen):
            raise SurefootError("--screen takes `desktop` or vnc://HOST:PORT. An app's URL is given to `submit`.")
        addresses.check_target(screen)

    def tell(text: str) -> None:
        on_event(Notice(text))

    with (
        contextlib.closing(tables.opened(url)) as store,
        contextlib.closing(Worker(store, screen, stop, tell)) as worker,
    ):
        tell(f"Taking rows from {store.name}.")
        try:
            for submission, result in worker.results():
                on_event(RowEnded(result, batch=submission.batch))
        except ScreenInDoubt as error:
            tell(f"surefoot: {error}")
            return False
    return True
