"""Saving a document, replacing it and undoing that. Each public function is the work of one transaction."""

from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa
from pydantic import ConfigDict

from studybus.contracts.documents import Change, Document, Role, Undo, Upload, Which
from studybus.contracts.records import Record, derived_id
from studybus.errors import Failed, Invalid, NotFound
from studybus_services.library import lookups, moves, store
from studybus_services.library.classes import roll
from studybus_services.library.classes.access import KEPT_BACK
from studybus_services.library.cutting import Cut
from studybus_services.library.figures import KeptFigure
from studybus_services.library.likeness import renamed_sections
from studybus_services.library.placing import free_name, names_beside
from studybus_services.library.tables import documents, earlier, figures, originals, passages, texts


class Version(Record):
    """All of a document but its file and its figures."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    document: Document
    digest: str
    origin: str | None
    text: str
    cuts: list[Cut]


@dataclass(frozen=True)
class Prepared:
    """A document that is read and embedded. Its version's number is settled when it is saved."""

    version: Version
    figures: list[KeptFigure]
    file: Path
    sections: dict[str, str]
    """What has become of the headings of the version before."""


def save(connection: sa.Connection, learner: str, upload: Upload, prepared: Prepared) -> tuple[Document, Change]:
    store.lock_shelf(connection, learner)
    version, document = prepared.version, prepared.version.document
    stored = store.stored_as(connection, learner, document.id)
    if stored:
        old, entry = stored
        same_file = entry.digest == version.digest
        if same_file and not upload.again and old.words >= document.words:
            return confirm(connection, learner, upload, old.id), "unchanged"
        if not same_file and (upload.again or old.added > document.added):
            raise Failed(f"A later version of {document.name} was added meanwhile, and it stays.", code="superseded")
        changes: dict[str, object] = {"version": old.version + 1, "can_undo": old.can_undo or not same_file}
        changes |= {"role": old.role, "role_stated": True} if old.role_stated and not upload.role else {}
        # A guess must not show a class the paper that it is to sit.
        is_kept_back = old.role == KEPT_BACK and roll.is_taught(connection, learner, old.course)
        changes |= {"role": old.role} if is_kept_back and not upload.role else {}
        changes |= {"added": old.added} if upload.again else {}
        document = document.model_copy(update=changes)
        version = version.model_copy(update={"document": document, "origin": version.origin or entry.origin})
        if not same_file:
            _forget_earlier(connection, learner, old.id)
            _keep_as_earlier(connection, learner, _current(connection, learner, old.id))
            _refile(connection, learner, old.id, _earlier_id(old.id))
        _delete(connection, learner, old.id)
        _note_move(connection, learner, old, document, prepared.sections)
    _insert(connection, learner, version)
    owner = {"learner": learner, "document": document.id}
    for figure in prepared.figures:
        connection.execute(figures.insert(), {**owner, **vars(figure)})
    with prepared.file.open("rb") as file:
        for part, content in enumerate(iter(lambda: file.read(store.PART_BYTES), b"")):
            connection.execute(originals.insert(), {**owner, "part": part, "content": content})
    return document, "replaced" if stored else "added"


def confirm(connection: sa.Connection, learner: str, upload: Upload, document_id: str) -> Document:
    """The same file again may still say what its role is, and where it lies."""
    document = set_role(connection, learner, Which(name=document_id), upload.role)
    unplaced = documents.update().filter_by(learner=learner, id=document_id, origin=None)
    connection.execute(unplaced.values(origin=upload.origin))
    return document


def set_role(connection: sa.Connection, learner: str, which: Which, role: Role | None) -> Document:
    store.lock_shelf(connection, learner)
    document = lookups.find_own(connection, learner, which)
    return store.amend(connection, learner, document, role=role, role_stated=True) if role else document


