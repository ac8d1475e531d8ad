"""Cutting a document into passages: whole paragraphs where possible, each from one page and one section."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from studybus.contracts.records import derived_id
from studybus.text.sentences import BULLET, sentence_spans
from studybus.text.words import count_words, text_terms
from studybus_services.library.reading import Block

SHORT_WORDS = 60
"""A shorter passage says too little alone, and takes in the next paragraph."""
JOINED_WORDS = 200
MAX_WORDS = 260
MAX_CHARACTERS = 4000
_A_TITLE = re.compile(r"[^\n.!?。=$]{1,40}")
_LISTED = re.compile(rf"(?m)^ *(?:(?:{BULLET}) |.*\t)")


@dataclass
class Cut:
    id: str
    position: int
    page: int | None
    section: str | None
    text: str
    words: int
    terms: str
    vector: bytes | None = None


def cut(document_id: str, blocks: Iterable[Block]) -> list[Cut]:
    cuts: list[Cut] = []
    seen = Counter[str]()
    for (page, headings, is_heading), run in groupby(blocks, lambda each: (each.page, each.headings, each.is_heading)):
        if is_heading:
            continue
        section = " > ".join(headings) or None
        heading_terms = text_terms(" ".join(headings[-2:]))
        for text in _joined(piece for block in run for piece in _pieces(block.text)):
            # Named by content, so that a passage keeps its id and its vector through a new version.
            content = derived_id(document_id, section, text)
            seen[content] += 1
            searchable = " ".join(heading_terms + text_terms(text))
            cuts.append(
                Cut(derived_id(content, seen[content]), len(cuts), page, section, text, count_words(text), searchable)
            )
    return cuts


def _joined(pieces: Iterable[tuple[str, bool]]) -> Iterator[str]:
    held, size = "", 0
    for text, opens_block in pieces:
        words = count_words(text)
        wants_more = size < SHORT_WORDS or held.endswith(":") or _A_TITLE.fullmatch(held.rpartition("\n\n")[2])
        # A displayed formula, and the "where..." after it, finish the sentence before.
        finishes = words < 15 and ("=" in text or text[0].islower())
        fits = size + words <= (MAX_WORDS if finishes else JOINED_WORDS) and len(held + text) < MAX_CHARACTERS
        if held and opens_block and (wants_more or finishes) and fits:
            held, size = f"{held}\n\n{text}", size + words
            continue
        if held:
            yield held
        held, size = text, words
    if held:
        yield held


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    """A block in even parts that end where sentences do, each with whether it is the first."""
    words = count_words(text)
    if words <= MAX_WORDS and len(text) <= MAX_CHARACTERS:
        if text.strip():
            yield text.strip("\n").rstrip(), True
        return
    share = words / -(-words // JOINED_WORDS)
    start, end, size, first = None, 0, 0, True
    is_a_list = len(_LISTED.findall(text)) > text.count("\n") / 2
    for opening, closing in _spans(text):
        length = count_words(text[opening:closing])
        # A row stays whole, and an item with those under it.
        is_full = size >= share and (not is_a_list or text[opening - 1] == "\n")
        if start is not None and (is_full or size + length > MAX_WORDS or closing - start > MAX_CHARACTERS):
            yield text[start:end], first
            start, size, first = None, 0, False
        start, end, size = opening if start is None else start, closing, size + length
    if start is not None:
        yield text[start:end], first


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Sentences, with any that is too long for a passage (a transcript without stops) halved at a gap."""
    waiting = sentence_spans(text)[::-1]
    while waiting:
        start, end = waiting.pop()
        if end - start <= MAX_CHARACTERS and count_words(text[start:end]) <= MAX_WORDS:
            yield start, end
            continue
        middle, quarter = (start + end) // 2, start + (end - start) // 4
        gaps = (text.rfind(gap, quarter, middle) for gap in "\n ")
        at = next((place for place in gaps if place > 0), middle)
        left, right = text[start:at].rstrip(), text[at:end].lstrip()
        waiting += [span for span in ((end - len(right), end), (start, start + len(left))) if span[0] < span[1]]
