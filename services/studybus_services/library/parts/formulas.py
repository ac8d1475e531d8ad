"""Formulas, in LaTeX and in plain text."""

import re
from typing import NamedTuple

from studybus.text.sentences import is_block

_RELATION = re.compile(r"(?<![=<>!])=(?![=>])|[≈∝≤≥≡⇌]|\\(?:approx|propto|leq?|geq?|equiv|rightleftharpoons)\b")
_REMARK = re.compile(
    r"(?<![-+−=×*/]) \(((?:[A-Za-z]{3}|[~≈] ?\d)[^()]*)\)$|(?:,(?= [a-z]{3})|\.(?= [A-Z][a-z]{2})) ([^()]*)$"
)
_WORD = re.compile(r"\b[^\W\d_][a-zà-ÿ]{2,}\b")
_FUNCTIONS = {"sin", "cos", "tan", "log", "exp", "sqrt", "max", "min", "lim"}
_OPERATOR = re.compile(r"[/×÷*^·√∑∫]| [-+−–x] ")
_INLINE = re.compile(r"(?<![\\\w$])\$(?![\s$])[^$\n]{1,300}(?<![\s\\])\$(?![\d$])|\\\([^\n]{1,300}?\\\)")
_TOKEN = r"(?![^\W\d_][a-z]{2,}\b|(?:is|of|in|to|as|at|or|if|so|by|on|we|an?)\b)[^\s,;:$]+"
_PLAIN = re.compile(rf"(?<!\S){_TOKEN} ?[=≈∝] ?{_TOKEN}(?: {_TOKEN})*")
_LABEL = re.compile(
    r"(?P<name>[^=:$]{2,60}): +(?P<rest>.+)|(?P<words>(?:[^\W\d_][a-z]{2,} )+)(?![a-z]{3})(?P<after>\S{1,3} ?=.+)"
)
_MEASURED = re.compile(r"\d[.,]\d|\d{3}|\d\d ?(?:\\ |\\text|[A-Za-z%°])|\$\d")


class Written(NamedTuple):
    formula: str
    name: str | None = None
    legend: str | None = None


def whole_formula(text: str) -> Written | None:
    """The formula that a line is, with the label before it and the remark after it."""
    if text.startswith(("$$", "\\[")) and is_block(text):
        return Written(text)
    if len(text) > 250 or not _RELATION.search(text):
        return None
    name = legend = None
    if (label := _LABEL.fullmatch(text)) and (label["words"] or "").strip() not in _FUNCTIONS - {"max", "min"}:
        name, text = (label["name"] or label["words"]).strip(), label["rest"] or label["after"]
    if _INLINE.fullmatch(text := text.rstrip(".,")):
        return Written(text, name)
    if (remark := _REMARK.search(text)) and _RELATION.search(text[: remark.start()]):
        text, legend = text[: remark.start()], remark[1] or remark[2]
    if _INLINE.search(text) and not _INLINE.fullmatch(text):
        return None
    sides = _RELATION.split(text, 1)
    if len(sides) < 2 or "\\" in text or not all(side.strip() for side in sides):
        return None
    left, right = (len(set(_WORD.findall(side)) - _FUNCTIONS) for side in sides)
    in_symbols = left <= 1 and right <= 1 and re.search(r"[\w/*^]", _WORD.sub("", sides[1]))
    is_short = left <= 5 and right <= 8 and not re.search(r"\b(?:the|is|are)\b", text)
    in_words = is_short and _OPERATOR.search(sides[1].partition(". ")[0])
    return Written(text, name, legend) if in_symbols or in_words else None


def inline_formulas(sentence: str) -> list[tuple[int, int]]:
    """Where a sentence holds an equation between quantities."""
    if not _RELATION.search(sentence):
        return []
    spans = [found.span() for found in _INLINE.finditer(sentence) if _RELATION.search(found[0])]
    if "$" not in sentence and "\\" not in sentence:
        spans = [(found.start(), found.start() + len(found[0].rstrip("."))) for found in _PLAIN.finditer(sentence)]
    return [
        (start, end)
        for start, end in spans
        if is_general(formula := sentence[start:end]) and formula.count("(") == formula.count(")")
    ]


def is_general(formula: str) -> bool:
    """False for a value ("m = 2 kg") and for a step of working. What one unit is in another counts as general."""
    sides = _RELATION.split(formula.strip("$ \n"))
    if len(sides) == 2 and re.match(r"1(?:\.0+)?(?:\\? |\\text)", sides[0]):
        return True
    right = "=".join(sides[1:])
    is_value = re.fullmatch(r"[-−– ]*[\d.]+(?: [^\W\d]+(?:/\w+)?)?\W*", re.sub(r"\\text\{[^{}]*\}|\\ ", "", right))
    return len(sides) > 1 and bool(sides[0].strip()) and not is_value and not _MEASURED.search(right)
