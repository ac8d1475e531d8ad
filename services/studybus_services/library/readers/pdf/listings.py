"""Code listings, and the numbers beside the lines of a listing, a manuscript or a poem."""

import re
from collections import defaultdict
from itertools import groupby, pairwise
from statistics import median

from studybus_services.library.readers.blocks import fenced
from studybus_services.library.readers.pdf.lines import Line, Word

_CODE = re.compile(r"[=;{}<>#]|\w ?[(\[]|\A(?:[$>]|import |from |SELECT )")
_NUMBER = re.compile(r"[0-9]{1,5}")


def without_line_numbers(lines: list[Line]) -> list[Line]:
    """They stand in a margin and count the lines of running text, as a table's or a list's numbers do not."""
    columns: defaultdict[tuple[int, int], list[tuple[Line, Word]]] = defaultdict(list)
    for line in lines:
        for side, inner in ((0, 1), (-1, -2)):
            word = line.words[side]
            if _NUMBER.fullmatch(word.text) and (
                len(line.words) == 1 or _gap(word, line.words[inner]) > 0.6 * line.size
            ):
                near = (key for key, found in columns.items() if key[0] == side and _gap(found[-1][1], word) < 0)
                columns[next(near, (side, len(columns)))].append((line, word))
    for column in columns.values():
        numbers = {id(word) for _, word in column}
        if len(column) > 1 and _count_lines(column, lines, numbers):
            for line, _ in column:
                line.words = [word for word in line.words if id(word) not in numbers]
            return without_line_numbers([line for line in lines if line.words])
    return lines


def _count_lines(column: list[tuple[Line, Word]], lines: list[Line], numbers: set[int]) -> bool:
    column = sorted(column, key=lambda pair: pair[0].baseline)
    steps = {int(after.text) - int(before.text) for (_, before), (_, after) in pairwise(column)}
    top, bottom = column[0][0].baseline - 2, column[-1][0].baseline + 2
    rests = [
        (line, [word for word in line.words if id(word) not in numbers])
        for line in lines
        if top < line.baseline < bottom
    ]
    rests = [(line, words) for line, words in rests if words]
    is_in_margin = all(_gap(Word("", words[0].left, words[-1].right), column[0][1]) > 0 for _, words in rests)
    has_cells = sum(
        any(after.left - before.right > 2 * line.size for before, after in pairwise(words)) for line, words in rests
    )
    if not rests or not is_in_margin or has_cells > 0.2 * len(rests):
        return False
    if steps == {1}:
        running = sum(line.is_monospaced or (len(words) > 5 and words[0].text[0].islower()) for line, words in rests)
        return len(column) > 3 and len(column) > 0.8 * len(rests) and running > 0.35 * len(rests)
    return steps in ({5}, {10}) and abs((len(rests) - 1) / (len(column) - 1) - min(steps)) < 0.7


def _gap(one: Word, other: Word) -> float:
    return max(one.left - other.right, other.left - one.right)


def with_listings(lines: list[Line]) -> list[list[Line] | str]:
    """The stretches of other lines, and between them each listing as fenced code."""
    stretches: list[list[Line] | str] = [[]]
    for is_monospaced, group in groupby(
        lines, lambda line: line.is_monospaced and not line.sideways and line.text[0] not in "•◦▪●"
    ):
        same, last = list(group), stretches[-1]
        before = last[-1] if isinstance(last, list) and last else None
        # One such line close under another is the end of its sentence.
        is_inline = len(same) == 1 and before is not None and same[0].baseline - before.baseline < 1.4 * before.size
        if is_monospaced and not is_inline and any(_CODE.search(line.text) for line in same):
            stretches.append(_code(same))
        elif isinstance(last, list):
            last += same
        else:
            stretches.append(same)
    return stretches


def _code(lines: list[Line]) -> str:
    """Spaced by the places of its words, since listings spread their letters over a grid."""
    cell = max(median((word.right - word.left) / len(word.text) for line in lines for word in line.words), 1)
    margin, rows = min(line.left for line in lines), list[str]()
    for before, line in pairwise([lines[0], *lines]):
        text, edge = "", margin
        for word in line.words:
            gap = (word.left - edge) / cell
            text, edge = text + " " * min(int(gap + 0.25) if text else round(gap / 1.07), 60) + word.text, word.right
        rows += [""] * (line.baseline - before.baseline > 1.9 * line.size) + [text.replace("\ufffe", "-")]
    return fenced("\n".join(rows))
