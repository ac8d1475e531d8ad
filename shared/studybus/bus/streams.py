"""The streams, buckets and consumers, and making them exist."""

import asyncio
import logging
from collections.abc import Iterable

from nats.js import JetStreamContext, api
from nats.js.errors import NotFoundError

from studybus.bus import metrics, subjects
from studybus.bus.settings import BusSettings, deadline_seconds
from studybus.settings import Settings

REQUESTS = "STUDYBUS_REQUESTS"
CONTROLS = "STUDYBUS_CONTROLS"
HANDOFFS = "STUDYBUS_HANDOFFS"
EVENTS = "STUDYBUS_EVENTS"
ENDED = "studybus_ended"
CARDS = "studybus_cards"
BLOBS = "studybus_blobs"
DAY = 86_400
FILLER = "Studybus-Filler"
"""The header of an empty message that stands in for one which the disk lost."""
_FILLER_SUBJECTS = {
    REQUESTS: subjects.requests("~"),
    CONTROLS: subjects.control("~", "~"),
    HANDOFFS: subjects.handoffs("~"),
}
_FILLERS_AT_ONCE = 500
_SILENT_NANOSECONDS = 10 * 10**9
log = logging.getLogger(__name__)


def request_life(settings: Settings) -> float:
    """How long a handoff, and the memory of its id, must last: well past the deadline."""
    return max(2 * deadline_seconds(settings), 1800)


