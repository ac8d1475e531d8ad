"""Fitting what is left of a plan into the days that are left."""

import datetime as dt
from collections.abc import Sequence

from studybus.contracts.artifacts import Plan, PlanTask
from studybus.contracts.library import Section
from studybus.contracts.records import derived_id
from studybus.contracts.reviewing import Readiness
from studybus.text.dates import spoken
from studybus_services.planner.basis import Basis
from studybus_services.planner.description import describe
from studybus_services.planner.lessons import keyed
from studybus_services.planner.markdown import counted, duration, with_text
from studybus_services.planner.schedule import lay_out


def informed(basis: Basis, sections: Sequence[Section], readiness: Readiness | None) -> Basis:
    """`basis` with the material and results as they are now. With no word from the reviewer, the old results stand."""
    spans = keyed(sections)
    update: dict[str, object] = {"outline": derived_id(*((s.key, s.section.words, s.pages) for s in spans))}
    if readiness is not None:
        standings = {(each.course, each.document, each.section): each.standing for each in readiness.sections}
        found = {s.key: standings.get((s.section.course, s.section.document, s.section.section)) for s in spans}
        update |= {standing: [key for key in found if found[key] == standing] for standing in ("weak", "strong")}
    return basis.model_copy(update=update)


def refit(
    plan: Plan, before: Basis, now: Basis, sections: Sequence[Section], today: dt.date
) -> tuple[Plan, Basis, list[str]]:
    """The plan, its basis and what changed. A plan that is on course is left as it is."""
    reasons = _reasons(plan, before, now, today)
    if not reasons:
        return plan, before, []
    if now.minutes != before.minutes:
        now = now.model_copy(update={"lesson_words": None})
    # Work done ahead on a day that an earlier exam has taken away stays done, but off the calendar.
    completed = [task for task in plan.tasks if task.completed]
    schedule = lay_out(_with_hidden(now, completed), sections, today, [t for t in completed if t.date <= now.last_day])
    fitted = describe(schedule)
    fields = {"overview", "weeks", "last_day", "exam_date", "minutes_per_day", "dropped"}
    fields |= {"tips"} if plan.engine == "offline" else set()
    refitted = with_text(plan.model_copy(update={name: getattr(fitted, name) for name in fields} | {"notices": []}))
    return refitted, schedule.basis, [*reasons, *_effects(plan, refitted)]


def _with_hidden(basis: Basis, completed: Sequence[PlanTask]) -> Basis:
    return basis.model_copy(update={"earlier": basis.work_done([t for t in completed if t.date > basis.last_day])})


def _reasons(plan: Plan, before: Basis, now: Basis, today: dt.date) -> list[str]:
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
    if now.minutes != before.minutes:
        reasons.append(f"A day now holds up to {duration(now.minutes)}.")
    if now.exam_date and now.exam_date != before.exam_date:
        reasons.append(f"The exam is now on {spoken(now.exam_date)}.")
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
    effects += [f"Dropped: {item}." for item in new.dropped if item not in old.dropped]
    if not new.dropped:
        effects.append("All the reading still fits.")
    return effects
