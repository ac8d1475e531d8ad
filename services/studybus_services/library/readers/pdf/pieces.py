"""A page's text in pieces of one font and one baseline, in the order that the file draws them.

Each question to pdfium costs a microsecond, so places are asked by the word and fonts by the piece.
"""

import ctypes
import math
import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, repeat
from typing import Any

import pypdfium2.raw as pdfium

from studybus_services.library.readers.inline import UNKNOWN
from studybus_services.library.readers.pdf.glyphs import (
    BRACKET_PIECES,
    BRACKET_TOPS,
    NO_CHARACTER,
    NOTHING,
    Font,
    font_named,
)
from studybus_services.library.readers.pdf.lines import Box, Word, WordRow
from studybus_services.library.readers.pdf.right_to_left import RIGHT_TO_LEFT, has_right_to_left

# pdfium writes U+FFFE for a hyphen that ends a line, and no line end after it.
_RUN = re.compile(r"[^ \t\r\n\xa0\ufffe][^\r\n\ufffe]*\ufffe?")
_WORD = re.compile(r"\S+")
_PROSE = re.compile(r"[^\W\d_]{3}")
_MOST_PIECES = 60


def _quick(function: Any, result: Any = ctypes.c_int) -> Any:
    """Without declared argument types, ctypes takes half the time."""
    bare = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    bare.restype = result
    return bare


