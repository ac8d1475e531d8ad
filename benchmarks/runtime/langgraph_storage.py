"""Where a LangGraph worker keeps its checkpoints and events."""

import asyncio
import contextlib

import aiosqlite
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

_FLUSH_SECONDS = 0.05


class Events:
    """Written in batches: when a request finishes, and 20 times a second, so that a page could show progress."""

    def __init__(self, insert):
        self._insert, self._rows, self._writing = insert, [], asyncio.Lock()

    async def __aenter__(self):
        self._flushing = asyncio.create_task(self._keep_flushing())
        return self

    async def __aexit__(self, *_error):
        self._flushing.cancel()

    def add(self, request, body):
        self._rows.append((request, body))

    async def flush(self):
        async with self._writing:
            rows, self._rows = self._rows, []
            if rows:
                await self._insert(rows)

    async def _keep_flushing(self):
        while True:
            await asyncio.sleep(_FLUSH_SECONDS)
            await self.flush()


def storage(database):
    """A context that gives the checkpointer, and a function that commits rows of events."""
    return (_postgresql if database.startswith("postgresql:") else _sqlite)(database)


def _insert(rows, mark):
    values = ", ".join([f"({mark}, {mark})"] * len(rows))
    return f"INSERT INTO events (request, body) VALUES {values}", [value for row in rows for value in row]


@contextlib.asynccontextmanager
async def _sqlite(path):
    async with aiosqlite.connect(path) as db:
        saver = AsyncSqliteSaver(db)
        await saver.setup()
        await db.execute("PRAGMA synchronous=NORMAL")
        await db.execute("CREATE TABLE events (seq INTEGER PRIMARY KEY, request TEXT, body TEXT)")
        await db.execute("CREATE INDEX events_by_request ON events (request)")

        async def insert(rows):
            # This call hands back no cursor, which is unsafe to free outside the connection's thread.
            await db.execute_fetchall(*_insert(rows, "?"))
            await db.commit()

        yield saver, insert


@contextlib.asynccontextmanager
async def _postgresql(url):
    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    async with AsyncConnectionPool(url, kwargs=options, max_size=10, open=False) as pool:
        saver = AsyncPostgresSaver(pool)
        await saver.setup()
        async with pool.connection() as connection:
            await connection.execute("CREATE TABLE IF NOT EXISTS events (seq BIGSERIAL, request TEXT, body TEXT)")
            await connection.execute("CREATE INDEX IF NOT EXISTS events_by_request ON events (request)")

        async def insert(rows):
            async with pool.connection() as connection:
                await connection.execute(*_insert(rows, "%s"), prepare=False)

        yield saver, insert
