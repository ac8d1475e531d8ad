"""Lasting facts: which to keep, and filling in what a later request leaves unsaid."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from studybus.agents.context import Context
from studybus.contracts.agenda import ANY_KIND, DAILY, Agenda, Exam, same_subject
from studybus.contracts.history import Fact
from studybus.contracts.records import derived_id
from studybus.contracts.requests import Step
from studybus.text.exam_dates import NO_SUBJECT
from studybus.text.words import terms, words

MAX_FACTS = 6
_FIELDS = ("level", "approach", "difficulty", "length")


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
