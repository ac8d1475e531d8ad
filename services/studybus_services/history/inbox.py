"""What arrives for history on the bus, turned into transactions and their messages."""

import asyncio
import contextlib
import datetime as dt
import logging
from collections.abc import Callable
from typing import Concatenate, ParamSpec
from weakref import WeakValueDictionary

import sqlalchemy as sa
from nats.aio.msg import Msg
from opentelemetry.trace import SpanKind

from studybus import telemetry
from studybus.bus import subjects
from studybus.bus.events import read_stored, stored
from studybus.bus.handoffs import HopId, incoming
from studybus.bus.host import BusHost
from studybus.bus.retrying import TRANSIENT_ERRORS, retry
from studybus.bus.worker import abandon, place_of
from studybus.contracts.envelope import HISTORY
from studybus.contracts.events import AgentStatus, Control
from studybus.contracts.history import DeadLetter
from studybus.contracts.records import Usage, derived_id, is_id
from studybus.errors import NotFound, StudybusError, Unavailable
from studybus.storage.database import Database
from studybus_services.history import admission, lifecycle, records
from studybus_services.history.arrival import Arrival, read_arrival
from studybus_services.history.outbox import OutboxEntry, Publisher

log = logging.getLogger(__name__)
Arguments = ParamSpec("Arguments")
_OPENING_SECONDS = 3


class Inbox:
    def __init__(self, host: BusHost, db: Database, terms: admission.Terms) -> None:
        self._host = host
        self._db = db
        self._terms = terms
        self._turns = WeakValueDictionary[str, asyncio.Lock]()
        self.publisher = Publisher(db, host.link)

    async def on_request(self, message: Msg) -> None:
        learner, headers, stamp = message.subject.rsplit(".", 1)[1], message.headers or {}, message.metadata
        body = b""
        with contextlib.suppress(NotFound):
            body = await self._host.link.unpack(learner, message) if is_id(learner) else message.data
        fallback_id = derived_id(stamp.sequence.stream, stamp.timestamp)
        arrival = read_arrival(learner, body, headers, stamp.timestamp.astimezone(dt.UTC), fallback_id)
        given = next((value for name, value in headers.items() if name.lower() == subjects.TRACEPARENT), None)
        attributes: telemetry.Attributes = {"studybus.request": arrival.id, "messaging.system.name": "nats"}
        with telemetry.span("request", attributes, parent=given, kind=SpanKind.CONSUMER):
            traceparent = telemetry.traceparent() or telemetry.new_traceparent(given)
            if is_id(learner):
                await self._open(arrival, traceparent)
                await self._host.link.release(learner, message.headers)
            elif len(learner) < 256 and learner not in "*>":
                await self._host.link.store(stored(learner, admission.refusal(arrival, traceparent)), wait_seconds=30)

    async def on_hop(self, message: Msg) -> None:
        hop, parent = HopId.read(message.headers), (message.headers or {}).get(subjects.TRACEPARENT)
        if hop is None:
            return
        try:
            held = await incoming(self._host.link, hop, message)
            name = held.envelope.errand.type if held.envelope.errand else "hop"
            attributes: telemetry.Attributes = {"studybus.request": hop.request, "studybus.hop": hop.hop}
            with telemetry.span(f"{name} history", attributes, parent=parent, kind=SpanKind.CONSUMER):
                onward = telemetry.traceparent() or parent
                await retry(lambda: self._apply(hop.learner, lifecycle.apply_hop, held, onward))
            await self._host.link.release(hop.learner, message.headers)
        except NotFound:
            return  # A repeat: its body was released when the hop was first done.
        except Unavailable:
            raise
        except Exception as error:
            log.exception("Hop %d of request %s failed", hop.hop, hop.request)
            await abandon(self._host, HISTORY, hop, message, place_of(error))

    async def on_control(self, message: Msg) -> None:
        learner, request = message.subject.split(".")[-2:]
        try:
            order = Control.model_validate_json(message.data)
            await retry(lambda: self.control(learner, request, order))
        except Unavailable:
            raise
        except (ValueError, StudybusError) as error:
            log.info("Ignored a control message: %s", getattr(error, "code", "invalid"))

    async def control(self, learner: str, request: str, order: Control) -> None:
        if not (is_id(learner) and is_id(request)):
            raise NotFound("There is no such request.")
        usage = await self.usage(learner, request) if order.action == "cancel" else Usage()
        # A cancel can overtake its request, which comes by another stream.
        for _ in range(_OPENING_SECONDS * 5):
            with contextlib.suppress(NotFound):
                return await self._apply(learner, lifecycle.control, learner, request, order, usage)
            await asyncio.sleep(0.2)
        return await self._apply(learner, lifecycle.control, learner, request, order, usage)

    async def abandon(self, learner: str, letter: DeadLetter) -> None:
        await self._apply(learner, lifecycle.abandon, learner, letter, await self.usage(learner, letter.request))

    async def end_overdue(self) -> None:
        for learner, request in await self._db.read(records.overdue):
            try:
                usage = await self.usage(learner, request)
                self.publisher.send(await self._db.write(lifecycle.expire, self._terms, learner, request, usage))
            except TRANSIENT_ERRORS:
                raise
            except Exception:
                log.exception("Request %s could not be ended", request)

    async def _open(self, arrival: Arrival, traceparent: str) -> None:
        line = f"{arrival.learner}/new"
        try:
            await retry(lambda: self._apply(line, admission.open_request, arrival, traceparent))
        except Unavailable:
            raise
        except Exception as error:
            log.exception("Request %s could not be opened", arrival.id)
            fault = f"The request could not be stored ({type(error).__name__})."
            refused = Arrival(arrival.learner, arrival.id, arrival.received, fault=fault)
            await self._apply(line, admission.open_request, refused, traceparent)

    async def _apply(
        self,
        line: str,
        change: Callable[Concatenate[sa.Connection, admission.Terms, Arguments], list[OutboxEntry]],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> None:
        # One change a line is at the database at a time, so a learner's flood delays only their own new requests.
        async with self._turns.setdefault(line, asyncio.Lock()):
            entries = await self._db.write_briefly(lambda connection: change(connection, self._terms, *args, **kwargs))
        if entries:
            # The outbox has them now. A bus that is full must not keep the message that caused them from its ack.
            await asyncio.wait([self.publisher.send(entries)], timeout=3)

    async def usage(self, learner: str, request: str) -> Usage:
        """What the hops that finished have spent, for a request that ends with no envelope in hand."""
        events = await read_stored(self._host.link.js, learner, request)
        return sum((event.usage for event in events if isinstance(event, AgentStatus) and event.usage), Usage())
