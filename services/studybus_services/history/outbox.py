"""Messages written in the transaction that causes them, and published until the bus has them."""

import asyncio
import datetime as dt
import json
import uuid
from dataclasses import dataclass

import sqlalchemy as sa

from studybus.bus.link import Link, Outgoing
from studybus.storage.database import Database
from studybus_services.history.tables import outbox

_ADD = outbox.insert()
_REMOVE = outbox.delete().where(outbox.c.learner == sa.bindparam("who"), outbox.c.id == sa.bindparam("which"))
_LEFT_BEHIND = dt.timedelta(seconds=4)


@dataclass(frozen=True)
class Letter:
    """One transaction's messages for one request, to be published in order."""

    learner: str
    id: str
    messages: list[Outgoing]


def post(connection: sa.Connection, learner: str, request: str, *messages: Outgoing) -> Letter:
    letter = Letter(learner, uuid.uuid4().hex, list(messages))
    # Compact JSON holds no line break, so lines can frame it.
    lines = b"\n".join(json.dumps([each.subject, each.headers]).encode() + b"\n" + each.body for each in messages)
    row = {"learner": learner, "id": letter.id, "request": request, "created": dt.datetime.now(dt.UTC)}
    connection.execute(_ADD, row | {"messages": lines})
    return letter


def unsent(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Letter]:
    letters = []
    for row in connection.execute(sa.select(outbox).where(*conditions).order_by(outbox.c.created).limit(500)):
        lines = row.messages.split(b"\n")
        pairs = zip(map(json.loads, lines[::2]), lines[1::2], strict=True)
        messages = [Outgoing(row.learner, subject, body, headers) for (subject, headers), body in pairs]
        letters.append(Letter(row.learner, row.id, messages))
    return letters


class Courier:
    def __init__(self, db: Database, link: Link) -> None:
        self._db = db
        self._link = link
        self._sending: dict[str, asyncio.Task[None]] = {}
        self._sent: set[tuple[str, str]] = set()

    def send(self, letters: list[Letter]) -> asyncio.Task[None]:
        """In a task of its own: a full stream delays these letters alone, and no caller's timeout drops them."""
        task = asyncio.create_task(self._publish(letters))
        self._sending |= {letter.id: task for letter in letters}
        return task

    async def sweep(self) -> None:
        """Deletes what was published, in one transaction, and sends what a dead process left behind."""
        await self.forget_sent()
        before = dt.datetime.now(dt.UTC) - _LEFT_BEHIND
        for letter in await self._db.read(unsent, outbox.c.created < before):
            if letter.id not in self._sending and (letter.learner, letter.id) not in self._sent:
                self.send([letter])

    async def forget_sent(self) -> None:
        if sent := set(self._sent):
            rows = [{"who": learner, "which": letter} for learner, letter in sorted(sent)]
            await self._db.write(lambda connection: connection.execute(_REMOVE, rows).close())
            self._sent -= sent

    def stop(self) -> None:
        for task in self._sending.values():
            task.cancel()

    async def _publish(self, letters: list[Letter]) -> None:
        try:
            for letter in letters:
                for message in letter.messages:
                    await self._link.store(message)
                self._sent.add((letter.learner, letter.id))
        finally:
            for letter in letters:
                self._sending.pop(letter.id, None)
