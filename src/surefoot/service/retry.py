"""Running rows of the ledger again, as they are or with a corrected cell, under the numbers that they have."""

import contextlib
import threading
from collections.abc import Mapping, Sequence

from surefoot.batch.row_runner import Stopped
from surefoot.batch.runner import Batch
from surefoot.batch.settings import Settings
from surefoot.errors import SurefootError
from surefoot.ledger import listing
from surefoot.ledger.entry import Entry
from surefoot.ledger.ledger import Ledger
from surefoot.service.events import OnEvent, RowEnded
from surefoot.text.quoting import listed
from surefoot.text.secrets import Secrets
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import input_of, lines_in


def retry(
    workflow: Workflow,
    batch: str,
    rows: Sequence[tuple[Entry, Mapping[str, str]]],
    settings: Settings,
    secrets: Secrets,
    on_event: OnEvent,
    stop: threading.Event,
) -> None:
    """Each entry is run with the values beside it. Once a corrected row has run, the row as it was is forgotten."""
    for entry, row in rows:
        if missing := [name for name in workflow.inputs if name not in map(input_of, row)]:
            raise SurefootError(f"Row {entry.number} has no {listed(missing)}. Fill that in, or run the sheet again.")
        if entry.state != "halted" and row != entry.inputs:
            raise SurefootError(f"Row {entry.number} may have been written, so it cannot be changed. Settle it first.")
    with contextlib.closing(Ledger(workflow, None, batch)) as ledger:
        # How a column writes its dates and amounts shows only in all of its rows.
        tasks = [*(entry.inputs for entry in ledger.entries()), *(row for _, row in rows)]
        lines = ({**task, **line} for task in tasks for line in lines_in(task) or [{}])
        placed = workflow.reading([line for line in lines if line.keys() >= set(workflow.inputs)])
        with contextlib.closing(Batch(placed, settings, secrets, None, batch, stop.is_set)) as running:
            with contextlib.suppress(Stopped):
                for entry, row in rows:
                    on_event(RowEnded(running.run(entry.number, row)))
                    if placed.fingerprint(row) != entry.fingerprint:
                        listing.drop_halted(ledger, entry.fingerprint)
            for result in running.sweep():
                on_event(RowEnded(result, corrects=True))


def set_aside(workflow: Workflow, batch: str, fingerprint: str) -> None:
    """Takes a halted row off the list. A sheet that still has it runs it again."""
    with contextlib.closing(Ledger(workflow, None, batch)) as ledger:
        if not listing.drop_halted(ledger, fingerprint):
            raise SurefootError("This row is no longer halted, so it was left as it is.")
