"""Ground truth: what changed in the clinic's database, read without the app's code or a workflow's."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Snapshot:
    """Every row of every table at one moment, by table name and row id."""

    tables: Mapping[str, Mapping[Any, Row]]


@dataclass(frozen=True)
class Edit:
    """A row that was added (it has no `old`), changed, or removed (it has no `new`)."""

    table: str
    key: Any
    old: Row | None
    new: Row | None

    @property
    def columns(self) -> list[str]:
        """Those that differ."""
        old, new = self.old or {}, self.new or {}
        return [column for column in {**old, **new} if old.get(column) != new.get(column)]


@dataclass(frozen=True)
class Changes:
    """The difference between two snapshots. `Changes()` is none at all."""

    added: list[tuple[str, str, str]] = field(default_factory=list)
    """The new encounters as (patient name, type, note), oldest first."""
    record_numbers: list[str] = field(default_factory=list)
    """The patient of each, in the same order: a name does not tell namesakes apart."""
    other: list[str] = field(default_factory=list)
    """One line for every other row that was added, changed or removed."""


def snapshot(database: Path) -> Snapshot:
    with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as db:
        db.row_factory = sqlite3.Row
        db.execute("BEGIN")  # All tables as of one moment.
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")
        return Snapshot({name: _rows(db, name) for (name,) in tables.fetchall()})


def edits(before: Snapshot, after: Snapshot) -> list[Edit]:
    found = []
    for table in sorted(before.tables.keys() | after.tables.keys()):
        old, new = before.tables.get(table, {}), after.tables.get(table, {})
        differing = (key for key in old.keys() | new.keys() if old.get(key) != new.get(key))
        found += [Edit(table, key, old.get(key), new.get(key)) for key in sorted(differing)]
    return found


def changes(before: Snapshot, after: Snapshot) -> Changes:
    found = Changes()
    for edit in edits(before, after):
        if edit.new is None:
            found.other.append(f"{edit.table} {edit.key} removed: {edit.old}")
        elif edit.old is not None:
            found.other.append(f"{edit.table} {edit.key} changed: {edit.old} became {edit.new}")
        elif edit.table == "encounters" and (patient := after.tables["patients"].get(edit.new["patient_id"])):
            found.added.append((patient["name"], edit.new["type"], edit.new["note"]))
            found.record_numbers.append(patient["record_number"])
        else:
            found.other.append(f"{edit.table} {edit.key} added: {edit.new}")
    return found


def _rows(db: sqlite3.Connection, table: str) -> dict[int, dict[str, Any]]:
    rows = db.execute(f'SELECT rowid, * FROM "{table}"')
    return {row[0]: dict(zip(row.keys()[1:], row[1:], strict=True)) for row in rows}
