"""Looking up threads, outcomes and artifacts, and deleting a thread."""

import datetime as dt

import sqlalchemy as sa

from studybus.contracts import history
from studybus.contracts.envelope import Origin
from studybus.contracts.events import Approval, Finished
from studybus.contracts.requests import Request
from studybus.errors import NotFound
from studybus.storage.courses import in_course
from studybus.storage.database import insert, lock
from studybus_services.history import rows
from studybus_services.history.tables import artifacts, claims, dead_letters, outbox, requests, threads

_OPEN = requests.c.state.in_(["queued", "running", "paused"])


def list_threads(connection: sa.Connection, learner: str, query: history.ThreadQuery) -> history.Threads:
    newest = sa.select(threads).where(threads.c.learner == learner).order_by(threads.c.updated.desc())
    if query.before:
        newest = newest.where(threads.c.updated < query.before)
    found = connection.execute(newest.limit(query.limit))
    return history.Threads(threads=[history.ThreadSummary(id=t.id, title=t.title, updated=t.updated) for t in found])


def get_thread(connection: sa.Connection, learner: str, thread: str) -> history.Thread:
    found = connection.execute(sa.select(threads).where(threads.c.learner == learner, threads.c.id == thread)).first()
    if found is None:
        raise NotFound("There is no such thread. It may have been deleted.")
    asked = sa.select(requests).where(requests.c.learner == learner, requests.c.thread == thread)
    exchanges = [_exchange(connection, row) for row in connection.execute(asked.order_by(requests.c.received)).all()]
    course = exchanges[-1].course if exchanges else None
    return history.Thread(id=found.id, title=found.title, updated=found.updated, exchanges=exchanges, course=course)


def get_exchange(connection: sa.Connection, learner: str, request: str) -> history.Exchange:
    row = rows.find(connection, learner, request)
    if row is None:
        raise NotFound("There is no such request.")
    return _exchange(connection, row)


def get_request(connection: sa.Connection, learner: str, request: str) -> Request:
    row = rows.find(connection, learner, request)
    if row is None or row.origin is None:
        raise NotFound("There is no such request.")
    return Request.model_validate(Origin.model_validate_json(row.origin).model_dump(include=set(Request.model_fields)))


def open_requests(connection: sa.Connection, learner: str, thread: str | None = None) -> list[str]:
    """The newest first, so that cancelling them in turn admits none of the queued."""
    still_open = sa.select(requests.c.id).where(requests.c.learner == learner, _OPEN)
    if thread:
        still_open = still_open.where(requests.c.thread == thread)
    return list(connection.scalars(still_open.order_by(requests.c.received.desc())))


def overdue(connection: sa.Connection) -> list[tuple[str, str]]:
    due = sa.select(requests.c.learner, requests.c.id).where(requests.c.due <= dt.datetime.now(dt.UTC))
    return [(row.learner, row.id) for row in connection.execute(due.order_by(requests.c.due).limit(200))]


def is_running(connection: sa.Connection, learner: str, request: str) -> bool:
    row = rows.find(connection, learner, request)
    return row is not None and row.state == "running"


def is_settled(connection: sa.Connection, learner: str, request: str) -> bool:
    """Whether it has ended, and the outbox holds nothing more of it."""
    row = rows.find(connection, learner, request)
    waiting = sa.select(outbox.c.id).where(outbox.c.learner == learner, outbox.c.request == request).limit(1)
    return row is not None and row.state == "ended" and connection.scalar(waiting) is None


def delete_thread(connection: sa.Connection, learner: str, thread: str) -> list[str]:
    """Keeps only each request's id and status, as an id is run once, ever. Returns those ids."""
    lock(connection, learner)
    if not connection.execute(threads.delete().where(threads.c.learner == learner, threads.c.id == thread)).rowcount:
        raise NotFound("There is no such thread. It may have been deleted.")
    ended = sa.select(requests).where(requests.c.learner == learner, requests.c.thread == thread, ~_OPEN)
    found = connection.execute(ended).all()
    for row in found:
        end = Finished.model_validate_json(row.finished)
        error = end.error and end.error.model_copy(update={"message": "Its thread was deleted."})
        bare = end.model_copy(update={"steps": [], "suggestions": [], "error": error}).model_dump_json()
        rows.change(connection, row, thread=None, origin=None, approval=None, turn=None, finished=bare)
        for table in (artifacts, claims, dead_letters):
            connection.execute(table.delete().where(table.c.learner == learner, table.c.request == row.id))
    return [row.id for row in found]


