"""Each fault happens, lasts a while and is mended. It returns what it did."""

import asyncio
import signal

from nats.js.errors import APIError

from studybus.bus import streams
from studybus.bus.retrying import retry


async def kill_service(cluster, chance):
    replica = chance.choice(cluster.replicas)
    replica.process.kill()
    await replica.exited()
    await replica.start()
    return f"kill -9 {replica.name}"


async def kill_both_replicas(cluster, chance):
    name = chance.choice(cluster.replicas).name
    both = [replica for replica in cluster.replicas if replica.name == name]
    for replica in both:
        replica.process.kill()
        await replica.exited()
    await asyncio.gather(*(replica.start() for replica in both))
    return f"kill -9 every {name}"


async def pause_service(cluster, chance):
    # Mostly past the ack timeout, so that the other replica takes over hops that this one will then finish too.
    replica, seconds = chance.choice(cluster.replicas), chance.uniform(5, 9)
    await pause(replica, seconds)
    return f"pause {replica.name} for {seconds:.0f} s"


async def pause(replica, seconds):
    replica.process.send_signal(signal.SIGSTOP)
    await asyncio.sleep(seconds)
    replica.process.send_signal(signal.SIGCONT)


async def roll_service(cluster, chance):
    replica = chance.choice(cluster.replicas)
    await roll(replica)
    return f"roll {replica.name}"


async def roll(replica):
    replica.process.terminate()
    await replica.exited()
    await replica.start()


async def kill_nats(cluster, chance):
    cluster.bus.nats.kill()
    await asyncio.sleep(chance.uniform(0, 2))
    await cluster.bus.nats.start()
    await asyncio.sleep(1)
    return "kill -9 nats"


async def restart_database(cluster, chance):
    await asyncio.to_thread(cluster.postgres.crash)
    await asyncio.sleep(chance.uniform(0, 2))
    await asyncio.to_thread(cluster.postgres.start)
    return "crash and restart the database"


async def refuse_writes(cluster, chance):
    for state, seconds in (("on", chance.uniform(1, 3)), ("off", 0)):
        for statement in (f"ALTER SYSTEM SET default_transaction_read_only = {state}", "SELECT pg_reload_conf()"):
            await asyncio.to_thread(cluster.postgres.execute, statement)
        await asyncio.sleep(seconds)
    return "make the database read-only"


async def fill_stream(cluster, chance):
    js = cluster.bus.client.link.js
    name, subject = chance.choice(
        [(streams.HANDOFFS, "studybus.internal.handoff.filler"), (streams.REQUESTS, "studybus.v1.requests.filler")]
    )
    info = await retry(lambda: js.stream_info(name))
    await retry(lambda: js.update_stream(info.config.evolve(max_bytes=info.state.bytes + 2**20)))
    size = 2**18
    while size > 128:  # Past this, nats-server 2.9 makes room by dropping its oldest message.
        try:
            await js.publish(subject, b"x" * size, timeout=30)
        except APIError:
            size //= 2
    await asyncio.sleep(chance.uniform(1, 3))
    await retry(lambda: js.update_stream(info.config))
    return f"fill {name}"


async def cut_model_streams(cluster, chance):
    await _trouble(cluster, "cut", chance.uniform(0.5, 3))
    return "cut model streams"


async def storm_with_429(cluster, chance):
    await _trouble(cluster, "429", chance.uniform(0.5, 4))
    return "storm with 429s"


async def _trouble(cluster, kind, seconds):
    cluster.model.trouble = kind
    await asyncio.sleep(seconds)
    cluster.model.trouble = None


KINDS = (
    kill_service,
    pause_service,
    kill_nats,
    restart_database,
    fill_stream,
    refuse_writes,
    cut_model_streams,
    storm_with_429,
    roll_service,
    kill_both_replicas,
)


def schedule(chance, count):
    """Every kind once in each ten, in a seeded order."""
    rounds = [chance.sample(KINDS, len(KINDS)) for _ in range(-(-count // len(KINDS)))]
    return [fault for each in rounds for fault in each][:count]
