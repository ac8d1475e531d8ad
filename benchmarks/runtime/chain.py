"""Router, author, checker, author, router: ours as four services and NATS, LangGraph's in one process."""

import asyncio
import json
import os
import statistics
import sys
import uuid

from benchmarks.findings import Finding, interleaved, percentile, ratios, spread
from benchmarks.runtime.agents import TEXT
from benchmarks.runtime.stage import collector, cpu_seconds, default_bus, drive
from studybus import Request

ROUNDS, REQUESTS, AT_ONCE = 5, 800, 64


async def measure():
    async with collector() as tracing, default_bus() as bus:
        bus.configure(**tracing)
        services = {"history": "history", "router": "router"}
        services |= {name: f"benchmarks.runtime.agents:{name.title()}" for name in ("author", "checker")}
        processes = await asyncio.gather(*(bus.spawn(target, name) for name, target in services.items()))
        pids = dict(zip(services, (process.pid for process in processes), strict=True))
        pids |= {"nats": bus.nats.process.pid, "client": os.getpid()}
        ask = await _publisher(bus)
        peer = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "benchmarks.runtime.langgraph_chain", bus.folder / "langgraph.sqlite3"),
            env=bus.environment,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=2**24,
        )

        async def ours(requests=REQUESTS, at_once=AT_ONCE):
            before = {name: cpu_seconds(pid) for name, pid in pids.items()}
            rate, latencies = await drive(ask, requests, at_once)
            return rate, latencies, {name: (cpu_seconds(pids[name]) - was) / requests for name, was in before.items()}

        async def theirs(requests=REQUESTS, at_once=AT_ONCE):
            before = cpu_seconds(peer.pid)
            peer.stdin.write(b"%d %d\n" % (requests, at_once))
            rate, latencies = json.loads(await peer.stdout.readline())
            return rate, latencies, {"langgraph": (cpu_seconds(peer.pid) - before) / requests}

        try:
            await interleaved(1, lambda: ours(200), lambda: theirs(200))
            loaded = await interleaved(ROUNDS, ours, theirs)
            alone = await interleaved(3, lambda: ours(100, 1), lambda: theirs(100, 1))
        finally:
            peer.kill()
            await peer.wait()
    speedups = ratios(*([rate for rate, _, _ in side] for side in loaded))
    return [
        *(_side(name, *rounds) for name, *rounds in zip(("studybus", "LangGraph"), loaded, alone, strict=True)),
        Finding(
            "Chain requests/s over LangGraph's", spread(speedups, 2), "2 or more", statistics.median(speedups) >= 2
        ),
    ]


async def _publisher(bus):
    """As an engineer would: publish with an ack, and listen for `finished`. Each worker is a learner."""
    waiting = {}

    async def hear(message):
        end = json.loads(message.data)
        waiting.pop(end["request"]).set_result(end)

    async def ask(worker):
        request = Request(id=uuid.uuid4().hex, steps=[{"agent": "author", "text": "osmosis"}])
        end = waiting[request.id] = asyncio.get_running_loop().create_future()
        body = request.model_dump_json(exclude_defaults=True).encode()
        await bus.client.link.js.publish(f"studybus.v1.requests.learner{worker}", body)
        assert (await end)["artifacts"][0]["text"] == TEXT

    await bus.client.link.listen("studybus.v1.events.*.*.finished", hear)
    return ask


def _side(name, loaded, alone):
    latencies = [1000 * seconds for _, each, _ in loaded for seconds in each]
    cpu = {part: 1000 * statistics.median(used[part] for _, _, used in loaded) for part in loaded[0][2]}
    return Finding(
        name,
        f"{spread([rate for rate, _, _ in loaded], 0)} requests/s; p50 {percentile(latencies, 0.5):.0f} ms and "
        f"p95 {percentile(latencies, 0.95):.0f} ms at {AT_ONCE} at once; "
        f"p50 {spread([1000 * statistics.median(each) for _, each, _ in alone])} ms alone; "
        f"CPU {sum(cpu.values()):.1f} ms a request ({', '.join(f'{part} {ms:.1f}' for part, ms in cpu.items())})",
    )
