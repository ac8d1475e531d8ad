"""Documents and their passages in SQL. Each function is the work of one transaction."""

import unicodedata
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from studybus.contracts.documents import Change, CourseSummary, Document, PartQuery, Role, Which
from studybus.contracts.library import Passage
from studybus.errors import Failed, Invalid, NotFound
from studybus.storage.database import insert, lock
from studybus_services.library.cutting import Cut
from studybus_services.library.index import natural_order
from studybus_services.library.tables import documents, originals, passages, shelves, texts

PART_BYTES = 384 * 1024
_WITH_DOCUMENT = passages.join(
    documents, (documents.c.learner == passages.c.learner) & (documents.c.id == passages.c.document)
)


@dataclass(frozen=True)
class Prepared:
    """A document that is read and embedded. Its version is settled when it is saved."""

    document: Document
    digest: str
    text: str
    cuts: list[Cut]
    file: Path


def save(connection: sa.Connection, learner: str, prepared: Prepared) -> tuple[Document, Change]:
    lock(connection, f"library/{learner}")
    document = prepared.document
    if stored := stored_as(connection, learner, document.id):
        old, digest = stored
        if digest == prepared.digest and old.words >= document.words:
            return with_role(connection, learner, old, document.role if document.role_stated else None), "unchanged"
        if old.added > document.added:
            raise Failed(f"A later version of {document.name} was added meanwhile, and it stays.", code="superseded")
        role = {"role": old.role, "role_stated": True} if old.role_stated and not document.role_stated else {}
        document = document.model_copy(update={"version": old.version + 1, **role})
        _delete(connection, learner, document.id)
    row = {
        "id": document.id,
        "course": document.course or "",
        "name": document.name,
        "digest": prepared.digest,
        "embedded": all(each.vector is not None for each in prepared.cuts),
        "version": document.version,
        "role": document.role,
        "record": document.model_dump_json(),
    }
    connection.execute(documents.insert(), {"learner": learner, **row})
    owner = {"learner": learner, "document": document.id}
    connection.execute(texts.insert(), {**owner, "text": prepared.text})
    for at in range(0, len(prepared.cuts), 500):
        connection.execute(passages.insert(), [{**owner, **vars(each)} for each in prepared.cuts[at : at + 500]])
    with prepared.file.open("rb") as file:
        for part, content in enumerate(iter(lambda: file.read(PART_BYTES), b"")):
            connection.execute(originals.insert(), {**owner, "part": part, "content": content})
    _revise(connection, learner)
    return document, "replaced" if stored else "added"


def remove(connection: sa.Connection, learner: str, which: Which) -> Document:
    lock(connection, f"library/{learner}")
    document = find(connection, learner, which)
    _delete(connection, learner, document.id)
    _revise(connection, learner)
    return document


def set_role(connection: sa.Connection, learner: str, which: Which, role: Role | None) -> Document:
    lock(connection, f"library/{learner}")
    return with_role(connection, learner, find(connection, learner, which), role)


def with_role(connection: sa.Connection, learner: str, document: Document, role: Role | None) -> Document:
    if role is None:
        return document
    document = document.model_copy(update={"role": role, "role_stated": True})
    row = documents.update().filter_by(learner=learner, id=document.id)
    connection.execute(row.values(role=role, record=document.model_dump_json()))
    _revise(connection, learner)
    return document


def stored_as(connection: sa.Connection, learner: str, document_id: str) -> tuple[Document, str] | None:
    """The document, and the digest of its file."""
    query = sa.select(documents.c.record, documents.c.digest).filter_by(learner=learner, id=document_id)
    row = connection.execute(query).first()
    return (Document.model_validate_json(row.record), row.digest) if row else None


def listed(connection: sa.Connection, learner: str, course: str | None) -> list[Document]:
    records = connection.scalars(sa.select(documents.c.record).where(_in_course(learner, course)))
    return [Document.model_validate_json(record) for record in records]


def find(connection: sa.Connection, learner: str, which: Which) -> Document:
    name = unicodedata.normalize("NFC", which.name)
    named = (documents.c.name == name) | (documents.c.id == name)
    records = connection.scalars(sa.select(documents.c.record).where(_in_course(learner, which.course), named))
    found = sorted(map(Document.model_validate_json, records), key=lambda document: document.course or "")
    if not found:
        where = f" in the course {which.course}" if which.course else ""
        raise NotFound(f"There is no document called {name}{where}.")
    if len(found) > 1 and found[0].course is not None:
        courses = ", ".join(document.course or "" for document in found)
        raise Invalid(f"{name} is in several courses ({courses}). Say which.")
    return found[0]


def shown(connection: sa.Connection, learner: str, which: Which) -> tuple[Document, str]:
    document = find(connection, learner, which)
    return document, connection.scalar(sa.select(texts.c.text).filter_by(learner=learner, document=document.id)) or ""


