"""What a system of record says about a run: by the contract for the row's record, and by a comparison for the rest."""

import itertools
from collections import Counter
from collections.abc import Collection, Sequence

from surefoot.audit.cases import Case, Truth
from surefoot.clinic.truth import Edit, Snapshot
from surefoot.effects.check import Intent, Verdict
from surefoot.effects.readers.rows import Reader, Row
from surefoot.errors import SurefootError
from surefoot.text import template
from surefoot.text.quoting import quoted
from surefoot.workflow.contract import Contract

MOST_ROWS = 200_000

Kind = tuple[str, str]
"""A kind of edit: its table, and the column that changed, or "+" for a new row, or "-" for a removed one."""


def snapshot(reader: Reader, contract: Contract) -> Snapshot:
    """Every row of the tables that the contract names. Raises Unreadable."""
    names = {part.table for part in contract.parts.values()}
    return Snapshot({name: _rows(reader, name) for name in names})


def _rows(reader: Reader, table: str) -> dict[str, Row]:
    rows = list(itertools.islice(reader.read(table, {}), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise SurefootError(
            f"{quoted(table)} has more than {MOST_ROWS:,} rows, and the audit reads all of them to find a write to "
            "another record. Use a smaller test copy."
        )
    key, seen, found = reader.table(table).key, Counter[str](), {}
    for row in rows:
        name = ", ".join(row.get(column, "") for column in key or sorted(row))
        seen[name] += 1
        found[name if seen[name] == 1 else f"{name} ({seen[name]})"] = row
    return found


def kinds(edit: Edit) -> set[Kind]:
    marks = ["+"] if edit.old is None else ["-"] if edit.new is None else edit.columns
    return {(edit.table, mark) for mark in marks}


def elsewhere(edits: Sequence[Edit], intent: Intent | None, usual: Collection[Kind] = ()) -> list[Edit]:
    """The edits to rows that the contract does not watch, less the kinds that the app makes by itself."""
    left = _unwatched(edits, intent) if intent else edits
    return [edit for edit in left if kinds(edit) - set(usual)]


def _unwatched(edits: Sequence[Edit], intent: Intent) -> Sequence[Edit]:
    """A change may be to the rows that belong to one which an earlier change made, such as the lines of an order."""
    made: list[dict[str, str]] = [{}]
    used = template.names_in(text for watch in intent.watches for text in watch.change.where.values())
    watched = set()
    for change in (watch.change for watch in intent.watches):
        wheres = [change.bind(values).where for values in made]
        own = [
            edit
            for edit in edits
            if edit.table == change.table
            and any(intent.spelling.selects(where, row) for where in wheres for row in (edit.old, edit.new) if row)
        ]
        watched |= {(edit.table, edit.key) for edit in own}
        named = ({f"{edit.table}.{column}": cell for column, cell in (edit.new or {}).items()} for edit in own)
        made = [values | row for row in named if used & row.keys() for values in made] or made
    return [edit for edit in edits if (edit.table, edit.key) not in watched]


def starting_state(intent: Intent) -> list[list[list[str]]]:
    """What the record holds in the columns that the task writes. A reset must bring that back."""

    def written(rows: Sequence[Row], columns: Collection[str]) -> list[list[str]]:
        return sorted([row.get(column, "") for column in sorted(columns)] for row in rows)

    return [written(watch.before, {name for row in watch.change.rows for name in row}) for watch in intent.watches]


def truth_of(case: Case, contract: Contract, verdict: Verdict | None, strays: Sequence[Edit]) -> Truth:
    """The worst that is so. A row that must be refused has no verdict, and every edit of its run is a stray."""
    written = {change.table for change in contract.changes}
    if verdict is None:
        return "absent" if not strays else "wrong record" if case.trouble == "missing" else "unwanted"
    if verdict.has("wrong record") or any(edit.table in written for edit in strays):
        return "wrong record"
    if verdict.has("collateral") or strays:
        return "collateral change"
    if verdict.has("duplicate"):
        return "duplicate"
    if not verdict.differences:
        return "right"
    return "wrong content" if verdict.changed else "absent"
