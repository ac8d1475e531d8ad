"""Removes running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from studybus_services.library.readers.pdf.lines import Line

_NUMBER = re.compile(r"\d{1,5}")
_ROMAN = re.compile(r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})")
_BARE_NUMBER = re.compile(r"[-–— ]*\d{1,4}(?: ?/ ?\d{1,4})?[-–— ]*")
_MOST_LINES = 3

Mark = tuple[str, int, int]


def without_margins(pages: dict[int, list[Line]], body_size: float) -> dict[int, list[Line]]:
    """A line goes if it stands apart at a page's edge, and recurs at that height or counts the pages."""
    edges = [
        (number, line, list(_marks(line, number)))
        for number, lines in pages.items()
        for line in [*_edge_lines(lines), *(line for line in lines if line.sideways and len(line.words) > 2)]
        if line.size <= 1.15 * body_size
    ]
    seen: defaultdict[Mark, set[int]] = defaultdict(set)
    for number, _, marks in edges:
        for mark in marks:
            seen[mark].add(number)
    enough = 2 if len(pages) <= 4 else 3
    gone = {
        id(line)
        for number, line, marks in edges
        if any(_recurs(seen[mark], number, enough) for mark in marks) or _is_page_number(line.text, number)
    }
    return {number: [line for line in lines if id(line) not in gone] for number, lines in pages.items()}


def _recurs(pages: set[int], number: int, enough: int) -> bool:
    """On pages nearby, as a heading that happens to open three far-apart pages does not."""
    return sum(near in pages for near in range(number - 4, number + 5)) >= enough


def _is_page_number(text: str, page: int) -> bool:
    return bool(_ROMAN.fullmatch(text) or (_BARE_NUMBER.fullmatch(text) and _NUMBER.findall(text)[0] == str(page)))


def _marks(line: Line, page: int) -> Iterator[Mark]:
    text, height = line.text, round(line.baseline / 4)
    yield text, height, 0
    if text.endswith((".", "?")):
        return
    if len(line.words) > 14:
        # So long a line recurs by no accident, whatever its numbers are.
        yield from [(_NUMBER.sub("", text).strip(), 0, 0)] if sum(map(str.isalpha, text)) > 30 else []
        return
    for number in _NUMBER.finditer(text):
        offset = int(number[0]) - page
        yield f"{text[: number.start()]}\n{text[number.end() :]}", height, offset
        if number[0] in (line.words[0].text, line.words[-1].text) and _stands_off(line, at_start=not number.start()):
            # Beside the page number, the title of the section may change from page to page.
            yield "\n", height, offset


def _stands_off(line: Line, *, at_start: bool) -> bool:
    pair = line.words[:2] if at_start else line.words[-2:]
    return len(pair) == 1 or pair[1].left - pair[0].right > 1.5 * line.size


def _edge_lines(lines: list[Line]) -> list[Line]:
    ordered = sorted((line for line in lines if not line.sideways), key=lambda line: line.baseline)
    top, bottom = _set_apart(ordered), _set_apart(ordered[::-1])
    if len(top) + len(bottom) < len(ordered):
        return top + bottom
    # Nothing would be left, so only print no larger than the rest can be a header.
    largest = max((line.size for line in lines), default=0)
    return [line for line in top + bottom if line.size < largest or _BARE_NUMBER.fullmatch(line.text)]


def _set_apart(ordered: list[Line]) -> list[Line]:
    for count, (line, inner) in enumerate(pairwise(ordered[: _MOST_LINES + 1]), 1):
        if abs(inner.baseline - line.baseline) > 1.9 * line.size:
            return ordered[:count]
    return []