_measure = _quick(pdfium.FPDFText_GetLooseCharBox)
_origin = _quick(pdfium.FPDFText_GetCharOrigin)
_object_at = _quick(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_font_of = _quick(pdfium.FPDFTextObj_GetFont, ctypes.c_void_p)
_size_at = _quick(pdfium.FPDFText_GetFontSize, ctypes.c_double)


@dataclass(slots=True)
class Piece(WordRow):
    font: Font
    turns: int
    is_slanted: bool
    start: int
    end: int


class PageText:
    def __init__(self, text_page: Any) -> None:
        self._page = text_page.raw
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._point = ctypes.byref(self._x), ctypes.byref(self._y)
        self._font = ctypes.create_string_buffer(128)
        self.has_struck_text = self.has_equations = False
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range() if count > 0 else ""
        if len(self.text) != count:
            # A place in the text must be the character's number.
            self.text = "".join(map(self._character, range(count)))

    def pieces(self, rules: list[Box]) -> list[Piece]:
        """Without the characters that a rule strikes out."""
        pieces = [
            piece for run in _RUN.finditer(self.text) for span in self._spans(run) if (piece := self._piece(*span))
        ]
        rules = sorted(rules, key=lambda rule: rule.bottom)
        bottoms, crossed = [rule.bottom for rule in rules], dict[Box, list[Piece]]()
        for piece in pieces if rules else ():
            low, high = piece.baseline - 0.18 * piece.size, piece.baseline - 0.45 * piece.size
            for rule in rules[bisect(bottoms, high) : bisect(bottoms, low + piece.size)]:
                if not piece.turns and rule.top < low and rule.left < piece.right and piece.left < rule.right:
                    crossed.setdefault(rule, []).append(piece)
        strikes: dict[int, list[Box]] = {}
        for rule, under in crossed.items():
            # A table's or a chart's line goes on past the text, and a sign's stroke is shorter than it.
            reach = 0.35 * under[0].size
            words = [word for piece in under for word in piece.words]
            has_ends = any(abs(word.left - rule.left) < reach for word in words) or any(
                abs(word.right - rule.right) < reach for word in words
            )
            is_within = words[0].left - reach < rule.left and rule.right < words[-1].right + reach
            for piece in under if has_ends and is_within and rule.right - rule.left > 2.5 * reach else ():
                strikes.setdefault(piece.start, []).append(rule)
        kept = (self._piece(at.start, at.end, strikes[at.start]) if at.start in strikes else at for at in pieces)
        return [piece for piece in kept if piece]

    def is_typed(self, at: int) -> bool:
        """Whether the file has a space here, unlike those that pdfium infers."""
        return self.text[at : at + 1] == " " and not pdfium.FPDFText_IsGenerated(self._page, at)

    def is_invisible(self, piece: Piece) -> bool:
        """As the text is that a scanner lays over its picture."""
        drawn = pdfium.FPDFText_GetTextObject(self._page, piece.start)
        return bool(pdfium.FPDFTextObj_GetTextRenderMode(drawn) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)

    def is_pale(self, piece: Piece) -> bool:
        red, green, blue, opacity = colour = [ctypes.c_uint() for _ in range(4)]
        is_known = pdfium.FPDFText_GetFillColor(self._page, piece.start, *colour)
        return bool(is_known) and (opacity.value < 160 or min(red.value, green.value, blue.value) > 150)

    def ink_of(self, sign: Piece) -> tuple[float, float]:
        """Its top and bottom, with the pieces of a tall sign that are drawn under it."""
        left, right, bottom, top = box = [ctypes.c_double() for _ in range(4)]
        edges: list[float] = []
        places = [
            at
            for at in range(sign.start, min(sign.start + _MOST_PIECES, len(self.text)))
            if self.text[at] not in " \r\n"
        ]
        fonts = groupby(places or [sign.start], lambda at: _font_of(ctypes.c_void_p(_object_at(self._page, at))))
        for at in next(fonts)[1]:
            pdfium.FPDFText_GetCharBox(self._page, at, *box)
            is_under = sign.left - 1 < (left.value + right.value) / 2 < sign.right - 1
            if edges and not (is_under and -2 < max(edges) + top.value < sign.size):
                break
            edges += [-top.value, -bottom.value]
        return min(edges), max(edges)

    def _character(self, at: int) -> str:
        code = pdfium.FPDFText_GetUnicode(self._page, at)
        if code == 2 and pdfium.FPDFText_IsHyphen(self._page, at):
            return "\ufffe"
        return chr(code) if code <= 0x10FFFF else UNKNOWN

    def _spans(self, run: re.Match[str]) -> Iterator[tuple[int, int]]:
        start, end = run.span()
        starts, last = [start], None
        if pdfium.FPDFText_CountRects(self._page, start, end - start) > 1 and not has_right_to_left(run[0]):
            places = [at for at in range(start, end) if self.text[at] != " "]
            drawn = zip(map(_object_at, repeat(self._page), places), places, strict=True)
            for address, group in groupby(drawn, lambda pair: pair[0]):
                at = next(group)[1]
                _origin(self._page, at, *self._point)
                # Sideways text keeps its x instead.
                look = _font_of(ctypes.c_void_p(address)), _size_at(self._page, at), self._x.value, self._y.value
                if last and (look[:2] != last[:2] or min(abs(look[2] - last[2]) * 50, abs(look[3] - last[3])) > 0.5):
                    starts.append(at)
                last = look
        return pairwise([*starts, end])

    def _piece(self, start: int, end: int, strikes: list[Box] | None = None) -> Piece | None:
        matrix, text = self._matrix, self.text[start:end].rstrip(" ")
        pdfium.FPDFText_GetMatrix(self._page, start, matrix)
        size = abs(_size_at(self._page, start)) * math.hypot(matrix.c, matrix.d)
        self._font.value = b""
        pdfium.FPDFText_GetFontInfo(self._page, start, self._font, len(self._font), None)
        font, angle = font_named(self._font.value), math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        turns, end = round(angle) % 4, start + len(text)
        if size < 2:
            # Bitmap fonts state no true size.
            size = abs(float.__sub__(*self._extent(start, (turns + 1) % 4)))
        _origin(self._page, start, *self._point)
        baseline = (-self._y.value, self._x.value, self._y.value, -self._x.value)[turns]
        if font.signs or font.tex or NO_CHARACTER.search(text) or not _PROSE.search(text):
            text = "".join(self._meaning(at, font, size) for at in range(start, end))
        if strikes:
            text = "".join(" " if self._is_struck(at, strikes) else letter for at, letter in enumerate(text, start))
        words = self._words(text, start, turns)
        is_slanted = abs(angle - round(angle)) > 0.15
        return Piece(words, baseline, max(round(size, 1), 1), font, turns, is_slanted, start, end) if words else None

    def _is_struck(self, at: int, strikes: list[Box]) -> bool:
        middle = sum(self._extent(at, 0)) / 2
        is_struck = any(rule.left < middle < rule.right for rule in strikes)
        self.has_struck_text |= is_struck
        return is_struck

    def _meaning(self, at: int, font: Font, size: float) -> str:
        character, code = self.text[at], ord(self.text[at])
        if character in " \ufffe":
            return character
        if font.signs and (0xF020 <= code <= 0xF0FF or (character.isalpha() and code < 0x100 and character != "µ")):
            return font.signs.get(code & 0xFF, UNKNOWN)
        is_unmapped = pdfium.FPDFText_HasUnicodeMapError(self._page, at) == 1
        if font.tex and character in font.tex and (is_unmapped or code < 0x20):
            return font.tex[character]
        if BRACKET_PIECES.match(character):
            return BRACKET_TOPS.get(character, NOTHING)
        is_unknown = NO_CHARACTER.match(character) is not None
        if is_unknown or (is_unmapped and character.isalnum()):
            left, right, bottom, top = box = [ctypes.c_double() for _ in range(4)]
            pdfium.FPDFText_GetCharBox(self._page, at, *box)
            _origin(self._page, at, *self._point)
            is_bar = right.value - left.value > 0.35 * size and 0 < top.value - bottom.value < 0.13 * size
            if is_bar and 0.1 * size < bottom.value - self._y.value < 0.45 * size:
                return "−"
        return UNKNOWN if is_unknown else character

    def _words(self, text: str, offset: int, turns: int) -> list[Word]:
        found = _WORD.finditer(text)
        if turns or has_right_to_left(text):
            words = [self._measured_word(word[0], offset + word.start(), turns) for word in found]
        else:
            words, page, box, into = [], self._page, self._box, ctypes.byref(self._box)
            for word in found:
                start, end = word.span()
                _measure(page, offset + start, into)
                left = box.left
                _measure(page, offset + end - 1, into)
                words.append(Word(word[0], left, box.right))
        if NOTHING in text:
            return [Word(kept, word.left, word.right) for word in words if (kept := word.text.replace(NOTHING, ""))]
        return words

    def _measured_word(self, word: str, start: int, turns: int) -> Word:
        glyphs: list[Word] = []
        for at, character in enumerate(word, start):
            glyph = Word(character, *self._extent(at, turns))
            shares_place = glyphs and (glyph.left, glyph.right) == (glyphs[-1].left, glyphs[-1].right)
            if shares_place and glyph.text.isalpha() and RIGHT_TO_LEFT.match(glyph.text):
                # pdfium reverses the letters of a ligature along with the line.
                glyph.text += glyphs.pop().text
            glyphs.append(glyph)
        text = "".join(glyph.text for glyph in glyphs)
        return Word(text, min(glyph.left for glyph in glyphs), max(glyph.right for glyph in glyphs))

    def _extent(self, at: int, turns: int) -> tuple[float, float]:
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._page, at, box)
        return ((box.left, box.right), (box.bottom, box.top), (-box.right, -box.left), (-box.top, -box.bottom))[turns]
