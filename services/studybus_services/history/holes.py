"""Messages that a cut took out of the middle of a stream, while a consumer still awaits their acks.

nats-server 2.9.10 tries to deliver each again for as long as the stream would have kept it, and after every try
sleeps until a new message comes. On a quiet bus, the consumer's real work is then never reached.
"""

import contextlib
import logging

from nats.js import JetStreamContext

from studybus.bus import streams
from studybus.bus.link import Link
from studybus_services.history.rereading import reread

log = logging.getLogger(__name__)


async def close_holes(link: Link) -> None:
    """Acks what is no longer there, which is harmless where it was not awaited."""
    for stream in (streams.REQUESTS, streams.CONTROLS, streams.HANDOFFS):
        waiting = [
            (each.name, each.config.filter_subject, each.ack_floor.stream_seq, each.delivered)
            for each in await link.js.consumers_info(stream)
            if each.num_ack_pending and each.config.filter_subject and each.ack_floor and each.delivered
        ]
        holes = await _holes(link.js, stream, min(floor for _, _, floor, _ in waiting)) if waiting else []
        for name, subject, floor, reach in waiting:
            if gone := [seq for seq in holes if floor < seq <= reach.stream_seq]:
                log.info("The consumer %s need not wait for %d lost messages", name, len(gone))
                *acks, last = (f"$JS.ACK.{stream}.{name}.1.{seq}.{reach.consumer_seq}.0.0" for seq in gone)
                for ack in acks:
                    await link.connection.publish(ack)
                await link.connection.request(last, timeout=5)  # They are taken in turn, so this confirms them all.
                # Only a new message wakes it.
                await link.js.publish(subject.replace("*", "~"), headers={streams.FILLER: "1"})


async def _holes(js: JetStreamContext, stream: str, after: int) -> list[int]:
    """The server counts them, but does not list those that lie between two of its files."""
    state, holes = (await js.stream_info(stream)).state, list[int]()
    if state.num_deleted:
        expected = max(after + 1, state.first_seq)
        async with contextlib.aclosing(reread(js, stream, expected, headers_only=True)) as batches:
            async for batch in batches:
                for seq in (each.metadata.sequence.stream for each in batch):
                    holes += range(expected, seq)
                    expected = seq + 1
    return holes
