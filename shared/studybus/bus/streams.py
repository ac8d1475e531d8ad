"""The streams, buckets and consumers, and making them exist."""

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
_SILENT_NANOSECONDS = 10 * 10**9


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
            current = (await js.stream_info(str(config.name))).config
        except NotFoundError:
            await js.add_stream(config)
            continue
        settable = ("max_age", "max_bytes", "duplicate_window", "num_replicas")
        if update and any(getattr(current, field) != getattr(config, field) for field in settable):
            await js.update_stream(config)


async def declare_consumers(js: JetStreamContext, settings: Settings, agents: Iterable[str]) -> None:
    for agent in agents:
        await js.add_consumer(HANDOFFS, consumer_config(settings, agent, subjects.handoffs(agent)))


async def declare_everything(js: JetStreamContext, settings: Settings, agents: Iterable[str]) -> None:
    """With a consumer for each of `agents`, so that the backlog of one that is down can be seen."""
    await declare_streams(js, settings, update=True)
    await declare_consumers(js, settings, agents)
    await js.add_consumer(REQUESTS, consumer_config(settings, "requests", subjects.requests("*")))
    await js.add_consumer(CONTROLS, consumer_config(settings, "controls", subjects.control("*", "*")))


async def measure_streams(js: JetStreamContext, settings: Settings) -> None:
    """Sets the streams' gauges. NATS exports no Prometheus metrics of its own."""
    for name in (str(config.name) for config in stream_configs(settings)):
        info = await js.stream_info(name)
        followers = (info.cluster and info.cluster.replicas) or []
        keeping_up = sum(not each.offline and (each.active or 0) < _SILENT_NANOSECONDS for each in followers)
        metrics.stream_missing.labels(name).set(max((info.config.num_replicas or 1) - 1 - keeping_up, 0))
        if info.config.discard == api.DiscardPolicy.NEW and info.config.max_bytes:
            metrics.stream_fill.labels(name).set(info.state.bytes / info.config.max_bytes)
