"""What had to be written for LangGraph to resume a killed worker's runs: a lease on each, a heartbeat and a sweep.

The library keeps the checkpoints, but nothing in it notices that a run has stopped. The times are studybus's.
"""

import asyncio
import uuid

_HEARTBEAT_SECONDS, _SWEEP_SECONDS = 1.5, 0.25
_TABLE = "CREATE TABLE IF NOT EXISTS runs (request TEXT PRIMARY KEY, thread TEXT, owner TEXT, seen TIMESTAMPTZ)"
_TAKE_OVER = "UPDATE runs SET owner = %s, seen = now() WHERE seen < now() - interval '6 s' RETURNING thread, request"


class Leases:
    def __init__(self, pool, chain):
        self._pool, self._chain, self._owner = pool, chain, uuid.uuid4().hex

    async def __aenter__(self):
        await self._execute(_TABLE)
        self._tasks = [asyncio.create_task(self._beat()), asyncio.create_task(self._sweep())]
        return self

    async def __aexit__(self, *_error):
        for task in self._tasks:
            task.cancel()

    async def run(self, thread, request):
        await self._execute("INSERT INTO runs VALUES (%s, %s, %s, now())", request, thread, self._owner)
        await self._finish(thread, request, resuming=False)

    async def _finish(self, thread, request, resuming):
        await self._chain.run(thread, request, resuming)
        await self._execute("DELETE FROM runs WHERE request = %s", request)

    async def _resume(self, thread, request):
        # A run that died before its first checkpoint has to start again.
        state = await self._chain.graph.aget_state({"configurable": {"thread_id": thread}})
        await self._finish(thread, request, resuming=state.values.get("request") == request)

    async def _beat(self):
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            await self._execute("UPDATE runs SET seen = now() WHERE owner = %s", self._owner)

    async def _sweep(self):
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            for run in await self._execute(_TAKE_OVER, self._owner):
                self._tasks.append(asyncio.create_task(self._resume(**run)))

    async def _execute(self, statement, *values):
        async with self._pool.connection() as connection:
            cursor = await connection.execute(statement, values)
            return await cursor.fetchall() if cursor.description else []
