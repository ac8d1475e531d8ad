"""Lasting facts: finding them in the learner's own words, and filling in what a later request leaves unsaid."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import Any

from studybus.agents.context import Context
from studybus.contracts.agenda import ANY_KIND, DAILY, Agenda, Exam, same_subject
from studybus.contracts.history import Fact
from studybus.contracts.records import derived_id
from studybus.contracts.requests import Step
from studybus.text.exam_dates import NO_SUBJECT, read_exams
from studybus.text.sentences import sentences
from studybus.text.study_times import daily_minutes
from studybus.text.words import terms, words
from studybus_services.router.grammar import is_question, pattern
from studybus_services.router.parameters import read_choice, read_goal

MAX_FACTS = 6
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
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
_FIELDS = ("level", "approach", "difficulty", "length")


def stated_facts(own: str, today: dt.date, course: str | None) -> list[Fact]:
    facts: list[Fact | None] = []
    for sentence in sentences(_QUOTED.sub("", own)):
        parts = [part for part in _PARTS.split(sentence) if not is_question(part) and not _SUPPOSED.search(part)]
        for exam in read_exams(", ".join(parts), today):
            facts.append(exam.date and exam_fact(exam.subject, exam.date, course, exam.kind))
        for part in parts:
            facts += _facts_in(part.strip(" .!"))
    return list({fact.id: fact for fact in facts if fact}.values())[:MAX_FACTS]


def to_keep(ctx: Context, facts: Sequence[Fact], steps: Sequence[Step]) -> tuple[list[Fact], str | None]:
    """The facts for the router to store, and a sentence that tells the learner of those that are new."""
    if any(step.agent == "planner" and step.task.get("message") for step in steps):
        facts = [fact for fact in facts if fact.kind != "exam" and fact.id != DAILY]  # The planner keeps these.
    known = Agenda.of(ctx.memory)
    kept = list({fact.id: fact for fact in (_as_known(fact, known, ctx.today) for fact in facts)}.values())
    news = "; ".join(f"“{fact.text}”" for fact in kept if fact not in ctx.memory)
    return kept, f"Kept in Memory: {news}." if news else None


def _as_known(fact: Fact, known: Agenda, today: dt.date) -> Fact:
    """A new date for the "psych" exam moves the one in "psychology"."""
    for exam in Agenda.of([fact]).exams:
        if len(meant := known.coming(today, exam.subject, exam.kind)) == 1:
            return meant[0].model_copy(update={"date": exam.date}).fact()
    return fact


def level_fact(words: str, value: str | None) -> Fact:
    return Fact(id="level" if value else "schooling", kind="level", text=words[:500], value=value)


def goal_fact(words: str) -> Fact:
    return Fact(id=f"goal-{derived_id(*terms(words))}", kind="goal", text=words[:500])


def preference_fact(words: str, field: str | None = None, value: str | None = None) -> Fact:
    name = field if field and value else f"preference-{derived_id(*terms(words))}"
    return Fact(id=name, kind="preference", text=words[:500], value=value if field else None)


def exam_fact(subject: str, date: dt.date, course: str | None, kind: str = ANY_KIND) -> Fact:
    named = " ".join(word for word in subject.split() if word.lower() not in NO_SUBJECT)
    return Exam.new(date, named or course or "", kind).fact()


def exam_subject(own: str) -> str | None:
    """The "biology" of "I have a big biology exam"."""
    return next((exam.subject for exam in read_exams(own, dt.datetime.now(dt.UTC).date()) if exam.subject), None)


def remembered_values(facts: Sequence[Fact], today: dt.date, course: str | None, request: str) -> dict[str, Any]:
    values: dict[str, Any] = {fact.id: fact.value for fact in facts if fact.id in _FIELDS and fact.value}
    agenda = Agenda.of(facts)
    if agenda.minutes:
        values["hours_per_day"] = max(agenda.minutes, 30) / 60
    if goals := [fact.text for fact in facts if fact.kind == "goal"]:
        values["goals"] = goals[-3:]
    coming = agenda.coming(today + dt.timedelta(days=1))
    about = [word for word in words(f"{course or ''} {request}") if word not in NO_SUBJECT]
    named = [exam for exam in coming if any(same_subject(word, exam.subject) for word in about)]
    # Another subject's exam is no deadline for this course.
    if fitting := named or [exam for exam in coming if course is None or not exam.subject]:
        values["exam_date"] = fitting[0].date.isoformat()
    return values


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
