"""Tables, whether drawn with bars or separated by tabs."""

import re

from studybus.text.grammar import VAGUE_NOUNS, singular
from studybus.text.plain import plain_sentence

_RULE = re.compile(r"\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?")
_BAR = re.compile(r"(?<!\\)\|")
_SIDES = {"front", "back", "meaning", "translation", "description"}


def is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))


def cells_of(line: str) -> list[str]:
    """Empty for a line that is no row."""
    if line.startswith("|") and line.endswith("|") and "\n" not in line:
        return [plain_sentence(cell.replace("\\|", "|")) for cell in _BAR.split(line[1:-1])]
    return [plain_sentence(cell) for cell in line.split("\t")] if "\t" in line and "\n" not in line else []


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
