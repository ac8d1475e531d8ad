"""Router, author, checker, author, router, on every core: as four services and NATS, and as a LangGraph worker a core.

Each LangGraph worker has a SQLite file of its own, so that none waits for another's lock. Both sides export spans.
Two more sides, from `bare_chain.py`, show what our messages cost alone, and once they are typed and stored.
"""

import os
import statistics
from functools import partial

from benchmarks.findings import Finding, interleaved, ratios, sized, spread
from benchmarks.runtime import job
from benchmarks.runtime.sides import Bare, LangGraph, Studybus, describe, spawn
from benchmarks.runtime.stage import collector, default_bus
from studybus.bus.streams import EVENTS, HANDOFFS, REQUESTS

SIDES = ("studybus", "LangGraph", "Our messages alone", "Those, typed and stored")
CORES = min(os.cpu_count(), 8)
ROUNDS, AT_ONCE = sized(5, 1), 32 * CORES
LOADED, ALONE = sized(12, 4) * AT_ONCE, sized(150, 50)


async def measure():
    async with collector() as tracing, default_bus() as bus:
        bus.configure(**tracing)
        ours = await Studybus.over(bus, {name: each.pid for name, each in (await spawn(bus)).items()})
        files = [bus.folder / f"langgraph{number}.sqlite3" for number in range(CORES)]
        await ours.round((job.TURNS + 1) * AT_ONCE, AT_ONCE)  # Fills the threads.
        before = await _stored(bus)
        await ours.round(ALONE, 1)
        stored = [(now - was) / ALONE for now, was in zip(await _stored(bus), before, strict=True)]
        async with (
            LangGraph.running(files, bus.environment) as theirs,
            Bare.repeating(ours, bus.environment) as bare,
            Bare.repeating(ours, bus.environment, bus.folder / "bare.sqlite3") as typed,
        ):

            def rounds(count, *load):
                return interleaved(count, *(partial(side.round, *load) for side in (ours, theirs, bare, typed)))

            await rounds(1, (job.TURNS + 1) * AT_ONCE, AT_ONCE)
            loaded, alone = await rounds(ROUNDS, LOADED, AT_ONCE), await rounds(ROUNDS, ALONE, 1)
    writes, handoffs, size = stored
    return [
        *(
            Finding(name, f"{describe(busy, AT_ONCE)}; p50 {spread([one.latency for one in single])} ms alone")
            for name, busy, single in zip(SIDES, loaded, alone, strict=True)
        ),
        Finding(
            "A request of studybus",
            f"{writes:.0f} stream writes; {handoffs:.0f} envelopes of {size / handoffs / 1000:.0f} kB on average",
        ),
        _compared("Chain requests/s", loaded, "rate", "at least 1.5", lambda share: share >= 1.5),
        _compared("Chain CPU a request", loaded, "total_cpu", "at most 0.65", lambda share: share <= 0.65),
        _compared("Chain latency of one request", alone, "latency", "at most 1.2", lambda share: share <= 1.2),
    ]


async def _stored(bus):
    states = [(await bus.client.link.js.stream_info(name)).state for name in (HANDOFFS, EVENTS, REQUESTS)]
    return sum(state.messages for state in states), states[0].messages, states[0].bytes


def _compared(name, sides, figure, target, meets):
    ours, theirs, *floors = ([getattr(one, figure) for one in rounds] for rounds in sides)
    shares = ratios(ours, theirs)
    bare, typed = (spread(ratios(floor, theirs), 2) for floor in floors)
    said = f"{spread(shares, 2)}; our messages alone {bare}; typed and stored {typed}"
    return Finding(f"{name}, over LangGraph's", said, target, meets(statistics.median(shares)))
