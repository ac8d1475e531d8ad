"""Opening requests, and letting each learner run a set number at once."""

import datetime as dt
from dataclasses import dataclass

import sqlalchemy as sa

from studybus.agents.handoff import Handoff
from studybus.bus.events import stored
from studybus.bus.handoffs import outgoing
from studybus.contracts.envelope import ROUTER, Envelope, Frame, Limits, Origin
from studybus.contracts.events import Accepted, Finished
from studybus.contracts.records import Problem
from studybus.contracts.requests import Request, default_thread
from studybus.storage.database import insert, lock
from studybus_services.history import recall, rows
from studybus_services.history.arrival import Arrival
from studybus_services.history.outbox import Letter, post
from studybus_services.history.settings import HistorySettings
from studybus_services.history.tables import learners, requests, threads

_MINE = requests.c.learner == sa.bindparam("learner")
_COUNTS = (
    sa.select(requests.c.state, sa.func.count())
    .where(_MINE, requests.c.state.in_([sa.literal("queued"), sa.literal("running")]))
    .group_by(requests.c.state)
)
_NEXT = sa.select(requests).where(_MINE, requests.c.state == "queued").order_by(requests.c.received).limit(1)
_ZONE = sa.select(learners.c.timezone).where(learners.c.learner == sa.bindparam("learner"))
_ADD, _ADD_THREAD = requests.insert(), threads.insert()
_TOUCH_THREAD = threads.update().where(threads.c.learner == sa.bindparam("who"), threads.c.id == sa.bindparam("which"))


@dataclass(frozen=True)
class Terms:
    """What every request is granted."""

    share: HistorySettings
    limits: Limits
    deadline: dt.timedelta
    timezone: str


def open_request(connection: sa.Connection, terms: Terms, arrival: Arrival, traceparent: str) -> list[Letter]:
    learner = arrival.learner
    lock(connection, learner)
    if rows.find(connection, learner, arrival.id):
        return []
    row = {"learner": learner, "id": arrival.id, "received": arrival.received, "traceparent": traceparent}
    row |= {"hop": 0, "depth": arrival.depth}
    running, queued = _counts(connection, learner)
    must_wait = running >= terms.share.learner_requests or queued > 0
    if arrival.request is None or (must_wait and queued >= terms.share.learner_backlog):
        end = refusal(arrival, traceparent, queued)
        connection.execute(_ADD, row | {"state": "ended", "finished": end.model_dump_json()})
        return [post(connection, learner, arrival.id, stored(learner, end))]

    origin = _origin(connection, terms, arrival, arrival.request)
    _touch_thread(connection, origin)
    accepted = Accepted(request=origin.id, thread=origin.thread, trace_id=rows.trace_id(traceparent), queued=must_wait)
    messages = [stored(learner, accepted)]
    row |= {"thread": origin.thread, "origin": origin.model_dump_json(), "state": "queued"}
    if not must_wait:
        envelope = _envelope(connection, terms, origin)
        row |= {"state": "running", "due": envelope.deadline}
        messages.append(outgoing(Handoff(envelope, arrival.depth), traceparent))
    connection.execute(_ADD, row)
    return [post(connection, learner, origin.id, *messages)]


def admit_next(connection: sa.Connection, terms: Terms, learner: str) -> list[Letter]:
    """Starts the learner's oldest queued requests while there is room. The clock starts here."""
    letters = []
    while row := connection.execute(_NEXT, {"learner": learner}).first():
        if _counts(connection, learner)[0] >= terms.share.learner_requests:
            break
        envelope = _envelope(connection, terms, Origin.model_validate_json(row.origin))
        rows.change(connection, row, state="running", due=envelope.deadline)
        letters.append(post(connection, learner, row.id, outgoing(Handoff(envelope, row.depth), row.traceparent)))
    return letters


def refusal(arrival: Arrival, traceparent: str, queued: int = 0) -> Finished:
    if arrival.request is None:
        problem = Problem(code="invalid_request", message=arrival.fault)
    else:
        message = f"{queued} of your requests are already waiting. Send this again later, under a new id."
        problem = Problem(code="overloaded", message=message)
    thread = arrival.request and arrival.request.thread
    return Finished(
        request=arrival.id, thread=thread, status="failed", error=problem, trace_id=rows.trace_id(traceparent)
    )


def _counts(connection: sa.Connection, learner: str) -> tuple[int, int]:
    counts = {state: count for state, count in connection.execute(_COUNTS, {"learner": learner})}  # noqa: C416
    return counts.get("running", 0), counts.get("queued", 0)


def _origin(connection: sa.Connection, terms: Terms, arrival: Arrival, request: Request) -> Origin:
    last_zone = connection.scalar(_ZONE, {"learner": arrival.learner})
    if request.timezone and request.timezone != last_zone:
        row = insert(connection, learners).values(learner=arrival.learner, timezone=request.timezone)
        connection.execute(row.on_conflict_do_update(index_elements=["learner"], set_={"timezone": request.timezone}))
    filled_in = {
        "id": arrival.id,
        "learner": arrival.learner,
        "thread": request.thread or default_thread(arrival.learner, arrival.id),
        "timezone": request.timezone or last_zone or terms.timezone,
        "received": arrival.received,
    }
    return Origin.model_validate(dict(request) | filled_in)


def _touch_thread(connection: sa.Connection, origin: Origin) -> None:
    touch = {"who": origin.learner, "which": origin.thread, "updated": origin.received}
    if not connection.execute(_TOUCH_THREAD, touch).rowcount:
        asked = origin.text or ", ".join(
            f"{step.agent} {step.task.get('topic') or ''}".strip() for step in origin.steps or ()
        )
        title = " ".join(asked[:400].split())[:80]
        connection.execute(
            _ADD_THREAD, {"learner": origin.learner, "id": origin.thread, "title": title, "updated": origin.received}
        )


def _envelope(connection: sa.Connection, terms: Terms, origin: Origin) -> Envelope:
    opens_thread = origin.thread == default_thread(origin.learner, origin.id)
    return Envelope(
        request=origin,
        stack=[Frame(agent=ROUTER, with_history=True)],
        turns=[] if opens_thread else recall.latest_turns(connection, origin.learner, origin.thread),
        memory=recall.known_facts(connection, origin.learner),
        limits=terms.limits,
        deadline=dt.datetime.now(dt.UTC) + terms.deadline,
    )
