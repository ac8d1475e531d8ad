"""Tables, whether drawn with bars, separated by tabs or fallen apart into a line a cell."""

import re
from collections.abc import Iterable
from itertools import groupby, islice

from studybus.text.grammar import VAGUE_NOUNS, singular
from studybus.text.plain import plain_sentence

_RULE = re.compile(r"\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?")
_BAR = re.compile(r"(?<!\\)\|")
_AMOUNT = re.compile(r"[^\w\n]*\d[\d.,\s–-]*(?:%|[^\W\d]{1,3}(?:/\w{1,3})?)?")
_LABEL = re.compile(r"(?=.*[^\W\d])[^\n|#*]{1,60}(?<![.!?:])")
_MOST_COLUMNS = 12
_SIDES = {"front", "back", "meaning", "translation", "description"}


def is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))


def cells_of(line: str) -> list[str]:
    """Empty for a line that is no row."""
    if line.startswith("|") and line.endswith("|") and "\n" not in line:
        return [plain_sentence(cell.replace("\\|", "|")) for cell in _BAR.split(line[1:-1])]
    return [plain_sentence(cell) for cell in line.split("\t")] if "\t" in line and "\n" not in line else []


def loose_cells(lines: Iterable[str]) -> tuple[int, int]:
    """How many labels open these lines, and how many bare amounts follow, as where a table lost its columns."""
    kinds = ("amount" if _AMOUNT.fullmatch(each) else "label" if _LABEL.fullmatch(each) else "" for each in lines)
    runs = [(kind, len(list(run))) for kind, run in islice(groupby(islice(kinds, 2 * _MOST_COLUMNS + 2)), 2)]
    return (runs[0][1], runs[1][1]) if [kind for kind, _ in runs] == ["label", "amount"] else (0, 0)


def is_header(cells: list[str], *, tabbed: bool) -> bool:
    """Whether a table's first row names its columns, where no rule under it says so."""
    if len(cells) > 2:
        return sum(bool(re.fullmatch(r"[-+$€£]?[\d.,]*[.,]\d+%?", cell)) for cell in cells) < len(cells) // 2
    if any(len(cell.split()) > 4 or cell.endswith("?") or cell[:1].isdigit() for cell in cells):
        return False
    # Flashcards are exported with tabs and without a header. Elsewhere, a doubtful row is better never asked.
    return not tabbed or all(singular(cell) in VAGUE_NOUNS | _SIDES for cell in cells)


def row_text(cells: list[str], header: list[str]) -> str:
    """As in "Element: Iron; Symbol: Fe", which can be read without the table."""
    if not header:
        return ": ".join(filter(None, [cells[0], "; ".join(filter(None, cells[1:]))]))
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in zip(header, cells, strict=True) if cell)
