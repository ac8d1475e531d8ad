"""Running requests that no message will ever move again, because a power cut took it or a backup left it out.

A hop is acked only once its successor is stored. So a running request always has an entry in the outbox, or a
latest handoff that is not yet acked. One that has neither is stranded.

NATS tells only up to where all is acked, and on a busy consumer that can stand still for as long as a request lives.
So the workers are asked about a handoff that was delivered past that point.
"""

import contextlib
import datetime as dt
from dataclasses import dataclass

import sqlalchemy as sa
from nats.aio.msg import Msg
from nats.errors import NoRespondersError

from studybus.bus import subjects
from studybus.bus.handoffs import HopId
from studybus.bus.intake import key_of
from studybus.bus.link import Link, Outgoing
from studybus.bus.streams import HANDOFFS
from studybus.contracts.records import Problem, Usage
from studybus.storage.database import lock
from studybus_services.history import lifecycle, rows
from studybus_services.history.admission import Terms, admit_next
from studybus_services.history.outbox import OutboxEntry
from studybus_services.history.rereading import reread
from studybus_services.history.tables import outbox, requests

INTERRUPTED = "interrupted"
_LOST = "The request was interrupted, as by a power cut, and could not go on. Ask again."
_NOT_IN_BACKUP = "The request was still under way when the backup was taken. Ask again."
_ANSWER_SECONDS = 1
_CLOCK_ERROR = dt.timedelta(seconds=60)
Key = tuple[str, str]


@dataclass(frozen=True)
class Running:
    learner: str
    id: str
    received: dt.datetime
    due: dt.datetime
    hop: int
    in_outbox: bool


@dataclass(frozen=True)
class Stored:
    """A handoff in the stream."""

    hop: int
    seq: int
    consumer: str
    is_resent: bool
    key: str


def running(connection: sa.Connection) -> dict[Key, Running]:
    column = requests.c
    posted = sa.exists().where(outbox.c.learner == column.learner, outbox.c.request == column.id)
    query = sa.select(column.learner, column.id, column.received, column.due, column.hop, posted)
    found = connection.execute(query.where(column.state == "running", column.due > dt.datetime.now(dt.UTC)))
    return {(row.learner, row.id): Running(*row) for row in found}


class Trail:
    """The latest handoff of each request that was received since then."""

    def __init__(self, link: Link, since: dt.datetime) -> None:
        self._js = link.js
        self._next: dt.datetime | int = since - _CLOCK_ERROR
        self.latest: dict[Key, Stored] = {}

    async def read_on(self) -> None:
        async with contextlib.aclosing(reread(self._js, HANDOFFS, self._next, headers_only=True)) as batches:
            async for batch in batches:
                for message in batch:
                    self._note(message)

    def _note(self, message: Msg) -> None:
        seq = message.metadata.sequence.stream
        self._next = seq + 1
        if hop := HopId.read(message.headers):
            is_resent = (message.headers or {})[subjects.MESSAGE_ID] == _resent_id(hop)
            stored = Stored(hop.hop, seq, message.subject.rsplit(".", 1)[1], is_resent, key_of(message))
            known = self.latest.get((hop.learner, hop.request), stored)
            self.latest[hop.learner, hop.request] = max(known, stored, key=lambda each: (each.hop, each.seq))


async def is_unattended(link: Link, stored: Stored) -> bool:
    """Whether replicas of its recipient run, and none of them is working on it."""
    with link.replies.expect(_ANSWER_SECONDS) as answer:
        await link.connection.publish(subjects.holding(stored.consumer), stored.key.encode(), answer.subject)
        try:
            await answer.reply()
        except NoRespondersError:
            return False
        except TimeoutError:
            return True
    return False


async def resend(link: Link, stored: Stored) -> None:
    """Runs that hop again. Its successor has the id that the lost one had, so the request cannot fork."""
    message = await link.js.get_msg(HANDOFFS, stored.seq)
    if hop := HopId.read(message.headers):
        headers = (message.headers or {}) | {subjects.MESSAGE_ID: _resent_id(hop)}
        await link.store(Outgoing(hop.learner, str(message.subject), message.data or b"", headers), wait_seconds=0)


def _resent_id(hop: HopId) -> str:
    """The same hop to a worker, and a new message to the stream."""
    return f"{hop.learner}/{hop.request}/{hop.hop:09}"


def start_again(connection: sa.Connection, terms: Terms, seen: Running) -> list[OutboxEntry]:
    """For a request of which nothing is left but its row."""
    if (row := _unchanged(connection, seen)) is None:
        return []
    rows.change(connection, row, state="queued", due=None)
    return admit_next(connection, terms, seen.learner)


def interrupt(connection: sa.Connection, terms: Terms, seen: Running, usage: Usage) -> list[OutboxEntry]:
    if (row := _unchanged(connection, seen)) is None:
        return []
    return lifecycle.cut_short(connection, terms, row, "failed", Problem(code=INTERRUPTED, message=_LOST), usage)


def _unchanged(connection: sa.Connection, seen: Running) -> rows.Row | None:
    lock(connection, seen.learner)
    mine = sa.select(requests.c.id).filter_by(learner=seen.learner, id=seen.id)
    is_unchanged = connection.scalar(mine.filter_by(state="running", hop=seen.hop, due=seen.due))
    return rows.find(connection, seen.learner, seen.id) if is_unchanged else None


def end_unfinished(connection: sa.Connection, terms: Terms) -> None:
    """In a backup, which holds no messages. A request that awaits approval has its envelope in its row, and stays."""
    connection.execute(requests.update().filter_by(state="queued").values(state="running"))
    problem = Problem(code=INTERRUPTED, message=_NOT_IN_BACKUP)
    unfinished = sa.select(requests.c.learner, requests.c.id).filter_by(state="running")
    for learner, request in connection.execute(unfinished).all():
        if row := rows.find(connection, learner, request):
            lifecycle.cut_short(connection, terms, row, "failed", problem, Usage())
