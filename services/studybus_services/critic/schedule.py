"""What code can tell of a plan: its days, its minutes and the material that it names."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator

from studybus.contracts.artifacts import Citation, Issue, Plan
from studybus.contracts.checking import Draft
from studybus.contracts.library import Passage
from studybus_services.critic.misquotations import misquotations


def plan_faults(draft: Draft, plan: Plan) -> list[Issue]:
    return [*_calendar_faults(plan), *_unknown_material(draft, plan), *misquotations(plan.citations, draft.sources)]


def _calendar_faults(plan: Plan) -> Iterator[Issue]:
    if not plan.tasks:
        yield Issue(type="empty_plan", message="The plan has no tasks.")
    minutes = Counter[dt.date]()
    for task in plan.tasks:
        minutes[task.date] += max(task.minutes, 0)
        if plan.exam_date and task.date >= plan.exam_date:
            yield Issue(type="outside_plan", message=f"{task.date} is not before the exam.", quote=task.task)
        elif not plan.first_day <= task.date <= plan.last_day:
            message = f"{task.date} is outside {plan.first_day} to {plan.last_day}."
            yield Issue(type="outside_plan", message=message, quote=task.task)
        if task.minutes <= 0:
            yield Issue(type="no_time", message="The task is given no time.", quote=task.task)
    ahead = {task.date for task in plan.tasks if not task.completed}
    for day, total in minutes.items():
        if total > plan.minutes_per_day and day in ahead:
            yield Issue(type="overfull_day", message=f"{day} holds {total} minutes, not {plan.minutes_per_day}.")


def _unknown_material(draft: Draft, plan: Plan) -> Iterator[Issue]:
    known: list[Passage | Citation] = [*draft.sources, *plan.citations]
    if not known:
        return
    headings: dict[str | None, set[str]] = {None: set()}
    for each in known:
        path = (each.section or "").split(" > ")
        names = {*path, *(" > ".join(path[:depth]) for depth in range(1, len(path) + 1))}
        headings.setdefault(each.document, set()).update(names)
        headings[None].update(names)
    for task in plan.tasks:
        if task.document not in headings:
            yield Issue(type="unknown_material", message=f"There is no document {task.document}.", quote=task.task)
        elif task.document and (unknown := [name for name in task.sections if name not in headings[task.document]]):
            yield Issue(type="unknown_material", message=f"There is no section “{unknown[0]}”.", quote=task.task)


def _day(day: dt.date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y} ({day})"
