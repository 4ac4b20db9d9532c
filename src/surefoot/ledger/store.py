"""The ledger's database: its tables, its format and its clock.

Every statement commits by itself, so a process that freezes between two of them holds no lock.
"""

import contextlib
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sql
from sqlalchemy.dialects import mysql
from sqlalchemy.exc import IntegrityError, OperationalError, ProgrammingError, SQLAlchemyError

from surefoot.clock import SYSTEM_CLOCK, Clock
from surefoot.effects.readers.relational import engines
from surefoot.errors import SurefootError
from surefoot.ledger import disks
from surefoot.text.secrets import masked

T = TypeVar("T")

FORMAT = 1
OUTAGE_SECONDS = 60
_LOCK_SECONDS = 10

# MySQL's usual types hold only 64 kB, may lack most of Unicode, and would take the batches `a` and `A` for one.
_MYSQL = ("mysql", "mariadb")
_NAME = sql.String(200).with_variant(mysql.VARCHAR(200, collation="utf8mb4_bin"), *_MYSQL)
_TEXT = sql.Text().with_variant(mysql.LONGTEXT(collation="utf8mb4_bin"), *_MYSQL)
_BYTES = sql.LargeBinary().with_variant(mysql.LONGBLOB(), *_MYSQL)

_SCHEMA = sql.MetaData()
_FORMAT = sql.Table(
    "surefoot_format", _SCHEMA, sql.Column("format", sql.Integer, primary_key=True, autoincrement=False)
)


def _key(*names: str) -> Iterator[sql.Column[str]]:
    return (sql.Column(name, _NAME, primary_key=True) for name in names)


ROWS = sql.Table(
    "surefoot_rows",
    _SCHEMA,
    *_key("workflow", "batch", "fingerprint"),
    sql.Column("number", sql.Integer, nullable=False),
    sql.Column("state", sql.String(20), nullable=False),
    sql.Column("owner", _TEXT, nullable=False),
    sql.Column("ended", sql.Double, nullable=False),
    sql.Column("swept", sql.Boolean, nullable=False),
    sql.Column("details", _TEXT, nullable=False),
    sql.Index("surefoot_rows_by_time", "workflow", "ended"),
)
_BY_STATE = "create index if not exists surefoot_rows_by_state on surefoot_rows (workflow, batch, state, ended)"
"""For SQLite, which would otherwise read every row to count them. An older surefoot keeps it up to date too."""
PICTURES = sql.Table(
    "surefoot_pictures",
    _SCHEMA,
    *_key("workflow", "batch", "fingerprint"),
    sql.Column("png", _BYTES, nullable=False),
)
TURNS = sql.Table("surefoot_turns", _SCHEMA, *_key("workflow"), sql.Column("last", sql.Double, nullable=False))


