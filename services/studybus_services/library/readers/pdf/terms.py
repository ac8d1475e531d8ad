"""Works out an equation's structure from where its signs stand, and writes it as LaTeX."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import groupby, takewhile

from studybus_services.library.readers.pdf.lines import Box

OPERATORS = {"∑": "sum", "∏": "prod", "∫": "int", "∬": "iint", "∮": "oint", "⋃": "bigcup", "⋂": "bigcap"}
BRACKETS = "([{|)]}"
FUNCTION = re.compile(r"(?:arc)?(?:sin|cos|tan)h?|cot|sec|csc|exp|log|ln|det|dim|ker|gcd|lim|max|min|sup|inf")
AXIS = 0.25
"""How far over the baseline a minus sign or a fraction's bar lies, as a share of the size."""

_SMALL_PRINT = 8.5
_TAKES_LIMITS = {*OPERATORS, "lim", "max", "min", "sup", "inf"}
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0307": "dot", "\u0308": "ddot", "\u20d7": "vec"}
_ESCAPED = {sign: "\\" + sign for sign in "{}%#&$_"} | {"\\": r"\setminus ", "^": r"\wedge ", "|": r"\vert "}
_ESCAPED |= {"−": "-", "′": "'"} | {sign: f"\\{name} " for sign, name in OPERATORS.items()}


@dataclass(frozen=True, slots=True)
class Term:
    latex: str
    box: Box
    axis: float
    size: float
    words: frozenset[int]
    """Which of the page's words it is made of."""
    sign: str = ""
    """As printed, if it is a single word."""
    is_laid_out: bool = False
    """Plain text cannot say it."""


def latex_of(word: str, *, is_variables: bool) -> str:
    def letters(found: re.Match[str]) -> str:
        if FUNCTION.fullmatch(found[0]):
            return f"\\{found[0]} "
        return found[0] if is_variables else f"\\text{{{found[0]}}}"

    parts = re.split(r"([A-Za-zÀ-ÖØ-öø-ÿ]{2,})", re.sub("[\U0001d400-\U0001d537\U0001d6a8-\U0001d7ff]", _upright, word))
    parts[::2] = ["".join(_ESCAPED.get(sign, sign) for sign in part) for part in parts[::2]]
    parts[1::2] = [re.sub(".+", letters, part) for part in parts[1::2]]
    return re.sub(f"(.)([{''.join(_ACCENTS)}])", lambda found: f"\\{_ACCENTS[found[2]]}{{{found[1]}}}", "".join(parts))


