"""What a new request is told of the past: the thread's latest turns, and lasting facts. Both are bounded."""

import datetime as dt
from collections.abc import Sequence

import sqlalchemy as sa

from studybus.contracts.agenda import BY_DAY, DAILY, DAYS_OFF, Agenda
from studybus.contracts.envelope import Origin, PackedTurns
from studybus.contracts.events import Finished
from studybus.contracts.history import Excerpt, Fact, FactChanges, Turn
from studybus.contracts.requests import Step
from studybus.storage.database import lock, upsert
from studybus.storage.prepared import Prepared
from studybus.text.fitting import clipped
from studybus_services.history.tables import facts, requests

TURNS = 8
FACTS = 40
_CHARACTERS = 1500

_TURNS = Prepared(
    sa.select(requests.c.turn)
    .where(requests.c.learner == sa.bindparam("learner"), requests.c.thread == sa.bindparam("thread"))
    .where(requests.c.turn.is_not(None))
    .order_by(requests.c.received.desc())
    .limit(TURNS)
)
_LATEST_ORIGIN = Prepared(
    sa.select(requests.c.origin)
    .where(requests.c.learner == sa.bindparam("learner"), requests.c.thread == sa.bindparam("thread"))
    .order_by(requests.c.received.desc())
    .limit(1)
)
_FACTS = Prepared(
    sa.select(facts.c.body).where(facts.c.learner == sa.bindparam("learner")).order_by(facts.c.updated, facts.c.id)
)


def turn_of(origin: Origin, end: Finished) -> Turn:
    share = _CHARACTERS * 2 // max(len(end.artifacts), 2)
    return Turn(
        request=end.request,
        text=origin.text and clipped(origin.text, _CHARACTERS),
        images=origin.images,
        steps=[_short(step) for step in end.steps],
        status=end.status,
        error=end.error,
        artifacts=[
            Excerpt(id=made.id, kind=made.kind, title=made.title[:200], text=clipped(made.text, share))
            for made in end.artifacts
        ],
    )


def latest_turns(connection: sa.Connection, learner: str, thread: str) -> Sequence[Turn]:
    newest_first = _TURNS.run(connection, {"learner": learner, "thread": thread})
    return PackedTurns(f"[{','.join([turn for (turn,) in reversed(newest_first)])}]".encode()) if newest_first else []


def known_facts(connection: sa.Connection, learner: str) -> list[Fact]:
    return [Fact.model_validate_json(body) for (body,) in _FACTS.run(connection, {"learner": learner})]


def remember(connection: sa.Connection, learner: str, stated: Sequence[Fact]) -> None:
    if not stated:
        return
    for fact in stated:
        row = {"learner": learner, "id": fact.id, "updated": dt.datetime.now(dt.UTC), "body": fact.model_dump_json()}
        upsert(connection, facts, row, changing=("updated", "body"))
    known = known_facts(connection, learner)
    # Plans stand on the coming exams and the study time, so those are the last to give way.
    recent = dt.datetime.now(dt.UTC).date() - dt.timedelta(days=1)
    needed = {DAILY, DAYS_OFF, BY_DAY, *(exam.id for exam in Agenda.of(known).coming(recent))}
    oldest = [fact.id for fact in sorted(known, key=lambda fact: fact.id in needed)[:-FACTS]]
    connection.execute(facts.delete().where(facts.c.learner == learner, facts.c.id.in_(oldest)))


def forget(connection: sa.Connection, learner: str, fact: str) -> bool:
    return bool(connection.execute(facts.delete().where(facts.c.learner == learner, facts.c.id == fact)).rowcount)


def change_facts(connection: sa.Connection, learner: str, changes: FactChanges) -> list[Fact]:
    lock(connection, learner)
    for fact in changes.forget:
        forget(connection, learner, fact)
    remember(connection, learner, changes.remember)
    return known_facts(connection, learner)


def thread_course(connection: sa.Connection, learner: str, thread: str) -> str | None:
    """That of its latest request, which named it or took it from the one before."""
    latest = _LATEST_ORIGIN.run(connection, {"learner": learner, "thread": thread})
    return Origin.model_validate_json(latest[0].origin).course if latest and latest[0].origin else None


def _short(step: Step) -> Step:
    long = {key: value for key, value in step.task.items() if isinstance(value, str) and len(value) > 4000}
    return step.model_copy(update={key: value[:4000] for key, value in long.items()}) if long else step
