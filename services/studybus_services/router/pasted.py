"""Telling the learner's own words from text that they pasted. Pasted text is never read as a request or a fact."""

import re
from dataclasses import dataclass

from studybus.text.words import count_words
from studybus_services.router.clauses import split_clauses
from studybus_services.router.grammar import pattern
from studybus_services.router.matching import Matcher

MAX_OWN_CHARACTERS = 4000
_LONG = 150
_POINTER = pattern(r"\b(?:this|these|following|below|above|here)\b")
_HEADS = (
    re.compile(r"(.{1,300}?)(?::(?!\d|//)|\n)"),
    pattern(r"(.{1,120}?\b(?:this|following)(?: (?:text|passage|paragraph|article|extract))?)(?:[.?!,]| -)?\s"),
)
_TAIL = re.compile(r"(?:\n|[.!?\"”]\s)\s*((?:(?![.!?]\s)[^\n]){1,200}[.!?]?)$")
_BLOCK = re.compile(r'```|"""|"|“')
_GOES_ON = pattern(r"\W*(?:then|and|also|after that|\d[.)] (?:explain|summari[sz]e|quiz|make))\b")
_FIRST_PERSON = pattern(r"\b(?:i|my|me)\b")


@dataclass(frozen=True)
class Message:
    own: str
    pasted: str = ""


def split_message(text: str, matcher: Matcher) -> Message:
    text = text.strip()
    if count_words(text) < 10:
        return Message(text) if len(text) <= MAX_OWN_CHARACTERS else Message("", text)
    heads = [(match[1], text[match.end() :]) for form in _HEADS if (match := form.match(text))]
    tail = _TAIL.search(text, max(0, len(text) - 300))
    tails = [(tail[1], text[: tail.start(1)])] if tail else []
    candidates = [*_quoted(text), *heads[:1], *tails, *heads[1:]]
    for own, rest in candidates:
        least = 8 if text.startswith((f"{own}:", f"{own}\n")) else 25
        if not _GOES_ON.match(rest) and _is_pasted(own, rest, least, matcher):
            return Message(own.strip(), rest.strip())
    if len(text) > MAX_OWN_CHARACTERS or (count_words(text) >= _LONG and not _is_personal(text)):
        # A first line that ends in a colon introduces the rest, in any language.
        own, colon, rest = text.partition(":")
        introduced = colon and len(own) < 200 and "\n" not in own and count_words(rest) >= _LONG / 2
        return Message(own.strip(), rest.strip()) if introduced else Message("", text)
    return Message(text)


def _quoted(text: str) -> list[tuple[str, str]]:
    opened = _BLOCK.search(text, 0, 300)
    closed = text.rfind(opened[0].replace("“", "”")) if opened else -1
    if opened is None or closed < opened.end() or len(text) - closed > 300:
        return []
    return [(f"{text[: opened.start()]} this {text[closed + len(opened[0]) :]}", text[opened.end() : closed])]


def _is_pasted(own: str, rest: str, least: int, matcher: Matcher) -> bool:
    length = count_words(rest)
    if length < least:
        return False
    fields = [
        matcher.cards[clause.agent].task_schema.get("properties", {})
        for clause in split_clauses(matcher.speller.mend(own), matcher)
        if clause.agent
    ]
    points = _POINTER.search(own) is not None
    if any("content" in each for each in fields):
        return points or length >= 40 or len(own.split()) <= 3
    return bool(fields) and (points or length >= _LONG) and not _is_personal(rest)


def _is_personal(text: str) -> bool:
    return len(text) <= MAX_OWN_CHARACTERS and len(_FIRST_PERSON.findall(text)) >= 0.04 * count_words(text)