class Store:
    """Every method raises SurefootError if the database cannot be used."""

    def __init__(self, place: Path | str, clock: Clock = SYSTEM_CLOCK, *, only_to_look: bool = False) -> None:
        """`place` is a SQLite file, or a server's URL. A whole file is checked for damage, unless `only_to_look`."""
        self._clock, self._checks_file = clock, isinstance(place, Path) and not only_to_look
        self.name = masked(str(place))
        self.is_server = isinstance(place, str)
        self.keep_trying: Callable[[str, float], bool] = lambda _cause, seconds: seconds < OUTAGE_SECONDS
        """Whether to go on waiting for a server that has gone away. It is given the cause and the seconds so far."""
        with self.explained():
            self._engine = _sqlite(place) if isinstance(place, Path) else engines.for_ledger(place, _LOCK_SECONDS)
            self.is_postgres = self._engine.dialect.name == "postgresql"
            self._prepare()

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error, OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else engines.cause(error)
            cause = "an entry in it is malformed" if isinstance(error, ValueError) else cause or ""
            raise unusable(self.name, cause) from None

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
        with self._begin() as connection:
            if self._checks_file and connection.exec_driver_sql("pragma quick_check(1)").scalar() != "ok":
                raise sqlite3.DatabaseError("the file is malformed")
            _FORMAT.create(connection, checkfirst=True)
            stored = connection.scalar(sql.select(_FORMAT.c.format))
            if stored is None:
                _SCHEMA.create_all(connection)
                self._index(connection)
                connection.execute(_FORMAT.insert().values(format=FORMAT))
            elif stored != FORMAT:
                raise SurefootError(f"The ledger {self.name} has format {stored}, not {FORMAT}. Upgrade surefoot.")

    def try_writing(self) -> None:
        """Makes a harmless change, so that a locked or read-only ledger is known before the batch begins."""
        with self.explained(), self._connect() as connection:
            connection.execute(_FORMAT.update().values(format=_FORMAT.c.format))
            self._index(connection)

    def _index(self, connection: sql.Connection) -> None:
        if not self.is_server:
            connection.exec_driver_sql(_BY_STATE)

    def rows(self, statement: sql.Executable, values: Mapping[str, object] | None = None) -> Sequence[Any]:
        """What the statement returns, which is nothing if a constraint refuses it."""
        return self._tried(lambda connection: connection.execute(statement, values).all(), [])

    def change(self, statement: sql.Executable, values: Mapping[str, object] | None = None) -> int:
        """How many table rows were changed, which is 0 if a constraint refuses the statement."""
        counted = {"preserve_rowcount": True}
        return self._tried(
            lambda connection: connection.execute(statement, values, execution_options=counted).rowcount, 0
        )

    def _tried(self, work: Callable[[sql.Connection], T], refused: T) -> T:
        """A statement whose answer was lost is sent again, so each must be safe to repeat."""
        began = time.monotonic()
        with self.explained():
            while True:
                try:
                    with self._connect() as connection:
                        return work(connection)
                except IntegrityError:
                    return refused
                except OperationalError as error:
                    if not (self.is_server and self.keep_trying(engines.cause(error), time.monotonic() - began)):
                        raise
                    time.sleep(0.2)

    def _connect(self) -> sql.Connection:
        return self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")

    @contextlib.contextmanager
    def _begin(self) -> Iterator[sql.Connection]:
        with self._engine.begin() as connection:
            if self.is_postgres:
                connection.exec_driver_sql("set local idle_in_transaction_session_timeout = '30s'")
            yield connection

    @contextlib.contextmanager
    def alone(self) -> Iterator[sql.Connection]:
        """A transaction on PostgreSQL that may take long, and that no other such transaction overlaps."""
        with self.explained(), self._begin() as connection:
            connection.exec_driver_sql("set local statement_timeout = 0")
            connection.exec_driver_sql("select pg_advisory_xact_lock(hashtext('surefoot'))")
            yield connection

    def now(self) -> float:
        """The time. A PostgreSQL ledger uses the server's clock, since those of several machines differ."""
        if not self.is_postgres:
            return self._clock.now()
        return float(self.rows(sql.text("select extract(epoch from clock_timestamp())"))[0][0])

    def close(self) -> None:
        self._engine.dispose()


def _sqlite(path: Path) -> sql.Engine:
    # SQLite gives its journal the file's own permissions. Closing a descriptor would drop this process's locks on it.
    with contextlib.suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    # A write-ahead log is some three times as quick, but needs shared memory, which a network share does not have.
    journal = "wal" if disks.is_local(path) else "truncate"

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=_LOCK_SECONDS, check_same_thread=False)
        try:
            for setting in f"journal_mode = {journal}", "synchronous = full", "fullfsync = on":
                connection.execute(f"pragma {setting}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    return sql.create_engine("sqlite://", creator=connect, poolclass=sql.QueuePool)


def unusable(name: str, cause: str) -> SurefootError:
    if "locked" in cause:
        advice = "Close the program that holds it, and run again."
    elif any(word in cause for word in ("full", "space", "I/O")):
        advice = "Free some disk space, and run again."
    elif any(word in cause for word in ("malformed", "not a database", "is empty", "no such table")):
        advice = "Restore it from a backup. With a new ledger, rows that were written would be written again."
    elif any(word in cause for word in ("refused", "timeout", "resolve")):
        advice = "Check that its server is up and that the address is right, or give another with --ledger."
    else:
        advice = "Check its address and permissions, or give another with --ledger."
    return SurefootError(f"Cannot use the ledger {name}: {cause}. {advice}")
