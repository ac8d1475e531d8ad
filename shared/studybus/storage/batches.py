"""SQLite's one writer. Work that arrives together shares a commit, each under its own savepoint."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

import sqlalchemy as sa

from studybus.storage.prepared import driver

Work = Callable[[sa.Connection], Any]
_LARGEST = 64


class _Waiting(NamedTuple):
    work: Work
    brief: bool
    outcome: asyncio.Future[Any]


class Batches:
    def __init__(self, transact: Callable[[Work, int], Awaitable[Any]]) -> None:
        """`transact` is also told how many works the batch has if all are brief, and otherwise 0."""
        self._transact = transact
        self._waiting: list[_Waiting] = []
        self._writing: asyncio.Task[None] | None = None

    async def run(self, work: Work, brief: bool = False) -> Any:
        """Returns once the work is committed."""
        outcome = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(work, brief, outcome))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())
        return await outcome

    async def finish(self) -> None:
        if self._writing:
            await self._writing

    async def _write_all(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:_LARGEST], self._waiting[_LARGEST:]
            batch = [each for each in batch if not each.outcome.cancelled()]
            brief = len(batch) if all(each.brief for each in batch) else 0
            try:
                results = await self._transact(_each([each.work for each in batch]), brief)
            except Exception as error:
                results = [(None, error)] * len(batch)
            for (_, _, outcome), (value, failure) in zip(batch, results, strict=True):
                if not outcome.cancelled():
                    outcome.set_exception(failure) if failure else outcome.set_result(value)
            if self._waiting:
                await asyncio.sleep(0)  # Brief work has held the event loop.


def _each(works: list[Work]) -> Work:
    def run(connection: sa.Connection) -> list[tuple[Any, Exception | None]]:
        raw, results = driver(connection), list[tuple[Any, Exception | None]]()
        if len(works) == 1:  # Its failure is the transaction's.
            return [(works[0](connection), None)]
        for work in works:
            # Never released: the commit does that, and a rollback goes to the latest of the name.
            raw.execute("SAVEPOINT work")
            try:
                results.append((work(connection), None))
            except (sa.exc.OperationalError, sqlite3.OperationalError):
                raise  # A full disk, say, after which SQLite may have rolled back the whole transaction.
            except Exception as error:
                raw.execute("ROLLBACK TO work")
                results.append((None, error))
        return results

    return run
