"""SQLite's one writer. Work that arrives while it is busy shares the next commit, each under its own savepoint."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import sqlalchemy as sa

Work = Callable[[sa.Connection], Any]
_LARGEST = 64


class Batches:
    def __init__(self, transact: Callable[[Work], Awaitable[Any]]) -> None:
        self._transact = transact
        self._waiting: list[tuple[Work, asyncio.Future[Any]]] = []
        self._writing: asyncio.Task[None] | None = None

    async def run(self, work: Work) -> Any:
        """Returns once the work is committed."""
        outcome = asyncio.get_running_loop().create_future()
        self._waiting.append((work, outcome))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())
        return await outcome

    async def finish(self) -> None:
        if self._writing:
            await self._writing

    async def _write_all(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:_LARGEST], self._waiting[_LARGEST:]
            batch = [(work, outcome) for work, outcome in batch if not outcome.cancelled()]
            try:
                results = await self._transact(_each([work for work, _ in batch]))
            except Exception as error:
                results = [(None, error)] * len(batch)
            for (_, outcome), (value, failure) in zip(batch, results, strict=True):
                if not outcome.cancelled():
                    outcome.set_exception(failure) if failure else outcome.set_result(value)


def _each(works: list[Work]) -> Work:
    def run(connection: sa.Connection) -> list[tuple[Any, Exception | None]]:
        cursor, results = connection.connection.cursor(), list[tuple[Any, Exception | None]]()
        for work in works:
            # Never released: the commit does that, and a rollback goes to the latest of the name.
            cursor.execute("SAVEPOINT work")
            try:
                results.append((work(connection), None))
            except sa.exc.OperationalError:
                raise  # A full disk, say, after which SQLite may have rolled back the whole transaction.
            except Exception as error:
                cursor.execute("ROLLBACK TO work")
                results.append((None, error))
        return results

    return run
