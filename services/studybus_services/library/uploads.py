"""Uploads under way, in SQL. One replica holds each on a lease, and any other takes it over when that lapses."""

import datetime as dt
from dataclasses import dataclass

import sqlalchemy as sa

from studybus.contracts.documents import Progress, Underway, Upload
from studybus.contracts.records import Problem
from studybus.errors import Failed
from studybus.storage.database import lock
from studybus_services.library.tables import uploads

LEASE = dt.timedelta(seconds=8)
MAX_ATTEMPTS = 4
_KEPT = dt.timedelta(hours=6)


@dataclass(frozen=True)
class Claim:
    learner: str
    upload: Upload
    received: dt.datetime
    attempt: int


def claim(connection: sa.Connection, learner: str, upload: Upload) -> Claim | None:
    """None where the upload has ended, or is held."""
    lock(connection, f"library/upload/{learner}/{upload.id}")
    now = dt.datetime.now(dt.UTC)
    row = connection.execute(uploads.select().filter_by(learner=learner, id=upload.id)).first()
    if row is None:
        new = {"upload": upload.model_dump_json(), "progress": Progress(stage="waiting").model_dump_json()}
        connection.execute(
            uploads.insert().values(
                learner=learner, id=upload.id, received=now, attempt=1, held_until=now + LEASE, **new
            )
        )
        return Claim(learner, upload, now, 1)
    if row.held_until is None or row.held_until > now:
        return None
    taken = uploads.update().filter_by(learner=learner, id=upload.id).where(uploads.c.held_until.is_not(None))
    if not connection.execute(taken.values(attempt=row.attempt + 1, held_until=now + LEASE)).rowcount:
        return None
    return Claim(learner, Upload.model_validate_json(row.upload), row.received, row.attempt + 1)


def report(connection: sa.Connection, held: Claim, progress: Progress) -> bool:
    """Renews the lease, or ends the upload if it is added. False where the claim is lost or the learner erased."""
    until = None if progress.added else dt.datetime.now(dt.UTC) + LEASE
    statement = _own(held).values(progress=progress.model_dump_json(), held_until=until)
    return bool(connection.execute(statement).rowcount)


def fail(connection: sa.Connection, held: Claim, problem: Problem) -> bool:
    return bool(connection.execute(_own(held).values(problem=problem.model_dump_json(), held_until=None)).rowcount)


def release(connection: sa.Connection, held: Claim) -> None:
    connection.execute(_own(held).values(held_until=dt.datetime.now(dt.UTC)))


def progress_of(connection: sa.Connection, learner: str, upload_id: str) -> Progress:
    """Raises what the upload failed with."""
    row = connection.execute(uploads.select().filter_by(learner=learner, id=upload_id)).first()
    if row is None:
        raise Failed("The learner's data was erased while this file was being added.")
    if row.problem:
        problem = Problem.model_validate_json(row.problem)
        raise Failed(problem.message, code=problem.code)
    return Progress.model_validate_json(row.progress)


def underway(connection: sa.Connection, learner: str) -> list[Underway]:
    """Also those that failed, for whoever last saw them under way."""
    unfinished = uploads.c.held_until.is_not(None) | uploads.c.problem.is_not(None)
    rows = connection.execute(
        uploads.select().filter_by(learner=learner).where(unfinished).order_by(uploads.c.received.desc()).limit(200)
    )
    return [
        Underway(
            id=row.id,
            name=Upload.model_validate_json(row.upload).name,
            progress=Progress.model_validate_json(row.progress),
            error=row.problem and Problem.model_validate_json(row.problem),
        )
        for row in rows
    ]


def abandoned(connection: sa.Connection) -> list[tuple[str, Upload]]:
    """Those whose lease has lapsed. Also clears away those that ended long ago."""
    now = dt.datetime.now(dt.UTC)
    connection.execute(uploads.delete().where(uploads.c.held_until.is_(None), uploads.c.received < now - _KEPT))
    rows = connection.execute(sa.select(uploads.c.learner, uploads.c.upload).where(uploads.c.held_until < now))
    return [(learner, Upload.model_validate_json(upload)) for learner, upload in rows]


def _own(held: Claim) -> sa.Update:
    mine = uploads.update().filter_by(learner=held.learner, id=held.upload.id, attempt=held.attempt)
    return mine.where(uploads.c.held_until.is_not(None))
