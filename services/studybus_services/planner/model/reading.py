"""The model says what a learner's words mean. It gives phrases, and code works out their dates and minutes."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.contracts.agenda import Agenda
from studybus.contracts.library import Section
from studybus.contracts.weekdays import WEEKDAYS
from studybus.models.engine import Prompt
from studybus.text.dates import days_in, every_date, find_date
from studybus.text.exam_dates import ExamSaid
from studybus.text.study_times import StudyTime, days_named, minutes_in
from studybus_services.planner.lessons import shorten
from studybus_services.planner.store import Kept
from studybus_services.planner.wishes import Ask, Wishes

_REPLY_TOKENS = 1200
_FEW = {"maxItems": 20}  # Stops a small local model from listing for ever.


class ExamMeant(BaseModel):
    subject: str
    kind: Literal["exam", "final", "midterm", "quiz", "resit"]
    news: Literal["date", "moved-to", "later-by", "earlier-by", "forget", "none"]
    when: str


class TimeMeant(BaseModel):
    rule: Literal["each-day", "each-week", "more", "less", "one-plan", "on-days", "off", "only", "usual"]
    days: str
    time: str
    subject: str


class Meaning(BaseModel):
    asks: Ask
    subject: str
    exams: list[ExamMeant] = Field(json_schema_extra=dict(_FEW))
    times: list[TimeMeant] = Field(json_schema_extra=dict(_FEW))
    length: str
    start: str
    shown_days: str
    skip: list[str] = Field(json_schema_extra=dict(_FEW))
    restore: list[str] = Field(json_schema_extra=dict(_FEW))
    hard: list[str] = Field(json_schema_extra=dict(_FEW))
    unkept: list[str] = Field(json_schema_extra=dict(_FEW))


async def read(
    ctx: Context, message: str, agenda: Agenda, plans: Sequence[Kept], sections: Sequence[Section]
) -> Wishes:
    meaning = await ctx.model.structured(
        _prompt(ctx, message, agenda, plans, sections), Meaning, max_tokens=_REPLY_TOKENS
    )
    today = ctx.today
    wishes = Wishes(meaning.asks, meaning.subject.strip(), [_exam(each, message, today) for each in meaning.exams])
    if meaning.asks in ("see-plan", "what-next"):
        wishes.shown_days = days_named(meaning.shown_days, today)
    if meaning.asks in ("see-plan", "exam-date", "exam-scope"):
        # A question changes nothing, whatever else the model read into it.
        wishes.exams = [ExamSaid(exam.subject, exam.kind) for exam in wishes.exams]
        return wishes
    wishes.skip, wishes.restore, wishes.hard = meaning.skip, meaning.restore, meaning.hard
    wishes.unkept = meaning.unkept
    for each in meaning.times:
        if not _note_time(wishes.time, each, today):
            wishes.unkept.append(f"{each.time} {each.days}".strip())
    if meaning.start:
        wishes.start = next((found.date for found in every_date(f"on {meaning.start}", today)), None)
        wishes.unkept += [] if wishes.start else [meaning.start]
    if meaning.length:
        first, end = wishes.start or today, find_date(meaning.length, today)
        wishes.days = max(1, (end.date - first).days) if end and end.date else days_in(meaning.length, first) or None
        wishes.unkept += [] if wishes.days else [meaning.length]
    return wishes


def _exam(meant: ExamMeant, message: str, today: dt.date) -> ExamSaid:
    exam = ExamSaid(meant.subject.strip(), meant.kind, moved=meant.news != "date", forget=meant.news == "forget")
    unread = f"Which day is your {f'{exam.subject} {exam.kind}'.strip()}? Give the day and the month."
    if meant.news in ("later-by", "earlier-by"):
        exam.shift = days_in(meant.when, today) * (1 if meant.news == "later-by" else -1)
        exam.question = None if exam.shift else unread
    elif meant.news in ("date", "moved-to"):
        found = find_date(f"exam is {meant.when}", today)
        is_worked_out = re.search(r"\d{4}-\d\d-\d\d", meant.when) and meant.when.strip() not in message
        if found and not is_worked_out:
            exam.date, exam.question = found.date, found.question
        else:
            exam.question = unread
    return exam


def _note_time(said: StudyTime, meant: TimeMeant, today: dt.date) -> bool:
    """False where code cannot read it."""
    minutes, days = minutes_in(meant.time), days_named(meant.days, today)
    match meant.rule:
        case "off" if days:
            said.by_day |= dict.fromkeys(days, 0)
        case "usual" if days:
            said.usual += days
        case "only" if days and days[0] in WEEKDAYS:
            said.only(days)
        case "on-days" if days and minutes is not None:
            said.by_day |= dict.fromkeys(days, minutes)
        case "each-day" if minutes is not None:
            said.minutes, said.is_total = minutes, True
        case "one-plan" if minutes is not None and meant.subject:
            said.by_subject[meant.subject] = minutes
        case "each-week" if minutes:
            said.weekly = minutes
        case "more" | "less" if minutes:
            said.more = minutes if meant.rule == "more" else -minutes
        case _:
            return False
    return True


def _prompt(ctx: Context, message: str, agenda: Agenda, plans: Sequence[Kept], sections: Sequence[Section]) -> Prompt:
    """With the headings down to the greatest depth that fits."""
    known = [fact.text for fact in agenda.facts()]
    known += [f"{kept.plan.title}. Skips: {'; '.join(kept.basis.skip) or 'nothing'}" for kept in plans]
    thread = []
    for turn in ctx.turns[-3:]:
        replies = [
            *(f"{made.title}: {made.text}" for made in turn.artifacts),
            *([turn.error.message] if turn.error else []),
        ]
        thread += [f"Learner: {shorten(turn.text or '', 300)}", f"Assistant: {shorten(' '.join(replies), 300)}"]
    values = {"known": "\n".join(known), "thread": "\n".join(thread), "request": message}
    for depth in (4, 3, 2, 1, 0):
        paths = (" > ".join((each.section or each.document).split(" > ")[:depth]) for each in sections)
        headings = [path for path in dict.fromkeys(paths) if path]
        prompt = ctx.prompt("reading", headings="\n".join(headings[:500]), **values)
        if len(headings) <= 500 and ctx.model.room(prompt, _REPLY_TOKENS) >= 0:
            break
    return prompt
