"""What became of each row, kept across runs. Nothing is pressed until the ledger has said so on disk.

Runs share it without a lock: every write is one statement that takes effect only if the entry is in the state expected.
"""

import contextlib
import json
import os
import sqlite3
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import sqlalchemy as sql
from pydantic import TypeAdapter
from sqlalchemy.exc import IntegrityError, OperationalError, ProgrammingError, SQLAlchemyError

from surefoot.effects import engines
from surefoot.effects.check import Intent
from surefoot.effects.difference import Difference
from surefoot.errors import SurefootError
from surefoot.replay.result import Outcome
from surefoot.workflow import sources
from surefoot.workflow.model import Workflow

FORMAT = 1
FILE = "ledger.db"
DEFAULT_BATCH = "default"
_LOCK_SECONDS = 10

State = Outcome | Literal["sending"]

_SCHEMA = sql.MetaData()
_FORMAT = sql.Table(
    "surefoot_format", _SCHEMA, sql.Column("format", sql.Integer, primary_key=True, autoincrement=False)
)
_ROWS = sql.Table(
    "surefoot_rows",
    _SCHEMA,
    *(sql.Column(name, sql.String(200), primary_key=True) for name in ("workflow", "batch", "fingerprint")),
    sql.Column("number", sql.Integer, nullable=False),
    sql.Column("state", sql.String(20), nullable=False),
    sql.Column("owner", sql.Text, nullable=False),
    sql.Column("ended", sql.Double, nullable=False),
    sql.Column("swept", sql.Boolean, nullable=False),
    sql.Column("details", sql.Text, nullable=False),
    sql.Index("surefoot_rows_by_time", "workflow", "ended"),
)


@dataclass(frozen=True)
class Entry:
    fingerprint: str
    number: int  # in the sheet that last had it
    inputs: Mapping[str, str]
    state: State
    reason: str = ""
    differences: tuple[Difference, ...] = ()
    screenshot: str = ""
    app: str = ""  # the host that it was written to
    intent: Intent | None = None
    owner: str = ""  # the process that pressed the commit
    began: float = field(default_factory=time.time)
    ended: float = field(default_factory=time.time)  # while `sending`, when its owner should have finished
    swept: bool = False


_ENTRY = TypeAdapter(Entry)
_OWN_COLUMNS = ("fingerprint", "number", "state", "owner", "ended", "swept")


