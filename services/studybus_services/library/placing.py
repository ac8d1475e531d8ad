"""Which document a file is: a new version of a known one, or a new one under a name that is free."""

import unicodedata
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath

import sqlalchemy as sa

from studybus.contracts.courses import course_key
from studybus.contracts.documents import LONGEST_NAME, Upload
from studybus.contracts.records import derived_id
from studybus.errors import Failed, NotFound
from studybus_services.library import lookups, store
from studybus_services.library.classes import roll
from studybus_services.library.likeness import are_related
from studybus_services.library.store import Entry


@dataclass(frozen=True)
class Placement:
    id: str
    name: str
    course: str | None
    known: bool
    notices: Sequence[str] = ()


def place(connection: sa.Connection, learner: str, upload: Upload, digest: str, text: str) -> Placement:
    """With no `text` yet, it still finds a document that the file leaves unchanged."""
    name, shelf = unicodedata.normalize("NFC", upload.name), store.entries(connection, learner)
    if upload.replaces:
        return _in_place_of(upload.replaces, name, shelf)

    def is_version_of(entry: Entry) -> bool:
        return entry.digest == digest or (
            bool(text) and are_related(text, store.text_of(connection, learner, entry.id))
        )

    beside = [each for each in shelf if course_key(each.course) == course_key(upload.course)]
    elsewhere = [each for each in shelf if each.course and not upload.course and each.name == name]
    if known := _known(upload, name, digest, beside, elsewhere, is_version_of):
        return Placement(known.id, known.name, known.course or None, known=True)
    course = upload.course and store.spelt(connection, learner, upload.course)
    free = free_name(name, upload.folders, {each.name for each in beside})
    ids = {each.id for each in shelf}
    # A document keeps its id when it moves, so the id of its former place may be taken.
    # In a class it must also differ from the id of a namesake on another's shelf.
    whose = [learner] if roll.of_course(connection, learner, course) else []
    new_id = next(each for n in count() if (each := derived_id(*whose, course or "", free, *[n][:n])) not in ids)
    notices = [f"Another document is called {name}, so this one is {free}."] if free != name else []
    if courses := " and ".join(each.course for each in elsewhere if each.digest != digest):
        notices.append(f"A different {name} is in {courses}, and is still used for answers.")
    return Placement(new_id, free, course, known=False, notices=notices)


def free_name(name: str, folders: Sequence[str], taken: Container[str]) -> str:
    """`name`, or else it with the folders above it, or else with a number."""

    def names() -> Iterator[str]:
        yield from ("/".join([*folders[at:], name]) for at in range(len(folders), -1, -1))
        suffix = PurePosixPath(name).suffix
        yield from (f"{name.removesuffix(suffix)} ({number}){suffix}" for number in count(2))

    return next(short for each in names() if (short := each[-LONGEST_NAME:]) not in taken)


def _known(
    upload: Upload,
    name: str,
    digest: str,
    beside: Sequence[Entry],
    elsewhere: Sequence[Entry],
    is_version_of: Callable[[Entry], bool],
) -> Entry | None:
    namesakes = [each for each in beside if each.name == name]
    if upload.if_known != "replace":
        same = next((each for each in (*namesakes, *elsewhere) if each.digest == digest), None)
        if same is None and upload.if_known == "refuse" and (namesakes or elsewhere):
            raise Failed(f"Your library already has a different {name}.", code="name_taken")
        return same
    if upload.origin is None:
        return next(iter(namesakes), None)
    if same_file := [each for each in beside if each.origin == upload.origin]:
        return min(same_file, key=lambda each: each.name != name)
    if not namesakes:
        edited = [each for each in elsewhere if each.origin == upload.origin and each.digest != digest]
        return edited[0] if len(edited) == 1 and is_version_of(edited[0]) else None
    # The file may be a copy of one that had to take its folder's name.
    kin = [*namesakes, *(each for each in beside if each.name.endswith(f"/{name}"))]
    kin.sort(key=lambda each: each.digest != digest)
    return next(filter(is_version_of, kin), namesakes[0] if namesakes[0].origin is None else None)


def _in_place_of(document_id: str, name: str, shelf: Sequence[Entry]) -> Placement:
    """The document keeps its name, but takes the file's ending, which says what kind of file it is."""
    known = next((each for each in shelf if each.id == document_id), None)
    if known is None:
        raise NotFound(lookups.GONE)
    old, new = (PurePosixPath(each).suffix for each in (known.name, name))
    wanted = known.name.removesuffix(old) + new if new and new.lower() != old.lower() else known.name
    return Placement(known.id, free_name(wanted, (), names_beside(known, shelf)), known.course or None, known=True)


def names_beside(entry: Entry, shelf: Sequence[Entry]) -> set[str]:
    return {each.name for each in shelf if each.id != entry.id and course_key(each.course) == course_key(entry.course)}
