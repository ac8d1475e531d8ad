"""Turns the pages' lines into one text: sentences run on past columns and pages, and headings open sections."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from studybus.text.sentences import sentence_spans
from studybus_services.library.readers.joining import Hyphenation, ends_sentence
from studybus_services.library.readers.pdf.columns import in_columns
from studybus_services.library.readers.pdf.lines import Line
from studybus_services.library.readers.pdf.listings import with_listings, without_line_numbers
from studybus_services.library.readers.pdf.margins import without_margins
from studybus_services.library.readers.pdf.paragraphs import Paragraph, Table, lay_out, starts_item
from studybus_services.library.readers.tables import table_text

_SHAPED = re.compile(r"[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_LOOSE_ACCENT = re.compile(r"([¨´ˆ])([aeiouAEIOU])|(˜)([nao])|(ˇ)([cszreCSZ])")
_SYMBOL_BULLET = re.compile(r"^[\ue000-\uf8ff\ufffd] (?=[^\W\d_]{2})")
_NEGATED = re.compile(r"\u0338 ?([=∈∃≡⊂⊆∼≤≥<>])|(?<=[=∈]) \u0338")
_CAPTION = re.compile(r"\w+\.? \d+(?:[.-]\d+)*[:.] ")
_DOT_LEADER = re.compile(r"\.(?: ?\.){5,}")
_LOOK_BACK = 8


@dataclass(slots=True)
class Part:
    text: str
    page: int
    size: float = 0
    """Of the print; 0 for a table or a listing."""
    bold: bool = False
    top: float = 0
    bottom: float = 0
    is_cut_off: bool = False


def body_size(pages: dict[int, list[Line]]) -> float:
    sizes: Counter[float] = Counter()
    for lines in pages.values():
        for line in lines:
            sizes[line.size] += round((line.right - line.left) / line.size)
    return max(sizes, key=sizes.__getitem__, default=10)


def flow(pages: dict[int, list[Line]], body: float) -> list[Part]:
    pages = without_margins({number: without_line_numbers(lines) for number, lines in pages.items()}, body)
    monospaced = [line.is_monospaced for lines in pages.values() for line in lines]
    is_typewritten = sum(monospaced) > 0.9 * len(monospaced)
    hyphenation = Hyphenation(_spelled("\n".join(line.text for lines in pages.values() for line in lines)))
    parts: list[Part] = []
    for number, lines in pages.items():
        pieces: list[Paragraph | Table | str] = []
        for stretch in [lines] if is_typewritten else with_listings(lines):
            pieces += [stretch] if isinstance(stretch, str) else lay_out(in_columns(stretch))
        for piece in _title_first(pieces, body):
            part = _part(piece, number, hyphenation)
            if part.text and isinstance(piece, Paragraph) and not starts_item(piece.lines[0]):
                _run_on(parts, part, hyphenation)
            if part.text:
                parts.append(part)
    return parts


def _title_first(pieces: list[Paragraph | Table | str], body: float) -> list[Paragraph | Table | str]:
    """Slides often draw their title last."""
    paragraphs = [piece for piece in pieces if isinstance(piece, Paragraph) and not piece.lines[0].sideways]
    top = min(paragraphs, key=lambda paragraph: paragraph.lines[0].baseline, default=None)
    if top is None or top.size <= body or any(other.size >= top.size for other in paragraphs if other is not top):
        return pieces
    return [top, *(piece for piece in pieces if piece is not top)]


def _part(piece: Paragraph | Table | str, page: int, hyphenation: Hyphenation) -> Part:
    def text(paragraph: Paragraph | None) -> str:
        lines = paragraph.lines if paragraph else []
        return _DOT_LEADER.sub("…", hyphenation.join(_spelled(line.text) for line in lines))

    if isinstance(piece, str):
        return Part(_spelled(piece), page)
    if isinstance(piece, Table):
        rows = [list(map(text, row)) for row in piece.rows]
        if piece.groups:
            rows[0] = [": ".join(filter(None, names)) for names in zip(map(text, piece.groups), rows[0], strict=True)]
        return Part(table_text(rows), page)
    first, bold = piece.lines[0], all(line.bold for line in piece.lines)
    size = 0 if first.sideways else piece.size
    top, bottom = first.baseline, piece.lines[-1].baseline
    return Part(_SYMBOL_BULLET.sub("• ", text(piece)).strip(), page, size, bold, top, bottom, piece.is_cut_off)


def _run_on(parts: list[Part], part: Part, hyphenation: Hyphenation) -> None:
    """Moves the end of a sentence to where it began, past any footnotes, captions and tables between."""
    for before in reversed(parts[-_LOOK_BACK:]):
        if before.size > 1.08 * part.size or part.page - before.page > 1:
            return
        if before.size >= 0.95 * part.size and not _CAPTION.match(before.text):
            break
    else:
        return
    has_turned = part.page > before.page or part.top < before.bottom - before.size
    goes_on = part.text[0].islower() and len(before.text) > 30 and not ends_sentence(before.text)
    if not (has_turned and (goes_on or before.is_cut_off)) or part.bold != before.bold or _CAPTION.match(part.text):
        return
    end = len(part.text) if part.page == before.page else sentence_spans(part.text)[0][1]
    before.text, part.text = hyphenation.join([before.text, part.text[:end]]), part.text[end:].lstrip()
    before.is_cut_off = part.is_cut_off and not part.text
    before.bottom = part.bottom


def _spelled(text: str) -> str:
    """Ligatures, shaped letters and accents drawn apart, as they are typed."""
    if text.isascii():
        return text
    text = _SHAPED.sub(lambda shaped: unicodedata.normalize("NFKC", shaped[0]), text)
    text = _NEGATED.sub(lambda negated: f"{negated[1] or ''}\u0338", text)
    text = _LOOSE_ACCENT.sub(lambda loose: loose[0][1] + _ACCENTS[loose[0][0]], text)
    return unicodedata.normalize("NFC", text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))
