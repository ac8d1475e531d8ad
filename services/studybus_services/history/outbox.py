"""Messages written in the transaction that causes them, and published until the bus has them."""

import asyncio
import datetime as dt
import json
import secrets
from dataclasses import dataclass, replace

import sqlalchemy as sa

from studybus.bus import subjects
from studybus.bus.link import Link, Outgoing
from studybus.storage.database import Database
from studybus.storage.prepared import Prepared
from studybus_services.history.tables import outbox

_ADD = Prepared(outbox.insert())
_REMOVE = Prepared(outbox.delete().where(outbox.c.learner == sa.bindparam("who"), outbox.c.id == sa.bindparam("which")))
_LEFT_BEHIND = dt.timedelta(seconds=4)


@dataclass(frozen=True)
class OutboxEntry:
    """One transaction's messages for one request, to be published in order."""

    learner: str
    id: str
    messages: list[Outgoing]


def post(connection: sa.Connection, learner: str, request: str, *messages: Outgoing) -> OutboxEntry:
    entry = OutboxEntry(learner, secrets.token_hex(16), list(messages))
    # Compact JSON holds no line break, so lines can frame it.
    lines = b"\n".join(json.dumps([each.subject, each.headers]).encode() + b"\n" + each.body for each in messages)
    row = {"learner": learner, "id": entry.id, "request": request, "created": dt.datetime.now(dt.UTC)}
    _ADD.run(connection, row | {"messages": lines})
    return entry


def unsent(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[OutboxEntry]:
    entries = []
    for row in connection.execute(sa.select(outbox).where(*conditions).order_by(outbox.c.created).limit(500)):
        lines = row.messages.split(b"\n")
        pairs = zip(map(json.loads, lines[::2]), lines[1::2], strict=True)
        messages = [Outgoing(row.learner, subject, body, headers) for (subject, headers), body in pairs]
        entries.append(OutboxEntry(row.learner, row.id, messages))
    return entries


def unsent_events(connection: sa.Connection, learner: str, request: str) -> list[OutboxEntry]:
    """What another sender still holds goes first, to keep the order. Not a handoff: its stream may be full."""
    entries = unsent(connection, outbox.c.learner == learner, outbox.c.request == request)
    handoff = subjects.handoffs("")
    return [replace(each, messages=[m for m in each.messages if not m.subject.startswith(handoff)]) for each in entries]


class Publisher:
    def __init__(self, db: Database, link: Link) -> None:
        self._db = db
        self._link = link
        self._sending: dict[str, asyncio.Task[None]] = {}
        self._sent: set[tuple[str, str]] = set()

    def send(self, entries: list[OutboxEntry]) -> asyncio.Task[None]:
        """In a task of its own: a full stream delays these entries alone, and no caller's timeout drops them."""
        task = asyncio.create_task(self._publish(entries))
        self._sending |= {entry.id: task for entry in entries}
        return task

    async def sweep(self) -> None:
        """Deletes what was published, in one transaction, and sends what a dead process left behind."""
        await self.forget_sent()
        before = dt.datetime.now(dt.UTC) - _LEFT_BEHIND
        for entry in await self._db.read(unsent, outbox.c.created < before):
            if entry.id not in self._sending and (entry.learner, entry.id) not in self._sent:
                self.send([entry])

    async def forget_sent(self) -> None:
        if sent := set(self._sent):
            rows = [{"who": learner, "which": entry} for learner, entry in sorted(sent)]
            await self._db.write(lambda connection: [_REMOVE.run(connection, row) for row in rows])
            self._sent -= sent

    def stop(self) -> None:
        for task in self._sending.values():
            task.cancel()

    async def _publish(self, entries: list[OutboxEntry]) -> None:
        try:
            for entry in entries:
                for message in entry.messages:
                    await self._link.store(message)
                self._sent.add((entry.learner, entry.id))
        finally:
            for entry in entries:
                self._sending.pop(entry.id, None)