def stream_configs(settings: Settings) -> list[api.StreamConfig]:
    bus, life = settings.group(BusSettings), request_life(settings)
    size = bus.stream_mb * 2**20

    def stream(name: str, *on: str, age: float, size: int, window: float = 120) -> api.StreamConfig:
        # A full stream refuses new work, where the default would drop work in flight.
        return api.StreamConfig(
            name=name,
            subjects=list(on),
            retention=api.RetentionPolicy.LIMITS,
            discard=api.DiscardPolicy.NEW,
            storage=api.StorageType.FILE,
            num_replicas=bus.stream_replicas,
            max_age=age,
            max_bytes=size,
            duplicate_window=window,
        )

    def bucket(name: str, age: float) -> api.StreamConfig:
        config = stream(f"KV_{name}", f"$KV.{name}.>", age=age, size=size // 64)
        return config.evolve(max_msgs_per_subject=1, allow_rollup_hdrs=True, discard=api.DiscardPolicy.OLD)

    events = stream(EVENTS, subjects.stored_events("*", "*", "*"), age=bus.event_days * DAY, size=size // 2)
    republish = api.RePublish(src="studybus.internal.events.>", dest="studybus.v1.events.>")
    blobs = stream(f"OBJ_{BLOBS}", f"$O.{BLOBS}.C.>", f"$O.{BLOBS}.M.>", age=max(life, DAY), size=size)
    return [
        stream(REQUESTS, subjects.requests("*"), age=DAY, size=size // 4),
        stream(CONTROLS, subjects.control("*", "*"), age=DAY, size=size // 64),
        stream(HANDOFFS, subjects.handoffs("*"), age=life, size=size, window=life),
        events.evolve(discard=api.DiscardPolicy.OLD, republish=republish, duplicate_window=min(life, DAY)),
        bucket(ENDED, life),
        bucket(CARDS, 7 * DAY),
        blobs.evolve(allow_rollup_hdrs=True),
    ]


def consumer_config(settings: Settings, name: str, subject: str) -> api.ConsumerConfig:
    bus = settings.group(BusSettings)
    return api.ConsumerConfig(
        durable_name=name,
        filter_subject=subject,
        deliver_subject=subjects.deliveries(name),
        deliver_group=name,
        ack_policy=api.AckPolicy.EXPLICIT,
        ack_wait=bus.ack_seconds,
        # The wrapper counts deliveries itself, so that someone is there to end the request.
        max_deliver=-1,
        max_ack_pending=bus.max_in_flight,
    )


async def declare_streams(js: JetStreamContext, settings: Settings, *, update: bool) -> None:
    """Only history and `studybus migrate` update, so that services with other settings do not undo each other."""
    for config in stream_configs(settings):
        try:
            info = await js.stream_info(str(config.name))
        except NotFoundError:
            await js.add_stream(config)
            continue
        current = info.config
        await _clear_if_unreadable(js, str(config.name), info.state)
        settable = ("max_age", "max_bytes", "duplicate_window", "num_replicas")
        if update and any(getattr(current, field) != getattr(config, field) for field in settable):
            await js.update_stream(config)


async def _clear_if_unreadable(js: JetStreamContext, stream: str, state: api.StreamState) -> None:
    """A stream that was cut to before its first message looks empty, but cannot read back what it stores next."""
    if not state.messages:
        if state.first_seq <= 1:
            return
        if stream not in _FILLER_SUBJECTS:
            await js.purge_stream(stream, seq=state.first_seq)  # Drops nothing that has come since.
            return
        # Where work may be arriving, the damage must show before anything is purged.
        await js.publish(_FILLER_SUBJECTS[stream], headers={FILLER: "1"})
    try:
        await js.get_msg(stream, state.first_seq)
    except NotFoundError:
        now = (await js.stream_info(stream)).state
        if now.messages and now.first_seq == state.first_seq:
            log.warning("The stream %s cannot be read, and is being repaired", stream)
            await js.purge_stream(stream, seq=max(now.last_seq + 1, now.first_seq))


async def declare_consumers(js: JetStreamContext, settings: Settings, agents: Iterable[str]) -> None:
    for agent in agents:
        await js.add_consumer(HANDOFFS, consumer_config(settings, agent, subjects.handoffs(agent)))


async def declare_everything(js: JetStreamContext, settings: Settings, agents: Iterable[str]) -> None:
    """With a consumer for each of `agents`, so that the backlog of one that is down can be seen."""
    await declare_streams(js, settings, update=True)
    await declare_consumers(js, settings, agents)
    await js.add_consumer(REQUESTS, consumer_config(settings, "requests", subjects.requests("*")))
    await js.add_consumer(CONTROLS, consumer_config(settings, "controls", subjects.control("*", "*")))


async def missing_messages(js: JetStreamContext, stream: str) -> int:
    """How far a consumer is past the stream's end, as after a power cut. It would skip that many new messages."""
    # The consumers first: the stream can only grow meanwhile.
    reached = max((each.delivered.stream_seq for each in await js.consumers_info(stream) if each.delivered), default=0)
    return max(reached - (await js.stream_info(stream)).state.last_seq, 0)


async def fill_gaps(js: JetStreamContext) -> bool:
    """Brings each stream up to its consumers with fillers, and says whether any was behind.

    Consumers keep what they know, and nothing is deleted, so any number of processes may do this at once.
    """
    filled = False
    for stream, subject in _FILLER_SUBJECTS.items():
        while missing := await missing_messages(js, stream):
            log.warning("The stream %s lost its last %d messages, and is being repaired", stream, missing)
            fillers = (js.publish(subject, headers={FILLER: "1"}) for _ in range(min(missing, _FILLERS_AT_ONCE)))
            await asyncio.gather(*fillers)
            filled = True
    return filled


async def measure_streams(js: JetStreamContext, settings: Settings) -> None:
    """Sets the streams' gauges. NATS exports no Prometheus metrics of its own."""
    for name in (str(config.name) for config in stream_configs(settings)):
        info = await js.stream_info(name)
        followers = (info.cluster and info.cluster.replicas) or []
        keeping_up = sum(not each.offline and (each.active or 0) < _SILENT_NANOSECONDS for each in followers)
        metrics.stream_missing.labels(name).set(max((info.config.num_replicas or 1) - 1 - keeping_up, 0))
        if info.config.discard == api.DiscardPolicy.NEW and info.config.max_bytes:
            metrics.stream_fill.labels(name).set(info.state.bytes / info.config.max_bytes)
