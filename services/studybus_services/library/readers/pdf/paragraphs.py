"""Rebuilds a page's paragraphs and tables from its lines."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement, groupby, pairwise

from studybus_services.library.readers.joining import ends_sentence
from studybus_services.library.readers.pdf.columns import LIST_MARK
from studybus_services.library.readers.pdf.lines import Line

_MOST_LINES_IN_CELL = 8
_VALUE = re.compile(r"[−+<>~$€£(-]?\d[\d.,\s±%)]*")
_EQUATION_NUMBER = re.compile(r"\(\d{1,3}(\.\d+)*[a-z]?\)")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3000-\u9fff]")


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]
    is_cut_off: bool = False
    """Its last line reaches the margin in the middle of a sentence."""

    @property
    def size(self) -> float:
        return self.lines[0].size

    @property
    def span(self) -> tuple[float, float]:
        return min(line.left for line in self.lines), max(line.right for line in self.lines)


@dataclass(slots=True)
class Table:
    rows: list[list[Paragraph | None]]
    groups: list[Paragraph | None] | None = None
    """In a header of two rows, the upper cell over each column."""


def lay_out(lines: list[Line]) -> list[Paragraph | Table]:
    upright = [line for line in lines if not line.sideways]
    paragraphs = [paragraph for stack in _stacks(upright) for paragraph in _paragraphs(stack)]
    return [*_with_tables(paragraphs), *(Paragraph([line]) for line in lines if line.sideways)]


def starts_item(line: Line) -> bool:
    first = line.words[0].text
    return first[0] in "•◦▪●" or (len(line.words) > 1 and LIST_MARK.fullmatch(first) is not None)


def _stacks(lines: list[Line]) -> list[list[Line]]:
    """Lines of one size that follow one another at the page's usual spacing."""
    steps = Counter(round(step, 1) for pair in pairwise(lines) if 0.9 < (step := _step(*pair)) < 2.6)
    common = [step for step, count in steps.items() if count >= 0.25 * steps.total()]
    usual = min(common, default=1.2)
    stacks: list[list[Line]] = []
    for line in lines:
        before = stacks[-1][-1] if stacks else None
        if before and _is_under(before, line, usual):
            stacks[-1].append(line)
        else:
            stacks.append([line])
    return stacks


def _step(before: Line, line: Line) -> float:
    return (line.baseline - before.baseline) / line.size


def _is_under(before: Line, line: Line, usual: float) -> bool:
    is_wide = before.right - before.left > 15 * before.size
    # A formula pushes the lines of a sentence apart.
    goes_on = is_wide and line.words[0].text[0].islower() and not ends_sentence(before.words[-1].text)
    return (
        abs(line.size - before.size) <= 0.08 * line.size
        and 0.5 < _step(before, line) < max(1.2 * usual, 1.8 if goes_on else 1.4)
        and line.left < before.right
        and before.left < line.right
        and (is_wide or before.left - line.left < 12 * line.size)
    )


def _paragraphs(stack: list[Line]) -> list[Paragraph]:
    paragraphs = [Paragraph([stack[0]])]
    for index, (before, line) in enumerate(pairwise(stack)):
        margin = max(near.right for near in stack[max(0, index - 3) : index + 4])
        if _starts_paragraph(paragraphs[-1], before, line, margin):
            paragraphs.append(Paragraph([line]))
        else:
            paragraphs[-1].lines.append(line)
    last = stack[-1]
    reaches_margin = last.right > max(near.right for near in stack[-6:]) - 5 * last.size
    is_prose = len(stack) > 1 and last.right - last.left > 12 * last.size
    paragraphs[-1].is_cut_off = is_prose and reaches_margin and not ends_sentence(last.words[-1].text)
    return paragraphs


def _starts_paragraph(paragraph: Paragraph, before: Line, line: Line, margin: float) -> bool:
    last, first = before.words[-1].text, line.words[0]
    has_ended = ends_sentence(last)
    if last.endswith("\ufffe"):
        return False
    width = 2 * line.size if _UNSPACED.match(first.text) else first.right - first.left
    had_room = before.right + width + line.size < margin
    if starts_item(line):
        return had_room or has_ended or starts_item(paragraph.lines[0]) or not first.text[-1].isascii()
    if first.text[0].islower() and not has_ended:
        return False
    if before.bold != line.bold and (had_room or has_ended or len(paragraph.lines) == 1):
        return True
    is_centred = abs(before.left + before.right - line.left - line.right) < 2 and abs(before.left - line.left) > 2
    if is_centred and not has_ended and line.bold:
        return False
    is_indented = line.left > before.left + 0.7 * line.size and not starts_item(before)
    return had_room or (has_ended and is_indented)


