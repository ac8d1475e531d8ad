"""Who may read which documents. Every read that is made for a learner starts from `shelves`, and none is cached."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import sqlalchemy as sa

from studybus.contracts.courses import course_key
from studybus.contracts.records import derived_id
from studybus_services.library.classes import roll
from studybus_services.library.tables import documents

KEPT_BACK = "exam"
"""The role of a teacher's documents that members may not read, as one may be the paper that they are to sit."""
_HELD = sa.select(*documents.c["learner", "id", "course", "name", "digest", "role"]).where(
    documents.c.learner.in_(sa.bindparam("owners", expanding=True))
)
_COURSES = sa.select(documents.c.course).where(documents.c.learner == sa.bindparam("owner")).distinct()


def _on_shelf(owner: object, courses: Any, hidden_role: object) -> sa.ColumnElement[bool]:
    return sa.and_(documents.c.learner == owner, documents.c.course.in_(courses), documents.c.role != hidden_role)


ON_SHELF = _on_shelf(sa.bindparam("owner"), sa.bindparam("courses", expanding=True), sa.bindparam("hidden_role"))
"""A statement that is built once with this is run with a shelf's `values`."""


@dataclass(frozen=True)
class Shelf:
    """Documents of one owner that a learner may read. Two shelves are equal where they hold the same."""

    owner: str
    courses: tuple[str, ...]
    """As the owner's rows spell them. Empty where the shelf is."""
    lent: bool = False
    """It is a teacher's, and the learner is a member."""
    class_id: str | None = field(default=None, compare=False)
    shown_as: str | None = field(default=None, compare=False)
    """The member's name for the course."""
    aliases: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Ids come from names, so a document may have the id of one on an earlier shelf. It is shown under another."""
    copies: frozenset[str] = field(default=frozenset(), compare=False)
    """The ids, as shown, of files that the member has in the course too."""

    @property
    def holds(self) -> sa.ColumnElement[bool]:
        """The condition on `documents`."""
        return _on_shelf(**self.values)

    @property
    def values(self) -> dict[str, object]:
        return {"owner": self.owner, "courses": self.courses, "hidden_role": KEPT_BACK if self.lent else ""}

    def shown_id(self, stored_id: str) -> str:
        return self.aliases.get(stored_id, stored_id)

    def stored_id(self, shown_id: str) -> str | None:
        aliased = (stored for stored, alias in self.aliases.items() if alias == shown_id)
        return next(aliased, None if shown_id in self.aliases else shown_id)


def shelves(connection: sa.Connection, learner: str, course: str | None = None) -> list[Shelf]:
    """The learner's own, then those of their classes. With a `course`, only what they have under that name."""

    def wanted(name: str | None) -> bool:
        return course is None or course_key(name) == course_key(course)

    joined = roll.joined(connection, learner)
    if not any(wanted(row.own_name) for row in joined):
        return [Shelf(learner, tuple(sorted(filter(wanted, connection.scalars(_COURSES, {"owner": learner})))))]
    held = defaultdict[str, list[Any]](list)
    for document in connection.execute(_HELD, {"owners": [learner, *(row.learner for row in joined)]}):
        held[document.learner].append(document)
    found = [Shelf(learner, tuple(sorted(filter(wanted, {each.course for each in held[learner]}))))]
    ids = {each.id for each in held[learner]}
    for row in joined:
        lent = [each for each in _in_course(held[row.learner], row.course) if each.role != KEPT_BACK]
        aliases = {each.id: derived_id(row.id, each.id) for each in lent if each.id in ids}
        ids |= {each.id for each in lent}
        own = {(each.digest, each.role) for each in _in_course(held[learner], row.own_name)}
        copies = frozenset(aliases.get(each.id, each.id) for each in lent if (each.digest, each.role) in own)
        shelf = Shelf(row.learner, tuple(sorted({each.course for each in lent})), lent=True)
        if wanted(row.own_name):
            found.append(replace(shelf, class_id=row.id, shown_as=row.own_name, aliases=aliases, copies=copies))
    return found


def _in_course(rows: list[Any], course: str) -> list[Any]:
    keys = {name: course_key(name) for name in {course, *(row.course for row in rows)}}
    return [row for row in rows if keys[row.course] == keys[course]]
