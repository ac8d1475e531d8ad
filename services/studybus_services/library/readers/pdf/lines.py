"""A page's lines of text with their places, in the order that the file draws them.

Each question to pdfium costs a microsecond, so places are asked by the word and fonts by the line.
"""

import ctypes
import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from studybus_services.library.readers.pdf.right_to_left import RIGHT_TO_LEFT, in_reading_order, is_right_to_left

# pdfium writes U+FFFE for a hyphen that ends a line, and no line end after it.
_RUN = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
_WORD = re.compile(r"\S+")
_FIGURE = re.compile(r"[0-9−+-]")
_RAISED = dict(zip("0123456789−+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺⁻", strict=True))
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|bx\d", re.IGNORECASE)


# Called twice for each word. Without declared argument types, ctypes takes half the time.
_measure = type(pdfium.FPDFText_GetLooseCharBox)(ctypes.cast(pdfium.FPDFText_GetLooseCharBox, ctypes.c_void_p).value)


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float


@dataclass(slots=True)
class Line:
    """Places are in points, turned so that text runs from left to right, and `baseline` grows down the page."""

    words: list[Word]
    baseline: float
    size: float
    bold: bool
    sideways: bool = False

    @property
    def text(self) -> str:
        return " ".join([word.text for word in self.words])

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right


class _Style(NamedTuple):
    size: float
    bold: bool
    turns: int
    at: int


class PageText:
    def __init__(self, text_page: Any) -> None:
        self._page = text_page.raw
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(128)
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range() if count > 0 else ""
        if len(self.text) != count:
            # A place in the text must be the character's number.
            codes = (pdfium.FPDFText_GetUnicode(self._page, at) for at in range(count))
            self.text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes).replace("\x02", "\ufffe")

    def lines(self) -> list[Line]:
        runs = [(run, self._run_style(run)) for run in _RUN.finditer(self.text)]
        directions: Counter[int] = Counter()
        for run, style in runs:
            directions[style.turns] += len(run[0])
        upright = max(directions, key=directions.__getitem__, default=0)
        lines: list[Line] = []
        for run, style in runs:
            line = Line([], self._baseline(style.at, style.turns), style.size, style.bold, style.turns != upright)
            line.words = self._words(run, style.turns)
            if lines and _carries_on(lines[-1], line):
                self._extend(lines[-1], line, run, style.turns)
            else:
                self._raise_figures(line, line, run, style.turns)
                lines.append(line)
        if _has_right_to_left(self.text):
            self._turn_round(lines)
        return lines

    def _extend(self, line: Line, rest: Line, run: re.Match[str], turns: int) -> None:
        """pdfium breaks a line at each raised or lowered character."""
        if rest.size > line.size and len(line.text) < 4:
            if line.text.isdecimal() and line.baseline < rest.baseline - 0.2 * rest.size:
                line.words[0].text = line.text.translate(str.maketrans(_RAISED))
            line.baseline, line.size, line.bold = rest.baseline, rest.size, rest.bold
        self._raise_figures(rest, line, run, turns)
        last, first = line.words[-1], rest.words[0]
        if first.left - last.right < 0.15 * line.size:
            line.words[-1] = Word(last.text + first.text, last.left, max(last.right, first.right))
            del rest.words[0]
        line.words += rest.words

    def _words(self, run: re.Match[str], turns: int) -> list[Word]:
        found = _WORD.finditer(self.text, *run.span())
        if turns or _has_right_to_left(run[0]):
            return [self._measured_word(*word.span(), turns) for word in found]
        words, page, box, into = [], self._page, self._box, ctypes.byref(self._box)
        for word in found:
            start, end = word.span()
            _measure(page, start, into)
            left = box.left
            _measure(page, end - 1, into)
            words.append(Word(word[0], left, box.right))
        return words

    def _measured_word(self, start: int, end: int, turns: int) -> Word:
        glyphs: list[Word] = []
        for at in range(start, end):
            glyph = Word(self.text[at], *self._extent(at, turns))
            shares_place = glyphs and (glyph.left, glyph.right) == (glyphs[-1].left, glyphs[-1].right)
            if shares_place and glyph.text.isalpha() and RIGHT_TO_LEFT.match(glyph.text):
                # pdfium reverses the letters of a ligature along with the line.
                glyph.text += glyphs.pop().text
            glyphs.append(glyph)
        text = "".join(glyph.text for glyph in glyphs)
        return Word(text, min(glyph.left for glyph in glyphs), max(glyph.right for glyph in glyphs))

    def _raise_figures(self, part: Line, line: Line, run: re.Match[str], turns: int) -> None:
        """Keeps 10⁸ from being read as 108."""
        if not _FIGURE.search(run[0]) or _has_right_to_left(run[0]):
            return
        figures = (figure.start() for figure in _FIGURE.finditer(self.text, *run.span()))
        raised = {at for at in figures if self._baseline(at, turns) < line.baseline - 0.2 * line.size}
        if raised:
            text = "".join(_RAISED[self.text[at]] if at in raised else self.text[at] for at in range(*run.span()))
            for word, written in zip(part.words, _WORD.findall(text), strict=True):
                word.text = written

    def _turn_round(self, lines: list[Line]) -> None:
        """Mirrors right-to-left lines, so that every later step can take a line to start at its left."""
        whole_page = is_right_to_left(self.text)
        for line in lines:
            if whole_page or is_right_to_left(line.text):
                placed = sorted(line.words, key=lambda word: -word.right)
                texts = in_reading_order([word.text for word in placed])
                line.words = [Word(text, -word.right, -word.left) for text, word in zip(texts, placed, strict=True)]

    def _run_style(self, run: re.Match[str]) -> _Style:
        start, end = run.start(), run.start() + len(run[0].rstrip())
        middle = _WORD.search(self.text, (start + end) // 2)
        inner = self._style(middle.start() if middle else start)
        if end - start > 40 and not inner.bold and self.text[inner.at].isalpha():
            return inner
        samples = [self._style(start), inner, self._style(end - 1)]
        by_size = sorted(samples, key=lambda style: style.size)
        typical = by_size[1] if end - start > 12 else by_size[2]
        return typical._replace(bold=all(style.bold for style in samples))

    def _style(self, at: int) -> _Style:
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._page, at, matrix)
        size = abs(pdfium.FPDFText_GetFontSize(self._page, at)) * math.hypot(matrix.c, matrix.d)
        self._font.value = b""
        pdfium.FPDFText_GetFontInfo(self._page, at, self._font, len(self._font), None)
        turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        if size < 2:
            # Bitmap fonts state no true size.
            size = abs(float.__sub__(*self._extent(at, (turns + 1) % 4)))
        return _Style(max(round(size, 1), 1), _BOLD_FONT.search(self._font.value) is not None, turns, at)

    def _baseline(self, at: int, turns: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self._page, at, self._x, self._y)
        return (-self._y.value, self._x.value, self._y.value, -self._x.value)[turns]

    def _extent(self, at: int, turns: int) -> tuple[float, float]:
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._page, at, box)
        return ((box.left, box.right), (box.bottom, box.top), (-box.right, -box.left), (-box.top, -box.bottom))[turns]


def _has_right_to_left(text: str) -> bool:
    return not text.isascii() and RIGHT_TO_LEFT.search(text) is not None


def _carries_on(line: Line, rest: Line) -> bool:
    size = max(line.size, rest.size)
    is_level = abs(rest.baseline - line.baseline) < (0.65 if rest.size != line.size else 0.3) * size
    return is_level and line.sideways == rest.sideways and rest.left > line.words[-1].left - 0.1 * size
