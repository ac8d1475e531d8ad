"""A plan's calendar is checked by code, and a model's words about it by the model."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator

from studybus.agents.context import Context
from studybus.contracts.artifacts import Citation, Issue, Plan
from studybus.contracts.checking import Draft, Review
from studybus.contracts.library import Passage
from studybus.text.quotes import UNSUPPORTED_MARK
from studybus_services.critic.batches import Item, ask
from studybus_services.critic.claims import Claim, Splitter
from studybus_services.critic.findings import Findings, verdict_of
from studybus_services.critic.offline import misquotations
from studybus_services.critic.prose import rulings_on


async def review_plan(ctx: Context, draft: Draft, plan: Plan) -> Review:
    faults = [*_calendar_faults(plan), *_unknown_material(draft, plan), *misquotations(plan.citations, draft.sources)]
    if plan.engine == "offline":
        verdict = verdict_of(faults, None, sourced=True, method="code")
        return Review(artifact=plan.model_copy(update={"verdict": verdict}), faults=faults)
    goals = [goal for week in plan.weeks for goal in week.goals]
    claims = Splitter(draft.framing).claims(plan.overview, *plan.tips, *goals)
    sources = [*_schedule(plan), *draft.sources]
    # Each sentence is shown beside the plan's figures and outline, which come first.
    items = [Item(claim.written, (0, 1)) for claim in claims]
    answers = await ask(ctx, "plan", Findings, items, sources)
    wording = {name[0]: ruling.fault for name, ruling in rulings_on(claims, answers, sources).items() if ruling.fault}
    faults += wording.values()

    def mark(text: str) -> str:
        def suffix(claim: Claim) -> str | None:
            return UNSUPPORTED_MARK if claim.name[0] in wording else None

        return Splitter().rewrite(text, suffix)

    sourced = bool(draft.sources) or any(task.document for task in plan.tasks)
    verdict = verdict_of(faults, answers.gap, sourced=sourced, method="model" if answers.sheets else "code")
    marked = {"text": mark(plan.text), "overview": mark(plan.overview), "tips": [mark(tip) for tip in plan.tips]}
    weeks = [week.model_copy(update={"goals": [mark(goal) for goal in week.goals]}) for week in plan.weeks]
    return Review(
        artifact=plan.model_copy(update={**marked, "weeks": weeks, "verdict": verdict}),
        faults=faults,
        unsupported_claims=[fault.quote for fault in wording.values() if fault.quote],
    )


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
    for day, total in minutes.items():
        if total > plan.minutes_per_day:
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


def _schedule(plan: Plan) -> list[Passage]:
    """What code wrote of the plan, as a source: its figures, its outline, and each week's tasks."""
    total, days = sum(task.minutes for task in plan.tasks), (plan.last_day - plan.first_day).days + 1
    activities = Counter(task.activity for task in plan.tasks)
    figures = [
        f"The plan runs for {days} days in {len(plan.weeks)} weeks, from {_day(plan.first_day)} "
        f"to {_day(plan.last_day)}.",
        f"It takes up to {plan.minutes_per_day} minutes ({plan.minutes_per_day / 60:.3g} hours) a day.",
        f"It has {len(plan.tasks)} tasks of {total} minutes (about {round(total / 60)} hours) in all: "
        + ", ".join(f"{count} {activity}" for activity, count in activities.items())
        + ".",
        f"The exam is on {_day(plan.exam_date)}, in {(plan.exam_date - plan.first_day).days} days."
        if plan.exam_date
        else "No exam date is set.",
        f"Left out for lack of time: {'; '.join(plan.dropped[:10]) or 'nothing'}.",
    ]
    outline = [f"Week {number} covers: {week.title}" for number, week in enumerate(plan.weeks, 1)]
    weeks = [
        [f"Week {number}, {_day(task.date)}: {task.task} ({task.minutes} minutes)" for task in week.tasks]
        for number, week in enumerate(plan.weeks, 1)
    ]
    return [
        Passage(id=f"plan-{place}", document="the plan", document_id="plan", text="\n\n".join(lines))
        for place, lines in enumerate((figures, outline, *weeks))
    ]


def _day(day: dt.date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y} ({day})"
