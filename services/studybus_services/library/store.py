"""One owner's documents and their passages in SQL. Each function is the work of one transaction."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import sqlalchemy as sa

from studybus.contracts.courses import course_key
from studybus.contracts.documents import PART_BYTES as PART_BYTES
from studybus.contracts.documents import Document
from studybus.storage.courses import in_course, spellings
from studybus.storage.database import insert, lock
from studybus_services.library.classes import roll
from studybus_services.library.classes.access import Shelf
from studybus_services.library.cutting import Cut
from studybus_services.library.index import natural_order
from studybus_services.library.lookups import WITH_DOCUMENT
from studybus_services.library.tables import documents, passages, shelves, texts

_REVISION = sa.select(shelves.c.revision).where(shelves.c.learner == sa.bindparam("learner"))


class Entry(NamedTuple):
    """What tells one document from another. The course is '' for none."""

    id: str
    name: str
    course: str
    digest: str
    origin: str | None


def lock_shelf(connection: sa.Connection, learner: str) -> None:
    lock(connection, f"library/{learner}")


def entries(connection: sa.Connection, learner: str) -> list[Entry]:
    query = sa.select(*documents.c[Entry._fields]).filter_by(learner=learner).order_by(documents.c.name)
    return [Entry(*row) for row in connection.execute(query)]


def entries_in(connection: sa.Connection, learner: str, course: str | None) -> list[Entry]:
    return [each for each in entries(connection, learner) if course_key(each.course) == course_key(course)]


def stored_as(connection: sa.Connection, learner: str, document_id: str) -> tuple[Document, Entry] | None:
    query = sa.select(documents.c.record, *documents.c[Entry._fields]).filter_by(learner=learner, id=document_id)
    row = connection.execute(query).first()
    return (Document.model_validate_json(row.record), Entry(*row[1:])) if row else None


def columns_of(document: Document) -> dict[str, object]:
    searched = document.model_dump(include={"id", "name", "version", "role"})
    return {**searched, "course": document.course or "", "record": document.model_dump_json()}


def amend(connection: sa.Connection, learner: str, document: Document, **changes: object) -> Document:
    document = document.model_copy(update=changes)
    connection.execute(documents.update().filter_by(learner=learner, id=document.id).values(columns_of(document)))
    revise(connection, learner)
    return document


def spelt(connection: sa.Connection, learner: str, course: str) -> str:
    """The course's name as the learner's documents, or else their class, already have it."""
    if found := spellings(connection, documents, learner, course):
        return found[0]
    return known.name if (known := roll.of_course(connection, learner, course)) else course


def listed(connection: sa.Connection, learner: str, course: str | None) -> list[Document]:
    records = connection.scalars(sa.select(documents.c.record).where(_in_course(connection, learner, course)))
    return [Document.model_validate_json(record) for record in records]


def text_of(connection: sa.Connection, learner: str, document_id: str) -> str:
    return connection.scalar(sa.select(texts.c.text).filter_by(learner=learner, document=document_id)) or ""


def revision(connection: sa.Connection, learner: str) -> str | None:
    found: str | None = connection.scalar(_REVISION, {"learner": learner})
    return found


def index_rows(connection: sa.Connection, shelf: Shelf) -> Iterator[Any]:
    """In reading order. One statement a document, so that it sees each whole on any database."""
    held = connection.execute(sa.select(*documents.c["id", "course", "name"]).where(shelf.holds))
    wanted = passages.c["id", "document", "page", "section", "words", "terms", "vector"]
    query = sa.select(*wanted, *documents.c["name", "course", "role"]).select_from(WITH_DOCUMENT)
    query = query.where(shelf.holds, passages.c.learner == shelf.owner, passages.c.document == sa.bindparam("which"))
    for document in sorted(held, key=lambda each: (each.course, natural_order(each.name), each.id)):
        yield from connection.execute(query.order_by(passages.c.position), {"which": document.id})


def cuts_of(connection: sa.Connection, learner: str, document_id: str) -> list[Cut]:
    query = sa.select(*(passages.c[field.name] for field in fields(Cut))).filter_by(
        learner=learner, document=document_id
    )
    return [Cut(*row) for row in connection.execute(query.order_by(passages.c.position))]


def without_vectors(connection: sa.Connection, learner: str, limit: int) -> Sequence[Any]:
    query = sa.select(*passages.c["id", "section", "text"]).select_from(WITH_DOCUMENT)
    lacking = (documents.c.learner == learner, ~documents.c.embedded, passages.c.vector.is_(None))
    return connection.execute(query.where(*lacking).limit(limit)).all()


def fill_vectors(connection: sa.Connection, learner: str, vectors: Mapping[str, bytes]) -> None:
    lock_shelf(connection, learner)
    for passage_id, vector in vectors.items():
        connection.execute(passages.update().filter_by(learner=learner, id=passage_id).values(vector=vector))
    lacking = sa.exists().where(
        passages.c.learner == learner, passages.c.document == documents.c.id, passages.c.vector.is_(None)
    )
    done = documents.update().where(documents.c.learner == learner, ~documents.c.embedded, ~lacking)
    if connection.execute(done.values(embedded=True)).rowcount:
        revise(connection, learner)


def _in_course(connection: sa.Connection, learner: str, course: str | None) -> sa.ColumnElement[bool]:
    own = documents.c.learner == learner
    return own if course is None else own & in_course(connection, documents, learner, course)


def revise(connection: sa.Connection, learner: str) -> None:
    fresh = {"revision": uuid.uuid4().hex}
    statement = insert(connection, shelves).values(learner=learner, **fresh)
    connection.execute(statement.on_conflict_do_update(index_elements=["learner"], set_=fresh))
