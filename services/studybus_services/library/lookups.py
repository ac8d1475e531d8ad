"""Documents and passages as a learner has them: their own, and their classes' under their name for the course."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from studybus.contracts.artifacts import Citation
from studybus.contracts.courses import course_key
from studybus.contracts.documents import PART_BYTES, CourseSummary, Document, PartQuery, Quotation, Which
from studybus.contracts.library import Passage
from studybus.errors import Failed, Invalid, NotFound
from studybus.text.quotes import find_quote, letters_of
from studybus_services.library.classes import roll
from studybus_services.library.classes.access import KEPT_BACK, ON_SHELF, Shelf, shelves
from studybus_services.library.tables import documents, originals, passages, texts

GONE = "That document is no longer in your library."
WITH_DOCUMENT = passages.join(
    documents, (documents.c.learner == passages.c.learner) & (documents.c.id == passages.c.document)
)
_PASSAGES = (
    sa.select(*passages.c["id", "document", "position", "page", "section", "text"])
    .add_columns(*documents.c["name", "course", "version", "role"])
    .select_from(WITH_DOCUMENT)
    .where(
        ON_SHELF, passages.c.learner == sa.bindparam("owner"), passages.c.id.in_(sa.bindparam("ids", expanding=True))
    )
)
_ID = re.compile(r"[0-9a-f]{16}")


class Located(NamedTuple):
    """A document as the learner is shown it, and where its rows lie."""

    document: Document
    shelf: Shelf
    stored_id: str

    def rows_of(self, table: sa.Table) -> sa.ColumnElement[bool]:
        return (table.c.learner == self.shelf.owner) & (table.c.document == self.stored_id)


def listed(connection: sa.Connection, learner: str, course: str | None) -> list[Document]:
    found = [each.document for shelf in shelves(connection, learner, course) for each in _on(connection, shelf)]
    return marked(connection, learner, found)


def marked(connection: sa.Connection, learner: str, found: Sequence[Document]) -> list[Document]:
    """A teacher's own documents, with the class whose members can read each."""
    taught = {course_key(each.name): each.id for each in roll.taught(connection, learner)}
    return [
        each.model_copy(update={"class_id": class_id})
        if each.role != KEPT_BACK and (class_id := taught.get(course_key(each.course)))
        else each
        for each in found
    ]


def locate(connection: sa.Connection, learner: str, which: Which) -> Located:
    """Of namesakes in one course, the learner's own."""
    name, found = unicodedata.normalize("NFC", which.name), dict[str, Located]()
    for shelf in shelves(connection, learner, which.course):
        for each in _on(connection, shelf, (documents.c.name == name) | (documents.c.id == shelf.stored_id(name))):
            found.setdefault(each.document.course or "", each)
    if not found:
        where = f" in the course {which.course}" if which.course else ""
        raise NotFound(GONE if _ID.fullmatch(name) else f"There is no document called {name}{where}.")
    if len(found) > 1 and "" not in found:
        raise Invalid(f"{name} is in several courses ({', '.join(sorted(found))}). Say which.")
    return found[min(found)]


def by_id(connection: sa.Connection, learner: str, document_id: str) -> Located | None:
    for shelf in shelves(connection, learner):
        if found := _on(connection, shelf, documents.c.id == shelf.stored_id(document_id)):
            return found[0]
    return None


def find(connection: sa.Connection, learner: str, which: Which) -> Document:
    return marked(connection, learner, [locate(connection, learner, which).document])[0]


def find_own(connection: sa.Connection, learner: str, which: Which) -> Document:
    """A document that the learner may change."""
    document = locate(connection, learner, which).document
    if document.read_only:
        message = f"{document.name} belongs to the class {document.course}, and only its teacher can change it."
        raise Failed(message, code="teacher_only")
    return document


def shown(connection: sa.Connection, learner: str, which: Which) -> tuple[Document, str]:
    located = locate(connection, learner, which)
    text = connection.scalar(sa.select(texts.c.text).where(located.rows_of(texts)))
    return marked(connection, learner, [located.document])[0], text or ""


def passage_quoted(connection: sa.Connection, learner: str, quotation: Quotation) -> Passage:
    """Where the document says it now. A new version may hold the words in a passage of another id."""
    located = locate(connection, learner, Which(name=quotation.document_id))
    query = sa.select(passages.c.id, passages.c.text).where(located.rows_of(passages))
    for row in connection.execute(query.order_by(passages.c.position)).all():
        if find_quote(quotation.quote, row.text) and (found := passages_on(connection, [located.shelf], [row.id])):
            return found[0]
    raise NotFound("The document has changed, and no longer holds these words.")


