"""Which services answer just now, and how much waits for each."""

import asyncio
import contextlib
from dataclasses import dataclass

from nats.errors import NoRespondersError

from studybus.bus import subjects
from studybus.bus.link import Link
from studybus.bus.streams import HANDOFFS, REQUESTS
from studybus.contracts.envelope import HISTORY
from studybus.contracts.records import Record


class Presence(Record):
    name: str
    pid: int
    engine: str


@dataclass(frozen=True)
class Queue:
    backlog: int
    listening: bool
    oldest: int
    """No message before this sequence still waits."""


async def ping(link: Link, service: str, seconds: float = 2) -> Presence | None:
    with contextlib.suppress(NoRespondersError, asyncio.TimeoutError):
        return Presence.model_validate_json((await link.connection.request(subjects.ping(service), b"", seconds)).data)
    return None


async def has_process(link: Link, service: str) -> bool:
    """One that is starting, draining or stalled counts: it hears a ping, though it does not answer."""
    try:
        await link.connection.request(subjects.ping(service), b"", 1)
    except NoRespondersError:
        return False
    except TimeoutError:
        pass
    return True


async def queues(link: Link) -> dict[str, Queue]:
    """By agent. History's includes the requests that it has yet to open."""
    unopened = sum(
        (each.num_pending or 0) + (each.num_ack_pending or 0) for each in await link.js.consumers_info(REQUESTS)
    )
    return {
        consumer.name: Queue(
            backlog=(consumer.num_pending or 0)
            + (consumer.num_ack_pending or 0)
            + unopened * (consumer.name == HISTORY),
            listening=bool(consumer.push_bound),
            oldest=(consumer.ack_floor.stream_seq if consumer.ack_floor else 0) + 1,
        )
        for consumer in await link.js.consumers_info(HANDOFFS)
    }
