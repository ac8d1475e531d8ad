"""Finding lasting facts in the learner's own words."""

import datetime as dt
import re

from studybus.contracts.agenda import Agenda
from studybus.contracts.history import Fact
from studybus.text.exam_dates import read_exams
from studybus.text.sentences import sentences
from studybus.text.study_times import daily_minutes
from studybus_services.router.memory import MAX_FACTS, exam_fact, goal_fact, level_fact, preference_fact
from studybus_services.router.offline.grammar import QUOTED, is_question, pattern
from studybus_services.router.offline.parameters import read_choice, read_goal

_PARTS = pattern(r"[,;]\s|\s(?:and|but|so)\s(?=(?:i|i'm|my|can|make|please)\b)")
_SUPPOSED = pattern(r"\b(?:if|suppose|imagine|pretend|like|as though|said|says|wish) (?:that )?(?:i|i'm|my)\b")
_LEVEL = pattern(
    r"\bi(?:'m| am) (?:(?:an?|at|still|just|complete|completely|total|totally|absolute|pretty|fairly|quite|very) )*"
    r"(?:beginner|novice|newbie|new to|intermediate|advanced|expert)\b|\bi (?:already )?know the basics|\bmy level is\b"
)
_SCHOOLING = pattern(
    r"\bi(?:'m| am) (?:(?:currently|now|still|just) )?(?:an? (?:[\w-]+ ){0,4}(?:student|undergrad\w*|postgrad\w*|"
    r"freshman|fresher|sophomore|junior|senior|major|grader|schooler|year\b)|in (?:year|grade) \w+|"
    r"(?:in|at|starting|finishing) (?:[\w-]+ ){0,3}(?:year|grade|semester|school|college|university|uni|form)|"
    r"(?:doing|studying for|taking|working on) (?:[\w-]+ ){0,3}(?:degree|phd|masters?|bachelors?|gcses?|"
    r"a-? ?levels?))\b"
)
_PREFERS = pattern(
    r"\bi (?:(?:really|always|usually|much) )?(?:prefer|learn (?:best|better))\b|\bfrom now on\b|"
    r"^(?:please )?(?:always (?:use|give|explain|keep|answer|show)|remember that (?:i|my)|call me)\b|\bmy name is\b"
)
_LIKES = pattern(r"\bi (?:really )?(?:like|love)\b|\b(?:help me|work for me) (?:most|best)\b")
_NEGATED = pattern(r"\b(?:not|don't|never|no|without|hate)\b")
_OWN_TIME = pattern(r"\bi(?:'ve)? (?:only |usually |can only |can )?(?:have|got|do|study|spend|manage|spare)\b")


def stated_facts(own: str, today: dt.date, course: str | None) -> list[Fact]:
    facts: list[Fact | None] = []
    for sentence in sentences(QUOTED.sub("", own)):
        parts = [part for part in _PARTS.split(sentence) if not is_question(part) and not _SUPPOSED.search(part)]
        for exam in read_exams(", ".join(parts), today):
            facts.append(exam_fact(exam.subject, exam.date, course, exam.kind) if exam.date else None)
        for part in parts:
            facts += _facts_in(part.strip(" .!"))
    return list({fact.id: fact for fact in facts if fact}.values())[:MAX_FACTS]


def _facts_in(part: str) -> list[Fact | None]:
    facts = [_preference(part)]
    if _LEVEL.search(part):
        facts.append(level_fact(part, read_choice("level", part)))
    elif _SCHOOLING.search(part):
        facts.append(level_fact(part, None))
    if read_goal(part):
        facts.append(goal_fact(part))
    if _OWN_TIME.search(part) and (minutes := daily_minutes(part)):
        facts += Agenda(minutes=minutes).facts()
    return facts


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
