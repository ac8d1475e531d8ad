"""Two columns of text, as Quizlet, Anki and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from itertools import dropwhile
from statistics import multimode

from studybus.card_files.fields import plain_text
from studybus.card_files.found import MOST_CARDS, MOST_TEXT_BYTES, TOO_MANY, Found
from studybus.contracts.records import derived_id
from studybus.errors import Invalid
from studybus.text.decoding import NotText, decode

Row = tuple[int, list[str]]
_SEPARATORS = "\t;,|"
_SETTING = re.compile(r"#([a-z ]+):(.*)|sep=.\s*")
_HEADERS = (
    {"front", "term", "question", "word", "prompt"},
    {"back", "definition", "answer", "meaning", "translation"},
)
_NOT_COLUMNS = "Each line needs a front and a back, with a tab, a comma or a semicolon between them."


def read_columns(content: bytes) -> Found:
    if len(content) > MOST_TEXT_BYTES:
        raise Invalid(f"A text file of cards may have {MOST_TEXT_BYTES >> 20} MB. Split it.")
    try:
        lines = io.StringIO(decode(content), newline=None).readlines()
    except NotText:
        raise Invalid("That file is neither an Anki package nor text.") from None
    settings = {}
    for at, line in enumerate(lines):
        if not (setting := _SETTING.fullmatch(line.strip())):
            break
        settings[setting[1] or ""], lines[at] = (setting[2] or "").strip(), "\n"
    separator = _separator(lines)
    rows, found = _rows(lines, separator), Found()
    if len(rows) > 2 * MOST_CARDS:
        raise Invalid(TOO_MANY)
    # Anki's own columns, such as "#guid column:1", and those that a spreadsheet left empty.
    named = {int(value) - 1 for name, value in settings.items() if name.endswith(" column") and value.isdecimal()}
    filled = Counter(at for _, cells in rows if sum(map(bool, cells)) > 1 for at, cell in enumerate(cells) if cell)
    columns = sorted(filled.keys() - named)
    if len(columns) < 2:
        raise Invalid(f"No cards were found. {_NOT_COLUMNS}")
    width = min(multimode(len(cells) for _, cells in rows if len(cells) > 1))
    for number, cells in rows:
        if separator != "\t" and len(cells) > width == 2:
            cells = [cells[0], f"{separator} ".join(filter(None, cells[1:]))]  # Quizlet quotes nothing.
        front, back, *more = (cells[at] if at < len(cells) else "" for at in columns)
        if not found.cards and front.casefold() in _HEADERS[0] and back.casefold() in _HEADERS[1]:
            continue
        if not found.cards and back.casefold() in _HEADERS[0] and front.casefold() in _HEADERS[1]:
            columns[:2] = columns[1], columns[0]
            continue
        if any(more):
            found.remarks["Only the first two columns were read"].append(f"line {number}")
        if settings.get("html") == "true":
            front, back = plain_text(front), plain_text(back)
        found.add(f"line {number}", derived_id(front, back), front, back)
    return found


def _separator(lines: list[str]) -> str:
    """The one that splits most lines. A tab wins a tie, since prose has none; then the one that gives two columns."""
    sample = list(dropwhile(str.isspace, lines))[:500]

    def fit(separator: str) -> tuple[int, bool, int]:
        widths = [sum(map(bool, cells)) for _, cells in _rows(sample, separator)]
        split = sum(width > 1 for width in widths)
        return (
            len(widths) if separator == "\t" and 2 * split > len(widths) else split,
            separator == "\t",
            widths.count(2),
        )

    return max(_SEPARATORS, key=fit)


def _rows(lines: list[str], separator: str) -> list[Row]:
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        rows = [(reader.line_num, cells) for cells in reader]
    except csv.Error:  # Its quotation marks are the text's own.
        rows = [(number, line.split(separator)) for number, line in enumerate(lines, 1)]
    return [(number, [cell.strip() for cell in cells]) for number, cells in rows if "".join(cells).strip()]
