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


class Word(NamedTuple):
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
        has_right_to_left = RIGHT_TO_LEFT.search(self.text) is not None
        lines: list[Line] = []
        for run, style in runs:
            line = Line([], self._baseline(style.at, style.turns), style.size, style.bold, style.turns != upright)
            line.words = self._words(run, style.turns)
            if lines and _carries_on(lines[-1], line):
                self._extend(lines[-1], line, run, style.turns)
            else:
                self._raise_figures(line, line, run, style.turns)
                lines.append(line)
        if has_right_to_left:
            self._turn_round(lines)
        return lines

    def _extend(self, line: Line, rest: Line, run: re.Match[str], turns: int) -> None:
        """pdfium breaks a line at each raised or lowered character."""
        if rest.size > line.size and len(line.text) < 4:
            if line.text.isdecimal() and line.baseline < rest.baseline - 0.2 * rest.size:
                line.words = [line.words[0]._replace(text=line.text.translate(str.maketrans(_RAISED)))]
            line.baseline, line.size, line.bold = rest.baseline, rest.size, rest.bold
        self._raise_figures(rest, line, run, turns)
        last, first = line.words[-1], rest.words[0]
        if first.left - last.right < 0.15 * line.size:
            line.words[-1] = Word(last.text + first.text, last.left, max(last.right, first.right))
            del rest.words[0]
        line.words += rest.words

    def _words(self, run: re.Match[str], turns: int) -> list[Word]:
        words, page, box, measure = [], self._page, self._box, pdfium.FPDFText_GetLooseCharBox
        is_plain = not turns and not RIGHT_TO_LEFT.search(run[0])
        for word in _WORD.finditer(self.text, *run.span()):
            start, end = word.span()
            if is_plain:
                measure(page, start, box)
                left = box.left
                measure(page, end - 1, box)
                words.append(Word(word[0], left, box.right))
            else:
                words.append(self._measured_word(start, end, turns))
        return words

    def _measured_word(self, start: int, end: int, turns: int) -> Word:
        glyphs: list[Word] = []
        for at in range(start, end):
            glyph = Word(self.text[at], *self._extent(at, turns))
            if glyphs and glyph[1:] == glyphs[-1][1:] and glyph.text.isalpha() and RIGHT_TO_LEFT.match(glyph.text):
                # pdfium reverses the letters of a ligature along with the line.
                glyph = glyph._replace(text=glyph.text + glyphs.pop().text)
            glyphs.append(glyph)
        texts, lefts, rights = zip(*glyphs, strict=True)
        return Word("".join(texts), min(lefts), max(rights))

    def _raise_figures(self, part: Line, line: Line, run: re.Match[str], turns: int) -> None:
        """Keeps 10⁸ from being read as 108."""
        if not _FIGURE.search(run[0]) or RIGHT_TO_LEFT.search(run[0]):
            return
        figures = (figure.start() for figure in _FIGURE.finditer(self.text, *run.span()))
        raised = {at for at in figures if self._baseline(at, turns) < line.baseline - 0.2 * line.size}
        if raised:
            text = "".join(_RAISED[self.text[at]] if at in raised else self.text[at] for at in range(*run.span()))
            part.words = [word._replace(text=new) for word, new in zip(part.words, _WORD.findall(text), strict=True)]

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
        samples = [self._style(at) for at in (start, middle.start() if middle else start, end - 1)]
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


def _carries_on(line: Line, rest: Line) -> bool:
    size = max(line.size, rest.size)
    is_level = abs(rest.baseline - line.baseline) < (0.65 if rest.size != line.size else 0.3) * size
    return is_level and line.sideways == rest.sideways and rest.left > line.words[-1].left - 0.1 * size