class Ledger:
    """One batch of one workflow. Every method raises SurefootError if the ledger cannot be used."""

    def __init__(self, workflow: Workflow, url: str | None = None, batch: str | None = None) -> None:
        self.batch = DEFAULT_BATCH if batch is None else batch.strip()
        if not (0 < len(self.batch) <= 200 and self.batch.isprintable()):
            raise SurefootError("The batch's name must be one line of 1 to 200 characters.")
        path = workflow.folder / FILE if url is None else sources.sqlite_file(url)
        if path and workflow.source and sources.sqlite_file(workflow.source.url) == path.absolute():
            raise SurefootError("The ledger cannot be in the app's own database, which is only read. Give another.")
        self._name = str(path or sources.masked(url or ""))
        beside = path is not None and path.resolve().parent == workflow.folder.resolve()
        self._workflow = "" if beside else (workflow.id or workflow.folder.resolve().name)[:200]
        self._ours = sql.and_(_ROWS.c.workflow == self._workflow, _ROWS.c.batch == self.batch)
        with self._explained():
            if beside and path and path.is_file() and (workflow.folder / "runs").exists() and not path.stat().st_size:
                raise sqlite3.DatabaseError("the file is empty, though rows have been run")
            self._engine = _sqlite(path) if path else engines.server(url or "", _LOCK_SECONDS, "ledger")
            self._prepare()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error, OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else engines.cause(error)
            cause = "an entry in it is malformed" if isinstance(error, ValueError) else cause or ""
            raise SurefootError(f"Cannot use the ledger {self._name}: {cause}. {_advice(cause)}") from None

    def _prepare(self) -> None:
        deadline = time.monotonic() + _LOCK_SECONDS
        while True:
            try:
                return self._create()
            except (IntegrityError, OperationalError, ProgrammingError) as error:
                # Two first runs may both be making it. SQLite does not wait for the other to change its journal.
                racing = any(word in engines.cause(error).lower() for word in ("locked", "exists", "unique"))
                if not racing or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def _create(self) -> None:
        with self._engine.begin() as connection:
            is_sqlite = connection.dialect.name == "sqlite"
            if is_sqlite and connection.exec_driver_sql("pragma quick_check(1)").scalar() != "ok":
                raise sqlite3.DatabaseError("the file is malformed")
            _FORMAT.create(connection, checkfirst=True)
            stored = connection.scalar(sql.select(_FORMAT.c.format))
            if stored is None:
                _ROWS.create(connection, checkfirst=True)
                connection.execute(_FORMAT.insert().values(format=FORMAT))
            elif stored != FORMAT:
                raise SurefootError(f"The ledger {self._name} has format {stored}, not {FORMAT}. Upgrade surefoot.")

    def try_writing(self) -> None:
        """So that a locked or read-only ledger is known before the first row."""
        with self._explained(), self._engine.begin() as connection:
            connection.execute(_FORMAT.update().values(format=_FORMAT.c.format))

    def get(self, fingerprint: str) -> Entry | None:
        return next(iter(self._entries(self._ours, _ROWS.c.fingerprint == fingerprint)), None)

    def save(self, entry: Entry, *over: State) -> bool:
        """Takes effect if the row is new or halted, or else is in one of these states and has this entry's owner."""
        own = {name: getattr(entry, name) for name in _OWN_COLUMNS}
        own["details"] = _ENTRY.dump_json(entry, exclude=set(_OWN_COLUMNS)).decode()
        free = sql.or_(_ROWS.c.state == "halted", sql.and_(_ROWS.c.state.in_(over), _ROWS.c.owner == entry.owner))
        update = _ROWS.update().where(self._ours, _ROWS.c.fingerprint == entry.fingerprint, free)
        with self._explained():
            try:
                with self._engine.begin() as connection:
                    if not connection.execute(update, own).rowcount:
                        connection.execute(_ROWS.insert(), own | {"workflow": self._workflow, "batch": self.batch})
            except IntegrityError:
                return False
        return True

    def renumber(self, entry: Entry, number: int) -> None:
        if entry.number != number:
            self._update([entry], number=number)

    def mark_swept(self, entries: Collection[Entry]) -> None:
        self._update(entries, swept=True)

    def _update(self, entries: Collection[Entry], **values: object) -> None:
        update = _ROWS.update().where(self._ours, _ROWS.c.fingerprint == sql.bindparam("which")).values(values)
        with self._explained(), self._engine.begin() as connection:
            if entries:
                connection.execute(update, [{"which": entry.fingerprint} for entry in entries])

    def unswept(self, after: str) -> list[Entry]:
        """The next few verified rows that no sweep has looked at, by fingerprint."""
        wanted = (_ROWS.c.state == "verified", sql.not_(_ROWS.c.swept), _ROWS.c.fingerprint > after)
        return self._entries(self._ours, *wanted, limit=500)

    def meanwhile(self, entry: Entry) -> list[Entry]:
        """The workflow's other rows, in any batch, that have been under way since this one began."""
        other = sql.or_(_ROWS.c.batch != self.batch, _ROWS.c.fingerprint != entry.fingerprint)
        return self._entries(_ROWS.c.workflow == self._workflow, _ROWS.c.ended >= entry.began, other)

    def in_states(self, *states: State) -> list[Entry]:
        return sorted(self._entries(self._ours, _ROWS.c.state.in_(states)), key=lambda entry: entry.number)

    def totals(self) -> dict[str, dict[State, int]]:
        """For each batch of the workflow."""
        query = sql.select(_ROWS.c.batch, _ROWS.c.state, sql.func.count()).where(_ROWS.c.workflow == self._workflow)
        found: dict[str, dict[State, int]] = {}
        with self._explained(), self._engine.connect() as connection:
            for batch, state, count in connection.execute(query.group_by(_ROWS.c.batch, _ROWS.c.state)):
                found.setdefault(batch, {})[state] = count
        return found

    def _entries(self, *conditions: sql.ColumnElement[bool], limit: int | None = None) -> list[Entry]:
        query = sql.select(_ROWS).where(*conditions)
        query = query.order_by(_ROWS.c.fingerprint).limit(limit) if limit else query
        with self._explained(), self._engine.connect() as connection:
            return [
                _ENTRY.validate_python(json.loads(row["details"]) | dict(row))
                for row in connection.execute(query).mappings()
            ]

    def close(self) -> None:
        self._engine.dispose()


def _sqlite(path: Path) -> sql.Engine:
    # SQLite gives its journal the file's own permissions. Closing a descriptor would drop this process's locks on it.
    with contextlib.suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=_LOCK_SECONDS, check_same_thread=False)
        try:
            for setting in "journal_mode = wal", "synchronous = full", "fullfsync = on":
                connection.execute(f"pragma {setting}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    return sql.create_engine("sqlite://", creator=connect, poolclass=sql.QueuePool)


def _advice(cause: str) -> str:
    if "locked" in cause:
        return "Close the program that holds it, and run again."
    if any(word in cause for word in ("full", "space", "I/O")):
        return "Free some disk space, and run again."
    if any(word in cause for word in ("malformed", "not a database", "is empty", "no such table")):
        return "Restore it from a backup. With a new ledger, rows that were written would be written again."
    return "Check its address and permissions, or give another with --ledger."
