"""Finds headings: those that the file's outline names, and short lines in large or bold print."""

import re
from collections import defaultdict
from typing import NamedTuple

from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.pdf.flow import Part

_NOT_LETTERS = re.compile(r"[\W\d_]+")
_NUMBERING = re.compile(r"\d+((?:\.\d+)*)\.? ")
_HAS_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\ud7a3]{2}")
_BELOW_OUTLINE = 100


class Bookmark(NamedTuple):
    level: int
    title: str
    page: int


def in_sections(parts: list[Part], outline: list[Bookmark], body: float, blocks: Blocks) -> None:
    # An outline of "Slide 1", "Slide 2" says nothing.
    if len({_letters(mark.title) for mark in outline}) < 2:
        outline = []
    pages: defaultdict[int, list[Part]] = defaultdict(list)
    marks: defaultdict[int, list[Bookmark]] = defaultdict(list)
    for part in parts:
        pages[part.page].append(part)
    for mark in outline:
        marks[mark.page].append(mark)
    for page in sorted({*pages, *marks}):
        blocks.page = page
        named = _place(marks[page], pages[page], blocks)
        for index, part in enumerate(pages[page]):
            if index in named:
                blocks.heading(named[index].level, named[index].title, text=part.text)
            elif _is_heading(part, body, bold_counts=not outline):
                blocks.heading(_level(part), part.text)
            else:
                blocks.add(part.text)


def _place(marks: list[Bookmark], parts: list[Part], blocks: Blocks) -> dict[int, Bookmark]:
    """The bookmark of each part that prints one. A bookmark that none prints opens with the page."""
    named: dict[int, Bookmark] = {}
    printed = [_letters(part.text) if len(part.text) < 200 else "" for part in parts] if marks else []
    for mark in marks:
        title = _letters(mark.title)
        matches = [at for at, text in enumerate(printed) if at not in named and _alike(text, title)]
        if matches:
            named[max(matches, key=lambda at: parts[at].size)] = mark
        elif not named:
            blocks.enter(mark.level, mark.title)
    return named


def _alike(text: str, title: str) -> bool:
    """Either may have a word such as "Chapter" before it."""
    shorter, longer = sorted((text, title), key=len)
    return bool(shorter) and longer.endswith(shorter) and len(longer) - len(shorter) <= min(10, 2 * len(shorter))


def _is_heading(part: Part, body: float, *, bold_counts: bool) -> bool:
    text = part.text
    if len(text) > 150 or text.endswith((".", ",", ";", "。")) or text[0] in "•–-" or not _HAS_WORD.search(text):
        return False
    if part.size >= 1.15 * body:
        return True
    is_short = len(text) < 90 and not text[0].islower()
    return part.bold and is_short and part.size >= (0.97 if bold_counts else 1.05) * body


def _level(part: Part) -> int:
    """Larger print stands higher, and in one size "2" stands above "2.1"."""
    numbering = _NUMBERING.match(part.text)
    depth = min(numbering[1].count("."), 4) if numbering else 0
    return _BELOW_OUTLINE + 5 * max(0, 200 - round(part.size)) + depth


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()
