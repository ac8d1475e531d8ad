"""Taking a learner's messages out of the streams."""

import contextlib
from collections.abc import Callable

from nats.js.api import RawStreamMsg
from nats.js.errors import APIError, NotFoundError

from studybus.bus import streams, subjects
from studybus.bus.handoffs import HopId
from studybus.bus.link import Link


async def scrub_events(link: Link, learner: str, request: str) -> None:
    await link.js.purge_stream(streams.EVENTS, subject=subjects.stored_events(learner, request, "*"))


async def scrub_learner(link: Link, learner: str) -> None:
    def is_theirs(message: RawStreamMsg) -> bool:
        hop = HopId.read(message.headers)
        return hop is not None and hop.learner == learner

    await _delete(link, streams.REQUESTS, subjects.requests(learner))
    await _delete(link, streams.CONTROLS, subjects.control(learner, "*"))
    await _delete(link, streams.HANDOFFS, subjects.handoffs("*"), is_theirs)
    await _delete(link, streams.EVENTS, subjects.stored_events(learner, "*", "*"))
    await _delete(link, f"KV_{streams.ENDED}", f"$KV.{streams.ENDED}.{learner}.*")
    for name in await link.blobs.names(learner):
        await link.blobs.delete(learner, name)


async def _delete(link: Link, stream: str, subject: str, chosen: Callable[[RawStreamMsg], bool] | None = None) -> None:
    # One by one, which also overwrites the bytes. A purge would disturb the consumers of other learners' work.
    seq, last = 1, (await link.js.stream_info(stream)).state.last_seq
    while seq <= last:
        try:
            message = await link.js.get_msg(stream, seq, subject, next=True)
        except NotFoundError:
            return
        seq = message.seq or seq
        if chosen is None or chosen(message):
            with contextlib.suppress(APIError):  # It aged out meanwhile.
                await link.js.delete_msg(stream, seq)
        seq += 1
