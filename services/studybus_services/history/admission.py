"""Opening requests, and letting each learner run a set number at once."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass

import sqlalchemy as sa

from studybus.agents.handoff import Handoff
from studybus.bus.events import stored
from studybus.bus.handoffs import outgoing
from studybus.contracts.envelope import ROUTER, Envelope, Frame, Limits, Origin
from studybus.contracts.events import Accepted, Approval, Finished
from studybus.contracts.records import Problem
from studybus.contracts.requests import Request, Step, default_thread
from studybus.storage.database import lock, upsert
from studybus.storage.prepared import Prepared
from studybus_services.history import recall, rows
from studybus_services.history.arrival import Arrival
from studybus_services.history.outbox import OutboxEntry, post, unsent_events
from studybus_services.history.settings import HistorySettings
from studybus_services.history.tables import facts, learners, requests, threads

_LEARNER: sa.BindParameter[str] = sa.bindparam("learner")
_MINE = requests.c.learner == _LEARNER


def _count(state: str) -> sa.Label[int]:
    return sa.select(sa.func.count()).where(_MINE, requests.c.state == sa.literal_column(f"'{state}'")).label(state)


# All that opening a request must know, in one statement.
_STANDING = Prepared(
    sa.select(
        sa.exists().where(_MINE, requests.c.id == sa.bindparam("id")).label("repeat"),
        _count("running"),
        _count("queued"),
        _count("paused"),
        sa.select(learners.c.timezone).where(learners.c.learner == _LEARNER).label("timezone"),
        sa.exists().where(facts.c.learner == _LEARNER).label("has_facts"),
    )
)
_RUNNING = sa.select(_count("running"))
_NEXT = sa.select(requests).where(_MINE, requests.c.state == "queued").order_by(requests.c.received).limit(1)
_ADD = Prepared(requests.insert())


@dataclass(frozen=True)
class Terms:
    """What every request is granted."""

    share: HistorySettings
    limits: Limits
    deadline: Callable[[], dt.timedelta]
    """It depends on the engine, which may change."""
    timezone: str


def open_request(connection: sa.Connection, terms: Terms, arrival: Arrival, traceparent: str) -> list[OutboxEntry]:
    learner = arrival.learner
    lock(connection, learner)
    [standing] = _STANDING.run(connection, {"learner": learner, "id": arrival.id})
    if standing.repeat:
        return []
    row = {"learner": learner, "id": arrival.id, "received": arrival.received, "traceparent": traceparent}
    row |= {"hop": 0, "depth": arrival.depth}
    share, waiting = terms.share, standing.queued + standing.paused
    must_wait = standing.running >= share.learner_requests or standing.queued > 0
    if arrival.request is None or standing.running + waiting >= share.learner_requests + share.learner_backlog:
        end = refusal(arrival, traceparent, standing.running + waiting)
        _ADD.run(connection, row | {"state": "ended", "finished": end.model_dump_json()})
        return [post(connection, learner, arrival.id, stored(learner, end))]

    origin = _origin(connection, terms, arrival, arrival.request, standing.timezone)
    _touch_thread(connection, origin)
    accepted = Accepted(request=origin.id, thread=origin.thread, trace_id=rows.trace_id(traceparent), queued=must_wait)
    messages = [stored(learner, accepted)]
    row |= {"thread": origin.thread, "origin": origin.model_dump_json(), "state": "queued"}
    if not must_wait:
        envelope = _envelope(connection, terms, origin, standing.has_facts)
        row |= {"state": "running", "due": envelope.deadline}
        messages.append(outgoing(Handoff(envelope, arrival.depth), traceparent))
    _ADD.run(connection, row)
    return [post(connection, learner, origin.id, *messages)]


def admit_next(connection: sa.Connection, terms: Terms, learner: str) -> list[OutboxEntry]:
    """Starts the learner's oldest queued requests while there is room. The clock starts here."""
    entries = []
    while row := connection.execute(_NEXT, {"learner": learner}).first():
        if connection.execute(_RUNNING, {"learner": learner}).scalar_one() >= terms.share.learner_requests:
            break
        envelope = (
            _resumed(row) if row.envelope else _envelope(connection, terms, Origin.model_validate_json(row.origin))
        )
        rows.change(connection, row, state="running", due=envelope.deadline, envelope=None)
        entries += unsent_events(connection, learner, row.id)  # Or its work could overtake its `accepted`.
        entries.append(post(connection, learner, row.id, outgoing(Handoff(envelope, row.depth), row.traceparent)))
    return entries


def refusal(arrival: Arrival, traceparent: str, still_open: int = 0) -> Finished:
    if arrival.request is None:
        problem = Problem(code="invalid_request", message=arrival.fault)
    else:
        message = f"{still_open} of your requests are still open. Ask again later, as a new request."
        problem = Problem(code="overloaded", message=message)
    thread = arrival.request and arrival.request.thread
    return Finished(
        request=arrival.id, thread=thread, status="failed", error=problem, trace_id=rows.trace_id(traceparent)
    )


def _origin(
    connection: sa.Connection, terms: Terms, arrival: Arrival, request: Request, last_zone: str | None
) -> Origin:
    if request.timezone and request.timezone != last_zone:
        upsert(connection, learners, {"learner": arrival.learner, "timezone": request.timezone}, changing=("timezone",))
    filled_in = {
        "id": arrival.id,
        "learner": arrival.learner,
        "thread": request.thread or default_thread(arrival.learner, arrival.id),
        "timezone": request.timezone or last_zone or terms.timezone,
        "received": arrival.received,
    }
    if request.thread and request.course is None:
        filled_in["course"] = recall.thread_course(connection, arrival.learner, request.thread)
    return Origin.model_validate(vars(request) | filled_in)


def _touch_thread(connection: sa.Connection, origin: Origin) -> None:
    steps = map(_described, origin.steps or ())
    title = " ".join((origin.text or ", ".join(steps))[:400].split())[:80]
    row = {"learner": origin.learner, "id": origin.thread, "title": title, "updated": origin.received}
    upsert(connection, threads, row, changing=("updated",))


def _described(step: Step) -> str:
    if (action := step.task.get("action")) == "grade":
        return f"Typed answers to {'a quiz' if step.task.get('quiz') else 'cards'}"
    if action:
        return f"{action}: {step.task.get('topic') or step.task.get('objection') or step.agent}"
    return f"{step.agent} {step.task.get('topic') or ''}".strip()


def _resumed(row: rows.Row) -> Envelope:
    """A request that was paused goes on with the time that it had left."""
    envelope, decided = Envelope.model_validate_json(row.envelope), Approval.model_validate_json(row.approval)
    return envelope.model_copy(update={"deadline": envelope.deadline + (dt.datetime.now(dt.UTC) - decided.time)})


def _envelope(connection: sa.Connection, terms: Terms, origin: Origin, has_facts: bool = True) -> Envelope:
    opens_thread = origin.thread == default_thread(origin.learner, origin.id)
    envelope = Envelope(
        request=origin,
        stack=[Frame(agent=ROUTER, with_history=True)],
        memory=recall.known_facts(connection, origin.learner) if has_facts else [],
        limits=terms.limits,
        deadline=dt.datetime.now(dt.UTC) + terms.deadline(),
    )
    if opens_thread:
        return envelope
    # Set afterwards, as validating would unpack them.
    return envelope.model_copy(update={"turns": recall.latest_turns(connection, origin.learner, origin.thread)})
