"""Repairing the bus after its store was cut short, and holding new requests while the disk is full.

Every step may be repeated, and taken by several replicas at once.
"""

import asyncio
import datetime as dt
import logging
import time
from collections import Counter
from collections.abc import Mapping

import sqlalchemy as sa
from nats.aio.msg import Msg
from nats.js import api

from studybus import disk
from studybus.bus import streams, subjects
from studybus.bus.host import BusHost
from studybus.bus.settings import BusSettings
from studybus.contracts.events import Waiting
from studybus.contracts.records import is_id
from studybus.registry import BUILT_IN_RECIPIENTS
from studybus.storage.database import Database
from studybus_services.history import stranded
from studybus_services.history.admission import Terms
from studybus_services.history.holes import close_holes
from studybus_services.history.inbox import Inbox
from studybus_services.history.stranded import Key, Running, Stored, Trail
from studybus_services.history.tables import requests
from studybus_services.history.unread import Unread, name_of

log = logging.getLogger(__name__)
_CLOCK_ERROR = dt.timedelta(seconds=2)
_UNSYNCED = dt.timedelta(minutes=2)
_ROUTINE_SECONDS = 5
_ASKING_SECONDS = 2
"""The least that a round takes when a question goes unanswered, with the pause before it."""


class Recovery:
    def __init__(self, host: BusHost, db: Database, terms: Terms, inbox: Inbox) -> None:
        self._host, self._link, self._js = host, host.link, host.link.js
        self._db = db
        self._terms = terms
        self._inbox = inbox
        self._reconnects = self._link.connection.stats["reconnects"]
        self._sound = dt.datetime.now(dt.UTC)
        """When the store was last known to be whole."""
        self._routine = time.monotonic()
        self.unread = Unread(self._js, db, inbox)
        self._suspects: set[Key] = set()
        self._started_again: set[Key] = set()
        self._unattended = Counter[Stored]()
        """For how many rounds in a row. Unlike a time, it does not grow during an outage."""
        self._ack_seconds = host.settings.group(BusSettings).ack_seconds
        self._has_room = asyncio.Event()
        self._has_room.set()

    async def start(self) -> None:
        """Before any request is opened, so that no handoff falls into a gap."""
        newest = await self._db.read(lambda connection: connection.scalar(sa.func.max(requests.c.received)))
        newest = newest or self._sound - dt.timedelta(seconds=streams.DAY)
        # With no gap to see, too: publishers or a replica that died since may have closed one.
        self.unread.mark(newest - _UNSYNCED, streams.REQUESTS)
        if await streams.missing_messages(self._js, streams.CONTROLS):
            self.unread.mark(newest, streams.CONTROLS)
        await self._repair()

    async def look_at_disk(self) -> None:
        if disk.is_full():
            self._has_room.clear()
        else:
            self._has_room.set()

    async def on_request(self, message: Msg) -> None:
        """While the disk is full a new request stays in its stream, and its publisher is told why."""
        if not self._has_room.is_set():
            learner, request = name_of(message)
            if request and is_id(learner):
                notice = Waiting(request=request, on="disk").model_dump_json().encode()
                await self._link.connection.publish(subjects.events(learner, request, "waiting"), notice)
            await self._has_room.wait()
        await self._inbox.on_request(message)

    async def recover(self) -> None:
        """One round. While all is well it only looks at the connection."""
        now, reconnects = dt.datetime.now(dt.UTC), self._link.connection.stats["reconnects"]
        if reconnects != self._reconnects or await self._is_cut():
            # Publishers may have closed a gap already, so every new connection is taken for a cut.
            try:
                await streams.declare_everything(self._js, self._host.settings, BUILT_IN_RECIPIENTS)
                await self._repair()
            finally:
                # Only now, or a message could fall into the gap behind the reading.
                self.unread.mark(self._sound - _CLOCK_ERROR)
            self._reconnects, self._sound = reconnects, now
            return
        if self._suspects:
            await self._rescue()
        else:
            self._unattended.clear()

    async def _is_cut(self) -> bool:
        """A cluster's stream can lose its end with no connection lost here."""
        if time.monotonic() - self._routine < _ROUTINE_SECONDS:
            return False
        self._routine, now = time.monotonic(), dt.datetime.now(dt.UTC)
        if await streams.fill_gaps(self._js):
            return True
        if self._link.connection.stats["reconnects"] == self._reconnects:
            self._sound = now
        return False

    async def _repair(self) -> None:
        await streams.fill_gaps(self._js)
        await close_holes(self._link)
        self._whole_after = (await self._js.stream_info(streams.HANDOFFS)).state.last_seq
        running = await self._db.read(stranded.running)
        self._trail = Trail(self._link, min((each.received for each in running.values()), default=self._sound))
        self._suspects, self._started_again = set(running), set()

    async def _rescue(self) -> None:
        """Watches the requests that ran during the damage, until each has moved on or ended."""
        # In this order, whatever was acked or sent has its successor in what is read next.
        consumers = {each.name: each for each in await self._js.consumers_info(streams.HANDOFFS)}
        running = await self._db.read(stranded.running)
        self._suspects &= running.keys()
        if self._suspects:
            await self._trail.read_on()
        watched = [running[key] for key in self._suspects if not running[key].in_outbox]
        await asyncio.gather(*(self._watch(seen, consumers) for seen in watched))

    async def _watch(self, seen: Running, consumers: Mapping[str, api.ConsumerInfo]) -> None:
        key = (seen.learner, seen.id)
        latest = self._trail.latest.get(key)
        acked, delivered = _reach(consumers.get(latest.consumer) if latest else None)
        if latest is None or latest.seq <= acked:
            await self._revive(seen, latest)
        elif latest.seq > self._whole_after and _can_resend(seen, latest):
            self._suspects.remove(key)
        elif latest.seq <= delivered and await stranded.is_unattended(self._link, latest):
            # A dead worker's message comes again after one ack timeout. Giving up needs more certainty than repeating.
            self._unattended[latest] += 1
            patience = self._ack_seconds * (2 if _can_resend(seen, latest) else 5)
            if self._unattended[latest] * _ASKING_SECONDS > patience:
                await self._revive(seen, latest)
        else:
            del self._unattended[latest]

    async def _revive(self, seen: Running, latest: Stored | None) -> None:
        key = (seen.learner, seen.id)
        if latest and _can_resend(seen, latest):
            log.warning("Request %s lost a handoff, and goes on from hop %d", seen.id, latest.hop)
            await stranded.resend(self._link, latest)
        elif latest is None and not seen.hop and key not in self._started_again:
            log.warning("Request %s lost every handoff, and starts again", seen.id)
            self._inbox.publisher.send(await self._db.write(stranded.start_again, self._terms, seen))
            self._started_again.add(key)
        else:
            log.warning("Request %s lost what it needs to go on", seen.id)
            usage = await self._inbox.usage(*key)
            self._inbox.publisher.send(await self._db.write(stranded.interrupt, self._terms, seen, usage))


def _can_resend(seen: Running, latest: Stored) -> bool:
    return latest.hop > seen.hop and not latest.is_resent


def _reach(consumer: api.ConsumerInfo | None) -> tuple[int, int]:
    """Up to where everything is acked, and up to where it is delivered."""
    if consumer is None or consumer.delivered is None or consumer.ack_floor is None:
        return 0, 0
    delivered = consumer.delivered.stream_seq
    return consumer.ack_floor.stream_seq if consumer.num_ack_pending else delivered, delivered
