"""Lasting facts: finding them in the learner's own words, and filling in what a later request leaves unsaid."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import Any

from studybus.contracts.history import Fact
from studybus.contracts.records import derived_id
from studybus.text.dates import find_date, spoken
from studybus.text.sentences import sentences
from studybus.text.words import terms
from studybus_services.router.grammar import EXAM, is_question, pattern
from studybus_services.router.parameters import daily_minutes, read_choice, read_goal

MAX_FACTS = 6
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
_PARTS = pattern(r"[,;]\s|\s(?:and|but|so)\s(?=(?:i|i'm|my|can|make|please)\b)")
_SUPPOSED = pattern(r"\b(?:if|suppose|imagine|pretend|like|as though|said|says|wish) (?:that )?(?:i|i'm|my)\b")
_LEVEL = pattern(
    r"\bi(?:'m| am) (?:(?:an?|at|still|just|complete|completely|total|totally|absolute|pretty|fairly|quite|very) )*"
    r"(?:beginner|novice|newbie|new to|intermediate|advanced|expert)\b|\bi (?:already )?know the basics|\bmy level is\b"
)
_SCHOOLING = pattern(
    r"\bi(?:'m| am) (?:an? (?:[\w-]+ ){0,4}(?:student|undergrad\w*|freshman|sophomore|major)|"
    r"in (?:year|grade) \d+|in \w+ grade)\b"
)
_PREFERS = pattern(
    r"\bi (?:(?:really|always|usually|much) )?(?:prefer|learn (?:best|better))\b|\bfrom now on\b|"
    r"^(?:please )?(?:always (?:use|give|explain|keep|answer|show)|remember that (?:i|my)|call me)\b|\bmy name is\b"
)
_LIKES = pattern(r"\bi (?:really )?(?:like|love)\b|\b(?:help me|work for me) (?:most|best)\b")
_NEGATED = pattern(r"\b(?:not|don't|never|no|without|hate)\b")
_OWN_EXAM = pattern(
    rf"(?:\b(?:my|our|the|(?:have|got) an?) |^\W*)(?P<subject>(?:(?!for\b|my\b|an?\b)[\w-]+ ){{0,3}}?){EXAM}(?:'s)?\b"
)
_OTHERS_EXAM = pattern(r"\b(?:friend|sister|brother|son|daughter|roommate|his|her|their)(?:'s)?\b|\b(?:quiz|test) me\b")
_NOT_A_SUBJECT = pattern(r"\b(?:i|have|got|make|plan|give)\b")
_OWN_TIME = pattern(r"\bi(?:'ve)? (?:only |usually |can only |can )?(?:have|got|do|study|spend|manage|spare)\b")
_NO_SUBJECT = frozenset(terms("big next final first last upcoming real"))
_FIELDS = ("level", "approach", "difficulty", "length")


def stated_facts(own: str, today: dt.date, course: str | None) -> list[Fact]:
    facts: list[Fact | None] = []
    for sentence in sentences(_QUOTED.sub("", own)):
        for part in _PARTS.split(sentence):
            if not is_question(part) and not _SUPPOSED.search(part):
                facts += _facts_in(part.strip(" .!"), today, course)
    return list({fact.id: fact for fact in facts if fact}.values())[:MAX_FACTS]


def level_fact(words: str, value: str | None) -> Fact:
    return Fact(id="level" if value else "schooling", kind="level", text=words[:500], value=value)


def goal_fact(words: str) -> Fact:
    return Fact(id=f"goal-{derived_id(*terms(words))}", kind="goal", text=words[:500])


def preference_fact(words: str, field: str | None = None, value: str | None = None) -> Fact:
    name = field if field and value else f"preference-{derived_id(*terms(words))}"
    return Fact(id=name, kind="preference", text=words[:500], value=value if field else None)


def exam_fact(subject: str, date: dt.date, course: str | None) -> Fact:
    """Its text holds the date itself, as "in 12 days" would be wrong tomorrow."""
    named = [term for term in terms(subject) if term not in _NO_SUBJECT]
    label = " ".join((subject if named else course or "").split())[:200]
    text = f"Exam in {label}: {spoken(date)}" if label else f"Exam: {spoken(date)}"
    name = f"exam-{derived_id(*terms(label))}" if label else "exam"
    return Fact(id=name, kind="exam", text=text, value=date.isoformat())


def exam_subject(own: str) -> str | None:
    """The "biology" of "I have a big biology exam"."""
    exam = _OWN_EXAM.search(own)
    if not exam or _NOT_A_SUBJECT.search(exam["subject"]):
        return None
    return " ".join(word for word in exam["subject"].split() if set(terms(word)) - _NO_SUBJECT) or None


def remembered_values(facts: Sequence[Fact], today: dt.date, course: str | None, request: str) -> dict[str, Any]:
    values: dict[str, Any] = {fact.id: fact.value for fact in facts if fact.id in _FIELDS and fact.value}
    for fact in facts:
        if fact.id == "minutes-per-day" and (fact.value or "").isdecimal():
            values["hours_per_day"] = max(int(fact.value or 0), 30) / 60
    if goals := [fact.text for fact in facts if fact.kind == "goal"]:
        values["goals"] = goals[-3:]
    coming = [fact for fact in facts if fact.kind == "exam" and (fact.value or "") > today.isoformat()]
    about = set(terms(f"{course or ''} {request}")) - _NO_SUBJECT
    named = [fact for fact in coming if about & _exam_subject(fact)]
    # Another subject's exam is no deadline for this course.
    fitting = named or [fact for fact in coming if course is None or not _exam_subject(fact)]
    if fitting:
        values["exam_date"] = min(fact.value or "" for fact in fitting)
    return values


def _exam_subject(fact: Fact) -> set[str]:
    return set(terms(fact.text.rpartition(":")[0].removeprefix("Exam")))


def _facts_in(part: str, today: dt.date, course: str | None) -> list[Fact | None]:
    facts: list[Fact | None] = [_exam(part, today, course), _preference(part)]
    if _LEVEL.search(part):
        facts.append(level_fact(part, read_choice("level", part)))
    elif _SCHOOLING.search(part):
        facts.append(level_fact(part, None))
    if read_goal(part):
        facts.append(goal_fact(part))
    if _OWN_TIME.search(part) and (minutes := daily_minutes(part, only_daily=True)):
        facts.append(preference_fact(f"Studies {minutes} minutes a day", "minutes-per-day", str(minutes)))
    return facts


def _exam(part: str, today: dt.date, course: str | None) -> Fact | None:
    exam, found = _OWN_EXAM.search(part), find_date(part, today)
    if not exam or not found or not found.date or _OTHERS_EXAM.search(part) or _NEGATED.search(part):
        return None
    subject = "" if _NOT_A_SUBJECT.search(exam["subject"]) else exam["subject"]
    return exam_fact(subject, found.date, course)


def _preference(part: str) -> Fact | None:
    if not (_PREFERS.search(part) or _LIKES.search(part)):
        return None
    liked = re.split(r"(?i)\s(?:over|rather than|instead of)\s", part)[0]
    applies = {"approach": "", "difficulty": "question|quiz", "length": "summar"}
    for field, subject in applies.items():
        value = read_choice(field, liked)
        if value and re.search(subject, liked, re.IGNORECASE) and not _NEGATED.search(liked):
            return preference_fact(part, field, value)
    return preference_fact(part) if _PREFERS.search(part) else None
