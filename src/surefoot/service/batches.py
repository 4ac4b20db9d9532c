"""Looking into a batch in its ledger, and settling or cancelling its rows."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot.errors import SurefootError
from surefoot.ledger import owners
from surefoot.ledger.entry import DONE, Entry
from surefoot.ledger.ledger import DEFAULT_BATCH, Ledger, batch_name, batches_in
from surefoot.ledger.store import Store
from surefoot.reasons import Reason
from surefoot.text.quoting import listed, quoted
from surefoot.workflow import sources


@dataclass(frozen=True)
class BatchRef:
    """With a ledger's URL, the folder may be left out, or be the workflow's id."""

    folder: Path | None
    ledger: str | None = None
    batch: str | None = None


@dataclass(frozen=True)
class Status:
    workflow: str
    batch: str
    totals: Counter[str]
    rows: list[Entry]  # those that need a person
    stopped: str  # why the queue's rows were cancelled, if they were
    other_batches: list[str]

    @property
    def is_done(self) -> bool:
        return all(state in DONE for state in self.totals)


def status(which: BatchRef) -> Status:
    with _opened(which, only_to_look=True) as ledger:
        batches = ledger.totals()
        _check_named(ledger, which, list(batches))
        counts, now = batches.pop(ledger.batch, {}), ledger.store.now()
        states = [state for state in counts if state not in (*DONE, "queued", "cancelled")]
        entries = [as_it_stands(entry, now) for entry in ledger.in_states(*states)]
        stopped = _why_stopped(ledger) if "cancelled" in counts else ""
    totals: Counter[str] = Counter({state: count for state, count in counts.items() if state not in states})
    totals.update("under way" if entry.state == "sending" else entry.state for entry in entries)
    needy = [entry for entry in entries if entry.state != "sending"]
    return Status(ledger.workflow, ledger.batch, totals, needy, stopped, list(batches))


def _why_stopped(ledger: Ledger) -> str:
    from surefoot.batch.queue import submissions  # most ledgers have no queue, and need not wait for it to load

    return submissions.why_stopped(ledger)


def report(which: BatchRef, out: Path) -> tuple[Path, Path]:
    """Writes the results and the report, and returns their paths."""
    from surefoot.service import export  # `status` need not wait for the sheet writers to load

    with _opened(which) as ledger:
        _check_named(ledger, which, list(ledger.totals()))
        now = ledger.store.now()
        entries = [as_it_stands(entry, now) for entry in ledger.entries()]
        if not entries:
            raise SurefootError(f"No row of the batch {quoted(ledger.batch)} has been run or submitted.")
        try:
            return export.write(ledger, entries, out)
        except OSError as error:
            raise SurefootError(f"Cannot write in {out}: {error.strerror}. Give another folder with -o.") from None


def cancel(which: BatchRef) -> tuple[str, int]:
    """Takes the waiting rows out of the queue. Returns the batch's name, and how many there were."""
    from surefoot.batch.queue import submissions, tables

    with _opened(which) as ledger:
        _check_named(ledger, which, list(ledger.totals()))
        if not tables.exist(ledger.store):
            raise SurefootError("Nothing was submitted to this ledger. To stop `surefoot run`, press Ctrl-C.")
        return ledger.batch, submissions.stop(ledger, submissions.CANCELLED)


def resolve(which: BatchRef, row: str, *, written: bool) -> Entry:
    """Settles the row that has this number or id, as a person found it in the app."""
    with _opened(which) as ledger:
        open_rows = ledger.in_states("refuted", "unknown", "sending", "halted")
        named = [entry for entry in open_rows if row.strip().lower() in (str(entry.number), entry.id)]
        named = [entry for entry in named if entry.state != "halted"] or named
        if not named:
            advice = f"See `surefoot status {which.folder}`."
            raise SurefootError(f"No row {quoted(row)} of the batch {quoted(ledger.batch)} is left to settle. {advice}")
        if len(named) > 1:
            ids = ", ".join(entry.id for entry in named)
            raise SurefootError(f"Several sheets had a row {row}. Give its id, as `surefoot status` shows it: {ids}.")
        entry = named[0]
        why = Reason("resolved", f"A person found this row {'written' if written else 'not written'}.")
        settled = replace(entry, state="skipped" if written else "halted", why=why, differences=(), intent=None)
        if owners.is_at_work(entry, ledger.store.now()) or not ledger.amend(settled, entry.state):
            raise SurefootError(f"A run is at work on row {entry.number}. Wait for it, then see `surefoot status`.")
    return settled


@contextlib.contextmanager
def _opened(which: BatchRef, *, only_to_look: bool = False) -> Iterator[Ledger]:
    folder, url = which.folder, which.ledger
    if folder and (url is None or folder.exists()):
        from surefoot.workflow.yaml.read import load

        with contextlib.closing(Ledger(load(folder), url, which.batch, only_to_look=only_to_look)) as ledger:
            yield ledger
        return
    if url is None:
        raise SurefootError("Give the workflow's folder, or --ledger URL.")
    if (path := sources.sqlite_file(url)) and not path.is_file():
        raise SurefootError(f"There is no ledger at {path}. Check the address after --ledger.")
    with contextlib.closing(Store(path or url, only_to_look=only_to_look)) as store:
        yield _found(store, str(folder) if folder else None, which.batch)


def _found(store: Store, workflow: str | None, batch: str | None) -> Ledger:
    known = batches_in(store)
    found = [
        (id_, name) for id_, name in known if workflow in (None, id_) and (batch is None or batch_name(batch) == name)
    ]
    if len({id_ for id_, _ in found}) == 1 and len(found) > 1:
        found = [(id_, name) for id_, name in found if name == DEFAULT_BATCH] or found
    if len(found) == 1:
        return Ledger(found[0][0], store, found[0][1])
    names = ", ".join(f"{quoted(name)} of the workflow {quoted(id_)}" for id_, name in (found or known)[:20])
    if not found:
        raise SurefootError(f"No such folder, workflow or batch. The ledger has: {names or 'no batch yet'}.")
    raise SurefootError(f"Several batches fit: {names}. Give --batch, or the workflow's folder or id as DIR.")


def as_it_stands(entry: Entry, now: float) -> Entry:
    """A row that is being sent by a run that has died is halted or unknown."""
    if entry.state != "sending" or owners.is_at_work(entry, now):
        return entry
    if entry.unsent:
        return replace(entry, state="halted", why=Reason("stopped"))
    advice = "Running the sheet again asks the system of record, if one is set."
    return replace(entry, state="unknown", why=Reason("interrupted", advice))


def _check_named(ledger: Ledger, which: BatchRef, batches: list[str]) -> None:
    if which.batch is not None and ledger.batch not in batches:
        raise SurefootError(f"No batch is named {quoted(which.batch)}. The ledger has: {listed(batches) or 'none'}.")