def get_artifact(connection: sa.Connection, learner: str, artifact: str) -> history.StoredArtifact:
    named = sa.select(artifacts).where(artifacts.c.learner == learner, artifacts.c.id == artifact)
    if row := connection.execute(named).first():
        return _artifact(row)
    raise NotFound("There is no such artifact. Its thread may have been deleted.")


def list_artifacts(connection: sa.Connection, learner: str, query: history.ArtifactQuery) -> history.StoredArtifacts:
    newest = sa.select(artifacts).where(artifacts.c.learner == learner).order_by(artifacts.c.created.desc())
    if query.kind is not None:
        newest = newest.where(artifacts.c.kind == query.kind)
    if query.course is not None:
        newest = newest.where(in_course(connection, artifacts, learner, query.course))
    return history.StoredArtifacts(artifacts=[_artifact(row) for row in connection.execute(newest.limit(query.limit))])


def list_approvals(connection: sa.Connection, learner: str) -> history.Approvals:
    paused = sa.select(requests.c.approval).where(requests.c.learner == learner, requests.c.state == "paused")
    found = connection.scalars(paused.order_by(requests.c.received))
    return history.Approvals(approvals=[Approval.model_validate_json(body) for body in found])


def list_dead_letters(connection: sa.Connection, learner: str | None) -> history.DeadLetters:
    newest = sa.select(dead_letters.c.learner, dead_letters.c.body).order_by(dead_letters.c.time.desc()).limit(200)
    found = connection.execute(newest if learner is None else newest.where(dead_letters.c.learner == learner))
    entries = [history.DeadLetter.model_validate_json(r.body).model_copy(update={"learner": r.learner}) for r in found]
    return history.DeadLetters(letters=entries)


def claim_call(connection: sa.Connection, learner: str, claim: history.ToolClaim) -> history.ClaimAnswer:
    """Grants a tool call to the first attempt that asks, and to none once the request has ended."""
    lock(connection, learner)
    key = {"learner": learner, "request": claim.request, "call": claim.call}
    if is_running(connection, learner, claim.request):
        connection.execute(insert(connection, claims).values(**key, claimant=claim.claimant).on_conflict_do_nothing())
    held = connection.execute(sa.select(claims).filter_by(**key)).first()
    if held is None or held.claimant != claim.claimant:
        return history.ClaimAnswer(granted=False, result=held.result if held else None)
    if claim.result is not None:
        connection.execute(claims.update().filter_by(**key).values(result=claim.result))
    return history.ClaimAnswer(granted=True)


def _artifact(row: rows.Row) -> history.StoredArtifact:
    artifact = rows.ARTIFACT.validate_json(row.body)
    return history.StoredArtifact(artifact=artifact, request=row.request, course=row.course, created=row.created)


def _exchange(connection: sa.Connection, row: rows.Row) -> history.Exchange:
    origin = Origin.model_validate_json(row.origin) if row.origin else None
    end = Finished.model_validate_json(row.finished) if row.finished else None
    return history.Exchange(
        request=row.id,
        thread=row.thread or (end and end.thread) or "",
        text=origin and origin.text,
        steps=(origin and origin.steps) or [],
        images=origin.images if origin else [],
        course=origin and origin.course,
        retry_of=origin and origin.retry_of,
        received=row.received,
        state=row.state,
        approval=Approval.model_validate_json(row.approval) if row.state == "paused" else None,
        finished=end and end.model_copy(update={"artifacts": rows.artifacts_of(connection, row)}),
    )
