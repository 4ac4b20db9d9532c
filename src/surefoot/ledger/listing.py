"""Questions about many rows of a SQLite ledger, answered in SQL so that no more than a page of them is restored."""

import json
from collections import Counter
from collections.abc import Collection

import sqlalchemy as sql

from surefoot.ledger.entry import Entry, restored
from surefoot.ledger.ledger import Ledger
from surefoot.ledger.store import ROWS
from surefoot.replay.result import Heal

_ROWID = sql.literal_column("rowid", sql.Integer)


def _ours(ledger: Ledger) -> sql.ColumnElement[bool]:
    return sql.and_(ROWS.c.workflow == ledger.workflow, ROWS.c.batch == ledger.batch)


def _detail(path: str) -> sql.ColumnElement[str]:
    return sql.func.json_extract(ROWS.c.details, path)


def page(ledger: Ledger, states: Collection[str], text: str, start: int, size: int) -> tuple[int, list[Entry]]:
    """How many rows are in these states and have the text in some input, and some of them, the latest first."""
    fits = sql.and_(_ours(ledger), ROWS.c.state.in_(states), *([_holds(text)] if text else ()))
    query = sql.select(_ROWID, sql.func.count().over() if text else sql.null()).where(fits)
    found = ledger.store.rows(query.order_by(ROWS.c.ended.desc()).offset(start).limit(size))
    count = found[0][1] if found and text else ledger.store.rows(sql.select(sql.func.count()).where(fits))[0][0]
    entries = _entries(ledger, _ROWID.in_([rowid for rowid, _ in found]))
    return count, sorted(entries, key=lambda entry: -entry.ended)


def _holds(text: str) -> sql.ColumnElement[bool]:
    """LIKE ignores the case of ASCII letters only, so other letters are looked for in each usual case."""
    cases = (text, text.lower(), text.upper(), text.title())
    spellings = {json.dumps(spelled)[1:-1].lower(): spelled for spelled in cases}
    values = sql.func.json_each(ROWS.c.details, "$.inputs").table_valued("value")
    anywhere = sql.or_(*(ROWS.c.details.contains(stored, autoescape=True) for stored in spellings))
    in_a_value = sql.or_(*(values.c.value.contains(spelled, autoescape=True) for spelled in spellings.values()))
    holding = sql.select(_ROWID).select_from(ROWS).where(anywhere, sql.exists().where(in_a_value)).correlate(None)
    # The plus makes SQLite read the table once, in its own order, which is several times as quick as by an index.
    return sql.literal_column("+rowid", sql.Integer).in_(holding)


def causes(ledger: Ledger, states: Collection[str]) -> dict[tuple[str, str], list[str]]:
    """The fingerprints of the rows in these states, in the sheet's order, by their state and their cause."""
    query = sql.select(ROWS.c.state, _detail("$.why.cause"), ROWS.c.fingerprint, ROWS.c.number)
    rows = ledger.store.rows(query.where(_ours(ledger), ROWS.c.state.in_(states)))
    found: dict[tuple[str, str], list[str]] = {}
    for state, cause, fingerprint, _ in sorted(rows, key=lambda row: row.number):
        found.setdefault((state, cause or "not_recorded"), []).append(fingerprint)
    return found


def with_fingerprints(ledger: Ledger, fingerprints: Collection[str]) -> list[Entry]:
    return _entries(ledger, sql.and_(_ours(ledger), ROWS.c.fingerprint.in_(fingerprints)))


def heals(ledger: Ledger, latest: int) -> Counter[Heal]:
    """Among the workflow's latest rows, in any batch."""
    query = sql.select(_detail("$.heals")).where(ROWS.c.workflow == ledger.workflow)
    rows = ledger.store.rows(query.order_by(ROWS.c.ended.desc()).limit(latest))
    return Counter(Heal(**heal) for (stored,) in rows for heal in json.loads(stored or "[]"))


def last_ended(ledger: Ledger) -> tuple[str, float] | None:
    """The batch and the time of the workflow's latest row."""
    query = sql.select(ROWS.c.batch, ROWS.c.ended).where(ROWS.c.workflow == ledger.workflow)
    rows = ledger.store.rows(query.order_by(ROWS.c.ended.desc()).limit(1))
    return (rows[0].batch, rows[0].ended) if rows else None


def drop_halted(ledger: Ledger, fingerprint: str) -> bool:
    """Nothing of a halted row was written, so the ledger loses nothing by forgetting it."""
    halted = ROWS.delete().where(_ours(ledger), ROWS.c.fingerprint == fingerprint, ROWS.c.state == "halted")
    return bool(ledger.store.change(halted))


def _entries(ledger: Ledger, condition: sql.ColumnElement[bool]) -> list[Entry]:
    rows = ledger.store.rows(sql.select(ROWS).where(condition))
    with ledger.store.explained():
        return sorted((restored(row._asdict()) for row in rows), key=lambda entry: entry.number)
