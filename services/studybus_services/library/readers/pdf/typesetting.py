"""Puts a page's pieces together as lines, with their fractions, raised and lowered text and dropped capitals."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

from studybus_services.library.readers.inline import lowered, raised
from studybus_services.library.readers.pdf.equations import with_equations
from studybus_services.library.readers.pdf.lines import Box, Line, Word
from studybus_services.library.readers.pdf.pieces import PageText, Piece
from studybus_services.library.readers.pdf.right_to_left import has_right_to_left, in_reading_order, is_right_to_left

_HANGUL = re.compile(r"[가-힣]")
_ONE_TERM = re.compile(r"[\d.]+|[^\W\d_][⁰¹²³⁴-⁹₀-₉ᵃ-ᵪʰ-ʸⁿ]*")
_PHRASE = re.compile(r"[^\W\d_]{4} \w")
_LONGEST_SCRIPT = 30
_MOST_BARS = 300


def lines_of(page: PageText, rules: list[Box]) -> list[Line]:
    pieces = with_equations(page.pieces(rules), rules, page)
    directions: Counter[int] = Counter()
    sizes: Counter[float] = Counter()
    for piece in pieces:
        directions[piece.turns] += piece.end - piece.start
        sizes[piece.size] += piece.end - piece.start
    upright, usual = (
        max(directions, key=directions.__getitem__, default=0),
        max(sizes, key=sizes.__getitem__, default=0),
    )
    for large in [piece for piece in pieces if piece.size > 1.7 * usual]:
        if _is_watermark(large, pieces, page) or _joins_as_capital(large, pieces, page):
            pieces = [piece for piece in pieces if piece is not large]
    bars = [rule for rule in rules if rule.right - rule.left < 25 * usual]
    for bar in sorted(bars, key=lambda bar: bar.right - bar.left) if len(bars) < _MOST_BARS else ():
        _join_fraction(bar, pieces, page)
    groups: list[list[Piece]] = []
    for piece in pieces:
        if groups and _carries_on(groups[-1], piece, page):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    lines = [_line(group, page, upright) for group in groups]
    if not page.text.isascii():
        _mark_broken_korean(lines, [page.is_typed(group[-1].end) for group in groups])
        if has_right_to_left(page.text):
            _turn_round(lines, whole_page=is_right_to_left(page.text))
    return lines


def _is_watermark(large: Piece, pieces: list[Piece], page: PageText) -> bool:
    """Large print that is slanted, or pale and behind other text."""
    return large.is_slanted or (
        page.is_pale(large)
        and any(
            other.size < large.size / 1.7
            and 0 < large.baseline - other.baseline < 0.7 * large.size
            and min(large.right, other.right) - max(large.left, other.left) > large.size
            for other in pieces
        )
    )


def _joins_as_capital(capital: Piece, pieces: list[Piece], page: PageText) -> bool:
    """Moves a dropped capital to the top line beside it."""
    if not re.fullmatch(r"[\"“‘«]?[^\W\d_]", capital.text) or not capital.text.isupper():
        return False
    beside = [
        piece
        for piece in pieces
        if piece.size < capital.size / 1.7
        and -0.2 * capital.size < piece.left - capital.right < piece.size
        and -0.3 * piece.size < capital.baseline - piece.baseline < 0.8 * capital.size
    ]
    first = min(beside, key=lambda piece: piece.baseline, default=None)
    if first is None or re.match(r"[A-Z][a-z]|[\W\d]", first.text.lstrip("'’")):
        return False
    is_word = capital.text[-1] in "AI" and (page.is_typed(capital.end) or page.is_typed(first.start - 1))
    first.words[0] = Word(capital.text + " " * is_word + first.words[0].text, first.left, first.words[0].right)
    for piece in beside:
        piece.words[0].left = capital.left
    return True


def _join_fraction(bar: Box, pieces: list[Piece], page: PageText) -> None:
    """A fraction is drawn as what is centred over its bar, and straight after it what is centred under it."""

    def is_at(piece: Piece, least: float, most: float) -> bool:
        is_level = least * piece.size < piece.baseline - bar.bottom < most * piece.size
        return is_level and bar.left - 2 < piece.left and piece.right < bar.right + 2 and not piece.turns

    at = next(
        (at for at in range(1, len(pieces)) if is_at(pieces[at], 0.3, 1.6) and is_at(pieces[at - 1], -1.6, -0.1)), 0
    )
    if not at:
        return
    over = list(takewhile(lambda piece: is_at(piece, -1.6, -0.1), reversed(pieces[:at])))[::-1]
    under = list(takewhile(lambda piece: is_at(piece, 0.3, 1.8), pieces[at:]))
    main = max(over, key=lambda piece: piece.size)
    spans = [(part[0].left, max(piece.right for piece in part)) for part in (over, under)]
    is_centred = all(abs(left + right - bar.left - bar.right) < 0.6 * main.size for left, right in spans)
    is_filled = bar.right - bar.left - max(right - left for left, right in spans) < 0.6 * main.size
    # A line nearer to the text than this underlines it.
    if not is_centred or not is_filled or bar.top - main.baseline < 0.17 * main.size:
        return
    terms = (_line(part, page, 0).text for part in (over, under))
    text = "/".join(term if _ONE_TERM.fullmatch(term) else f"({term})" for term in terms)
    start, end = at - len(over), at + len(under)
    beside = [
        piece
        for piece in pieces[max(start - 1, 0) : start] + pieces[end : end + 1]
        if 0 < piece.baseline - bar.bottom < 0.4 * piece.size
    ]
    if any(
        piece.text[-1 if piece.start < main.start else 0] not in "=+−-<>≤≥≈,.;"
        and min(abs(piece.right - bar.left), abs(piece.left - bar.right)) < 0.4 * piece.size
        for piece in beside
    ):
        text = f"({text})"
    like = beside[0] if beside else replace(main, baseline=bar.bottom + 0.25 * main.size)
    pieces[start:end] = [replace(like, words=[Word(text, bar.left, bar.right)], start=over[0].start, end=under[-1].end)]


def _main(group: list[Piece]) -> Piece:
    """The piece that stands on the line. Large signs hang from a place of their own."""
    return max(
        group,
        key=lambda piece: (piece.font.tex is None or piece.text.isalnum(), round(piece.size), piece.end - piece.start),
    )


def _carries_on(group: list[Piece], piece: Piece, page: PageText) -> bool:
    """pdfium breaks a line at most raised or lowered characters, and at times joins two that are apart."""
    last = group[-1]
    main = last if abs(piece.baseline - last.baseline) < 0.1 else _main(group)
    size, step = max(main.size, piece.size), abs(piece.baseline - main.baseline)
    if piece.turns != last.turns:
        return False
    if "\n" not in page.text[last.end : piece.start] and not last.words[-1].text.endswith("\ufffe"):
        return step < 0.3 * size or (step < 1.1 * size and piece.left > main.right - size)
    is_touching = abs(piece.left - last.right) < 0.15 * size
    is_level = step < (0.65 if piece.size != main.size else 0.5 if is_touching else 0.3) * size
    # A lowered piece may start back under a raised one.
    level = next((other for other in reversed(group) if other.size >= 0.9 * size), last)
    return is_level and piece.left > (level.words[-1].left - 0.1 * size if step < 0.3 * size else level.right - size)


def _line(group: list[Piece], page: PageText, upright: int) -> Line:
    main = group[0]
    if len(group) == 1:
        return Line(
            main.words, main.baseline, main.size, main.font.is_bold, main.turns != upright, main.font.is_monospaced
        )
    main = _main(group)
    stretches = [(shift, list(same)) for shift, same in groupby(group, lambda piece: _shift(piece, main))]
    words: list[Word] = []
    end = group[0].start
    for at, (shift, same) in enumerate(stretches):
        after = stretches[at + 1][1][0].left - same[-1].right if at + 1 < len(stretches) else main.size
        gap = min(same[0].left - words[-1].right if words else main.size, after)
        text = "".join(piece.text for piece in same) if shift else ""
        is_near = gap < (1.2 if shift > 0 and not words else 0.5) * main.size
        is_script = is_near and 0 < len(text) < _LONGEST_SCRIPT and not _PHRASE.search(text)
        if is_script and not page.is_invisible(main) and not has_right_to_left(main.text):
            script = Word((raised if shift > 0 else lowered)(text), same[0].left, same[-1].right)
            same = [replace(same[0], words=[script], end=same[-1].end)]
        for piece in same:
            between, first = page.text[end : piece.start], piece.words[0]
            is_close = bool(words) and first.left - words[-1].right < (0.15 if between else 0.5) * main.size
            if is_close and not page.is_typed(end):
                words[-1] = Word(words[-1].text + first.text, words[-1].left, max(words[-1].right, first.right))
                words += piece.words[1:]
            else:
                words += piece.words
            end = piece.end
    lengths: Counter[float] = Counter()
    for piece in group:
        lengths[piece.size] += 0 if _shift(piece, main) else piece.end - piece.start
    enough = 0.85 * sum(piece.end - piece.start for piece in group)
    is_bold = sum(piece.end - piece.start for piece in group if piece.font.is_bold) > enough
    is_monospaced = sum(piece.end - piece.start for piece in group if piece.font.is_monospaced) > enough
    return Line(
        words, main.baseline, max(lengths, key=lengths.__getitem__), is_bold, main.turns != upright, is_monospaced
    )


def _shift(piece: Piece, main: Piece) -> int:
    """1 if it is raised, and -1 if it is lowered."""
    rise, is_smaller = (main.baseline - piece.baseline) / main.size, piece.size < 0.9 * main.size
    if not is_smaller and not piece.text.lstrip("+−-").isalnum():
        return 0
    return 1 if rise > 0.2 else -1 if rise < (-0.07 if is_smaller else -0.2) else 0


def _mark_broken_korean(lines: list[Line], spaced: list[bool]) -> None:
    """Korean breaks anywhere. In a file that keeps the spaces that end lines, a full line with none ends mid-word."""
    korean = [
        (line, is_spaced)
        for line, is_spaced in zip(lines, spaced, strict=True)
        if _HANGUL.match(line.words[-1].text[-1])
    ]
    if korean and sum(is_spaced for _, is_spaced in korean) >= 0.15 * len(korean):
        for (line, after), is_spaced in zip(pairwise([*lines, lines[-1]]), spaced, strict=True):
            is_full = line.right > after.right - line.size and len(line.words) > 1
            if not is_spaced and is_full and _HANGUL.match(line.text[-1]) and _HANGUL.match(after.text):
                line.words[-1].text += "\u00ad"


def _turn_round(lines: list[Line], *, whole_page: bool) -> None:
    """Mirrors right-to-left lines, so that every later step can take a line to start at its left."""
    for line in lines:
        if whole_page or is_right_to_left(line.text):
            placed = sorted(line.words, key=lambda word: -word.right)
            texts = in_reading_order([word.text for word in placed])
            line.words = [Word(text, -word.right, -word.left) for text, word in zip(texts, placed, strict=True)]
