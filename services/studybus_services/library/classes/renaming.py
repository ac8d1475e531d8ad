"""A class keeps to its course when that is renamed."""

import sqlalchemy as sa

from studybus.contracts.courses import course_key
from studybus.contracts.documents import CourseSummary, Renaming
from studybus.errors import Invalid
from studybus_services.library import lookups, moves, store
from studybus_services.library.classes import roll
from studybus_services.library.tables import classes, members


def rename_course(connection: sa.Connection, learner: str, renaming: Renaming) -> tuple[CourseSummary, list[str]]:
    """Also gives the members whose course has followed. A member who renames it changes only their own name for it."""
    store.lock_shelf(connection, learner)
    old, new = (roll.of_course(connection, learner, name) for name in (renaming.name, renaming.new_name))
    had = {course_key(each.name) for each in lookups.courses(connection, learner)}
    keys = {course_key(renaming.name), course_key(renaming.new_name)}
    if len(keys) == 2 and keys <= had:
        if old and new:
            raise Invalid(f"{old.name} and {new.name} are both classes, so they cannot be joined.")
        if (shared := old or new) and shared.role == "teacher":
            raise Invalid(
                f"{shared.name} is a class, and joining the two courses would show its members the other's documents. "
                "Move those that they should have."
            )
    if old is None:
        name = moves.rename_course(connection, learner, renaming).name
        return _summary(connection, learner, name), []
    name = moves.rename_course(connection, learner, renaming, known_as=old.name).name
    if old.role == "member":
        connection.execute(members.update().filter_by(learner=learner, class_id=old.id).values(course=name))
        return _summary(connection, learner, name), []
    connection.execute(classes.update().filter_by(id=old.id).values(course=name))
    present = members.select().filter_by(class_id=old.id).where(roll.PRESENT).order_by(members.c.learner)
    following = [row.learner for row in connection.execute(present) if course_key(row.course) == course_key(old.name)]
    for member in following:
        _follow(connection, member, Renaming(name=old.name, new_name=name))
    return _summary(connection, learner, name), following


def _follow(connection: sa.Connection, member: str, renaming: Renaming) -> None:
    """One who has another course of the new name keeps the old: only they may join their courses."""
    store.lock_shelf(connection, member)
    others = {course_key(each.name) for each in lookups.courses(connection, member)} - {course_key(renaming.name)}
    if course_key(renaming.new_name) not in others and roll.of_course(connection, member, renaming.name):
        rename_course(connection, member, renaming)


def _summary(connection: sa.Connection, learner: str, name: str) -> CourseSummary:
    return next(each for each in lookups.courses(connection, learner) if course_key(each.name) == course_key(name))
