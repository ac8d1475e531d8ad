"""Cuts lines that run across table cells or columns, and puts columns one after another."""

import re
from bisect import bisect
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from studybus_services.library.readers.pdf.lines import Line

LIST_MARK = re.compile(r"[•◦▪▫‣●○■□►▶➢✓·*–\ue000-\uf8ff-]|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})[.)]|\[\d{1,3}\]")
_SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)*\.?")


def in_columns(lines: list[Line]) -> list[Line]:
    return _untangled(_cut(lines))


def _cut(lines: list[Line]) -> list[Line]:
    """A wide gap parts two cells only if it is one of several, or another line agrees with it."""
    gaps = [_wide_gaps(line) for line in lines]
    starts = Counter(round(line.words[at].left) for line, found in zip(lines, gaps, strict=True) for at in found)
    starts.update(round(line.left) for line in lines)
    pieces = []
    for index, line in enumerate(lines):
        cuts = [
            at
            for at in gaps[index]
            if starts[round(line.words[at].left)] > 1
            or (len(gaps[index]) > 1 and line.words[at].left - line.words[at - 1].right > 3 * line.size)
            or any(
                _overlap(line, at, lines[near], other)
                for near in (index - 1, index + 1)
                if 0 <= near < len(lines)
                for other in gaps[near]
            )
        ]
        if cuts:
            cuts = sorted({*cuts, *_narrow_gaps(line, starts)})
        bounds = pairwise([0, *cuts, len(line.words)])
        pieces += [replace(line, words=line.words[start:end]) for start, end in bounds] if cuts else [line]
    return pieces


def _wide_gaps(line: Line) -> list[int]:
    gaps = [after.left - before.right for before, after in pairwise(line.words)]
    if not gaps or max(gaps) < 0.8 * line.size:
        return []
    is_even = len(gaps) > 1 and max(gaps) - min(gaps) < 0.15 * line.size
    if is_even and any(word.text[0].islower() for word in line.words):
        # Justified text, however loose.
        return []
    least = max(0.8 * line.size, min(3 * min(gaps), 1.5 * line.size))
    wide = [at for at, gap in enumerate(gaps, 1) if gap > least]
    first = line.words[0].text
    is_label = LIST_MARK.fullmatch(first) or (wide == [1] and line.bold and _SECTION_NUMBER.fullmatch(first))
    return [at for at in wide if at > 1 or not is_label]


def _narrow_gaps(row: Line, starts: Counter[int]) -> list[int]:
    """A cell that is nearly full leaves only its padding before the next."""
    pairs = enumerate(pairwise(row.words), 1)
    return [
        at for at, (word, after) in pairs if after.left - word.right > row.size / 2 and starts[round(after.left)] > 1
    ]


def _overlap(line: Line, at: int, other: Line, other_at: int) -> bool:
    end = min(line.words[at].left, other.words[other_at].left)
    return end - max(line.words[at - 1].right, other.words[other_at - 1].right) > 0.6 * line.size


def _untangled(lines: list[Line]) -> list[Line]:
    """Most files draw a column at a time, and are left as they are. Some draw across the page."""
    beside = [after for before, after in pairwise(lines) if _is_prose_beside(before, after)]
    running_on = Counter(round(line.left) for line in beside if not line.text[0].isupper())
    if 3 * running_on.total() < len(beside):
        return lines
    edges = sorted(left - 2 for left, count in running_on.items() if count >= 3)
    gutters = [left for before, left in pairwise([-(10**9), *edges]) if left - before > 50]
    if not gutters:
        return lines
    ordered: list[Line] = []
    band: list[Line] = []
    for line in lines:
        if bisect(gutters, line.left) == bisect(gutters, line.right):
            band.append(line)
        else:
            ordered += [*sorted(band, key=lambda line: bisect(gutters, line.left)), line]
            band = []
    return ordered + sorted(band, key=lambda line: bisect(gutters, line.left))


def _is_prose_beside(before: Line, after: Line) -> bool:
    return (
        after.left > before.right
        and abs(after.baseline - before.baseline) < 1.2 * before.size
        and min(line.right - line.left for line in (before, after)) > 10 * before.size
    )
