"""SQLAlchemy engines whose statements time out, and their errors in a user's words. No message holds a password."""

import importlib.util
import math
import re
import sqlite3
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from sqlalchemy.exc import ArgumentError, NoSuchModuleError

from surefoot.errors import SurefootError
from surefoot.workflow.sources import sqlite_file

LOCK_SECONDS = 5
"""The longest wait for a SQLite file that another program has locked."""

_EXTRAS = {"psycopg": "postgres", "pymysql": "mysql"}  # by driver


def family_of(engine: sql.Engine | sql.Connection) -> str:
    return engine.dialect.name.replace("mariadb", "mysql")


def read_only(address: str, timeout: float) -> sql.Engine:
    """Its connections refuse to write, except on SQL Server, which has no such mode."""
    if path := sqlite_file(address):
        return _read_only_file(path, min(timeout, LOCK_SECONDS))
    engine = _server(address, timeout, "database")
    match family_of(engine):
        case "postgresql":
            # Both hold for one transaction, so a pooler such as PgBouncer passes neither on to its other clients.
            _at_begin(engine, f"set local statement_timeout = {_milliseconds(timeout)}")
            if engine.driver == "psycopg":
                sql.event.listen(engine, "connect", _load_any_date)
            return engine.execution_options(postgresql_readonly=True)
        case "mysql":
            _at_connect(engine, "set session transaction read only")
        case "oracle":
            _at_begin(engine, "set transaction read only")
    return engine


def for_ledger(address: str, timeout: float) -> sql.Engine:
    """The ledger has no transactions, so on PostgreSQL its timeout is an option of the connection."""
    engine = _server(address, timeout, "ledger")

    def connect(dialect: sql.Dialect, _record: object, arguments: list[Any], keywords: dict[str, Any]) -> object:
        options = f"{keywords.get('options', '')} -c statement_timeout={_milliseconds(timeout)}"
        try:
            return dialect.connect(*arguments, **keywords | {"options": options})
        except dialect.loaded_dbapi.OperationalError as error:
            if "unsupported startup parameter" not in str(error):
                raise
            return dialect.connect(*arguments, **keywords)  # PgBouncer, which has `query_timeout` for this

    if family_of(engine) == "postgresql":
        sql.event.listen(engine, "do_connect", connect)
    return engine


def _server(address: str, timeout: float, what: str) -> sql.Engine:
    try:
        url = _with_driver(sql.make_url(address))
        if "@" in (url.host or ""):
            raise ValueError
        engine = sql.create_engine(url, connect_args=_connect_arguments(url, timeout), pool_pre_ping=True)
        _limit_statements(engine, timeout)
        return engine
    except NoSuchModuleError:
        problem = "names a kind of database that SQLAlchemy does not know. Start it with sqlite, postgresql or mysql."
    except (ArgumentError, ValueError):
        problem = "is not a URL like postgresql://user:password@host:5432/name. Write @ in a password as %40."
    except ImportError as error:
        extra = _EXTRAS.get(url.get_driver_name())
        advice = f"Install surefoot with the extra `{extra}`." if extra else "Install it."
        problem = f"needs the driver {error.name or 'for ' + url.drivername}. {advice}"
    raise SurefootError(f"The {what}'s address {problem}")


def _with_driver(url: sql.URL) -> sql.URL:
    """An address that names no driver gets the one of surefoot's extra. Whoever has mysqlclient goes on using it."""
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername in ("mysql", "mariadb") and not importlib.util.find_spec("MySQLdb"):
        return url.set(drivername=f"{url.drivername}+pymysql")
    return url


def _connect_arguments(url: sql.URL, timeout: float) -> dict[str, object]:
    seconds = math.ceil(timeout)
    if url.get_backend_name() == "postgresql":
        limits: dict[str, object] = {"connect_timeout": seconds, "tcp_user_timeout": _milliseconds(timeout)}
        # Behind a pooler, the next transaction may be on a connection that never prepared the statement.
        return limits | {"prepare_threshold": None} if url.get_driver_name() == "psycopg" else limits
    mysql: dict[str, object] = {"connect_timeout": seconds, "read_timeout": seconds + 1, "write_timeout": seconds + 1}
    by_driver: dict[str, dict[str, object]] = {
        "pymysql": mysql,
        "mysqldb": mysql,
        "pyodbc": {"timeout": seconds},
        "pymssql": {"login_timeout": seconds, "timeout": seconds},
        "oracledb": {"tcp_connect_timeout": timeout},
    }
    return by_driver.get(url.get_driver_name(), {})


def _limit_statements(engine: sql.Engine, timeout: float) -> None:
    seconds, milliseconds = math.ceil(timeout), _milliseconds(timeout)
    if family_of(engine) == "mysql":
        # Only MariaDB runs the first comment, and only MySQL the second.
        limit = f"/*M!100101 , max_statement_time = {timeout:f} */ /*!50708 , max_execution_time = {milliseconds} */"
        _at_connect(engine, f"set session lock_wait_timeout = {seconds} {limit}")
    elif engine.driver == "pyodbc":
        sql.event.listen(engine, "connect", lambda connection, _: setattr(connection, "timeout", seconds))
    elif family_of(engine) == "oracle":
        sql.event.listen(engine, "connect", lambda connection, _: setattr(connection, "call_timeout", milliseconds))


def _milliseconds(seconds: float) -> int:
    return math.ceil(seconds * 1000)


def _at_connect(engine: sql.Engine, statement: str) -> None:
    sql.event.listen(engine, "connect", lambda connection, _: connection.cursor().execute(statement))


def _at_begin(engine: sql.Engine, statement: str) -> None:
    sql.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(statement))


def _load_any_date(connection: Any, _record: object) -> None:
    """A value that Python has no date or time for, such as `infinity` or `24:00`, comes as PostgreSQL's own text."""
    import psycopg
    from psycopg.abc import Buffer
    from psycopg.adapt import Loader

    class OrText(Loader):
        def __init__(self, oid: int, context: Any = None) -> None:
            super().__init__(oid, context)
            usual = psycopg.adapters.get_loader(oid, psycopg.pq.Format.TEXT)
            assert usual
            self._usual = usual(oid, context)

        def load(self, data: Buffer) -> object:
            try:
                return self._usual.load(data)
            except psycopg.DataError:
                return bytes(data).decode()

    for name in "date", "time", "timetz", "timestamp", "timestamptz", "interval":
        connection.adapters.register_loader(name, OrText)


def _read_only_file(path: Path, timeout: float) -> sql.Engine:
    def connect() -> sqlite3.Connection:
        if not path.is_file():
            raise sqlite3.OperationalError("there is no such file")
        # SQLite refuses a host in the address, which `as_uri` gives for a Windows share.
        address = re.sub("^file://(?!/)", "file:////", path.as_uri())
        connection = sqlite3.connect(f"{address}?mode=ro", uri=True, timeout=timeout)
        connection.text_factory = lambda raw: raw.decode(errors="replace")
        try:
            connection.execute("pragma schema_version")  # SQLAlchemy would wait for a lock several times over
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    # A kept connection would go on reading a file that the app has replaced.
    return sql.create_engine("sqlite://", creator=connect, poolclass=sql.NullPool)


def cause(error: Exception) -> str:
    """The driver's own words, without the statement and its values."""
    return (str(getattr(error, "orig", None) or error).strip().splitlines() or ["no cause given"])[0].rstrip(".")
