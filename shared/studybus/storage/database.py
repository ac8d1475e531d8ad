"""One owner's database. Work is a plain function of a connection, run as one transaction."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from studybus.errors import Misconfigured, Unavailable
from studybus.settings import Settings
from studybus.storage.batches import Batches, Work
from studybus.storage.inline import InlineWriter
from studybus.storage.migrations import migrate
from studybus.storage.prepared import Prepared

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
_POSTGRESQL_WRITERS = 6
_READERS = 4
_SQLITE_WAIT_SECONDS = 15
# SQLSTATE classes that pass: connection, read-only, rollback, resources, operator, system.
_PASSING_STATES = ("08", "25", "40", "53", "55", "57", "58")
_LOCK = Prepared(
    sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtextextended(sa.bindparam("key"), 0)).label("locked"))
)


class Database:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._is_sqlite = engine.dialect.name == "sqlite"
        # SQLite has one writer at a time: a queue is cheaper than its lock.
        self._writers = ThreadPoolExecutor(1 if self._is_sqlite else _POSTGRESQL_WRITERS, "db-write")
        self._readers = ThreadPoolExecutor(_READERS, "db-read")
        self._batches = Batches(self._transact)
        self._inline: InlineWriter | None = None

    @classmethod
    async def open(cls, settings: Settings, owner: str, scripts: Path) -> Self:
        database = cls(engine_for_owner(settings, owner))
        try:
            await database.write(migrate, owner, scripts)
        except BaseException:
            await database.close()
            raise
        return database

    async def write(
        self,
        work: Callable[Concatenate[sa.Connection, Arguments], Value],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Value:
        """Raises Unavailable while the database is down, full or read-only.

        On PostgreSQL writers run side by side: call `lock` first where a write depends on a read.
        """
        if self._is_sqlite:
            return cast(Value, await self._batches.run(lambda connection: work(connection, *args, **kwargs)))
        return await self._run(self._writers, "", lambda connection: work(connection, *args, **kwargs))

    async def write_briefly(self, work: Callable[[sa.Connection], Value]) -> Value:
        """As `write`, for a few statements on rows found by an index. On SQLite it may run on the event loop."""
        if self._is_sqlite:
            return cast(Value, await self._batches.run(work, brief=True))
        return await self._run(self._writers, "", work)

    async def read(
        self,
        work: Callable[Concatenate[sa.Connection, Arguments], Value],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Value:
        return await self._run(self._readers, "BEGIN", lambda connection: work(connection, *args, **kwargs))

    async def erase(self, tables: sa.MetaData, learner: str) -> None:
        def delete(connection: sa.Connection) -> None:
            lock(connection, learner)
            for table in reversed(tables.sorted_tables):
                connection.execute(table.delete().where(table.c.learner == learner))

        def empty_log() -> None:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()

        await self.write(delete)
        if self._is_sqlite:  # Old pages linger in the write-ahead log.
            await asyncio.get_running_loop().run_in_executor(self._writers, empty_log)

    async def reachable(self) -> bool:
        try:
            await self.read(lambda connection: connection.execute(sa.text("SELECT 1")).close())
        except Unavailable:
            return False
        return True

    async def close(self) -> None:
        await self._batches.finish()
        for pool in (self._writers, self._readers):
            await asyncio.to_thread(pool.shutdown)
        if self._inline:
            self._inline.close()
        self._engine.dispose()

    async def _transact(self, work: Work, brief: int) -> Any:
        if brief:
            with _Passing():
                self._inline = self._inline or await asyncio.to_thread(InlineWriter, self._engine)
                if self._inline.begin(brief):
                    return self._inline.commit(work)
        return await self._run(self._writers, "BEGIN IMMEDIATE", work)

    async def _run(self, pool: ThreadPoolExecutor, begin: str, work: Callable[[sa.Connection], Value]) -> Value:
        def transaction() -> Value:
            with self._engine.begin() as connection:
                if self._is_sqlite:
                    connection.connection.cursor().execute(begin)
                return work(connection)

        with _Passing():
            return await asyncio.get_running_loop().run_in_executor(pool, transaction)


class _Passing:
    """Turns an error that may pass into Unavailable."""

    def __enter__(self) -> None: ...

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, Exception) and (cause := _passing_cause(error)):
            raise Unavailable(f"The database cannot be used just now: {cause}") from error


def lock(connection: sa.Connection, key: str) -> None:
    """Until this transaction ends, others that lock `key` wait. SQLite's one writer needs no lock."""
    if connection.dialect.name == "postgresql":
        _LOCK.run(connection, {"key": key})