def file_part(connection: sa.Connection, learner: str, query: PartQuery) -> tuple[bytes, bool]:
    """A piece of the original, and whether it is the last."""
    row = connection.execute(
        sa.select(originals.c.content, documents.c.record)
        .join(documents, (documents.c.learner == originals.c.learner) & (documents.c.id == originals.c.document))
        .where(documents.c.learner == learner, documents.c.id == query.document_id)
        .where(documents.c.version == query.version, originals.c.part == query.part)
    ).first()
    if row is None:
        raise NotFound("That version of the document has been replaced or removed.")
    return row.content, (query.part + 1) * PART_BYTES >= Document.model_validate_json(row.record).size


def courses(connection: sa.Connection, learner: str) -> list[CourseSummary]:
    query = sa.select(documents.c.course, sa.func.count()).filter_by(learner=learner).group_by(documents.c.course)
    return [CourseSummary(name=name, documents=count) for name, count in sorted(connection.execute(query)) if name]


def revision(connection: sa.Connection, learner: str) -> str | None:
    found: str | None = connection.scalar(sa.select(shelves.c.revision).filter_by(learner=learner))
    return found


def index_rows(connection: sa.Connection, learner: str, course: str | None) -> Iterator[Any]:
    """In reading order. One statement a document, so that it sees each whole on any database."""
    shelf = connection.execute(sa.select(*documents.c["id", "course", "name"]).where(_in_course(learner, course)))
    wanted = passages.c["id", "document", "page", "section", "words", "terms", "vector"]
    query = sa.select(*wanted, *documents.c["name", "course", "role"]).select_from(_WITH_DOCUMENT)
    query = query.where(passages.c.learner == learner, passages.c.document == sa.bindparam("which"))
    for document in sorted(shelf, key=lambda each: (each.course, natural_order(each.name), each.id)):
        yield from connection.execute(query.order_by(passages.c.position), {"which": document.id})


def passages_by_id(connection: sa.Connection, learner: str, ids: Sequence[str]) -> list[Passage]:
    """Those that exist, in the order asked for."""
    wanted = (*passages.c["id", "document", "position", "page", "section", "text"], *documents.c["name", "course"])
    query = sa.select(*wanted, *documents.c["version", "role"]).select_from(_WITH_DOCUMENT)
    query = query.where(passages.c.learner == learner)
    found = {
        row.id: Passage(
            id=row.id,
            document=row.name,
            document_id=row.document,
            version=row.version,
            course=row.course or None,
            page=row.page,
            section=row.section,
            position=row.position,
            text=row.text,
            role=row.role,
        )
        for at in range(0, len(ids), 500)
        for row in connection.execute(query.where(passages.c.id.in_(ids[at : at + 500])))
    }
    return [found[each] for each in ids if each in found]


def vectors_of(connection: sa.Connection, learner: str, document_id: str) -> dict[str, bytes]:
    query = sa.select(passages.c.id, passages.c.vector).filter_by(learner=learner, document=document_id)
    return {row.id: row.vector for row in connection.execute(query) if row.vector is not None}


def without_vectors(connection: sa.Connection, learner: str, limit: int) -> Sequence[Any]:
    query = sa.select(*passages.c["id", "section", "text"]).select_from(_WITH_DOCUMENT)
    lacking = (documents.c.learner == learner, ~documents.c.embedded, passages.c.vector.is_(None))
    return connection.execute(query.where(*lacking).limit(limit)).all()


def fill_vectors(connection: sa.Connection, learner: str, vectors: Mapping[str, bytes]) -> None:
    lock(connection, f"library/{learner}")
    for passage_id, vector in vectors.items():
        connection.execute(passages.update().filter_by(learner=learner, id=passage_id).values(vector=vector))
    lacking = sa.exists().where(
        passages.c.learner == learner, passages.c.document == documents.c.id, passages.c.vector.is_(None)
    )
    done = documents.update().where(documents.c.learner == learner, ~documents.c.embedded, ~lacking)
    if connection.execute(done.values(embedded=True)).rowcount:
        _revise(connection, learner)


def _in_course(learner: str, course: str | None) -> sa.ColumnElement[bool]:
    own = documents.c.learner == learner
    return own if course is None else own & (documents.c.course == course)


def _delete(connection: sa.Connection, learner: str, document_id: str) -> None:
    for table in (passages, originals, texts):
        connection.execute(table.delete().filter_by(learner=learner, document=document_id))
    connection.execute(documents.delete().filter_by(learner=learner, id=document_id))


def _revise(connection: sa.Connection, learner: str) -> None:
    fresh = {"revision": uuid.uuid4().hex}
    statement = insert(connection, shelves).values(learner=learner, **fresh)
    connection.execute(statement.on_conflict_do_update(index_elements=["learner"], set_=fresh))
