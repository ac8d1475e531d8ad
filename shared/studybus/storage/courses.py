"""Finding a course's rows under whatever case they were stored in."""

import sqlalchemy as sa

from studybus.contracts.courses import course_key


def spellings(connection: sa.Connection, table: sa.Table, learner: str, course: str) -> list[str]:
    """How the learner's rows spell the course, the commonest first. The databases fold case differently."""
    used = sa.select(table.c.course).filter_by(learner=learner).group_by(table.c.course)
    names = connection.scalars(used.order_by(sa.func.count().desc(), table.c.course))
    return [name for name in names if name is not None and course_key(name) == course_key(course)]


def in_course(connection: sa.Connection, table: sa.Table, learner: str, course: str) -> sa.ColumnElement[bool]:
    return table.c.course.in_(spellings(connection, table, learner, course))