def insert(connection: sa.Connection, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return postgresql.insert(table) if connection.dialect.name == "postgresql" else sqlite.insert(table)


def upsert(connection: sa.Connection, table: sa.Table, row: Mapping[str, object], changing: tuple[str, ...]) -> None:
    """Inserts the row or, where its key is taken, sets the columns in `changing`."""
    _upsert(connection.dialect.name, table, changing).run(connection, row)


@cache
def _upsert(dialect: str, table: sa.Table, changing: tuple[str, ...]) -> Prepared:
    statement: postgresql.Insert | sqlite.Insert = (postgresql if dialect == "postgresql" else sqlite).insert(table)
    changes = {name: statement.excluded[name] for name in changing}
    return Prepared(statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes))


def _passing_cause(error: Exception) -> str | None:
    original = getattr(error, "orig", error)
    if isinstance(original, sqlite3.OperationalError):
        return None if original.sqlite_errorcode == sqlite3.SQLITE_ERROR else str(original)
    if isinstance(error, sa.exc.InterfaceError | ConnectionError) or getattr(error, "connection_invalidated", False):
        return "no connection"
    if isinstance(error, sa.exc.DBAPIError) and original.args and isinstance(report := original.args[0], dict):
        return str(report.get("M")) if str(report.get("C")).startswith(_PASSING_STATES) else None
    return None


def engine_for_owner(settings: Settings, owner: str) -> sa.Engine:
    if settings.database_url is None:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return _sqlite_engine(sa.URL.create("sqlite", database=str(settings.home / f"{owner}.sqlite3")))
    try:
        url = sa.make_url(settings.database_url)
    except (sa.exc.ArgumentError, ValueError):
        raise Misconfigured(
            "STUDYBUS_DATABASE_URL is not a URL such as postgresql://user:password@host/name."
        ) from None
    if url.get_backend_name() == "sqlite":
        return _sqlite_engine(url)
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise Misconfigured("STUDYBUS_DATABASE_URL must name a PostgreSQL or SQLite database.")
    return _postgresql_engine(url)


def _postgresql_engine(url: sa.URL) -> sa.Engine:
    import ssl

    mode, authority = url.query.get("sslmode", "prefer"), url.query.get("sslrootcert")
    arguments: dict[str, Any] = {"timeout": 60}
    if mode in ("verify-ca", "verify-full"):
        arguments["ssl_context"] = context = ssl.create_default_context(cafile=str(authority) if authority else None)
        context.check_hostname = mode == "verify-full"
    elif mode in ("require", "disable"):
        arguments["ssl_context"] = mode == "require"
    url = url.set(drivername="postgresql+pg8000").difference_update_query(["sslmode", "sslrootcert"])
    # One for each thread, and kept: pg8000 spends 30 ms of processor time on opening one.
    kept = _POSTGRESQL_WRITERS + _READERS
    return sa.create_engine(url, pool_size=kept, max_overflow=2, connect_args=arguments, hide_parameters=True)


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    arguments = {"timeout": _SQLITE_WAIT_SECONDS, "isolation_level": None}
    engine = sa.create_engine(url, connect_args=arguments, hide_parameters=True)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        _use_write_ahead_log(connection)
        # NORMAL survives a killed process; only a power cut can take back the last commits.
        for pragma in ("synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """SQLite's own timeout does not cover this switch, at which replicas meet on a new file."""
    deadline = time.monotonic() + _SQLITE_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return
