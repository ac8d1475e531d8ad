"""A worker process's CPU for one handoff: our wrapper, against bare nats-py with the same envelope and publishes."""

import asyncio
import json
import statistics
import sys
import uuid

from benchmarks.findings import Finding, interleaved, ratios, sized, spread
from benchmarks.runtime.job import TEXT
from benchmarks.runtime.stage import cpu_seconds, default_bus, drive
from studybus.bus.streams import HANDOFFS, declare_consumers

ROUNDS, REQUESTS, HOPS = sized((5, 64, 100), (1, 64, 25))


async def measure():
    async with default_bus() as bus:
        link = bus.client.link
        runner = await bus.spawn("benchmarks.runtime.agents:Runner", "runner")
        await bus.serve_with_core()
        await declare_consumers(link.js, bus.settings, ["bare"])
        bare = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "benchmarks.runtime.bare_worker", bus.nats.url),
            env=bus.environment,
            stdout=asyncio.subprocess.PIPE,
        )
        await bare.stdout.readline()

        async def run_ours(worker):
            end = await bus.client.for_learner(f"l{worker}").ask(
                steps=[{"agent": "runner", "text": TEXT, "hops": HOPS}]
            )
            assert end.status == "done", end.error

        await run_ours(0)
        sample = await link.js.get_last_msg(HANDOFFS, "studybus.internal.handoff.runner")

        async def run_bare(worker):
            envelope, request = json.loads(sample.data) | {"hop": 2}, uuid.uuid4().hex[:16]
            envelope["request"] |= {"id": request, "learner": f"l{worker}"}
            done = await link.connection.subscribe(f"bare.done.{request}", max_msgs=1)
            headers = sample.headers | {"Nats-Msg-Id": f"l{worker}/{request}/2"}
            await link.js.publish("studybus.internal.handoff.bare", json.dumps(envelope).encode(), headers=headers)
            await done.next_msg(timeout=300)

        def side(run, pid):
            async def microseconds_a_hop():
                before = cpu_seconds(pid)
                await drive(run, REQUESTS, REQUESTS)
                return 1e6 * (cpu_seconds(pid) - before) / (REQUESTS * HOPS)

            return microseconds_a_hop

        sides = side(run_ours, runner.pid), side(run_bare, bare.pid)
        try:
            await interleaved(1, *sides)
            ours, floor = await interleaved(ROUNDS, *sides)
        finally:
            bare.kill()
            await bare.wait()
    costs = ratios(ours, floor)
    return [
        Finding("CPU a handoff", f"studybus {spread(ours, 0)} µs; bare nats-py {spread(floor, 0)} µs"),
        Finding("CPU a handoff over bare nats-py's", spread(costs, 2), "at most 2", statistics.median(costs) <= 2),
    ]
