"""A passage as its writer laid it out: paragraphs of prose, items, rows and lines of notes."""

import re
from dataclasses import dataclass
from itertools import pairwise

from studybus.text.grammar import ARTICLES, FUNCTION_WORDS
from studybus.text.sentences import BULLET, sentence_spans, verbatim_spans

ITEM = re.compile(rf"[ \t]*(?:{BULLET}|–|\d{{1,3}}[.)]|\(?[a-hA-H]\)|[a-h]\.)\s+")
_OWN_LINE = re.compile(r"[ \t]*(?:\||#{1,6}\s|[A-H]\.\s|(?:Q|A|Answer|Ans)\d* ?[:.])|\S[^\t]*\t")
PAIR = re.compile(r"[^.:=]{1,45}(?::+(?:\*\*)? | = | (?:--?|[–—]) | ?(?:-+>|=>|→))")
_DEFINES = re.compile(r"([\w'’-]+(?: [\w'’-]+){0,3})(: | = | [-–—] )")
_ARROW = re.compile(r"-+>|=>|→")
_ENDS_AS_PROSE = re.compile(r"[.!?:;。]\W{0,3}(?:\[\d+\])?$|[a-z]\. [A-Z]", re.MULTILINE)
_NEVER_LAST = ARTICLES | {"of", "and", "or"}
"""A note may well end in "down" or "on"."""
_WRAPPED = 55
"""Prose that is wrapped by hand fills its lines to at least this many characters."""


@dataclass
class Line:
    start: int
    end: int
    paragraph: int


def lines_of(text: str) -> list[Line]:
    """A line that only wraps is joined to the next, and a block of code or maths is one line."""
    blocks = [(start, end) for start, end in verbatim_spans(text) if "\n" in text[start:end]]
    found: list[Line] = []
    last, width, are_notes = "", 0, False
    for match in re.finditer(r"^.*\S.*$", text, re.MULTILINE):
        line = match[0].rstrip()
        start, end = match.end() - len(match[0].lstrip()), match.start() + len(line)
        gap = bool(found) and text.count("\n", found[-1].end, start) > 1
        is_inside = any(opens < match.start() < closes for opens, closes in blocks)
        is_edge = any(match.start() <= opens <= start or closes == found[-1].end for opens, closes in blocks if found)
        rest = text[match.start() :].split("\n\n", 1)[0]
        if gap or not found:
            width, are_notes = max(map(len, rest.split("\n"))), _are_notes(rest)
        if found and (is_inside or not (gap or is_edge or _breaks(last, line, width, rest, are_notes=are_notes))):
            found[-1].end = end
        else:
            found.append(Line(start, end, found[-1].paragraph + gap if found else 0))
        last = line
    return found


def _are_notes(paragraph: str) -> bool:
    """Whether many of its lines open as a note does, or end with room to spare. In wrapped prose that is chance."""
    lines = paragraph.strip().split("\n")
    noted, width = sum(bool(_DEFINES.match(each.lstrip())) for each in lines), max(map(len, lines))
    ragged = sum(_had_room(last, line, width) and last[-1] not in ".,;:" for last, line in pairwise(lines[1:]))
    return (noted > 1 and 2 * noted >= len(lines)) or 3 * ragged >= max(2, len(lines) - 2)


def _had_room(last: str, line: str, width: int) -> bool:
    return len(last) + len(line.lstrip().partition(" ")[0]) < 0.8 * width


def _breaks(last: str, line: str, width: int, rest: str, *, are_notes: bool) -> bool:
    """`width` is that of the paragraph's longest line, and `rest` is the paragraph from `line` on."""
    if ITEM.match(line) or _OWN_LINE.match(line) or last.lstrip().startswith(("|", "#")) or "\t" in last.strip():
        return True
    # Wrapped prose comes to a full stop further down, and notes need not.
    is_prose = bool(_ENDS_AS_PROSE.search(rest)) and not are_notes
    if _ARROW.search(last) and (_ARROW.search(line) if not is_prose else line[0].isupper() and PAIR.match(last)):
        return True
    if "$$" in (line.lstrip()[:2], last[-2:]):
        return True
    is_short_or_alike = len(last) < _WRAPPED or _are_defined_alike(last, line)
    if PAIR.match(line) and (last.endswith(".") or (is_short_or_alike and PAIR.match(last))):
        return True
    may_wrap = len(last) >= _WRAPPED or (is_prose and not PAIR.match(last))
    is_cut = may_wrap and last.rsplit(" ", 1)[-1] in (_NEVER_LAST if are_notes else FUNCTION_WORDS)
    if last.endswith(",") or is_cut or (line[0] == " " and ITEM.match(last)):
        return False
    if not is_prose or len(last) < _WRAPPED or any(end == len(last) for _, end in sentence_spans(f"{last} {line}")):
        return True
    if _had_room(last, line, width):
        return bool(PAIR.match(line)) or line[0].isupper()
    return bool(PAIR.match(line) and (PAIR.match(last) or ITEM.match(last)))


def _are_defined_alike(one: str, other: str) -> bool:
    """Whether each opens with a term, and then the same sign."""
    first, second = _DEFINES.match(one), _DEFINES.match(other)
    return bool(first and second and first[2] == second[2] and FUNCTION_WORDS.isdisjoint(second[1].split()))
