"""Seeded schedules of faults on real processes. Exits 1 if a promise is broken."""

import argparse
import asyncio
import contextlib
import logging
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

import uvloop

from studybus.contracts.requests import Request
from tests.chaos import faults
from tests.chaos.cluster import Cluster
from tests.chaos.load import PATIENCE_SECONDS, Load
from tests.chaos.model import Model
from tests.support.bus import eventually

RESUME_SECONDS = 10
MOST_OPEN = 200
FAULTS_AT_ONCE = 3
FLOOD, BACKLOG = 700, 500


async def mixed_faults(cluster, load, chance, requests, schedule):
    places = asyncio.Semaphore(FAULTS_AT_ONCE)

    async def happen(number, fault, own_chance):
        async with asyncio.timeout(2 * PATIENCE_SECONDS):
            did = await fault(cluster, load, own_chance)
        state = f"{load.open} open" + f", {len(load.faults)} broken" * bool(load.faults)
        print(f"{time.monotonic() - cluster.started:6.0f} s  fault {number + 1}: {did}; {state}", flush=True)
        places.release()

    async with asyncio.TaskGroup() as happening:
        for number, fault in enumerate(schedule):
            await places.acquire()
            await eventually(lambda: load.open < MOST_OPEN, PATIENCE_SECONDS)
            load.start(requests * (number + 1) // len(schedule) - requests * number // len(schedule))
            await asyncio.sleep(chance.uniform(0.05, 0.5))
            happening.create_task(happen(number, fault, random.Random(chance.random())))
    with contextlib.suppress(AssertionError):  # The audit names those that are left.
        await eventually(lambda: not load.open, PATIENCE_SECONDS)
    return []


async def killed_hops_resume(cluster, load):
    model = cluster.model
    model.answering.clear()
    model.forget()
    started = load.start(16)
    await eventually(lambda: model.active == 16)
    victim = next(replica for replica in cluster.replicas if replica.name == "tutor")
    victim.process.kill()
    await victim.exited()
    await eventually(lambda: model.dropped and all(len(model.calls[prompt]) > 1 for prompt in model.dropped))
    model.answering.set()
    waits = [model.calls[prompt][1] - dropped for prompt, dropped in model.dropped.items()]
    await asyncio.gather(victim.start(), *started)
    print(f"{len(waits)} hops of a killed worker resumed, the slowest after {max(waits):.1f} s", flush=True)
    return [f"a killed hop resumed only after {wait:.1f} s" for wait in waits if wait > RESUME_SECONDS]


async def rolling_restart(cluster, load):
    model = cluster.model
    model.seconds = (1, 2)
    model.forget()
    for replica in cluster.replicas:
        load.start(2)
        await asyncio.sleep(0.5)
        await faults.roll(replica)
    with contextlib.suppress(AssertionError):  # The audit names those that are left.
        await eventually(lambda: not load.open, PATIENCE_SECONDS)
    model.seconds = (0.05, 0.4)
    repeated = sum(len(times) - 1 for times in model.calls.values())
    print(
        f"Rolled all {len(cluster.replicas)} processes: {repeated} of {len(model.calls)} model calls repeated",
        flush=True,
    )
    return [f"a rolling restart repeated {repeated} model calls"] * bool(repeated)


async def flood(cluster, load):
    """The flooder's requests wait for an agent that nobody runs, so its backlog stays full."""
    flooder = cluster.bus.client.for_learner("flooder")
    await asyncio.gather(*(flooder.send(Request(steps=[{"agent": "analyst"}])) for _ in range(FLOOD)))
    began = time.monotonic()
    await asyncio.gather(*load.start(4))
    took = time.monotonic() - began
    count = "SELECT count(*) FROM history_requests WHERE learner = 'flooder' AND "
    await eventually(lambda: cluster.count(count + "true") == FLOOD)
    queued, refused = cluster.count(count + "state = 'queued'"), cluster.count(count + "finished LIKE '%overloaded%'")
    print(
        f"A flood of {FLOOD}: {queued} queued, {refused} refused; other learners were served in {took:.1f} s",
        flush=True,
    )
    return ["the backlog's limit did not hold"] * (queued != BACKLOG or not refused)


async def run(folder, given, with_ids, plan, *phases):
    async with Model(given.seed) as model, Cluster(folder, model, with_ids) as cluster:
        load, chance = Load(cluster, given.lesson_every), random.Random(given.seed)
        await load.prepare()
        requests, schedule = plan(cluster, chance)
        broken = await mixed_faults(cluster, load, chance, requests, schedule)
        load.lesson_every = 1
        for phase in phases:
            broken += await phase(cluster, load)
        broken += await load.audit()
        print(
            f"{len(load.sessions)} requests, {len(schedule)} scheduled faults: {len(broken)} broken promises",
            flush=True,
        )
        return broken


async def pause_the_writers(cluster, _load, _chance):
    victims = [replica for replica in cluster.replicas if replica.name in ("tutor", "critic", "scribe")][::2]
    with contextlib.suppress(AssertionError):
        await eventually(lambda: cluster.model.active, 5)
    await asyncio.gather(*(faults.pause(replica, 8) for replica in victims))
    return "pause a tutor, a critic and a scribe for 8 s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--faults", type=int, default=300)
    parser.add_argument("--lesson-every", type=int, default=20, help="The other requests go to a small agent")
    kinds = {kind.__name__: kind for kind in faults.KINDS}
    parser.add_argument("--only", nargs="+", choices=kinds, help="These kinds of fault, and no other part of the run")
    given = parser.parse_args()
    logging.getLogger("studybus").setLevel(logging.ERROR)  # The learners wait through every fault.
    folder = Path(tempfile.mkdtemp(prefix="studybus-chaos-"))
    print(f"Seed {given.seed}. Logs are in {folder}", flush=True)

    def plan(cluster, chance):
        without = [kind for name, kind in kinds.items() if given.only and name not in given.only]
        if not cluster.disk.mounted:
            without.append(faults.fill_disk)
            print("SKIPPED: the full disk, which needs the right to mount a small one", flush=True)
        return given.requests, faults.schedule(chance, given.faults, without)

    phases = () if given.only else (killed_hops_resume, rolling_restart, flood)
    broken = uvloop.run(run(folder / "real", given, True, plan, *phases))
    print(*broken[:40], sep="\n")
    if not given.only:
        print("\nWithout message ids, which must fork:", flush=True)
        control = uvloop.run(run(folder / "idless", given, False, lambda *_: (40, [pause_the_writers] * 2)))
        if not any("forked" in fault for fault in control):
            broken.append("the harness saw no fork without message ids")
    print("FAILED" if broken else "PASSED")
    if not broken:
        shutil.rmtree(folder)
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main())
