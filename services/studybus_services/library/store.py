"""Documents and their passages in SQL. Each function is the work of one transaction."""

import re
import unicodedata
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from studybus.contracts.courses import course_key
from studybus.contracts.documents import PART_BYTES as PART_BYTES
from studybus.contracts.documents import CourseSummary, Document, PartQuery, Quotation, Which
from studybus.contracts.library import Passage
from studybus.errors import Invalid, NotFound
from studybus.storage.courses import in_course, spellings
from studybus.storage.database import insert, lock
from studybus.text.quotes import find_quote
from studybus_services.library.cutting import Cut
from studybus_services.library.index import natural_order
from studybus_services.library.tables import documents, originals, passages, shelves, texts

GONE = "That document is no longer in your library."
_ID = re.compile(r"[0-9a-f]{16}")
_WITH_DOCUMENT = passages.join(
    documents, (documents.c.learner == passages.c.learner) & (documents.c.id == passages.c.document)
)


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
    """The course's name as the learner's documents already have it."""
    return next(iter(spellings(connection, documents, learner, course)), course)


def listed(connection: sa.Connection, learner: str, course: str | None) -> list[Document]:
    records = connection.scalars(sa.select(documents.c.record).where(_in_course(connection, learner, course)))
    return [Document.model_validate_json(record) for record in records]


def find(connection: sa.Connection, learner: str, which: Which) -> Document:
    name = unicodedata.normalize("NFC", which.name)
    named = (documents.c.name == name) | (documents.c.id == name)
    records = connection.scalars(
        sa.select(documents.c.record).where(_in_course(connection, learner, which.course), named)
    )
    found = sorted(map(Document.model_validate_json, records), key=lambda document: document.course or "")
    if not found:
        where = f" in the course {which.course}" if which.course else ""
        raise NotFound(GONE if _ID.fullmatch(name) else f"There is no document called {name}{where}.")
    if len(found) > 1 and found[0].course is not None:
        courses = ", ".join(document.course or "" for document in found)
        raise Invalid(f"{name} is in several courses ({courses}). Say which.")
    return found[0]


def shown(connection: sa.Connection, learner: str, which: Which) -> tuple[Document, str]:
    document = find(connection, learner, which)
    return document, text_of(connection, learner, document.id)


def text_of(connection: sa.Connection, learner: str, document_id: str) -> str:
    return connection.scalar(sa.select(texts.c.text).filter_by(learner=learner, document=document_id)) or ""


def passage_quoted(connection: sa.Connection, learner: str, quotation: Quotation) -> Passage:
    """Where the document says it now. A new version may hold the words in a passage of another id."""
    document = find(connection, learner, Which(name=quotation.document_id))
    query = sa.select(passages.c.id, passages.c.text).filter_by(learner=learner, document=document.id)
    for row in connection.execute(query.order_by(passages.c.position)).all():
        if find_quote(quotation.quote, row.text):
            return passages_by_id(connection, learner, [row.id])[0]
    raise NotFound("The document has changed, and no longer holds these words.")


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


def write_original(connection: sa.Connection, learner: str, document: Document, path: Path) -> None:
    with path.open("wb") as file:
        for part in count():
            query = PartQuery(document_id=document.id, version=document.version, part=part)
            content, last = file_part(connection, learner, query)
            file.write(content)
            if last:
                return


def courses(connection: sa.Connection, learner: str) -> list[CourseSummary]:
    """Release 0.1.0 kept spellings of one name apart. They are listed as one."""
    spelling, held = dict[str, str](), Counter[str]()
    names = connection.scalars(sa.select(documents.c.course).filter_by(learner=learner).order_by(documents.c.course))
    for name, number in Counter(filter(None, names)).most_common():
        held[spelling.setdefault(course_key(name), name)] += number
    return [CourseSummary(name=name, documents=number) for name, number in sorted(held.items())]


def revision(connection: sa.Connection, learner: str) -> str | None:
    found: str | None = connection.scalar(sa.select(shelves.c.revision).filter_by(learner=learner))
    return found


def index_rows(connection: sa.Connection, learner: str, course: str | None) -> Iterator[Any]:
    """In reading order. One statement a document, so that it sees each whole on any database."""
    shelf = connection.execute(
        sa.select(*documents.c["id", "course", "name"]).where(_in_course(connection, learner, course))
    )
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


def cuts_of(connection: sa.Connection, learner: str, document_id: str) -> list[Cut]:
    query = sa.select(*(passages.c[field.name] for field in fields(Cut))).filter_by(
        learner=learner, document=document_id
    )
    return [Cut(*row) for row in connection.execute(query.order_by(passages.c.position))]


def without_vectors(connection: sa.Connection, learner: str, limit: int) -> Sequence[Any]:
    query = sa.select(*passages.c["id", "section", "text"]).select_from(_WITH_DOCUMENT)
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
