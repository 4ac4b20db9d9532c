"""A sheet in the queue, with the workflow as it was then. A batch has one submission for each `submit`.

Each row is a job, whose lock is its record. One more job, in a queue of its own, stands for the closing sweep.
"""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sql

from surefoot.batch import records
from surefoot.batch.queue import package, tables
from surefoot.errors import SurefootError
from surefoot.ledger.ledger import Ledger
from surefoot.ledger.store import Store
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import numbered

FORMAT = 1
MAX_FILE_BYTES = 25_000_000
CANCELLED = "It was cancelled."


@dataclass(frozen=True)
class Submission:
    id: int
    format: int
    workflow: str
    batch: str
    timeout: float
    rate: float | None
    queue: str  # that has its next job


_ADD = """
insert into surefoot_submissions (format, workflow, batch, timeout, rate, package)
values (:format, :workflow, :batch, :timeout, :rate, :package) returning id, queue"""
_SHEET = "create temp table sheet (number integer, fingerprint text, record text, inputs text) on commit drop"
_LEAVE_OUT_SETTLED = """
delete from sheet using surefoot_rows entry
where (entry.workflow, entry.batch, entry.fingerprint) = (:workflow, :batch, sheet.fingerprint)
    and entry.state in ('verified', 'unverified', 'skipped', 'refuted')
returning entry.state"""
_LEAVE_OUT_WAITING = """
delete from sheet using procrastinate_jobs job join surefoot_submissions submission on submission.queue = job.queue_name
where (submission.workflow, submission.batch, submission.stopped, job.status) = (:workflow, :batch, '', 'todo')
    and job.args ->> 'fingerprint' = sheet.fingerprint"""
_QUEUE_AGAIN = """
update surefoot_rows entry set state = 'queued', number = sheet.number from sheet
where (entry.workflow, entry.batch, entry.fingerprint) = (:workflow, :batch, sheet.fingerprint)
    and entry.state in ('halted', 'cancelled', 'read')"""
_QUEUE_NEW = """
insert into surefoot_rows (workflow, batch, fingerprint, number, state, owner, ended, swept, details)
select :workflow, :batch, fingerprint, number, 'queued', '', 0, false, '{"inputs": ' || inputs || '}' from sheet
on conflict do nothing"""
_DEFER_ROWS = """
select cardinality(procrastinate_defer_jobs_v1(array_agg(
    (:queue, 'surefoot.row', 0, md5(:workflow || record), null,
     jsonb_build_object('number', number, 'fingerprint', fingerprint, 'inputs', inputs), null
    )::procrastinate_job_to_defer_v1 order by number
))) from sheet"""
_DEFER_SWEEP = """
select procrastinate_defer_jobs_v1(
    array[(:queue || '-sweep', 'surefoot.sweep', 0, null, null, '{}', null)::procrastinate_job_to_defer_v1]
)"""
_WAITING = """
select * from (
    select id, format, workflow, batch, timeout, rate, case
        when exists (select from procrastinate_jobs where queue_name = queue) then queue
        when exists (select from procrastinate_jobs where queue_name = queue || '-sweep') then queue || '-sweep'
    end as queue from surefoot_submissions
) submission where queue is not null order by id"""
_WITHDRAW = """
with gone as (
    delete from procrastinate_jobs job using surefoot_submissions submission
    where (submission.workflow, submission.batch) = (:workflow, :batch) and submission.stopped <> ''
        and job.status = 'todo'
        and (job.queue_name = submission.queue
            or (job.queue_name = submission.queue || '-sweep' and submission.stopped = :cancelled))
    returning job.args ->> 'fingerprint' as fingerprint
)
update surefoot_rows set state = 'cancelled'
where (workflow, batch, state) = (:workflow, :batch, 'queued') and fingerprint in (select fingerprint from gone)"""