def undo(connection: sa.Connection, learner: str, wanted: Undo) -> Document:
    """The two versions change places, so an undo can be undone."""
    store.lock_shelf(connection, learner)
    now = lookups.find_own(connection, learner, Which(name=wanted.document_id))
    row = connection.execute(earlier.select().filter_by(learner=learner, document=now.id)).first()
    if row is None:
        raise Invalid(f"{now.name} has replaced nothing, so there is no version to go back to.")
    if now.version != wanted.version:
        if row.undone == wanted.version == now.version - 1:
            return now
        raise Failed(f"{now.name} has changed since, and was left as it is now.", code="superseded")
    current, before = _current(connection, learner, now.id), Version.model_validate_json(row.state)
    shelf = store.entries(connection, learner)
    entry = next(each for each in shelf if each.id == now.id)
    same_kind = Path(before.document.name).suffix == Path(now.name).suffix
    name = now.name if same_kind else free_name(before.document.name, (), names_beside(entry, shelf))
    changes = {"name": name, "course": now.course, "version": now.version + 1, "can_undo": True}
    changes |= {"role": now.role, "role_stated": True} if now.role_stated else {}
    changes |= {"role": now.role} if now.role == KEPT_BACK and roll.is_taught(connection, learner, now.course) else {}
    document = before.document.model_copy(update=changes)

    aside = derived_id(now.id, "aside")
    _refile(connection, learner, now.id, aside)
    _delete(connection, learner, now.id)
    _refile(connection, learner, _earlier_id(now.id), now.id)
    _forget_earlier(connection, learner, now.id)
    _refile(connection, learner, aside, _earlier_id(now.id))
    _keep_as_earlier(connection, learner, current, undone=now.version)
    _insert(connection, learner, before.model_copy(update={"document": document}))
    _note_move(connection, learner, now, document, renamed_sections(current.cuts, before.cuts))
    return document


def remove(connection: sa.Connection, learner: str, which: Which) -> Document:
    store.lock_shelf(connection, learner)
    document = lookups.find_own(connection, learner, which)
    _delete(connection, learner, document.id)
    _forget_earlier(connection, learner, document.id)
    store.revise(connection, learner)
    return document


def _current(connection: sa.Connection, learner: str, document_id: str) -> Version:
    if (stored := store.stored_as(connection, learner, document_id)) is None:
        raise NotFound(lookups.GONE)
    text, cuts = store.text_of(connection, learner, document_id), store.cuts_of(connection, learner, document_id)
    return Version(document=stored[0], digest=stored[1].digest, origin=stored[1].origin, text=text, cuts=cuts)


def _insert(connection: sa.Connection, learner: str, version: Version) -> None:
    embedded = all(each.vector is not None for each in version.cuts)
    row = {**store.columns_of(version.document), "digest": version.digest, "origin": version.origin}
    connection.execute(documents.insert(), {"learner": learner, "embedded": embedded, **row})
    owner = {"learner": learner, "document": version.document.id}
    connection.execute(texts.insert(), {**owner, "text": version.text})
    for at in range(0, len(version.cuts), 500):
        connection.execute(passages.insert(), [{**owner, **vars(each)} for each in version.cuts[at : at + 500]])
    store.revise(connection, learner)


def _delete(connection: sa.Connection, learner: str, document_id: str) -> None:
    for table in (passages, originals, figures, texts):
        connection.execute(table.delete().filter_by(learner=learner, document=document_id))
    connection.execute(documents.delete().filter_by(learner=learner, id=document_id))


def _earlier_id(document_id: str) -> str:
    """The earlier version's file and figures lie under this id, which no document has."""
    return derived_id(document_id, "earlier")


def _keep_as_earlier(connection: sa.Connection, learner: str, version: Version, undone: int | None = None) -> None:
    row = {"document": version.document.id, "state": version.model_dump_json(), "undone": undone}
    connection.execute(earlier.insert(), {"learner": learner, **row})


def _forget_earlier(connection: sa.Connection, learner: str, document_id: str) -> None:
    connection.execute(earlier.delete().filter_by(learner=learner, document=document_id))
    _delete(connection, learner, _earlier_id(document_id))


def _refile(connection: sa.Connection, learner: str, old_id: str, new_id: str) -> None:
    for table in (originals, figures):
        connection.execute(table.update().filter_by(learner=learner, document=old_id).values(document=new_id))


def _note_move(connection: sa.Connection, learner: str, old: Document, new: Document, sections: dict[str, str]) -> None:
    if sections or old.name != new.name:
        moves.note(connection, learner, moves.of_document(old, new).model_copy(update={"sections": sections}))
