"""Which classes a learner teaches or is in."""

from typing import Any

import sqlalchemy as sa

from studybus.contracts.classes import Class, Member, WhichClass
from studybus.contracts.courses import course_key
from studybus.errors import Failed, NotFound
from studybus_services.library.tables import classes, members

PRESENT = members.c.barred_code.is_(None)
_JOINED = (
    sa.select(classes, members.c.course.label("own_name"))
    .join(members, members.c.class_id == classes.c.id)
    .where(members.c.learner == sa.bindparam("member"), PRESENT)
    .order_by(members.c.joined, classes.c.id)
)


def joined(connection: sa.Connection, learner: str) -> list[sa.Row[Any]]:
    """The rows of the classes that they are a member of, each with their `own_name` for it, in order of joining."""
    return list(connection.execute(_JOINED, {"member": learner}))


def taught(connection: sa.Connection, learner: str) -> list[Class]:
    return [_class(row, None) for row in connection.execute(classes.select().filter_by(learner=learner))]


def classes_of(connection: sa.Connection, learner: str) -> list[Class]:
    found = [*taught(connection, learner), *(_class(row, row.own_name) for row in joined(connection, learner))]
    return sorted(found, key=lambda each: course_key(each.name))


def of_course(connection: sa.Connection, learner: str, course: str | None) -> Class | None:
    return next((each for each in classes_of(connection, learner) if course_key(each.name) == course_key(course)), None)


def is_taught(connection: sa.Connection, learner: str, course: str | None) -> bool:
    return any(course_key(each.name) == course_key(course) for each in taught(connection, learner))


def find(connection: sa.Connection, learner: str, which: WhichClass) -> Class:
    by_id = (each for each in classes_of(connection, learner) if each.id == which.name)
    if found := next(by_id, None) or of_course(connection, learner, which.name):
        return found
    raise NotFound("You are not in that class. You may no longer be a member, or it was renamed or deleted.")


def find_taught(connection: sa.Connection, learner: str, which: WhichClass) -> Class:
    found = find(connection, learner, which)
    if found.role != "teacher":
        raise Failed(f"Only the teacher of {found.name} can do that.", code="teacher_only")
    return found


def members_of(connection: sa.Connection, learner: str, which: WhichClass) -> list[Member]:
    query = members.select().filter_by(class_id=find_taught(connection, learner, which).id).where(PRESENT)
    found = [Member(learner=row.learner, name=row.name, joined=row.joined) for row in connection.execute(query)]
    return sorted(found, key=lambda each: (each.name.casefold(), each.learner))


def _class(row: sa.Row[Any], own_name: str | None) -> Class:
    return Class(
        id=row.id,
        name=own_name or row.course,
        role="member" if own_name else "teacher",
        teacher=row.learner,
        teacher_name=row.teacher_name,
        code=None if own_name else "-".join(row.code[at : at + 4] for at in range(0, len(row.code), 4)),
        exam_date=row.exam_date,
        hints_only=row.hints_only,
    )
