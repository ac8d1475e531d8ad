"""Topics that name a part of the material rather than a subject: "my notes", "week1/notes.pdf", "chapter 3"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePosixPath

import numpy as np

from studybus.contracts.library import Gather
from studybus.text.numbers import SPELT, whole_number
from studybus.text.quotes import fold
from studybus.text.words import terms
from studybus_services.library.index import Index, Mask, Place

_CONTAINERS = frozenset(
    terms(
        """everything whole entire full complete course class material notes document doc file pdf text textbook book
        chapter section lecture lesson slides deck paper article reading handout unit module content stuff upload
        uploaded added topic subject main key important idea point concept things far anything library
        basics fundamentals overview exam test"""
    )
)
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()  # noqa: SIM905
_NUMBER = rf"(?:\d{{1,4}}(?:\.\d{{1,3}})*(?!\d)|(?<![a-z])(?:{SPELT}|{'|'.join(_ROMAN)})\b)"
_KINDS = {"ch": "chapter", "chap": "chapter", "sec": "section", "lec": "lecture", "p": "page", "pp": "page"}
_KINDS |= {"wk": "week"}
_KIND = "chapter|section|lecture|lesson|week|unit|module|part|page|slide|chap|ch|sec|lec|wk|pp|p"
_THROUGH = r"\s*(?:-|to|through)\s*"
_NUMBERED = re.compile(rf"(?<![a-z])({_KIND})s?[ ._-]*({_NUMBER}(?:(?:{_THROUGH}|\s*(?:,|and|&|, and)\s*){_NUMBER})*)")
_LABEL = re.compile(rf"(?<![a-z])({_KIND})[ ._-]*({_NUMBER})")
_A_DOCUMENT = re.compile(r"(?i)\w (?:chapter|lecture|notes|slides|handout|reading|pdf)s?\W*$")
_A_FIELD = re.compile(r"(?i)\w{2}(?:ology|graphy|istry|sophy|tomy|ics)\b")
"""Of study, which a title clips: "Chem", "Geog paper 1"."""
_LEADING_NUMBER = re.compile(r"^(\d{1,3}(?:\.\d{1,3})*)(?![\d,])[.):]?(?:[ _-]|$)")


def scope(index: Index, gather: Gather) -> Mask:
    """The passages of the roles asked for, or of the document and the sections that are named outright."""
    above = tuple(f"{section} > " for section in gather.sections if gather.subsections)

    def meant(place: Place) -> bool:
        section = place.section or ""
        if gather.sections and section not in gather.sections and not section.startswith(above):
            return False
        return gather.document in (place.document, place.document_id) if gather.document else place.role in gather.roles

    return index.where(meant)


@lru_cache(maxsize=2000)
def subject_terms(topic: str) -> frozenset[str]:
    """The terms of a topic, less those that only say what kind of thing holds it."""
    return frozenset(terms(topic)) - _CONTAINERS


def named_part(index: Index, topic: str, within: Mask) -> tuple[Mask, str] | None:
    """The passages that the topic points to by a course's or a file's name or a number, and the rest of the topic.

    A file that is named need not be `within`.
    """
    for named in (_course_named, _documents_named):
        if (whole := named(index, topic) & within).any():
            return whole, ""
    rest, part = fold_name(topic), within
    files = set[str]()
    for spelling, documents in sorted(_file_names(index).items(), key=lambda entry: -len(entry[0])):
        if spelling in rest:
            rest, mentions = re.subn(rf"(?<![\w/.-]){re.escape(spelling)}(?![\w/-]|\.\w)", " ", rest)
            files |= documents if mentions else set()
    if files:
        part = index.where(lambda place: place.document_id in files)
    by_kind: dict[str, Mask] = {}
    for mention in _NUMBERED.finditer(rest):
        kind = _KINDS.get(mention[1], mention[1])
        found = _numbered(index, kind, set(_numbers(mention[2])), part)
        # "p53" and "CH4" are subjects, unless the material has such a part.
        if (mention[1] not in _KINDS and kind != "part") or (found.any() and not re.fullmatch(r"p\d+", mention[0])):
            by_kind[kind] = by_kind.get(kind, found) | found
            rest = rest.replace(mention[0], " ", 1)
    for found in by_kind.values():
        part = part & found
    return (part, rest) if files or by_kind else None


def titled(index: Index, wanted: frozenset[str], *, exactly: bool) -> Mask:
    """The passages under a heading, or in a file or folder, whose name is (or else holds) these terms."""

    def matches(place: Place) -> bool:
        names = _title_terms(place.document, place.section)
        # "Destructive" under "Plate margins" is on destructive margins.
        is_its_kind = frozenset() < names[-1] < wanted <= names[-1].union(*names[-2:])
        return wanted in names if exactly else is_its_kind or any(wanted <= name for name in names)

    return index.where(matches)


def in_file_named(index: Index, wanted: frozenset[str]) -> Mask:
    return index.where(lambda place: any(wanted <= name for name in _title_terms(place.document, None)))


def fold_name(name: str) -> str:
    return fold(name.replace("_", " "))


@lru_cache(maxsize=20_000)
def _title_terms(document: str, section: str | None) -> tuple[frozenset[str], ...]:
    path = PurePosixPath(fold_name(document))
    names = (*path.parent.parts, path.stem, *fold_name(section or "").split(" > "))
    return tuple(
        subject_terms(_LEADING_NUMBER.sub("", _LABEL.sub("", name, 1).strip(" :.-")) or name) for name in names
    )


def _course_named(index: Index, topic: str) -> Mask:
    """A course of that name, or one that it clips, as "psych" does. A heading of the same name comes first."""
    wanted = subject_terms(topic)
    names = {place.course: subject_terms(place.course) for place in index.places if place.course}
    courses = {name for name, own in names.items() if own == wanted}
    if not courses and len(wanted) == 1 and len(clipped := min(wanted)) > 2 and not index.holding([clipped]).any():
        courses = {name for name, own in names.items() if any(term.startswith(clipped) for term in own)}
    if not (wanted and courses) or titled(index, wanted, exactly=True).any():
        return np.zeros(len(index), np.bool_)
    return index.where(lambda place: place.course in courses)


def _documents_named(index: Index, topic: str) -> Mask:
    """As in "the muscle chapter", or "muscle anatomy" in that course: each document whose title holds that word."""
    wanted, is_a_document = subject_terms(topic), _A_DOCUMENT.search(topic)
    if not wanted or _NUMBERED.search(fold_name(topic)):
        return np.zeros(len(index), np.bool_)

    is_a_field = len(wanted) == 1 and bool(_A_FIELD.search(topic)) and not titled(index, wanted, exactly=False).any()

    def is_meant(place: Place) -> bool:
        own = wanted - subject_terms(place.course or "") or wanted
        titles = _title_terms(place.document, (place.section or "").split(" > ")[0])
        is_clipped = is_a_field and any(len(x) > 2 and min(wanted).startswith(x) for name in titles for x in name)
        return is_clipped or (bool(is_a_document or own != wanted) and any(own <= name for name in titles))

    return index.where(is_meant)


def _file_names(index: Index) -> dict[str, set[str]]:
    """The documents that each spelling means: a whole path, or the last part of several."""
    documents = {place.document_id: place.document for place in index.places}
    spellings: dict[str, set[str]] = {}
    for document_id, name in documents.items():
        path = PurePosixPath(fold_name(name))
        for spelling in {str(path), path.name, str(path.parent / path.stem)}:
            if "." in spelling or "/" in spelling:
                spellings.setdefault(spelling, set()).add(document_id)
    return spellings


def _numbered(index: Index, kind: str, numbers: set[str], within: Mask) -> Mask:
    if kind in ("page", "slide"):
        return np.isin(index.pages, [int(number) for number in numbers if number.isdigit()])

    def names(place: Place) -> list[str]:
        return [*fold_name(place.document).split("/"), *fold_name(place.section or "").split(" > ")]

    def labelled(place: Place) -> bool:
        labels = (label for name in names(place) for label in _LABEL.finditer(name))
        return any(_KINDS.get(label[1], label[1]) == kind and _plain(label[2]) in numbers for label in labels)

    def opens_with_number(place: Place) -> bool:
        openings = (_plain(number[1]) for name in names(place) if (number := _LEADING_NUMBER.match(name)))
        return any(f"{opening}.".startswith(f"{number}.") for opening in openings for number in numbers)

    found = index.where(labelled) & within
    return found if found.any() else index.where(opens_with_number) & within


def _numbers(listed: str) -> Iterator[str]:
    for first, last in re.findall(rf"({_NUMBER})(?:{_THROUGH}({_NUMBER}))?", listed):
        (stem, _, low), (_, _, high) = _plain(first).rpartition("."), _plain(last or first).rpartition(".")
        yield from (f"{stem}.{number}".lstrip(".") for number in range(int(low), max(int(low), int(high)) + 1))


def _plain(number: str) -> str:
    if number[0].isalpha():
        return str(_ROMAN.index(number) + 1 if number in _ROMAN else whole_number(number))
    return ".".join(str(int(part)) for part in number.split("."))
