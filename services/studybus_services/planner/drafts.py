"""From a task to a computed draft: its terms, what it replaces, and its sources."""

import asyncio
import datetime as dt
import re
from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.contracts.artifacts import Artifact, Plan
from studybus.contracts.checking import Draft
from studybus.contracts.library import Passage, Section
from studybus.contracts.reviewing import Readiness
from studybus.contracts.tasks import PlannerTask
from studybus.errors import Declined
from studybus.text.dates import spoken
from studybus.text.sentences import sentences
from studybus_services.planner.basis import Basis, check_exam_date, daily_minutes
from studybus_services.planner.description import describe
from studybus_services.planner.markdown import counted, duration, with_text
from studybus_services.planner.refitting import informed
from studybus_services.planner.schedule import lay_out
from studybus_services.planner.store import Kept

DEFAULT_DAYS = 14
MOST_PLANS = 12
_MOST_CITATIONS = 24
_ASKS_AGAIN = re.compile(r"\b(?:re-?(?:do|fit|plan|schedule)|missed|behind|catch up)\b", re.IGNORECASE)


def terms_of(ctx: Context, task: PlannerTask, plans: Sequence[Kept]) -> tuple[Basis, list[str]]:
    """The new plan's basis and its notices. What the task leaves unsaid is taken from the plan that it replaces."""
    old = _replaced(ctx, task, plans)
    others = [kept for kept in plans if kept is not old]
    if len(others) >= MOST_PLANS:
        raise Declined(f"You already follow {MOST_PLANS} plans. Drop one, then ask again.", code="needs_input")
    exam_date, last_day = task.exam_date, ctx.today + dt.timedelta(days=(task.days or DEFAULT_DAYS) - 1)
    if exam_date:
        check_exam_date(exam_date, ctx.today)
        last_day = exam_date - dt.timedelta(days=1)
    elif old and task.days is None and old.plan.last_day >= ctx.today:
        exam_date, last_day = old.plan.exam_date, old.plan.last_day
    unsaid = {"hours_per_day", "level", "goals"} - task.model_fields_set
    basis = Basis(
        series=old.basis.series if old else ctx.artifact_id,
        course=old.basis.course if old else ctx.request.course,
        topic=old.basis.topic if old else task.topic,
        level=old.basis.level if old and "level" in unsaid else task.level,
        goals=old.basis.goals if old and "goals" in unsaid else task.goals,
        minutes=old.basis.minutes if old and "hours_per_day" in unsaid else daily_minutes(task.hours_per_day),
        first_day=ctx.today,
        last_day=last_day,
        exam_date=exam_date,
        syllabus=old.basis.syllabus if old else [],
        earlier=old.basis.work_done(old.plan.tasks) if old else [],
    )
    notices = []
    if old:
        ticked = f" The {counted(len(basis.earlier), 'task')} that you ticked will not be set again."
        notices.append(f"This replaces your plan of {spoken(old.plan.first_day)}.{ticked if basis.earlier else ''}")
    if others:
        together = duration(basis.minutes + sum(kept.basis.minutes for kept in others))
        titles = ", ".join(f"“{kept.plan.title}”" for kept in others)
        notices.append(f"You also follow {titles}. Together they take up to {together} a day; drop any that is over.")
    return basis, notices


def _replaced(ctx: Context, task: PlannerTask, plans: Sequence[Kept]) -> Kept | None:
    same = next((kept for kept in plans if kept.basis.is_on(ctx.request.course, task.topic)), None)
    if same or task.topic or not _ASKS_AGAIN.search(ctx.request.text or ""):
        return same
    candidates = [kept for kept in plans if kept.basis.course == ctx.request.course]
    return candidates[0] if len(candidates) == 1 else None


async def computed_draft(
    ctx: Context, basis: Basis, sections: Sequence[Section], readiness: Readiness | None, notices: list[str]
) -> Draft:
    passages = [] if basis.syllabus else (await ctx.library.gather(basis.topic, max_words=30_000)).passages

    def compute() -> Draft:
        schedule = lay_out(informed(basis, sections, readiness), sections, ctx.today)
        plan = describe(schedule)
        openings = _openings(plan, passages)
        citations = [opening.cite(opening.text) for opening in openings]
        # The basis rides through the critic on the artifact, so that `finish` stores just what was checked.
        update = {"citations": citations, "notices": notices, "basis": schedule.basis.model_dump(mode="json")}
        sources = [*openings, *_headings(plan, sections, openings)]
        return Draft(artifact=plan.model_copy(update=update), sources=sources)

    return await asyncio.to_thread(compute)


def apart(artifact: Artifact) -> tuple[Plan, Basis]:
    """The plan as the learner gets it, and the basis that rode on it."""
    fields = artifact.model_dump()
    basis = Basis.model_validate(fields.pop("basis"))
    return with_text(Plan.model_validate(fields)), basis


def _openings(plan: Plan, passages: Sequence[Passage]) -> list[Passage]:
    """A sentence from the start of each reading."""
    firsts: dict[tuple[str | None, str | None], Passage] = {}
    for passage in passages:
        firsts.setdefault((passage.document, passage.section), passage)
    openings: dict[str, Passage] = {}
    for task in sorted(plan.tasks, key=lambda task: task.activity != "read"):
        names = [(task.document, section) for section in [*task.sections, None]]
        first = next((firsts[name] for name in names if name in firsts), None)
        if first and len(openings) < _MOST_CITATIONS and (quote := _first_sentence(first.text)):
            openings.setdefault(first.id, first.model_copy(update={"text": quote}))
    return list(openings.values())


def _first_sentence(text: str) -> str:
    found = sentences(text)
    sentence = next((each for each in found if len(each) > 40 and each[0] not in "#|"), found[0] if found else "")
    return sentence if len(sentence) <= 400 else sentence[:400].rsplit(" ", 1)[0]


def _headings(plan: Plan, sections: Sequence[Section], openings: Sequence[Passage]) -> list[Passage]:
    """The rest of the outline that tasks name, so that the critic can see that each section exists."""
    named = {(task.document, name) for task in plan.tasks for name in [*task.sections, None] if task.document}
    named -= {(opening.document, opening.section) for opening in openings}
    return [
        Passage(
            id=f"outline-{at}",
            document=each.document,
            document_id=each.document_id,
            page=each.first_page,
            section=each.section,
            text=(each.section or each.document).rsplit(" > ", 1)[-1],
        )
        for at, each in enumerate(sections)
        if (each.document, each.section) in named
    ]
