"""The chain on one PostgreSQL server, which does not sync its disk: first the rate, and then a worker is killed.

For the kill each side has two workers, ours being a replica of each of the four services. Model calls take a few
seconds, and one worker is killed when every request is in its second call.
"""

import asyncio
import inspect
import json
import time
from collections import Counter

from benchmarks.findings import Finding, interleaved, sized
from benchmarks.runtime import job, langgraph_resuming
from benchmarks.runtime.chain import AT_ONCE, CORES
from benchmarks.runtime.sides import SERVICES, LangGraph, Studybus, describe, spawn
from benchmarks.runtime.stage import collector, default_bus
from tests.support.bus import eventually
from tests.support.postgres import Postgres

ROUNDS, LOADED = sized((3, 5 * AT_ONCE), (1, AT_ONCE))
IN_FLIGHT, CALL_SECONDS = sized(100, 20), 4
_CALLS, _EVENTS = 2, 13
_GIVE_UP_SECONDS = 60


async def measure():
    with Postgres() as server:
        rates = await _rates(server)
        kills = [await kill(server) for kill in (_kill_ours, _kill_theirs)]
    code = [line for line in inspect.getsource(langgraph_resuming.Leases).splitlines() if line.strip()]
    written = f"{len(code)} lines: a table of leases, a heartbeat and a sweep. Without them, interrupted runs never end"
    return [*rates, *kills, Finding("Written for LangGraph to resume", written)]


async def _rates(server):
    pid = int((server.folder / "data" / "postmaster.pid").read_text().split()[0])
    async with collector() as tracing, default_bus() as bus:
        bus.configure(database_url=server.new_database(), **tracing)
        ours = await Studybus.over(bus, {name: each.pid for name, each in (await spawn(bus)).items()})
        async with LangGraph.running([server.new_database()] * CORES, bus.environment) as theirs:

            def rounds(count, requests):
                return interleaved(
                    count,
                    lambda: ours.round(requests, AT_ONCE, postgresql=pid),
                    lambda: theirs.round(requests, AT_ONCE, postgresql=pid),
                )

            await rounds(1, sized(job.TURNS, 1) * AT_ONCE)
            sides = zip(("studybus", "LangGraph"), await rounds(ROUNDS, LOADED), strict=True)
    return [Finding(f"{name} on PostgreSQL", describe(each, AT_ONCE)) for name, each in sides]


async def _kill_ours(server):
    async with default_bus() as bus:
        calls = Calls(bus)
        bus.configure(database_url=server.new_database())
        victims, _ = await spawn(bus), await spawn(bus)
        ours = await Studybus.over(bus, {})
        asking = [asyncio.create_task(ours.ask(place)) for place in range(IN_FLIGHT)]
        await calls.then_kill([victims[name] for name in SERVICES])
        ended, _ = await asyncio.wait(asking, timeout=_GIVE_UP_SECONDS)
        events = []
        for place, task in enumerate(asking):
            if task in ended:
                replayed = await bus.client.for_learner(f"learner{place}").replay(task.result())
                events += [event.model_dump() for event in replayed]
        return calls.finding("studybus", events, target=True)


async def _kill_theirs(server):
    url = server.new_database()

    def stored():
        return [json.loads(body) for (body,) in server.execute("SELECT body FROM events", url.rsplit("/", 1)[1])]

    async with default_bus() as bus:
        calls = Calls(bus)
        async with LangGraph.running([url, url], bus.environment) as theirs:
            await calls.then_kill(theirs.order(IN_FLIGHT, IN_FLIGHT)[:1])
            while _finished(stored()) < IN_FLIGHT and time.time() < calls.killed + _GIVE_UP_SECONDS:  # noqa: ASYNC110
                await asyncio.sleep(0.5)
        return calls.finding("LangGraph", stored(), target=False)


class Calls:
    """The model calls that one side begins."""

    def __init__(self, bus):
        self._file = bus.folder / "calls"
        self._file.touch()
        bus.configure(BENCH_CALLS_FILE=self._file, BENCH_MODEL_SECONDS=CALL_SECONDS)

    async def then_kill(self, processes):
        await eventually(lambda: len(self._begun()) >= _CALLS * IN_FLIGHT)
        self.killed = time.time()
        for process in processes:
            process.kill()

    def finding(self, name, events, target):
        begun = self._begun()
        repeated = [float(at) - self.killed for _, _, at in begun[_CALLS * IN_FLIGHT :]]
        if not repeated:
            raise RuntimeError(f"The kill interrupted no call of {name}.")
        again = sum(agent == "author" for _, agent, _ in begun) - IN_FLIGHT
        kinds = Counter((each["request"], each["type"], each.get("hop"), each.get("state")) for each in events)
        lost, missing, doubled = (
            IN_FLIGHT - _finished(events),
            _EVENTS * IN_FLIGHT - len(kinds),
            len(events) - len(kinds),
        )
        figure = (
            f"{lost} of {IN_FLIGHT} requests lost; {len(repeated) - again} interrupted and {again} finished model "
            f"calls repeated; {missing} events missing and {doubled} doubled; resumed after {max(repeated):.1f} s"
        )
        whole = not (lost or again or missing or doubled)
        return Finding(f"{name}, a worker killed", figure, "nothing lost or doubled", whole if target else None)

    def _begun(self):
        return [line.split() for line in self._file.read_text().splitlines()]


def _finished(events):
    return len({event["request"] for event in events if event["type"] == "finished"})
