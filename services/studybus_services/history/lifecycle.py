"""Every change to an open request. Each is one transaction on its row, so there is exactly one outcome."""

import datetime as dt
from collections.abc import Sequence

import sqlalchemy as sa

from studybus.agents.handoff import Handoff, after_commit, after_decision
from studybus.bus import metrics
from studybus.bus.buckets import ended_notice
from studybus.bus.events import stored
from studybus.bus.handoffs import outgoing
from studybus.bus.link import Outgoing
from studybus.contracts.artifacts import AnyArtifact
from studybus.contracts.envelope import Close, Commit, Envelope, Origin, Pause
from studybus.contracts.events import Approval, ArtifactReady, Control, Finished, Status
from studybus.contracts.history import DeadLetter
from studybus.contracts.records import Problem, Usage, derived_id
from studybus.contracts.requests import Step
from studybus.errors import Failed, Invalid, NotFound
from studybus.storage.database import insert, lock
from studybus.storage.prepared import Prepared
from studybus_services.history import recall, rows
from studybus_services.history.admission import Terms, admit_next
from studybus_services.history.outbox import OutboxEntry, post, unsent_events
from studybus_services.history.tables import artifacts, dead_letters

_ADD_ARTIFACT = Prepared(artifacts.insert())


def apply_hop(connection: sa.Connection, terms: Terms, held: Handoff, traceparent: str | None) -> list[OutboxEntry]:
    envelope = held.envelope
    row = _locked(connection, envelope.request.learner, envelope.request.id)
    if row is None or row.state != "running" or envelope.hop <= row.hop:
        return []
    match envelope.errand:
        case Commit():
            return _commit(connection, row, held, traceparent)
        case Pause() as pause:
            return _pause(connection, terms, row, held, pause, traceparent)
        case Close() as close:
            return _close(connection, terms, row, envelope, close)
    raise ValueError("a handoff to history needs an errand")


def control(
    connection: sa.Connection, terms: Terms, learner: str, request: str, order: Control, usage: Usage
) -> list[OutboxEntry]:
    """The first of approve, deny, cancel and expiry wins. Repeating the winner changes nothing."""
    row = _locked(connection, learner, request)
    if row is None:
        raise NotFound("There is no such request.")
    if order.action != "cancel":
        return _decide(connection, terms, row, order)
    if row.state != "ended":
        return cut_short(
            connection, terms, row, "cancelled", Problem(code="cancelled", message="It was cancelled."), usage
        )
    if Finished.model_validate_json(row.finished).status != "cancelled":
        raise Failed("That request has already ended.", code="too_late")
    return []


def expire(connection: sa.Connection, terms: Terms, learner: str, request: str, usage: Usage) -> list[OutboxEntry]:
    row = _locked(connection, learner, request)
    if row is None or row.due is None or row.due > dt.datetime.now(dt.UTC):
        return []
    if row.state == "paused":
        problem = Problem(code="approval_expired", message="The approval was not given in time. Ask again to go on.")
        return cut_short(connection, terms, row, "declined", problem, usage)
    seconds = terms.deadline().total_seconds()
    message = f"The request did not finish in {seconds:g} s. A service may be down. Try again."
    return cut_short(connection, terms, row, "failed", Problem(code="deadline_exceeded", message=message), usage)


def abandon(
    connection: sa.Connection, terms: Terms, learner: str, letter: DeadLetter, usage: Usage
) -> list[OutboxEntry]:
    row = _locked(connection, learner, letter.request)
    if row is None or row.state != "running":
        return []
    kept = insert(connection, dead_letters).values(
        learner=learner, request=letter.request, time=letter.time, body=letter.model_dump_json()
    )
    connection.execute(kept.on_conflict_do_nothing())
    message = f"The {letter.agent} service kept failing on this request. It is kept among the dead letters."
    return cut_short(connection, terms, row, "failed", Problem(code="internal_error", message=message), usage)


def _locked(connection: sa.Connection, learner: str, request: str) -> rows.Row | None:
    lock(connection, learner)
    return rows.find(connection, learner, request)


def _keep_artifact(connection: sa.Connection, row: rows.Row, envelope: Envelope) -> ArtifactReady:
    result = envelope.result
    if result is None or result.artifact is None:
        raise ValueError("a commit needs an artifact")
    ready = ArtifactReady(request=row.id, artifact=result.artifact)
    made = {"learner": row.learner, "id": result.artifact.id, "request": row.id, "hop": envelope.hop}
    made |= {"kind": result.artifact.kind, "course": envelope.request.course, "created": ready.time}
    _ADD_ARTIFACT.run(connection, made | {"body": result.artifact.model_dump_json()})
    metrics.verdicts.labels(result.agent, result.artifact.verdict.status).inc()
    return ready


def _commit(connection: sa.Connection, row: rows.Row, held: Handoff, traceparent: str | None) -> list[OutboxEntry]:
    ready = _keep_artifact(connection, row, held.envelope)
    rows.change(connection, row, hop=held.envelope.hop, steps=rows.STEPS.dump_json(held.envelope.steps).decode())
    return [
        post(connection, row.learner, row.id, stored(row.learner, ready), outgoing(after_commit(held), traceparent))
    ]


