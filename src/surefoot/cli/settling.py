"""`surefoot status` and `surefoot resolve`."""

import contextlib
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from surefoot.batch import outcomes, owners
from surefoot.batch.ledger import Entry, Ledger
from surefoot.cli.running import HEADLINES
from surefoot.errors import SurefootError
from surefoot.workflow.read import load
from surefoot.workflow.words import listed, quoted

_ID = 8


def _as_it_stands(entry: Entry) -> Entry:
    if entry.state != "sending" or owners.is_at_work(entry):
        return entry
    return outcomes.undecided(
        entry, outcomes.INTERRUPTED, "Running the sheet again asks the system of record, if one is set."
    )


def status(folder: Path, url: str | None, batch: str | None, *, as_json: bool) -> int:
    with contextlib.closing(Ledger(load(folder), url, batch)) as ledger:
        batches = ledger.totals()
        entries = [_as_it_stands(entry) for entry in ledger.in_states("halted", "refuted", "unknown", "sending")]
    if batch is not None and ledger.batch not in batches:
        raise SurefootError(f"No batch is named {quoted(batch)}. The ledger has: {listed(batches) or 'none'}.")
    totals: Counter[str] = Counter(
        {
            state: count
            for state, count in batches.pop(ledger.batch, {}).items()
            if state in ("verified", "unverified", "skipped")
        }
    )
    totals.update("under way" if entry.state == "sending" else entry.state for entry in entries)
    entries = [entry for entry in entries if entry.state != "sending"]
    if as_json:
        rows = [
            {
                "row": own.number,
                "id": own.fingerprint[:_ID],
                "inputs": own.inputs,
                "outcome": own.state,
                "reason": own.reason,
            }
            for own in entries
        ]
        print(json.dumps({"batch": ledger.batch, "totals": totals, "rows": rows, "other_batches": list(batches)}))
        return int(bool(entries))
    counts = ", ".join(f"{count} {state}" for state, count in totals.items())
    print(f"Batch {quoted(ledger.batch)}: {counts or 'no row has been run'}.")
    for entry in entries:
        inputs = ", ".join(f"{name} {quoted(value)}" for name, value in entry.inputs.items())
        lines = [inputs, *entry.reason.splitlines(), f"Screenshot: {entry.screenshot}" * bool(entry.screenshot)]
        print(f"\nrow {entry.number} (id {entry.fingerprint[:_ID]})  {HEADLINES[entry.state]}")
        print("\n".join(f"  {line}" for line in lines if line))
    if any(entry.state != "halted" for entry in entries):
        print(f"\nTo settle a row: surefoot resolve {folder} ROW --written, or --not-written to have it run again.")
    if batches:
        print(f"\nOther batches, for --batch: {listed(batches)}.")
    return int(bool(entries))


def resolve(folder: Path, row: str, url: str | None, batch: str | None, *, written: bool) -> None:
    with contextlib.closing(Ledger(load(folder), url, batch)) as ledger:
        open_rows = ledger.in_states("refuted", "unknown", "sending", "halted")
        named = [entry for entry in open_rows if row.strip().lower() in (str(entry.number), entry.fingerprint[:_ID])]
        named = [entry for entry in named if entry.state != "halted"] or named
        if not named:
            advice = f"See `surefoot status {folder}`."
            raise SurefootError(f"No row {quoted(row)} of the batch {quoted(ledger.batch)} is left to settle. {advice}")
        if len(named) > 1:
            ids = ", ".join(entry.fingerprint[:_ID] for entry in named)
            raise SurefootError(f"Several sheets had a row {row}. Give its id, as `surefoot status` shows it: {ids}.")
        entry = named[0]
        reason = f"A person found this row {'written' if written else 'not written'}."
        settled = replace(entry, state="skipped" if written else "halted", reason=reason, differences=(), intent=None)
        if owners.is_at_work(entry) or not ledger.save(settled, entry.state):
            raise SurefootError(f"A run is at work on row {entry.number}. Wait for it, then see `surefoot status`.")
    print(f"Row {entry.number} is settled. The next run {'skips it' if written else 'writes it'}.")
