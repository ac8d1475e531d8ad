"""A plan as Markdown."""

import datetime as dt
import re
from collections.abc import Iterable
from itertools import groupby

from studybus.contracts.artifacts import Plan
from studybus.text.dates import spoken
from studybus.text.quotes import UNSUPPORTED_MARK

_MARKUP = re.compile(r"[\\`*\[\]<$]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|~(?=~)")


def with_text(plan: Plan) -> Plan:
    """The plan with `text` made anew from its other fields."""
    ending = f" The exam is on {spoken(plan.exam_date)}." if plan.exam_date else ""
    dates = " to ".join(dict.fromkeys(spoken(day) for day in (plan.first_day, plan.last_day)))
    blocks = [f"{dates}, up to {duration(plan.minutes_per_day)} a day.{ending}", escaped(plan.overview)]
    for week in plan.weeks:
        blocks += [f"## {week.title}", "Goals:", bullets(week.goals)]
        if week.resources:
            blocks.append(f"Resources: {escaped('; '.join(week.resources))}")
        for day, tasks in groupby(week.tasks, lambda task: task.date):
            lines = (f"- [{'x' if t.completed else ' '}] {escaped(t.task)} ({t.minutes} min)" for t in tasks)
            blocks += [f"**{spoken(day, year=False)}**", "\n".join(lines)]
    for heading, items in (("Left out for lack of time", plan.dropped), ("Tips", plan.tips)):
        blocks += [f"## {heading}", bullets(items)] if items else []
    return plan.model_copy(update={"text": "\n\n".join(blocks)})


def day_name(date: dt.date) -> str:
    weekday, day, month = spoken(date, year=False).split()
    return f"{weekday[:3]} {day} {month[:3]}"


def duration(minutes: int, hours_from: int = 120) -> str:
    if minutes < hours_from and minutes != 60:
        return f"{minutes} minutes"
    return counted(minutes // 60, "hour") + (f" {minutes % 60} minutes" if minutes % 60 else "")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {escaped(item)}" for item in items)


def escaped(text: str) -> str:
    """Headings and file names are the learner's text, and must not become links or markup."""
    pieces = " ".join(text.split()).split(UNSUPPORTED_MARK)
    return UNSUPPORTED_MARK.join(_MARKUP.sub(r"\\\g<0>", piece) for piece in pieces)
