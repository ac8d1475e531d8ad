"""Finds the equations that plain text cannot say, such as roots, sums and matrices, and puts LaTeX in their place."""

import re
from dataclasses import replace
from itertools import groupby

from studybus_services.library.readers.pdf.columns import LIST_MARK
from studybus_services.library.readers.pdf.glyphs import font_named
from studybus_services.library.readers.pdf.lines import Box, Word
from studybus_services.library.readers.pdf.pieces import PageText, Piece
from studybus_services.library.readers.pdf.terms import (
    AXIS,
    BRACKETS,
    FUNCTION,
    OPERATORS,
    Term,
    folded,
    is_script,
    latex_of,
    written,
)

_OVERSTRUCK = {"¯": "\u0304", "ˆ": "\u0302", "˜": "\u0303", "˙": "\u0307", "¨": "\u0308"}
_OVERSTRUCK |= {"/": "\u0338", "\u0338": "\u0338"}
_GROWING = {*OPERATORS, *BRACKETS, "√"}
_LETTERS = re.compile(r"[^\W\d_]+")
_MOST_RULES, _MOST_WORDS, _NEAR = 300, 3000, 8


def with_equations(pieces: list[Piece], rules: list[Box], page: PageText) -> list[Piece]:
    if not any(piece.font.is_maths for piece in pieces):
        return pieces
    pieces = _overstruck(pieces)
    words = [(piece, at) for piece in pieces for at in range(len(piece.words))]
    if len(rules) > _MOST_RULES or len(words) > _MOST_WORDS:
        return pieces
    terms = folded([_term(words, number, page) for number in range(len(words))], rules)
    is_maths = [_is_maths(piece, at) for piece, at in words]
    kept: list[Piece] = []
    done = 0
    for row in filter(_is_laid_out, _rows([term for term in terms if not term.sign or is_maths[min(term.words)]])):
        own = sorted(number for term in row for number in term.words)
        if own[0] >= done and own[-1] - own[0] < len(own):
            kept += [*_pieces(words[done : own[0]]), _equation(row, _pieces([words[number] for number in own]))]
            done, page.has_equations = own[-1] + 1, True
    return kept + _pieces(words[done:])


def _overstruck(pieces: list[Piece]) -> list[Piece]:
    """Joins a bar, a hat or the stroke of ∉ to the sign in its place, and the stacked pieces of a tall bar."""
    kept = pieces[:1]
    for piece in pieces[1:]:
        before = kept[-1]
        last, first = before.words[-1], piece.words[0]
        is_over = last.left - piece.size < first.left < last.right - 0.2 * piece.size
        is_over &= abs(before.baseline - piece.baseline) < piece.size / 2
        if before.text == piece.text == "|" and abs(last.left - first.left) < 0.5:
            continue
        if is_over and first.text in _OVERSTRUCK and last.text[-1].isalpha() is (first.text != "/"):
            last.text += _OVERSTRUCK[first.text]
            before.end = piece.start = piece.start + 1
            del piece.words[0]
        elif is_over and last.text[-1] in _OVERSTRUCK:
            text = last.text[:-1] + first.text[0] + _OVERSTRUCK[last.text[-1]] + first.text[1:]
            piece.words[0] = Word(text, min(last.left, first.left), first.right)
            piece.start = before.end - len(last.text)
            before.end = max(piece.start - 1, before.start)
            del before.words[-1]
        kept[-1:] = [each for each in (before, piece) if each.words]
    return kept


def _term(words: list[tuple[Piece, int]], number: int, page: PageText) -> Term:
    piece, at = words[number]
    word, size = piece.words[at], piece.size
    box, axis = Box(word.left, piece.baseline - 0.7 * size, word.right, piece.baseline), piece.baseline - AXIS * size
    is_laid_out = False
    if word.text in _GROWING and piece.font.is_maths and len(piece.words) == 1:
        # Such a sign hangs from its baseline or is set in a larger font, so only its ink says where it is.
        top, bottom = page.ink_of(piece)
        near = words[max(number - _NEAR, 0) : number + _NEAR]
        size = min(size, max((other.size for other, _ in near if other.text not in _GROWING), default=size))
        is_laid_out = word.text in OPERATORS or bottom - top > 1.15 * size
        if is_laid_out or word.text == "√":
            box, axis = box._replace(top=top, bottom=bottom), (top + bottom) / 2
    latex = latex_of(word.text, is_variables=_is_variables(piece))
    return Term(latex, box, axis, size, frozenset([number]), word.text, is_laid_out)


def _is_variables(piece: Piece) -> bool:
    """Many fonts have no letters of their own for maths, and use their italics."""
    return piece.font.is_maths or (piece.font.is_italic and all(len(word) < 3 for word in _LETTERS.findall(piece.text)))


def _is_maths(piece: Piece, at: int) -> bool:
    if _is_variables(piece) or piece.turns:
        return not piece.turns
    word = piece.words[at].text
    is_prose = len(piece.words) > 1 and len(word) == 1 and word.isalpha()
    if is_prose or (word[0].isalpha() and LIST_MARK.fullmatch(word)):
        return False
    return all(len(letters) == 1 or FUNCTION.fullmatch(letters) for letters in _LETTERS.findall(word))


def _rows(terms: list[Term]) -> list[list[Term]]:
    """Maths with no word, line end or wide gap in it."""
    rows: list[list[Term]] = []
    for term in terms:
        if rows and min(term.words) == max(rows[-1][-1].words) + 1 and _follows(term, rows[-1]):
            rows[-1].append(term)
        else:
            rows.append([term])
    return rows


def _follows(term: Term, row: list[Term]) -> bool:
    main = max(row, key=lambda other: round(other.size))
    size = max(main.size, term.size)
    reach = max(abs(other.box.top - main.axis) for other in row) + 0.4 * size if is_script(term, main) else 0.4 * size
    is_next = main.box.left < term.box.left < max(other.box.right for other in row) + 1.5 * size
    return is_next and abs(term.axis - main.axis) < reach


def _is_laid_out(row: list[Term]) -> bool:
    """A bracket that was paired with none says nothing more as LaTeX. A tall bar or a power of a power does."""
    is_nested = any(is_script(row[at + 1], row[at]) and is_script(row[at], row[0]) for at in range(1, len(row) - 1))
    return is_nested or any(term.is_laid_out and term.sign in ("", "|", *OPERATORS) for term in row)


def _equation(row: list[Term], pieces: list[Piece]) -> Piece:
    main = max(row, key=lambda term: (round(term.size), not term.is_laid_out))
    latex = written(row)
    bare = latex.rstrip(".,;: ")
    text = f"${bare}${latex[len(bare) :].strip()}"
    word = Word(text, min(term.box.left for term in row), max(term.box.right for term in row))
    return Piece(
        [word], main.axis + AXIS * main.size, main.size, font_named(b""), 0, False, pieces[0].start, pieces[-1].end
    )


def _pieces(words: list[tuple[Piece, int]]) -> list[Piece]:
    """Puts words back together, cutting a piece where an equation took a part of it."""
    pieces = []
    for _, group in groupby(words, lambda word: id(word[0])):
        (piece, first), *rest = group
        end = first + 1 + len(rest)
        before, after = (sum(len(word.text) + 1 for word in cut) for cut in (piece.words[:first], piece.words[end:]))
        pieces.append(replace(piece, words=piece.words[first:end], start=piece.start + before, end=piece.end - after))
    return pieces
