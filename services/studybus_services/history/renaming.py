"""Threads, artifacts and exams follow a course to its new name."""

import sqlalchemy as sa

from studybus.contracts.agenda import Agenda
from studybus.contracts.courses import course_key
from studybus.contracts.envelope import Origin
from studybus.storage.courses import in_course
from studybus.storage.database import lock
from studybus_services.history import recall
from studybus_services.history.tables import artifacts, requests


def rename_course(connection: sa.Connection, learner: str, old: str, new: str | None) -> None:
    lock(connection, learner)
    made = sa.and_(artifacts.c.learner == learner, in_course(connection, artifacts, learner, old))
    connection.execute(artifacts.update().where(made).values(course=new))

    asked = sa.select(requests.c.id, requests.c.origin).filter_by(learner=learner).where(requests.c.origin.is_not(None))
    for row in connection.execute(asked).all():
        origin = Origin.model_validate_json(row.origin)
        if course_key(origin.course) == course_key(old):
            renamed = origin.model_copy(update={"course": new}).model_dump_json()
            connection.execute(requests.update().filter_by(learner=learner, id=row.id).values(origin=renamed))

    exams = Agenda.of(recall.known_facts(connection, learner)).exams
    named = (exam for exam in exams if course_key(exam.subject) == course_key(old))
    recall.remember(connection, learner, [exam.model_copy(update={"subject": new or old}).fact() for exam in named])
