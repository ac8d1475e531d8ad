"""Fitting what is left of a plan into the days that are left."""

import datetime as dt
from collections.abc import Sequence

from studybus.contracts.artifacts import Plan, PlanTask
from studybus.contracts.library import Section
from studybus.text.dates import spoken
from studybus_services.planner.basis import Basis
from studybus_services.planner.description import describe, quoted
from studybus_services.planner.markdown import counted, duration, with_text
from studybus_services.planner.schedule import lay_out
from studybus_services.planner.sharing import minutes_by_day


def refit(
    plan: Plan, before: Basis, now: Basis, sections: Sequence[Section], today: dt.date
) -> tuple[Plan, Basis, list[str]]:
    """The plan, its basis and what changed. A plan that is on course is left as it is."""
    now, completed = shelve(now, plan.tasks, sections)
    reasons = [*_lapses(plan, before, now, today), *new_terms(plan, before, now, today)]
    if not reasons:
        return plan, now.model_copy(update={"minutes": before.minutes, "room": before.room}), []
    if _rooms(now, today) != _rooms(before, today) and now.minutes != before.minutes:
        now = now.model_copy(update={"lesson_words": None})
    schedule = lay_out(now, sections, today, completed)
    fitted = describe(schedule)
    fields = {"overview", "weeks", "last_day", "exam_date", "minutes_per_day", "dropped"}
    fields |= {"tips"} if plan.engine == "offline" else set()
    documents = {section.document for section in sections}
    update: dict[str, object] = {name: getattr(fitted, name) for name in fields} | {"notices": []}
    update["citations"] = [citation for citation in plan.citations if citation.document in documents]
    refitted = with_text(plan.model_copy(update=update))
    return refitted, schedule.basis, [*reasons, *_effects(plan, refitted)]


def shelve(basis: Basis, tasks: Sequence[PlanTask], sections: Sequence[Section]) -> tuple[Basis, list[PlanTask]]:
    """Ticked tasks leave the calendar while their day or their document is gone, and come back with it."""
    documents = {None, *(section.document for section in sections)}
    ticked = [task for task in (*tasks, *basis.shelved) if task.completed]
    shown = [task for task in ticked if task.date <= basis.last_day and task.document in documents]
    return basis.model_copy(update={"shelved": [task for task in ticked if task not in shown]}), shown


def new_terms(plan: Plan, before: Basis, now: Basis, today: dt.date) -> list[str]:
    """What the learner has changed, or another plan has."""
    reasons = []
    if now.exam_date and now.exam_date != before.exam_date:
        reasons.append(f"It now leads up to {spoken(now.exam_date)}.")
    elif before.exam_date and not now.exam_date:
        reasons.append(f"It has no exam now, and runs until {spoken(now.last_day)}.")
    elif now.last_day != before.last_day:
        reasons.append(f"It now runs until {spoken(now.last_day)}.")
    if _rooms(now, today, before) != _rooms(before, today, now) or _is_overfull(plan, now, today):
        reasons.append(f"It now has {time_of(now, today)}.")
    if skipped := [name for name in now.skip if name not in before.skip]:
        reasons.append(f"It skips {quoted(skipped)}.")
    if restored := [name for name in before.skip if name not in now.skip]:
        reasons.append(f"It no longer skips {quoted(restored)}.")
    if hard := [name for name in now.hard if name not in before.hard]:
        reasons.append(f"What is left of {quoted(hard)} comes first, and gets more time.")
    return reasons


def time_of(basis: Basis, today: dt.date) -> str:
    """Such as "45 to 90 minutes a day, on 10 of the 12 days left"."""
    rooms = _rooms(basis, today)
    if not (times := [room for room in rooms if room]):
        return "no day left to study on"
    amount = duration(times[0]) if min(times) == max(times) else f"{min(times)} to {max(times)} minutes"
    return f"{amount} a day" + (f", on {len(times)} of the {len(rooms)} days left" if len(times) < len(rooms) else "")


def _rooms(basis: Basis, today: dt.date, beside: Basis | None = None) -> list[int]:
    """With `beside`, only on the days that both have."""
    return [basis.room_on(day) for day in basis.days_from(today) if beside is None or day <= beside.last_day]


def _is_overfull(plan: Plan, basis: Basis, today: dt.date) -> bool:
    minutes = minutes_by_day(plan.tasks)
    days = {task.date for task in plan.tasks if today <= task.date <= basis.last_day and not task.completed}
    return any(minutes[day] > basis.room_on(day) for day in days)


def _lapses(plan: Plan, before: Basis, now: Basis, today: dt.date) -> list[str]:
    missed = [task for task in plan.tasks if task.date < today and not task.completed]
    reasons = []
    if missed:
        days = counted(len({task.date for task in missed}), "earlier day")
        reasons.append(f"{counted(len(missed), 'task')} of {days} had not been ticked.")
    if newly := set(now.weak) - set(before.weak):
        reasons.append(f"Your answers showed {counted(len(newly), 'more weak section')}, now given more time.")
    if mended := set(before.weak) - set(now.weak):
        reasons.append(f"{counted(len(mended), 'section')} no longer needed extra time.")
    if now.outline != before.outline:
        reasons.append("Your material has changed. What you read of the sections that remain still counts.")
    elif now.left_out != before.left_out and now.skip == before.skip:
        reasons.append("It now keeps to the parts of your material that can be examined.")
    return reasons


def _effects(old: Plan, new: Plan) -> list[str]:
    dates = {task.id: task.date for task in new.tasks}
    effects = []
    if moved := [task for task in old.tasks if dates.get(task.id, task.date) != task.date]:
        effects.append(f"Moved {counted(len(moved), 'task')} to other days.")

    def recall(plan: Plan) -> int:
        return sum(task.minutes for task in plan.tasks if task.activity != "read")

    if (lost := recall(old) - recall(new)) > 0:
        effects.append(f"Dropped {duration(lost)} of questions and review.")
    newly = [item for item in new.dropped if item not in old.dropped]
    effects += [f"Dropped: {item}." for item in newly[:5]]
    if newly[5:]:
        effects.append(f"The whole plan lists {len(newly) - 5} more that did not fit.")
    if new.tasks and not new.dropped:
        effects.append("All the reading still fits.")
    return effects
