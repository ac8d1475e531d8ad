"""Requests and controls that were published into the gap that a cut left, and so were never delivered."""

import asyncio
import contextlib
import datetime as dt

import sqlalchemy as sa
from nats.aio.msg import Msg
from nats.js import JetStreamContext

from studybus.bus import streams
from studybus.bus.events import last_seq
from studybus.contracts.records import is_id
from studybus.storage.database import Database
from studybus_services.history.arrival import read_arrival
from studybus_services.history.inbox import Inbox
from studybus_services.history.rereading import reread
from studybus_services.history.tables import requests


class Unread:
    """Taking a message twice changes nothing, so all since the store was last whole are read again."""

    def __init__(self, js: JetStreamContext, db: Database, inbox: Inbox) -> None:
        self._js = js
        self._db = db
        self._inbox = inbox
        self._takers = {streams.REQUESTS: self._open_new, streams.CONTROLS: self._control}
        self._since: dict[str, dt.datetime] = {}

    def mark(self, since: dt.datetime, *only: str) -> None:
        for stream in only or self._takers:
            self._since[stream] = min(since, self._since.get(stream, since))

    async def read_again(self) -> None:
        for stream, take in self._takers.items():
            if (since := self._since.pop(stream, None)) is None:
                continue
            try:
                async with contextlib.aclosing(reread(self._js, stream, since)) as batches:
                    async for batch in batches:
                        await take([each for each in batch if streams.FILLER not in (each.headers or ())])
                        since = batch[-1].metadata.timestamp
            except Exception:
                self.mark(since, stream)
                raise

    async def _open_new(self, messages: list[Msg]) -> None:
        """Nearly all are open already, which one query tells."""
        named = [(name_of(each), each) for each in messages]
        known = await self._db.read(_known, [name for name, _ in named if all(map(is_id, name))])
        await asyncio.gather(*(self._open(name, each) for name, each in named if name not in known))

    async def _open(self, name: tuple[str, str], message: Msg) -> None:
        """Not one that has run: the database may be an older one, from a backup."""
        if not (all(map(is_id, name)) and await last_seq(self._js, *name, "finished")):
            await self._inbox.on_request(message)

    async def _control(self, messages: list[Msg]) -> None:
        for message in messages:
            await self._inbox.on_control(message)


def name_of(message: Msg) -> tuple[str, str]:
    learner = message.subject.rsplit(".", 1)[1]
    return learner, read_arrival(learner, message.data, message.headers or {}, message.metadata.timestamp, "").id


def _known(connection: sa.Connection, names: list[tuple[str, str]]) -> set[tuple[str, str]]:
    name = (requests.c.learner, requests.c.id)
    return {(row.learner, row.id) for row in connection.execute(sa.select(*name).where(sa.tuple_(*name).in_(names)))}
