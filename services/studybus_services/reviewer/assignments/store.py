"""The teacher's copy of an assignment, which alone holds its keys."""

import datetime as dt
from collections.abc import Iterable
from typing import Literal

import sqlalchemy as sa

from studybus.contracts.artifacts import Quiz
from studybus.contracts.records import Record, derived_id
from studybus.errors import NotFound
from studybus.storage.database import lock, upsert
from studybus_services.reviewer.tables import assignments, sittings

GONE = "There is no such quiz. Its thread may have been deleted, or your teacher may have withdrawn it."
_CHANGING = ("state", "paper", "upheld", "due")


class Kept(Record):
    learner: str
    """The teacher."""
    quiz: str
    class_id: str
    state: Literal["draft", "assigned", "withdrawn"] = "draft"
    original: Quiz
    paper: Quiz
    upheld: dict[int, str] = {}
    due: dt.datetime | None = None
    created: dt.datetime

    @property
    def version(self) -> str:
        """Changes with whatever the teacher can edit. It is made from the keys, so no member gets it."""
        return derived_id(self.paper.model_dump_json(), self.state, self.due and self.due.timestamp())


def find(connection: sa.Connection, quiz: str) -> Kept | None:
    row = connection.execute(assignments.select().where(assignments.c.quiz == quiz)).mappings().first()
    return Kept.model_validate(dict(row)) if row else None


def locked(connection: sa.Connection, quiz: str) -> Kept:
    """Take this lock before any learner's."""
    lock(connection, f"assignment/{quiz}")
    if (kept := find(connection, quiz)) is None:
        raise NotFound(GONE)
    return kept


def of_classes(connection: sa.Connection, classes: Iterable[str]) -> list[Kept]:
    wanted = assignments.select().where(assignments.c.class_id.in_(list(classes))).order_by(assignments.c.created)
    return [Kept.model_validate(dict(row)) for row in connection.execute(wanted).mappings()]


def save(connection: sa.Connection, kept: Kept) -> Kept:
    row = kept.model_dump(mode="json") | {"due": kept.due, "created": kept.created}
    upsert(connection, assignments, row, changing=_CHANGING)
    return kept


def add(connection: sa.Connection, new: Kept) -> Kept:
    """Or gives the one that the class has already. Where another class has or had that id, this one gets its own."""
    lock(connection, f"assignment/{new.quiz}")
    earlier = find(connection, new.quiz)
    if earlier and earlier.class_id == new.class_id:
        return earlier
    if earlier is None and not sitters(connection, new.quiz):
        return save(connection, new)
    name = derived_id(new.quiz, new.class_id)
    copies = {field: getattr(new, field).model_copy(update={"id": name}) for field in ("original", "paper")}
    return add(connection, new.model_copy(update={"quiz": name, **copies}))


def delete_of_class(connection: sa.Connection, teacher: str, class_id: str) -> None:
    connection.execute(assignments.delete().filter_by(learner=teacher, class_id=class_id))


def delete(connection: sa.Connection, quiz: str) -> None:
    connection.execute(assignments.delete().where(assignments.c.quiz == quiz))


def sitters(connection: sa.Connection, quiz: str) -> list[str]:
    """All who have opened it, former members too, in the order in which to lock them."""
    return sorted(connection.scalars(sa.select(sittings.c.learner).where(sittings.c.quiz == quiz)))
