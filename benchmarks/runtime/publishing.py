"""The publisher's CPU for one message: through FastStream, and as the runtime sends it over the same connection."""

import time

from faststream.nats import NatsBroker

from benchmarks.findings import Finding, interleaved, ratios, sized, spread
from benchmarks.runtime.stage import default_bus, drive
from studybus.bus import subjects
from studybus.bus.link import Link, Outgoing
from studybus.bus.streams import EVENTS, declare_streams

ROUNDS, MESSAGES, AT_ONCE = 5, sized(4000, 1000), 16
BODY, STORED, LIVE = b"x" * 200, subjects.stored_events("me", "r", "agent"), subjects.events("me", "r", "delta")


async def measure():
    async with default_bus() as bus:
        broker = NatsBroker(bus.nats.url, logger=None, apply_types=False)
        link = await Link.over(await broker.connect())
        await declare_streams(link.js, bus.settings, update=False)
        ways = {
            "A message for a stream": (
                lambda n: broker.publish(BODY, STORED, stream=EVENTS, timeout=30),
                lambda n: link.store(Outgoing("me", STORED, BODY)),
            ),
            "A piece of draft text": (
                lambda n: broker.publish(BODY, LIVE),
                lambda n: link.connection.publish(LIVE, BODY),
            ),
        }
        findings = []
        for name, pair in ways.items():
            theirs, ours = await interleaved(ROUNDS, *(_microseconds(link, publish) for publish in pair))
            figure = f"FastStream {spread(theirs, 0)} µs; direct {spread(ours, 0)} µs"
            findings.append(Finding(name, f"{figure}; {spread(ratios(theirs, ours))} times"))
        await broker.stop()
    return findings


def _microseconds(link, publish):
    async def side():
        before = time.process_time()
        await drive(publish, MESSAGES, AT_ONCE)
        await link.connection.flush()
        return 1e6 * (time.process_time() - before) / MESSAGES

    return side