def submit(
    ledger: Ledger,
    workflow: Workflow,
    rows: Sequence[Mapping[str, str]],
    *,
    files: Path,
    timeout: float,
    rate: float | None,
) -> Counter[str]:
    """All or nothing. Counts the rows that are now `queued`, `waiting` from before, `done` or `refuted`."""
    named = {"workflow": ledger.workflow, "batch": ledger.batch}
    submitted = {"format": FORMAT, "timeout": timeout, "rate": rate, "package": package.packed(workflow)}
    lines = _lines(workflow, rows)
    with ledger.store.alone() as connection:
        submission, queue = connection.execute(sql.text(_ADD), named | submitted).one()
        _load(connection, lines)
        settled = connection.scalars(sql.text(_LEAVE_OUT_SETTLED), named)
        counts = Counter("refuted" if state == "refuted" else "done" for state in settled)
        counts["waiting"] = connection.execute(sql.text(_LEAVE_OUT_WAITING), named).rowcount
        for statement in _QUEUE_AGAIN, _QUEUE_NEW:
            connection.execute(sql.text(statement), named)
        counts["queued"] = connection.scalar(sql.text(_DEFER_ROWS), named | {"queue": queue}) or 0
        if not counts["queued"]:
            connection.rollback()
            return counts
        connection.execute(sql.text(_DEFER_SWEEP), {"queue": queue})
        for path in sorted({path for row in rows for path in workflow.uploads(row).values()}):
            adding = sql.text("insert into surefoot_files values (:submission, :path, :content)")
            connection.execute(adding, {"submission": submission, "path": path, "content": _content(files / path)})
        connection.exec_driver_sql("analyze (skip_locked) surefoot_rows, procrastinate_jobs")
    return counts


def _lines(workflow: Workflow, rows: Sequence[Mapping[str, str]]) -> list[tuple[int, str, str, str]]:
    """Of equal rows, the first."""
    record = records.key(workflow)
    first: dict[str, tuple[int, str, str, str]] = {}
    for number, row in numbered(rows):
        fingerprint = workflow.fingerprint(row)
        first.setdefault(fingerprint, (number, fingerprint, record(row), json.dumps(dict(row))))
    return list(first.values())


def _load(connection: sql.Connection, lines: Sequence[tuple[int, str, str, str]]) -> None:
    connection.exec_driver_sql(_SHEET)
    filling = "insert into sheet select * from unnest(%b::integer[], %b::text[], %b::text[], %b::text[])"
    connection.exec_driver_sql(filling, tuple(map(list, zip(*lines, strict=True))))
    connection.exec_driver_sql("analyze sheet")


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // 1_000_000} MB"
        raise SurefootError(f"{path} is larger than {limit}, so it cannot travel. Run its row with `surefoot run`.")
    return content


def waiting(store: Store) -> list[Submission]:
    """Those that have a job left, oldest first."""
    return [Submission(*row) for row in store.rows(sql.text(_WAITING))]


def package_of(store: Store, submission: Submission) -> bytes:
    if submission.format != FORMAT:
        raise SurefootError(f"It was submitted in format {submission.format}, not {FORMAT}. Upgrade surefoot.")
    query = sql.text("select package from surefoot_submissions where id = :id")
    return bytes(store.rows(query, {"id": submission.id})[0].package)


def file_of(store: Store, submission: Submission, path: str) -> bytes:
    query = sql.text("select content from surefoot_files where (submission, path) = (:id, :path)")
    return bytes(store.rows(query, {"id": submission.id, "path": path})[0].content)


def is_stopped(store: Store, submission: Submission) -> bool:
    query = sql.text("select stopped from surefoot_submissions where id = :id")
    return bool(store.rows(query, {"id": submission.id})[0].stopped)


def why_stopped(ledger: Ledger) -> str:
    """Of the batch's latest submission that was."""
    query = sql.text(
        "select stopped from surefoot_submissions where (workflow, batch) = (:workflow, :batch) and stopped <> '' "
        "order by id desc limit 1"
    )
    named = {"workflow": ledger.workflow, "batch": ledger.batch}
    return next((row.stopped for row in ledger.store.rows(query, named)), "") if tables.exist(ledger.store) else ""


def stop(ledger: Ledger, why: str, only: Submission | None = None) -> int:
    """No further row of the batch, or of this submission, is begun. Returns how many were withdrawn."""
    stopping = sql.text(
        "update surefoot_submissions set stopped = :why "
        "where (workflow, batch) = (:workflow, :batch) and id = coalesce(:id, id)"
    )
    ledger.store.change(
        stopping, {"why": why, "workflow": ledger.workflow, "batch": ledger.batch, "id": only and only.id}
    )
    return withdraw(ledger)


def withdraw(ledger: Ledger) -> int:
    """Takes the waiting rows of stopped submissions out of the queue."""
    named = {"workflow": ledger.workflow, "batch": ledger.batch, "cancelled": CANCELLED}
    with ledger.store.alone() as connection:
        return connection.execute(sql.text(_WITHDRAW), named).rowcount
