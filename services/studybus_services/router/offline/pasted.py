"""Telling the learner's own words from text that they pasted, by its form and by what those words ask for."""

import re

from studybus.text.phrases import phrase
from studybus.text.words import count_words
from studybus_services.router.offline.clauses import Classify
from studybus_services.router.offline.matching import Matcher
from studybus_services.router.schemas import task_fields
from studybus_services.router.steps import CHAT, TUTOR
from studybus_services.router.wishes import MAX_OWN_CHARACTERS, Message, mostly_pasted

_LONG = 150
_POINTER = phrase(r"\b(?:this|these|following|below|above|here)\b")
_FORMS = (
    re.compile(r'(?s)(?P<own>[^"“`]{0,300})(?:```|"""|"|“)(?P<pasted>.+?)(?:```|"""|"|”)(?P<also>[^"”`]{0,300})'),
    re.compile(r"(?s)(?P<own>[^\n]{1,300}?)(?::(?!\d|//)|\n)(?P<pasted>.+)"),
    re.compile(r"(?s)(?P<own>[^\n]{1,150}?[.?!])\s(?P<pasted>.+)"),
    re.compile(r"(?s)(?P<pasted>.+(?:\n|[.!?\"”]\s))(?P<own>[^\n]{1,200})"),
)
_GOES_ON = phrase(r"\W*(?:then|and|also|after that)\b")
_FIRST_PERSON = phrase(r"\b(?:i|my|me)\b")


async def split_message(text: str, matcher: Matcher, classify: Classify) -> Message:
    for form in _FORMS if count_words(text) >= 6 else ():
        if (found := form.fullmatch(text)) is None or _GOES_ON.match(found["pasted"]):
            continue
        own, pasted = f"{found['own']} {found.groupdict().get('also', '')}".strip(), found["pasted"].strip()
        length, is_set_apart = count_words(pasted), form in _FORMS[:2]
        if not own or length < (4 if is_set_apart else 10):
            continue
        match, points = await classify(own), bool(_POINTER.search(own))
        if match.intent == "feedback":
            return Message(own, pasted)
        if match.score < 0.5 or match.agent == CHAT or length < (8 if is_set_apart else 25):
            continue
        if "content" in task_fields(matcher.cards[match.agent]):
            if points or length >= 40 or len(own.split()) <= 3:
                return Message(own, pasted)
        elif match.agent != TUTOR and (points or length >= _LONG) and not _is_personal(pasted):
            return Message(own, pasted)
    is_prose = count_words(text) >= _LONG and not _is_personal(text) and "?" not in text[:200] + text[-200:]
    if len(text) > MAX_OWN_CHARACTERS or (is_prose and (await classify(text[:60])).intent != "hints"):
        return mostly_pasted(text)
    return Message(text)


def _is_personal(text: str) -> bool:
    return len(text) <= MAX_OWN_CHARACTERS and len(_FIRST_PERSON.findall(text)) >= 0.04 * count_words(text)
