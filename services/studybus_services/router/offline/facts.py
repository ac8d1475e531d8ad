"""Finding lasting facts in the learner's own words."""

import datetime as dt
import re
from collections.abc import Iterator

from studybus.contracts.agenda import Agenda
from studybus.contracts.history import Fact
from studybus.text.exam_dates import read_exams
from studybus.text.phrases import phrase
from studybus.text.study_times import daily_minutes, read_study_time
from studybus_services.router.memory import MAX_FACTS, exam_fact, goal_fact, level_fact, preference_fact
from studybus_services.router.offline.grammar import QUOTED, is_question
from studybus_services.router.offline.parameters import read_choice, read_goal

_PARTS = phrase(r"[,;.!?] |\n| (?:and|but|so) (?=(?:i|i'm|my|can|make|please)\b)")
_SUPPOSED = phrase(r"\b(?:if|suppose|imagine|pretend|like) (?:i|i'm|my)\b")
_LEVEL = phrase(
    r"\bi(?:'m| am) (?!not)(?:\w+ ){0,2}(?:beginner|new to|intermediate|advanced|expert)\b|"
    r"\bi (?:already )?know the basics"
)
_SCHOOLING = phrase(r"\bi(?:'m| am) (?:an? (?:[\w-]+ ){0,4}student|in (?:[\w-]+ ){0,2}(?:year|grade|school|college))\b")
_PREFERS = phrase(r"\bi (?:prefer|learn best)\b|\bfrom now on\b|^(?:remember that|call me|my name is)\b")
_LIKED = phrase(r"\bi (?:prefer|learn best|like)\b|\bfrom now on\b")


def stated_facts(own: str, today: dt.date, course: str | None) -> list[Fact]:
    parts = [part.strip(" .!") for part in _PARTS.split(QUOTED.sub("", own))]
    parts = [part for part in parts if not is_question(part) and not _SUPPOSED.search(part)]
    exams = read_exams(", ".join(parts), today)
    facts = [exam_fact(exam.subject, exam.date, course, exam.kind) for exam in exams if exam.date]
    facts += [fact for part in parts for fact in _facts_in(part, today)]
    return list({fact.id: fact for fact in facts}.values())[:MAX_FACTS]


def _facts_in(part: str, today: dt.date) -> Iterator[Fact]:
    liked = re.split(r"(?i)\s(?:over|rather than|instead of|no|not|without)\s", part)[0] if _LIKED.search(part) else ""
    field = "difficulty" if re.search("question|quiz", liked) else "length" if "summar" in liked else "approach"
    if (value := read_choice(field, liked)) or _PREFERS.search(part):
        yield preference_fact(part, field, value)
    if (level := _LEVEL.search(part)) or _SCHOOLING.search(part):
        yield level_fact(part, read_choice("level", part) if level else None)
    if read_goal(part):
        yield goal_fact(part)
    if daily_minutes(part) and (time := read_study_time(part, today)).is_total:
        yield from Agenda(minutes=time.minutes).facts()
