"""Creating, joining, leaving and changing a class. Each public function is the work of one transaction."""

import datetime as dt
import re
import secrets
import unicodedata
from itertools import count
from typing import Any

import sqlalchemy as sa

from studybus.contracts import classes as contract
from studybus.contracts.classes import Class, Member, WhichClass
from studybus.contracts.courses import Move, course_key
from studybus.errors import Failed, Invalid, NotFound
from studybus.storage.database import lock, upsert
from studybus_services.library import moves, store
from studybus_services.library.classes import roll
from studybus_services.library.tables import classes, members

_MOST_NAMED = 5


def create(connection: sa.Connection, learner: str, new: contract.NewClass) -> Class:
    """A class that they teach already is given as it is."""
    store.lock_shelf(connection, learner)
    known = roll.of_course(connection, learner, new.name)
    if known and known.role == "member":
        raise Invalid(f"You are a member of a class called {known.name}. Give yours another name.")
    if known is None:
        row = {"id": secrets.token_hex(8), "code": contract.new_code(), "hints_only": False}
        course, name = store.spelt(connection, learner, new.name), _shown(new.teacher_name, learner)
        connection.execute(classes.insert().values(learner=learner, course=course, teacher_name=name, **row))
    created = roll.find(connection, learner, WhichClass(name=new.name))
    held = store.listed(connection, learner, created.name)
    notices = [f"You teach {created.name} already, and its code is unchanged."] if known else []
    if shared := [each.name for each in held if each.role != "exam"]:
        notices.append(f"Members can read what you already have in {created.name}: {_some(shared)}.")
    if exams := [each.name for each in held if each.role == "exam"]:
        notices.append(f"Members cannot read exam papers: {_some(exams)}.")
    return created.model_copy(update={"notices": notices})


def invitation(connection: sa.Connection, learner: str, joining: contract.Joining) -> contract.Invitation:
    row = _admitting(connection, learner, joining.code)
    is_in = any(each.id == row.id for each in roll.classes_of(connection, learner))
    return contract.Invitation(name=row.course, teacher_name=row.teacher_name, joined=row.id if is_in else None)


def join(connection: sa.Connection, learner: str, joining: contract.Joining) -> Class:
    store.lock_shelf(connection, learner)
    _lock_class(connection, _admitting(connection, learner, joining.code).id)
    row = _admitting(connection, learner, joining.code)
    if row.learner == learner:
        raise Invalid(f"You teach {row.course}, so you need not join it.")
    had = roll.classes_of(connection, learner)
    if all(each.id != row.id for each in had):
        course = store.spelt(connection, learner, _free_name(row, {course_key(each.name) for each in had}))
        member = {"course": course, "name": _shown(joining.member_name, learner), "joined": dt.datetime.now(dt.UTC)}
        key = {"learner": learner, "class_id": row.id}
        upsert(connection, members, {**key, **member, "barred_code": None}, (*member, "barred_code"))
    joined = roll.find(connection, learner, WhichClass(name=row.id))
    notices = [contract.WHAT_THE_TEACHER_SEES]
    if course_key(joined.name) != course_key(row.course):
        notices.append(f"You have this class, {row.course}, as the course {joined.name}.")
    if store.entries_in(connection, learner, joined.name):
        notices.append(f"Your own documents in {joined.name} stay private, and are searched with the class's.")
    return joined.model_copy(update={"notices": notices})


def leave(connection: sa.Connection, learner: str, which: WhichClass) -> Class:
    left = roll.find(connection, learner, which)
    if left.role == "teacher":
        raise Invalid(f"You teach {left.name}, so you cannot leave it. You can delete the class.")
    connection.execute(members.delete().filter_by(learner=learner, class_id=left.id).where(roll.PRESENT))
    return left


def remove(connection: sa.Connection, learner: str, removal: contract.Removal) -> Member:
    taught = _locked(connection, learner, removal)
    present = roll.members_of(connection, learner, removal)
    found = [each for each in present if each.learner == removal.member]
    found = found or [each for each in present if course_key(each.name) == course_key(removal.member)]
    if not found:
        raise NotFound(f"{taught.name} has no such member.")
    if len(found) > 1:
        raise Invalid(f"Several members are called {found[0].name}. Say which: {_some([m.learner for m in found])}.")
    row = members.update().filter_by(learner=found[0].learner, class_id=taught.id)
    connection.execute(row.values(barred_code=_letters(taught.code or "")))
    return found[0]


def renew(connection: sa.Connection, learner: str, renewal: contract.Renewal) -> Class:
    taught = _locked(connection, learner, renewal)
    connection.execute(members.delete().filter_by(class_id=taught.id).where(members.c.barred_code != renewal.code))
    return _amend(connection, taught, {"code": renewal.code})


def change(connection: sa.Connection, learner: str, wanted: contract.ClassChange) -> Class:
    changes = wanted.model_dump(include={"exam_date", "hints_only"}, exclude_none=True)
    changes |= {"exam_date": None} if wanted.no_exam_date else {}
    return _amend(connection, _locked(connection, learner, wanted), changes)


def delete(connection: sa.Connection, learner: str, which: WhichClass) -> Class:
    """The teacher keeps the course and its documents."""
    store.lock_shelf(connection, learner)
    taught = _locked(connection, learner, which)
    connection.execute(members.delete().filter_by(class_id=taught.id))
    connection.execute(classes.delete().filter_by(id=taught.id))
    moves.note(connection, learner, Move(course=taught.name, new_course=taught.name, deleted_class=taught.id))
    return taught.model_copy(update={"code": None})


def _lock_class(connection: sa.Connection, class_id: str) -> None:
    lock(connection, f"library/class/{class_id}")


def _locked(connection: sa.Connection, learner: str, which: WhichClass) -> Class:
    class_id = roll.find_taught(connection, learner, which).id
    _lock_class(connection, class_id)
    return roll.find(connection, learner, WhichClass(name=class_id))


def _amend(connection: sa.Connection, taught: Class, changes: dict[str, Any]) -> Class:
    if changes:
        connection.execute(classes.update().filter_by(id=taught.id).values(changes))
    return roll.find(connection, taught.teacher, WhichClass(name=taught.id))


def _admitting(connection: sa.Connection, learner: str, code: str) -> sa.Row[Any]:
    row = connection.execute(classes.select().filter_by(code=_letters(code))).first()
    if row is None:
        raise NotFound("No class has that code. Check it, or ask the teacher: it may have been renewed.")
    if connection.execute(members.select().filter_by(learner=learner, class_id=row.id, barred_code=row.code)).first():
        raise Failed(f"You were removed from {row.course}. To rejoin, ask the teacher for a new code.", code="removed")
    return row


def _letters(code: str) -> str:
    """A code as it is stored, from one as people type or paste it."""
    last = unicodedata.normalize("NFKC", code).strip().rstrip("/").rpartition("/")[2]
    return re.sub(r"[^A-Z0-9]", "", last.upper())


def _free_name(row: sa.Row[Any], taken: set[str]) -> str:
    """The class's name, or else that with its teacher's, and a number if need be. A course's has 200 characters."""
    for number in count():
        ending = ("", f" ({row.teacher_name[:80]})")[number] if number < 2 else f" ({row.teacher_name[:80]} {number})"
        name: str = row.course[: 200 - len(ending)] + ending
        if course_key(name) not in taken:
            break
    return name


def _shown(name: str | None, learner: str) -> str:
    return " ".join((name or "").split()) or learner


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(sorted(names)[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
