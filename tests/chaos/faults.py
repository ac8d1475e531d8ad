"""Each fault happens, lasts a while and is mended. It returns what it did. Faults on different parts may overlap."""

import asyncio
import contextlib
import os
import signal
import sqlite3
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from nats.js.errors import APIError

from studybus.bus import streams
from studybus.bus.retrying import TRANSIENT_ERRORS, retry
from studybus.registry import table_owners
from studybus.settings import Settings
from studybus.storage.archive import read_backup, write_backup
from tests.chaos.cluster import processes


async def kill_service(cluster, _load, chance):
    replica = chance.choice(cluster.replicas)
    async with replica.in_use:
        await _kill(replica)
    return f"kill -9 {replica.name}"


async def kill_both_replicas(cluster, _load, chance):
    name = chance.choice(cluster.replicas).name
    first, second = (replica for replica in cluster.replicas if replica.name == name)
    async with first.in_use, second.in_use:
        await asyncio.gather(_kill(first), _kill(second))
    return f"kill -9 every {name}"


async def _kill(replica):
    replica.process.kill()
    await replica.exited()
    await replica.start()


async def pause_service(cluster, _load, chance):
    # Mostly past the ack timeout, so that the other replica takes over hops that this one will then finish too.
    replica, seconds = chance.choice(cluster.replicas), chance.uniform(5, 9)
    await pause(replica, seconds)
    return f"pause {replica.name} for {seconds:.0f} s"


async def pause(replica, seconds):
    async with replica.in_use:
        replica.signal(signal.SIGSTOP)
        await asyncio.sleep(seconds)
        replica.signal(signal.SIGCONT)


async def roll_service(cluster, _load, chance):
    replica = chance.choice(cluster.replicas)
    await roll(replica)
    return f"roll {replica.name}"


async def roll(replica):
    async with replica.in_use:
        replica.process.terminate()
        await replica.exited()
        await replica.start()


async def kill_nats(cluster, _load, chance):
    async with cluster.nats_in_use:
        cluster.bus.nats.kill()
        await asyncio.sleep(chance.uniform(0, 2))
        await _start_nats(cluster)
    return "kill -9 nats"


async def _start_nats(cluster):
    await cluster.bus.nats.start()
    await asyncio.sleep(1)


async def cut_store(cluster, load, chance):
    """A power cut at the bus: each block keeps what was synced and any part of the rest. Consumers remember it all."""
    async with cluster.nats_in_use:
        blocks = cluster.bus.nats.folder.rglob
        began, synced = time.monotonic(), {}
        for block in blocks("*.blk"):
            with contextlib.suppress(FileNotFoundError):
                synced[block] = block.stat().st_size
        await asyncio.sleep(chance.uniform(0.3, 1.5))
        cluster.bus.nats.kill()
        cluster.cuts.append((began, time.monotonic()))
        for block in sorted(blocks("*.blk")):
            size = block.stat().st_size
            os.truncate(block, chance.randint(min(synced.get(block, 0), size), size))
        await _start_nats(cluster)
        await load.send_again_since(began)
    return "cut the bus's store short"


async def fill_disk(cluster, _load, chance):
    async with cluster.nats_in_use:
        with cluster.disk.full():
            with contextlib.suppress(*TRANSIENT_ERRORS):
                await _fill(cluster.bus.client.link.js, "studybus.v1.requests.~", 1024, timeout=1)
            await asyncio.sleep(chance.uniform(0, 2))
        cluster.bus.nats.kill()  # Its store may hang for good, so `studybus up` does the same.
        await _start_nats(cluster)
    return "fill the bus's disk"


async def fill_stream(cluster, _load, chance):
    js = cluster.bus.client.link.js
    name, subject = chance.choice(
        [(streams.HANDOFFS, "studybus.internal.handoff.~"), (streams.REQUESTS, "studybus.v1.requests.~")]
    )
    async with cluster.nats_in_use:
        info = await retry(lambda: js.stream_info(name))

        async def shrink_and_fill():
            used = (await js.stream_info(name)).state.bytes
            await js.update_stream(info.config.evolve(max_bytes=used + 2**20))
            return await _fill(js, subject, 2**18, timeout=30)

        while not await retry(shrink_and_fill):
            pass  # History, repairing the bus after an earlier fault, gave the stream its own size back.
        await asyncio.sleep(chance.uniform(1, 3))
        await retry(lambda: js.update_stream(info.config))
    return f"fill {name}"