def _close(
    connection: sa.Connection, terms: Terms, row: rows.Row, envelope: Envelope, close: Close
) -> list[OutboxEntry]:
    recall.remember(connection, row.learner, close.facts)
    made, first = _made(connection, row), []
    if envelope.uncommitted:
        ready = _keep_artifact(connection, row, envelope)
        made.append(ready.artifact)
        first.append(stored(row.learner, ready))
    return _end(connection, terms, row, envelope.request, close, envelope.steps, envelope.usage, made, first)


def _made(connection: sa.Connection, row: rows.Row) -> list[AnyArtifact]:
    return rows.artifacts_of(connection, row) if row.hop else []


def _pause(
    connection: sa.Connection, terms: Terms, row: rows.Row, held: Handoff, pause: Pause, traceparent: str | None
) -> list[OutboxEntry]:
    envelope = held.envelope
    asked = Approval(
        request=row.id,
        approval=derived_id("approval", row.learner, row.id, envelope.hop),
        agent=envelope.stack[-1].agent,
        action=pause.action,
        state="pending",
        expires=dt.datetime.now(dt.UTC) + dt.timedelta(seconds=terms.share.approval_seconds),
    )
    rows.change(
        connection,
        row,
        state="paused",
        due=asked.expires,
        hop=envelope.hop,
        depth=held.depth,
        traceparent=traceparent or row.traceparent,
        steps=rows.STEPS.dump_json(envelope.steps).decode(),
        envelope=envelope.model_dump_json(),
        approval=asked.model_dump_json(),
    )
    return [
        post(connection, row.learner, row.id, stored(row.learner, asked)),
        *admit_next(connection, terms, row.learner),
    ]


def _decide(connection: sa.Connection, terms: Terms, row: rows.Row, order: Control) -> list[OutboxEntry]:
    if order.action == "approve" and order.approval is None:
        raise Invalid("Approving needs the approval's id, so that only what was shown can run.")
    asked = Approval.model_validate_json(row.approval) if row.approval else None
    state, now = "approved" if order.action == "approve" else "denied", dt.datetime.now(dt.UTC)
    if asked is None or order.approval not in (None, asked.approval):
        raise Failed("That request is not waiting for that approval.", code="too_late")
    if asked.state == state:
        return []
    if row.state != "paused" or now >= asked.expires:
        raise Failed(
            f"That approval is no longer open: it was {'expired' if asked.state == 'pending' else asked.state}.",
            code="too_late",
        )
    envelope = Envelope.model_validate_json(row.envelope)
    assert isinstance(envelope.errand, Pause)
    # The clock stood still while the learner decided. It takes its turn again, ahead of younger requests.
    held = Handoff(envelope.model_copy(update={"deadline": envelope.deadline + (now - asked.time)}), row.depth)
    following = after_decision(held, envelope.errand, state == "approved")
    decided = asked.model_copy(update={"state": state, "time": now})
    kept = {"depth": following.depth, "envelope": following.envelope.model_dump_json()}
    rows.change(connection, row, state="queued", due=None, approval=decided.model_dump_json(), **kept)
    told = [
        *unsent_events(connection, row.learner, row.id),
        post(connection, row.learner, row.id, stored(row.learner, decided)),
    ]
    return [*told, *admit_next(connection, terms, row.learner)]


def cut_short(
    connection: sa.Connection, terms: Terms, row: rows.Row, status: Status, problem: Problem, usage: Usage
) -> list[OutboxEntry]:
    origin, first = Origin.model_validate_json(row.origin), [ended_notice(row.learner, row.id)]
    steps = origin.steps or rows.STEPS.validate_json(row.steps or "[]")
    if row.state == "paused":
        usage = Envelope.model_validate_json(row.envelope).usage
        closed = {"state": "denied" if status == "cancelled" else "expired", "time": dt.datetime.now(dt.UTC)}
        approval = Approval.model_validate_json(row.approval).model_copy(update=closed)
        rows.change(connection, row, approval=approval.model_dump_json())
        first.append(stored(row.learner, approval))
    earlier = unsent_events(connection, row.learner, row.id)
    close = Close(status=status, error=problem)
    return [*earlier, *_end(connection, terms, row, origin, close, steps, usage, _made(connection, row), first)]


def _end(
    connection: sa.Connection,
    terms: Terms,
    row: rows.Row,
    origin: Origin,
    close: Close,
    steps: list[Step],
    usage: Usage,
    made: list[AnyArtifact],
    first: Sequence[Outgoing],
) -> list[OutboxEntry]:
    end = Finished(
        request=row.id,
        thread=row.thread,
        status=close.status,
        error=close.error,
        steps=steps,
        artifacts=made,
        suggestions=close.suggestions,
        usage=usage,
        trace_id=rows.trace_id(row.traceparent),
    )
    turn = None if origin.dry_run else recall.turn_of(origin, end).model_dump_json()
    finished = end.model_dump_json(exclude={"artifacts"})
    rows.change(connection, row, state="ended", due=None, envelope=None, steps=None, finished=finished, turn=turn)
    metrics.requests.labels(end.status, end.error.code if end.error else "").inc()
    metrics.request_seconds.observe((end.time - origin.received).total_seconds())
    letter = post(connection, row.learner, row.id, *first, stored(row.learner, end))
    return [letter, *(admit_next(connection, terms, row.learner) if row.others_wait else ())]
