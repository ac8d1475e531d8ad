"""The closed grammar by which an English message points at a numbered question, as in "Q6 on the quiz"."""

import re
from dataclasses import dataclass

from studybus.text.numbers import ORDINALS, SPELT, whole_number
from studybus.text.quotes import fold

_KIND = r"(?:mock(?: exam| test)?|quiz|exam|test|homework|hw|assignment|midterm|final|paper)\b"
_POINTER = re.compile(
    rf"(?:\b(?P<word>question(?: number| no\.?)?|qn?\.?|problem|number|no\.?) ?#?|#)(?P<number>\d{{1,3}}(?!\d)|{SPELT})"
    r"(?![ -]?(?:min|hour|mark|point|time)|\.\d| (?:at a|by one)\b)"
    rf"|\bthe (?P<ordinal>{'|'.join(ORDINALS)}|\d\d?(?=st|nd|rd|th))(?:st|nd|rd|th)? question\b"
    r"|(?:(?<=\bhint for )|(?<=\bhint on )|(?<=\bhelp with )|(?<=\bstuck on ))(?P<bare>[1-9]\d?)(?=[.?! ]*$)"
)
# "A ten question 30 minute exam" and "more like question 3" ask for new questions.
_FOR_NEW_ONES = re.compile(rf"(?:\b(?:an?|each|every|per|like|similar to)|(?:^|\b(?:an?|me) )(?:\d+|{SPELT}))[ -]$")
_PLACED = re.compile(r"\w? (?:of|on|in|from|for) ")
_KIND_AFTER = re.compile(rf"{_PLACED.pattern}\W?(?:[\w'-]+ ){{0,4}}?\W?({_KIND})")
_KIND_BEFORE = re.compile(rf"\b({_KIND})(?:'s| \d+)?\W+$|\b(?:the|my|our|this|that) (?:[\w'-]+ ){{0,2}}?({_KIND})")


@dataclass(frozen=True)
class Pointer:
    number: int
    kind: str | None
    """The message's word for what holds the question, such as "quiz" or "mock"."""
    is_plain: bool
    """False where it may be no question at all, as "Q10" and "number 6" may."""
    rest: str
    """The message without it, folded."""


def find_pointer(message: str | None) -> Pointer | None:
    text, found = fold(message or ""), []
    for match in _POINTER.finditer(text):
        before, after = text[: match.start()], text[match.end() :]
        number = whole_number(match["number"] or match["ordinal"] or match["bare"])
        if not number or _FOR_NEW_ONES.search(before):
            continue
        named = _KIND_AFTER.match(after) or _KIND_BEFORE.search(before)
        kind = named[named.lastindex or 0].split()[0] if named else None
        is_plain = kind is not None or bool(match["bare"]) or (match["word"] or "").startswith("question")
        found.append(Pointer(number, kind, is_plain, f"{before}{after}"))
    return max(found, key=lambda each: each.is_plain, default=None)
