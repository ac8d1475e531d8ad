"""Cards and answers follow a course that is renamed, and a document that is moved or read again."""

import sqlalchemy as sa

from studybus.contracts.courses import Move
from studybus.storage.courses import in_course
from studybus.storage.database import lock
from studybus_services.reviewer.assignments import store
from studybus_services.reviewer.tables import cards, papers, tries


def follow(connection: sa.Connection, learner: str, move: Move) -> None:
    lock(connection, f"reviewer/{learner}")
    if move.deleted_class:
        store.delete_of_class(connection, learner, move.deleted_class)
    if move.document is None and move.course:
        renamed = papers.update().where(
            papers.c.learner == learner, in_course(connection, papers, learner, move.course)
        )
        connection.execute(renamed.values(course=move.new_course))
    for table in (cards, tries):
        course = in_course(connection, table, learner, move.course) if move.course else table.c.course.is_(None)
        rows = table.update().where(table.c.learner == learner, course)
        if move.document is None:
            connection.execute(rows.values(course=move.new_course))
            continue
        rows = rows.where(table.c.document == move.document)
        for old, new in move.sections.items():
            connection.execute(rows.where(table.c.section == old).values(section=new))
        connection.execute(rows.values(course=move.new_course, document=move.new_document or move.document))
