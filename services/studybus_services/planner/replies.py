"""Answers about plans and exams, and the account of a change. Code writes them, from what is stored."""

import datetime as dt
from collections.abc import Sequence
from itertools import groupby

from studybus.contracts.agenda import ANY_KIND, Exam, named_days
from studybus.contracts.artifacts import ChatReply
from studybus.contracts.weekdays import WEEKDAYS
from studybus.text import syllabus
from studybus.text.dates import spoken
from studybus.text.exam_dates import ExamSaid
from studybus_services.planner.description import spare_time
from studybus_services.planner.markdown import bullets, duration, escaped
from studybus_services.planner.refitting import time_of
from studybus_services.planner.situation import Situation
from studybus_services.planner.store import Kept

_NO_PLAN = "You have no current plan. Ask me for one, and say when your exam is."
_NOT_UNDERSTOOD = (
    "Nothing was changed. I can move or forget an exam, change your daily time or days off, and skip a section: "
    "say which, such as “I have 45 minutes a day”."
)
_MOST_LINES = 8


def plan_reply(plans: Sequence[Kept], shown_days: Sequence[str], today: dt.date) -> ChatReply:
    """With no day named, today and the six days after it."""
    week = [today + dt.timedelta(days=ahead) for ahead in range(7)]
    weekly = [date for date in week if WEEKDAYS[date.weekday()] in shown_days]
    dates = [*weekly, *(dt.date.fromisoformat(day) for day in shown_days if day not in WEEKDAYS)] or week
    blocks = []
    for kept in plans:
        plan, tasks = kept.plan, [task for task in kept.plan.tasks if task.date in dates]
        end = (
            f"The exam is {_when(plan.exam_date, today)}." if plan.exam_date else f"It ends on {spoken(plan.last_day)}."
        )
        done = sum(task.completed for task in plan.tasks)
        blocks.append(f"**{escaped(plan.title)}.** {end} You have done {done} of {len(plan.tasks)} tasks.")
        off = kept.basis.time.days_with(0) if kept.basis.time else []
        blocks[-1] += f" It has {time_of(kept.basis, today)}." + (f" Off: {named_days(off)}." if off else "")
        if kept.changes and kept.fitted == today:
            blocks.append(f"Refitted today: {escaped(' '.join(kept.changes))}")
        if not tasks:
            blocks.append(f"Nothing is planned for {'those days' if dates[1:] else spoken(dates[0], year=False)}.")
            later = next((task.date for task in plan.tasks if task.date > max(dates)), None)
            tasks = [task for task in plan.tasks if task.date == later]
        for day, same_day in groupby(tasks, lambda task: task.date):
            lines = (f"{'✓ ' * task.completed}{task.task} ({task.minutes} min)" for task in same_day)
            blocks += [f"**{spoken(day, year=False)}**", bullets(lines)]
    return ChatReply(title="Your plan", text="\n\n".join(blocks) or _NO_PLAN)


def change_reply(
    said: Sequence[str], before: Sequence[Kept], after: Sequence[Kept], today: dt.date, *, redo: bool
) -> ChatReply:
    revisions = {kept.plan.id: kept.revision for kept in before}
    blocks = [escaped(" ".join(said))] if said else []
    refitted = [kept for kept in after if kept.revision != revisions.get(kept.plan.id)]
    for kept in refitted:
        blocks += [f"**{escaped(kept.plan.title)}** was refitted, and keeps your ticks.", bullets(kept.changes)]
    if not refitted and redo:
        blocks.append("No earlier task is unticked, so your plan is on course and nothing had to move.")
    if (redo or said) and len(after) == 1:
        blocks += spare_time(after[0].plan, after[0].basis, today)
    if redo:
        left = sum(
            task.minutes for kept in after for task in kept.plan.tasks if task.date == today and not task.completed
        )
        blocks.append(f"Left for today: {duration(left)}." if left else "Nothing is left for today.")
    if said and not before:
        blocks.append("You have no plan yet. Ask me for one when you are ready.")
    return ChatReply(title="Your plan", text="\n\n".join(filter(None, blocks)) or _NOT_UNDERSTOOD)


async def date_reply(now: Situation, asked: ExamSaid) -> ChatReply:
    """From what the learner said, and else from a syllabus or their notes."""
    known = now.exams_about(asked.subject, asked.kind)
    written = await _written_dates(now, asked)
    if not known and not written and asked.subject:
        known = [exam for exam in now.agenda.coming(now.today, "", asked.kind) if not exam.subject]
    lines = [f"Your {escaped(exam.name)} is {_when(exam.date, now.today)}." for exam in known]
    cited = []
    for each in written[:_MOST_LINES]:
        same = [exam for exam in known if ANY_KIND in (exam.kind, each.kind) or exam.kind == each.kind]
        if any(exam.date == each.date for exam in same):
            continue
        cited.append(each.passage.cite(each.quote))
        name = Exam.new(each.date, each.passage.course or "", each.kind or ANY_KIND).name
        source = "syllabus" if each.passage.role == "syllabus" else f"notes in {escaped(each.passage.document)}"
        lines.append(f"By your {source}, the {escaped(name)} is {_when(each.date, now.today)}. [{len(cited)}]")
    name = escaped(f"{asked.subject} {asked.kind}".strip())
    unknown = f"I have no date for your {name}. Tell me when it is, or add your syllabus."
    return ChatReply(title="Your exams", text="\n\n".join(lines) or unknown, citations=cited)


async def scope_reply(now: Situation, asked: ExamSaid) -> ChatReply:
    lines = syllabus.scope_lines(await now.sources.syllabus(_course(now, asked)))[:_MOST_LINES]
    quoted = "\n".join(f"- {escaped(line.text)} [{number}]" for number, line in enumerate(lines, 1))
    unknown = "I found nothing in a syllabus of yours on what is examined. If you have one that says, add it."
    text = f"Your syllabus says:\n\n{quoted}" if lines else unknown
    return ChatReply(title="What is examined", text=text, citations=[line.passage.cite(line.quote) for line in lines])


async def _written_dates(now: Situation, asked: ExamSaid) -> list[syllabus.Dated]:
    course = _course(now, asked)
    dates = await now.sources.exam_dates(course, now.today)
    if asked.subject and not course:
        dates = [each for each in dates if each.passage.course is None or not now.agenda.exams]
    dates = dates or await now.sources.noted_exam_dates(course, asked.subject, asked.kind, now.today)
    exact = [each for each in dates if each.kind == asked.kind != ANY_KIND]
    return exact or [each for each in dates if ANY_KIND in (asked.kind, each.kind)]


def _course(now: Situation, asked: ExamSaid) -> str | None:
    scope = now.scope_named(asked.subject) if asked.subject else None
    return scope.course if scope else now.course


def _when(date: dt.date, today: dt.date) -> str:
    days = (date - today).days
    return f"on {spoken(date)}, {({0: 'today', 1: 'tomorrow'}).get(days, f'in {days} days')}"
