"""A request's events in order, each stored one exactly once, across a lost connection."""

import contextlib
import math
from collections.abc import AsyncGenerator, Awaitable, Callable

from nats.errors import SlowConsumerError

from studybus import disk
from studybus.bus import subjects
from studybus.bus.calls import make_call
from studybus.bus.events import parse_event
from studybus.bus.link import Link
from studybus.bus.retrying import TRANSIENT_ERRORS
from studybus.contracts.envelope import HISTORY
from studybus.contracts.events import AnyEvent, Waiting
from studybus.contracts.history import REPLAY, Replay, ReplayQuery
from studybus.errors import Unavailable

# After this many quiet seconds the store is asked, in case an event was missed. The first look finds the outcome
# of an old request, whose events the stream has let go.
_FIRST_LOOK, _LATER_LOOKS = 2, 15
_UNTOLD_SECONDS = 3


async def follow(
    link: Link, learner: str, request: str, after: int = 0, send: Callable[[], Awaitable[bool]] | None = None
) -> AsyncGenerator[AnyEvent, None]:
    """`send` publishes the request once we listen, and says whether it may have events already."""
    connection = link.connection
    live = await connection.subscribe(subjects.events(learner, request, "*"))
    try:
        reconnects, quiet = connection.stats["reconnects"], 0
        behind = await send() if send else True
        look_after, began_after = _FIRST_LOOK, after
        while True:
            if behind:
                reconnects, quiet = connection.stats["reconnects"], 0
                try:
                    missed = await replay(link, learner, request, after, _UNTOLD_SECONDS)
                except Unavailable as error:
                    on = "disk" if disk.was_full(error) else HISTORY if connection.is_connected else "nats"
                    yield Waiting(request=request, on=on)
                    missed = await replay(link, learner, request, after, math.inf)
                for event in missed.events:
                    after = event.seq or after
                    yield event
                    if event.type == "finished":
                        return
                if missed.ended:
                    if after != began_after:  # After a cut, the end got the number of an event that we heard.
                        for event in (await replay(link, learner, request, after + 1, math.inf)).events:
                            yield event
                    return
            try:
                message = await live.next_msg(timeout=1)
            except (TimeoutError, SlowConsumerError):
                message, quiet = None, quiet + 1
            if connection.is_closed:
                raise Unavailable("The connection to the bus was closed.")
            behind = connection.stats["reconnects"] != reconnects or quiet >= look_after
            if message or behind:
                look_after = _LATER_LOOKS
            if message is None or behind:
                continue
            seq = int(message.headers["Nats-Sequence"]) if message.headers else None
            if seq is None or seq > after or (after != began_after and message.subject.endswith(".finished")):
                after, quiet = seq or after, 0
                yield (event := parse_event(message.data, seq))
                if event.type == "finished":
                    return
    finally:
        with contextlib.suppress(*TRANSIENT_ERRORS):
            await live.unsubscribe()


async def replay(link: Link, learner: str, request: str, after: int, wait_seconds: float) -> Replay:
    return await make_call(link, REPLAY, learner, ReplayQuery(request=request, after=after), wait_seconds)