def _upright(letter: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", letter[0])


def folded(terms: list[Term], rules: list[Box]) -> list[Term]:
    """Each sum with its limits, root, fraction and bracketed table becomes one term. The innermost come first."""
    terms = list(terms)
    for sign in [term for term in terms if term.sign in _TAKES_LIMITS]:
        if sign in terms:
            _fold_limits(terms, terms.index(sign), rules)
    for rule in sorted(rules, key=lambda rule: rule.right - rule.left):
        _ = _fold_root(terms, rule) or _fold_fraction(terms, rule) or _fold_overline(terms, rule)
    for at in reversed(range(len(terms))):
        if _is_tall(terms[at], "([{|"):
            _fold_brackets(terms, at)
    return terms


def written(row: list[Term]) -> str:
    """Terms that follow one another, with what is raised and lowered beside them."""
    parts: list[str] = []
    at = 0
    while at < len(row):
        base = row[at]
        scripts = list(takewhile(partial(is_script, base=base), row[at + 1 :]))
        is_apart = at > 0 and base.box.left - row[at - 1].box.right > 0.1 * base.size
        is_word = "\\text" in base.latex[:5] or "\\text" in row[at - 1].latex[:5]
        parts.append(("\\ " if is_word else " ") * is_apart + base.latex)
        over = [term for term in scripts if term.axis < base.axis]
        parts.append(_scripts([term for term in scripts if term not in over], over))
        at += 1 + len(scripts)
    return re.sub(r" +(?=[ _^])", "", "".join(parts)).replace("^{'}", "'").strip()


def is_script(term: Term, base: Term) -> bool:
    return term.size < 0.9 * base.size and abs(term.axis - base.axis) > 0.1 * base.size


def _scripts(under: list[Term], over: list[Term]) -> str:
    return "".join(f"{sign}{{{written(row)}}}" for sign, row in (("_", under), ("^", over)) if row)


def _around(boxes: Iterable[Box]) -> Box:
    return reduce(Box.around, boxes)


def _merge(terms: list[Term], start: int, end: int, like: Term, latex: str, *rules: Box) -> bool:
    box = _around([*(part.box for part in terms[start:end]), *rules])
    words = frozenset[int]().union(*(part.words for part in terms[start:end]))
    terms[start:end] = [Term(latex, box, like.axis, like.size, words, is_laid_out=True)]
    return True


def _run(terms: list[Term], at: int, belongs: Callable[[Term], bool]) -> tuple[int, int]:
    """The terms on both sides of `at` that belong with it."""
    before, after = (len(list(takewhile(belongs, side))) for side in (reversed(terms[:at]), terms[at + 1 :]))
    return at - before, at + 1 + after


def _fold_limits(terms: list[Term], at: int, rules: list[Box]) -> None:
    sign = terms[at]
    middle = (sign.box.left + sign.box.right) / 2

    def is_outside(term: Term) -> bool:
        gap = max(sign.box.top - term.axis, term.axis - sign.box.bottom)
        return term.size < 0.9 * sign.size and 0 < gap < 1.1 * sign.size and abs(term.box.left - middle) < 4 * sign.size

    start, end = _run(terms, at, is_outside)
    limits = terms[start:at] + terms[at + 1 : end]
    rows = [[term for term in limits if (term.axis < sign.axis) is is_over] for is_over in (False, True)]
    spans = [_around(term.box for term in row) for row in rows if row]
    if spans and all(abs((span.left + span.right) / 2 - middle) < 0.3 * sign.size for span in spans):
        under, over = (folded(row, rules) for row in rows)
        _merge(terms, start, end, sign, sign.latex.strip() + _scripts(under, over) + " ")


def _is_within(term: Term, rule: Box) -> bool:
    return rule.left - 2 < term.box.left and term.box.right < rule.right + 2


def _main(row: list[Term]) -> Term:
    return max(row, key=lambda term: round(term.size))


def _fold_root(terms: list[Term], rule: Box) -> bool:
    for at, sign in enumerate(terms):
        if sign.sign == "√" and abs(sign.box.right - rule.left) < 2 and abs(sign.box.top - rule.top) < 0.3 * sign.size:

            def is_index(term: Term, sign: Term = sign) -> bool:
                is_over = sign.box.left < term.box.right < sign.box.right and 0 < term.axis - rule.top < 2 * sign.size
                return is_over and term.size < 0.8 * sign.size

            def belongs(term: Term, sign: Term = sign) -> bool:
                reach = max(sign.box.bottom - rule.top, sign.size) + 0.5 * sign.size
                return is_index(term) or (_is_within(term, rule) and 0 < term.axis - rule.top < reach)

            # pdfium orders small print from left to right, so a numerator can come between the sign and its root.
            while at + 1 < len(terms) and _is_within(terms[at + 1], sign.box.around(rule)):
                if not 0 < rule.top - terms[at + 1].axis < sign.size or is_index(terms[at + 1]):
                    break
                terms[at : at + 2], at = [terms[at + 1], sign], at + 1
            start, end = _run(terms, at, belongs)
            index = list(filter(is_index, terms[start:end]))
            inside = folded([term for term in terms[start:end] if term is not sign and term not in index], [])
            if inside:
                latex = f"\\sqrt{f'[{written(index)}]' if index else ''}{{{written(inside)}}}"
                return _merge(terms, start, end, _main(inside), latex, rule)
    return False


def _fold_fraction(terms: list[Term], bar: Box) -> bool:
    def is_over(term: Term) -> bool:
        return _is_within(term, bar) and term.axis < bar.top < term.box.bottom + 1.3 * max(term.size, 8)

    def is_under(term: Term) -> bool:
        return _is_within(term, bar) and term.box.top - 1.3 * max(term.size, 8) < bar.bottom < term.axis

    sides = [is_over(term) - is_under(term) for term in terms]
    at = next((at for at in range(1, len(terms)) if sides[at - 1] * sides[at] < 0), 0)
    if not at:
        return False
    start, end = _run(terms, at, lambda term: is_over(term) or is_under(term))
    rows = [list(filter(is_side, terms[start:end])) for is_side in (is_over, is_under)]
    spans, size = [_around(term.box for term in row) for row in rows], _main(terms[start:end]).size
    is_centred = all(abs(span.left + span.right - bar.left - bar.right) < 0.6 * size for span in spans)
    if not is_centred or bar.right - bar.left - max(span.right - span.left for span in spans) > 0.6 * size:
        return False
    # A line this near to a word of full size underlines it.
    if size > _SMALL_PRINT and all(term.sign for term in rows[0]) and bar.top - _main(rows[0]).box.bottom < 0.17 * size:
        return False
    over, under = (written(folded(row, [])) for row in rows)
    like = replace(terms[at], axis=(bar.top + bar.bottom) / 2, size=size)
    return _merge(terms, start, end, like, f"\\frac{{{over}}}{{{under}}}", bar)


def _fold_overline(terms: list[Term], rule: Box) -> bool:
    def is_under(term: Term) -> bool:
        return _is_within(term, rule) and 0 < term.axis - rule.bottom < max(0.85 * term.size, 7)

    at = next((at for at, term in enumerate(terms) if is_under(term) and abs(term.box.left - rule.left) < 1.2), None)
    if at is None:
        return False
    end = _run(terms, at, is_under)[1]
    # An underline on the line above ends where its own words do.
    if abs(terms[end - 1].box.right - rule.right) > 2.5 or any("\\text" in term.latex for term in terms[at:end]):
        return False
    return _merge(terms, at, end, _main(terms[at:end]), f"\\overline{{{written(terms[at:end])}}}", rule)


def _is_tall(term: Term, signs: str) -> bool:
    return len(term.sign) == 1 and term.sign in signs and term.is_laid_out


def _fold_brackets(terms: list[Term], at: int) -> None:
    """With no closing bracket, a brace holds cases."""
    opening = terms[at]
    closers = "|" if opening.sign == "|" else ")]}"

    def is_inside(term: Term) -> bool:
        is_beside = term.box.left > opening.box.right - 2 and opening.box.top - 2 < term.axis < opening.box.bottom + 2
        return is_beside and not _is_tall(term, closers)

    inside = list(takewhile(is_inside, terms[at + 1 :]))
    end = at + 1 + len(inside)
    closing = terms[end].sign if end < len(terms) and _is_tall(terms[end], closers) else ""
    rows = _rows(inside)
    if not rows or not (closing or (opening.sign == "{" and len(rows) > 1)):
        return
    main = _main(inside)
    if len(rows) == 1:
        latex = f"\\left{opening.latex}{written(inside)}\\right{terms[end].latex}"
    elif opening.sign + closing == "()" and _is_binomial(rows, opening):
        latex = f"\\binom{{{written(rows[0])}}}{{{written(rows[1])}}}"
    else:
        kind = {"(": "pmatrix", "[": "bmatrix", "|": "vmatrix", "{": "Bmatrix" if closing else "cases"}[opening.sign]
        body = r" \\ ".join(" & ".join(map(written, _cells(row))) for row in rows)
        latex = f"\\begin{{{kind}}}{body}\\end{{{kind}}}"
    like = replace(opening, size=max(main.size, min(opening.size, 1.5 * main.size)))
    _merge(terms, at, end + bool(closing), like, latex)


def _rows(terms: list[Term]) -> list[list[Term]]:
    rows: list[list[Term]] = []
    for term in terms:
        base = _main(rows[-1]) if rows else None
        if base and (is_script(term, base) or abs(term.axis - base.axis) < 0.7 * term.size):
            rows[-1].append(term)
        else:
            rows.append([term])
    return rows


def _cells(row: list[Term]) -> list[list[Term]]:
    column, columns = 0, []
    for at, term in enumerate(row):
        column += at > 0 and term.box.left - max(other.box.right for other in row[:at]) > 0.7 * _main(row).size
        columns.append(column)
    return [[term for _, term in cell] for _, cell in groupby(zip(columns, row, strict=True), lambda pair: pair[0])]


def _is_binomial(rows: list[list[Term]], opening: Term) -> bool:
    """It differs from a column of two only in being set smaller, or with its rows further apart."""
    if len(rows) != 2 or any(len(_cells(row)) > 1 for row in rows):
        return False
    over, under = map(_main, rows)
    return over.size < 0.9 * opening.size or 1.32 < (under.axis - over.axis) / over.size < 1.38
