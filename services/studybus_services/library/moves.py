"""Renaming courses and moving documents. Each move is stored with the change, and sent until all have followed."""

import asyncio
import contextlib
import datetime as dt
import logging
from typing import Any
from weakref import WeakValueDictionary

import sqlalchemy as sa

from studybus.agents.host import Host
from studybus.contracts.courses import FOLLOWERS, Move, course_key, follow_call
from studybus.contracts.documents import CourseSummary, Document, Relocation, Renaming
from studybus.errors import Failed, NotFound, Unavailable
from studybus.storage.database import Database
from studybus_services.library import lookups, store
from studybus_services.library.classes import roll
from studybus_services.library.placing import free_name
from studybus_services.library.tables import moves

_LEFT_TO_ITS_SENDER = dt.timedelta(seconds=15)
_log = logging.getLogger(__name__)


def rename_course(
    connection: sa.Connection, learner: str, renaming: Renaming, known_as: str | None = None
) -> CourseSummary:
    """A name that another course has joins the two. A class, `known_as` its old name, need hold no document."""
    store.lock_shelf(connection, learner)
    held = store.listed(connection, learner, renaming.name)
    respelt = course_key(renaming.name) == course_key(renaming.new_name)
    staying = [] if respelt else store.listed(connection, learner, renaming.new_name)
    if not (held or staying or known_as or roll.of_course(connection, learner, renaming.new_name)):
        raise NotFound(f"There is no course called {renaming.name}.")
    course = renaming.new_name if respelt else store.spelt(connection, learner, renaming.new_name)
    taken = {each.name for each in staying}
    for document in held:
        moved = _move(connection, learner, document, course, taken)
        taken.add(moved.name)
        if moved.name != document.name:
            note(connection, learner, of_document(document, moved))
    if held or known_as:
        note(connection, learner, Move(course=known_as or held[0].course, new_course=course))
    return CourseSummary(name=course, documents=len(taken))


def move_document(connection: sa.Connection, learner: str, relocation: Relocation) -> Document:
    store.lock_shelf(connection, learner)
    document = lookups.find_own(connection, learner, relocation)
    if course_key(document.course) == course_key(relocation.to):
        return document
    course = relocation.to and store.spelt(connection, learner, relocation.to)
    taken = {each.name for each in store.entries(connection, learner) if course_key(each.course) == course_key(course)}
    moved = _move(connection, learner, document, course, taken)
    note(connection, learner, of_document(document, moved))
    return moved


def of_document(old: Document, new: Document) -> Move:
    return Move(course=old.course, new_course=new.course, document=old.name, new_document=new.name, document_id=old.id)


def note(connection: sa.Connection, learner: str, move: Move) -> None:
    last = connection.scalar(sa.select(sa.func.max(moves.c.number)).filter_by(learner=learner)) or 0
    row = {"learner": learner, "number": last + 1, "move": move.model_dump_json(), "made": dt.datetime.now(dt.UTC)}
    connection.execute(moves.insert(), [{**row, "service": service} for service in FOLLOWERS])


def _move(connection: sa.Connection, learner: str, document: Document, course: str | None, taken: set[str]) -> Document:
    name = free_name(document.name, [document.course] if document.course else [], taken)
    return store.amend(connection, learner, document, course=course, name=name)


class MoveSender:
    def __init__(self, host: Host, db: Database) -> None:
        self._host = host
        self._db = db
        self._turns = WeakValueDictionary[str, asyncio.Lock]()

    async def send(self, learner: str) -> None:
        """A service that is down gets its moves later."""
        async with self._turns.setdefault(learner, asyncio.Lock()):
            if rows := await self._db.read(_unsent, learner):
                queues = ([row for row in rows if row.service == service] for service in FOLLOWERS)
                await asyncio.gather(*map(self._send_in_order, queues))

    async def send_overdue(self) -> None:
        for learner in await self._db.read(_overdue):
            await self.send(learner)

    async def _send_in_order(self, rows: list[sa.Row[Any]]) -> None:
        with contextlib.suppress(Unavailable):
            for row in rows:
                try:
                    move = Move.model_validate_json(row.move)
                    await self._host.call(follow_call(row.service), row.learner, move, wait_seconds=0)
                except Failed as error:
                    _log.warning("The %s service could not follow a move. %s", row.service, error.message)
                await self._db.write(_sent, row)


def _unsent(connection: sa.Connection, learner: str) -> list[sa.Row[Any]]:
    return list(connection.execute(moves.select().filter_by(learner=learner).order_by(moves.c.number)))


def _overdue(connection: sa.Connection) -> list[str]:
    old = moves.c.made < dt.datetime.now(dt.UTC) - _LEFT_TO_ITS_SENDER
    return list(connection.scalars(sa.select(moves.c.learner).where(old).distinct()))


def _sent(connection: sa.Connection, row: sa.Row[Any]) -> None:
    connection.execute(
        moves.delete().filter_by(learner=row.learner, service=row.service, number=row.number, made=row.made)
    )