def edited_out(connection: sa.Connection, learner: str, citations: Sequence[Citation]) -> list[int]:
    """The places of the citations whose document has a later version that lacks their words."""
    gone: list[int] = []
    for name in {each.document_id for each in citations}:
        if not (located := by_id(connection, learner, name)):
            continue
        cited = {at: each for at, each in enumerate(citations) if each.document_id == name}
        if earlier := [at for at, each in cited.items() if each.version != located.document.version]:
            query = sa.select(passages.c.text).where(located.rows_of(passages)).order_by(passages.c.position)
            wording = letters_of("".join(connection.scalars(query)))
            gone += [at for at in earlier if letters_of(cited[at].quote) not in wording]
    return sorted(gone)


def file_part(connection: sa.Connection, learner: str, query: PartQuery) -> tuple[bytes, bool]:
    """A piece of the original, and whether it is the last."""
    if located := by_id(connection, learner, query.document_id):
        same = (documents.c.learner == originals.c.learner) & (documents.c.id == originals.c.document)
        wanted = sa.select(originals.c.content).join(documents, same).where(located.rows_of(originals))
        content = connection.scalar(wanted.where(documents.c.version == query.version, originals.c.part == query.part))
        if content is not None and located.document.version == query.version:
            return content, (query.part + 1) * PART_BYTES >= located.document.size
    raise NotFound("That version of the document has been replaced or removed.")


def write_original(connection: sa.Connection, learner: str, document: Document, path: Path) -> None:
    with path.open("wb") as file:
        for part in count():
            query = PartQuery(document_id=document.id, version=document.version, part=part)
            content, last = file_part(connection, learner, query)
            file.write(content)
            if last:
                return


def courses(connection: sa.Connection, learner: str) -> list[CourseSummary]:
    """A class is listed even while it is empty. Release 0.1.0 kept spellings of one name apart: they are one."""
    classes = {course_key(each.name): each for each in roll.classes_of(connection, learner)}
    spelling, held = {key: each.name for key, each in classes.items()}, Counter(dict.fromkeys(classes, 0))
    for shelf in shelves(connection, learner):
        names = connection.scalars(sa.select(documents.c.course).where(shelf.holds).order_by(documents.c.course))
        for name, number in Counter(shelf.shown_as or name for name in names if name).most_common():
            spelling.setdefault(course_key(name), name)
            held[course_key(name)] += number
    found = (
        CourseSummary(name=spelling[key], documents=number, class_id=classes[key].id if key in classes else None)
        for key, number in held.items()
    )
    return sorted(found, key=lambda each: each.name)


def passages_by_id(
    connection: sa.Connection, learner: str, ids: Sequence[str], course: str | None = None
) -> list[Passage]:
    """Those that exist and that the learner may read, in the order asked for."""
    return passages_on(connection, shelves(connection, learner, course), ids)


def passages_on(connection: sa.Connection, readable: Sequence[Shelf], ids: Sequence[str]) -> list[Passage]:
    found = {
        row.id: Passage(
            id=row.id,
            document=row.name,
            document_id=shelf.shown_id(row.document),
            version=row.version,
            course=shelf.shown_as or row.course or None,
            page=row.page,
            section=row.section,
            position=row.position,
            text=row.text,
            role=row.role,
        )
        for shelf in reversed(readable)
        if shelf.courses
        for at in range(0, len(ids), 500)
        for row in connection.execute(_PASSAGES, {**shelf.values, "ids": ids[at : at + 500]})
    }
    return [found[each] for each in ids if each in found]


def _on(connection: sa.Connection, shelf: Shelf, *conditions: sa.ColumnElement[bool]) -> list[Located]:
    records = connection.scalars(sa.select(documents.c.record).where(shelf.holds, *conditions))
    return [Located(_as_shown(each, shelf), shelf, each.id) for each in map(Document.model_validate_json, records)]


def _as_shown(document: Document, shelf: Shelf) -> Document:
    if not shelf.lent:
        return document
    place = {"id": shelf.shown_id(document.id), "course": shelf.shown_as, "class_id": shelf.class_id}
    return document.model_copy(update={**place, "read_only": True, "can_undo": False, "outdated": False})