def _with_tables(paragraphs: list[Paragraph]) -> list[Paragraph | Table]:
    """Short paragraphs side by side are a row, and rows one after another are a table."""
    rows: list[list[Paragraph]] = []
    for paragraph in paragraphs:
        if rows and _is_next_cell(rows[-1][-1], paragraph):
            rows[-1].append(paragraph)
        else:
            rows.append([paragraph])
    parts: list[Paragraph | Table] = []
    for has_cells, group in groupby(rows, lambda row: len(row) > 1):
        run = list(group)
        if has_cells and all(map(_is_numbered_equation, run)):
            parts += [Paragraph([cell.lines[0] for cell in row]) for row in run]
        elif has_cells and len(run) > 1:
            parts.append(_table(run))
        elif has_cells and all(len(cell.lines) == 1 for cell in run[0]) and not all(map(_is_label, run[0])):
            parts.append(Paragraph([cell.lines[0] for cell in run[0]]))
        else:
            parts += [paragraph for row in run for paragraph in row]
    return parts


def _is_numbered_equation(row: list[Paragraph]) -> bool:
    is_one_line = all(len(cell.lines) == 1 for cell in row)
    has_relation = any("=" in cell.lines[0].text for cell in row)
    return is_one_line and has_relation and _EQUATION_NUMBER.fullmatch(row[-1].lines[0].text) is not None


def _is_label(cell: Paragraph) -> bool:
    """Captions and the boxes of a diagram stand side by side without being one line."""
    return len(cell.lines[0].words) > 1 and cell.lines[0].text[0].isupper()


def _table(rows: list[list[Paragraph]]) -> Table:
    upper, lower, *body = rows
    columns = [cell.span for cell in max(rows, key=len)]
    is_named = not any(_VALUE.fullmatch(cell.lines[0].text) for cell in lower)
    if (
        not body
        or len(upper) >= len(columns)
        or not is_named
        or not any(_VALUE.fullmatch(cell.lines[0].text) for cell in body[0])
    ):
        return Table(_aligned(rows))
    aligned = _aligned(rows[1:])
    groups: list[Paragraph | None] = [None] * len(aligned[0])
    columns = [cell.span for cell in max(rows[1:], key=len)]
    for cell in upper:
        # It names the widest run of columns that it is centred over or, if there is none, starts at.
        left, right = cell.span
        others = [sum(other.span) / 2 for other in upper if other is not cell]
        runs = [
            (first, last)
            for first, last in combinations_with_replacement(range(len(columns)), 2)
            if abs(columns[first][0] + columns[last][1] - left - right) < 3 * cell.size
            and not any(groups[first : last + 1])
            and not any(columns[first][0] - cell.size < middle < columns[last][1] + cell.size for middle in others)
            and (first == last or all(aligned[0][first : last + 1]))
        ]
        first, last = max(runs, key=lambda run: run[1] - run[0], default=(0, -1))
        if last <= first:
            first = min(range(len(columns)), key=lambda at: abs(columns[at][0] - left))
            end = min((other.span[0] - cell.size for other in upper if other.span[0] > left), default=math.inf)
            last = max(first, sum(column[1] < end for column in columns) - 1) if aligned[0][first] else first
        groups[first : last + 1] = [cell] * (last + 1 - first)
    if not all(any(cell is group for group in groups) for cell in upper):
        return Table(_aligned(rows))
    return Table(aligned, groups)


def _aligned(rows: list[list[Paragraph]]) -> list[list[Paragraph | None]]:
    """Puts each cell under its column of the fullest row, so that an empty cell does not shift the rest."""
    columns = [cell.span for cell in max(rows, key=len)]
    aligned = []
    for row in rows:
        cells: list[Paragraph | None] = []
        for index, cell in enumerate(row):
            left, right = cell.span
            free = range(len(cells), len(columns) - len(row) + index + 1)
            distances = {at: max(columns[at][0] - right, left - columns[at][1], 0) for at in free}
            cells += [None] * (min(free, key=distances.__getitem__) - len(cells)) + [cell]
        aligned.append(cells + [None] * (len(columns) - len(cells)))
    return aligned


def _is_next_cell(cell: Paragraph, other: Paragraph) -> bool:
    return (
        max(len(cell.lines), len(other.lines)) <= _MOST_LINES_IN_CELL
        and other.lines[0].left > cell.span[1]
        and other.lines[0].baseline < cell.lines[-1].baseline + 0.7 * cell.size
        and other.lines[-1].baseline > cell.lines[0].baseline - 0.7 * cell.size
    )