async def _fill(js, subject, size, timeout):
    """False if the stream takes far more than it was left room for."""
    taken = 0
    while size > 128:  # Past this, nats-server 2.9 makes room by dropping its oldest message.
        try:
            await js.publish(subject, b"x" * size, timeout=timeout, headers={streams.FILLER: "1"})
        except APIError:
            size //= 2
        else:
            taken += size
            if taken > 2**21:
                return False
    return True


async def restart_database(cluster, _load, chance):
    async with cluster.database_in_use:
        await asyncio.to_thread(cluster.postgres.crash)
        await asyncio.sleep(chance.uniform(0, 2))
        await asyncio.to_thread(cluster.postgres.start)
    return "crash and restart the database"


async def refuse_writes(cluster, _load, chance):
    async with cluster.database_in_use:
        for state, seconds in (("on", chance.uniform(1, 3)), ("off", 0)):
            for statement in (f"ALTER SYSTEM SET default_transaction_read_only = {state}", "SELECT pg_reload_conf()"):
                await asyncio.to_thread(cluster.postgres.execute, statement)
            await asyncio.sleep(seconds)
    return "make the database read-only"


async def back_up_and_restore(cluster, load, chance):
    learner = chance.choice(load.learners)
    async with cluster.database_in_use:
        with ProcessPoolExecutor(1, processes) as apart:
            requests, faults = await asyncio.wrap_future(apart.submit(_restored, cluster.bus.values, learner))
    load.faults += faults
    return f"back up {learner} at work, and restore {requests} requests"


def _restored(values, learner):
    settings = Settings.load(values)
    owners = table_owners(["history", "library", "reviewer"])
    with tempfile.TemporaryDirectory() as home:
        write_backup(settings, owners, Path(home, "backup.zip"), learner)
        read_backup(Settings.load({"STUDYBUS_HOME": home}), owners, Path(home, "backup.zip"))
        with contextlib.closing(sqlite3.connect(Path(home, "history.sqlite3"))) as restored:
            restored.execute("ATTACH ? AS reviewer", [str(Path(home, "reviewer.sqlite3"))])
            wrong = (
                "history_requests WHERE state != 'ended'",
                "reviewer_tries WHERE quiz NOT IN (SELECT id FROM history_artifacts)",
            )
            faults = [
                f"a restored home has {rows}" for rows in wrong if restored.execute(f"SELECT 1 FROM {rows}").fetchone()
            ]
            return restored.execute("SELECT count(*) FROM history_requests").fetchone()[0], faults


async def cut_model_streams(cluster, _load, chance):
    await _trouble(cluster, "cut", chance.uniform(0.5, 3))
    return "cut model streams"


async def storm_with_429(cluster, _load, chance):
    await _trouble(cluster, "429", chance.uniform(0.5, 4))
    return "storm with 429s"


async def _trouble(cluster, kind, seconds):
    async with cluster.model_in_use:
        cluster.model.trouble = kind
        await asyncio.sleep(seconds)
        cluster.model.trouble = None


# A schedule too short for them all has the first of these.
KINDS = (
    kill_service,
    cut_store,
    fill_disk,
    back_up_and_restore,
    pause_service,
    kill_nats,
    restart_database,
    fill_stream,
    cut_model_streams,
    kill_both_replicas,
    refuse_writes,
    storm_with_429,
    roll_service,
)
_MORE_OFTEN = (kill_service,) * 4 + (pause_service, roll_service, kill_both_replicas)


def schedule(chance, count, without=()):
    """Every kind in each twenty, in a seeded order."""
    kinds = [kind for kind in (*KINDS, *_MORE_OFTEN) if kind not in without]
    rounds = (kinds[: count - first] for first in range(0, count, len(kinds)))
    return [fault for each in rounds for fault in chance.sample(each, len(each))]
