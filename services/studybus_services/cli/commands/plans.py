"""`plan`."""

import datetime as dt
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import click

from studybus.contracts.agenda import named_days
from studybus.contracts.artifacts import PlanTask, Quiz
from studybus.contracts.planning import CURRENT_PLANS, CurrentPlan, PlansQuery
from studybus.errors import Declined, Failed, Invalid, NotFound
from studybus.text.dates import find_date, spoken
from studybus.text.study_times import days_named
from studybus.time_zones import local_zone
from studybus_services.cli.invocation import FAILED, Invocation, invoked
from studybus_services.cli.quiz_prompt import take_quiz

if TYPE_CHECKING:
    from studybus.client.client import Client

_NO_PLAN = 'You have no current plan. Try: studybus ask "my exam is in 12 days, make me a plan"'
_DAYS_SHOWN = 7


@click.group(invoke_without_command=True)
@invoked
async def plan(call: Invocation) -> None:
    """Show, tick off or refit your plans. Alone, it shows the coming week."""
    await _show(call, None, everything=False)


@plan.command()
@click.option("--all", "everything", is_flag=True, help="Every day, not only the coming week.")
@click.option("--course", metavar="NAME", help="Only this course's plans.")
@invoked
async def show(call: Invocation, everything: bool, course: str | None) -> None:
    """Show your current plans, refitted if you have missed a day."""
    await _show(call, course, everything=everything)


@plan.command()
@click.argument("tasks", metavar="TASK...", nargs=-1, required=True)
@invoked
async def tick(call: Invocation, tasks: Sequence[str]) -> int:
    """Mark tasks as done, by the ids that `plan show` gives."""
    return await _tick(call, tasks, completed=True)


@plan.command()
@click.argument("tasks", metavar="TASK...", nargs=-1, required=True)
@invoked
async def untick(call: Invocation, tasks: Sequence[str]) -> int:
    """Mark tasks as not done."""
    return await _tick(call, tasks, completed=False)


@plan.command()
@click.argument("task")
@invoked
async def start(call: Invocation, task: str) -> None:
    """Take a task's questions, or sit its mock exam. Answering them all ticks it."""
    async with call.connect() as bus:
        quiz = await quiz_for(bus, task)
        if call.interactive:
            await sit(bus, quiz, task)
        else:
            call.show(quiz, f"{quiz.text}\n\nTo answer: studybus answer {quiz.id} NUMBER CHOICE")


async def quiz_for(bus: "Client", task: str) -> Quiz:
    asked = await bus.plans.start(task)
    finished = await bus.ask(asked.text, steps=asked.steps, course=asked.course)
    if finished.error:
        raise (Declined if finished.status == "declined" else Failed)(finished.error.message, code=finished.error.code)
    return Quiz.model_validate((await bus.artifact(finished.artifacts[0].id)).model_dump())


async def sit(bus: "Client", quiz: Quiz, task: str) -> None:
    await take_quiz(bus, quiz)
    score = (await bus.study.quiz_state(quiz.id)).score
    if score.answered >= score.total:
        await bus.plans.tick(task)


@plan.command()
@click.argument("name", metavar="[PLAN]", required=False)
@click.option("--hours", type=click.FloatRange(0.5, 8), help="Change this plan's hours a day.")
@click.option("--total", type=click.FloatRange(0.5, 8), metavar="HOURS", help="The hours a day that all plans share.")
@click.option("--exam", metavar="DATE", help='Move the exam, to "7 Nov" or "in two weeks", say.')
@click.option("--off", metavar="DAYS", help='All of your days off, such as "weekends, 2-4 Nov", or "none".')
@click.option("--on", type=(str, float), multiple=True, metavar="WEEKDAY HOURS", help="Other hours on that weekday.")
@click.option("--skip", multiple=True, metavar="SECTION", help="Leave a section out.")
@click.option("--unskip", is_flag=True, help="Put back whatever was skipped.")
@invoked
async def refit(
    call: Invocation,
    name: str | None,
    hours: float | None,
    total: float | None,
    exam: str | None,
    off: str | None,
    on: Sequence[tuple[str, float]],
    skip: Sequence[str],
    unskip: bool,
) -> None:
    """Fit what is left to your days, results and material as they are now."""
    async with call.connect() as bus:
        if not (plans := (await bus.call(CURRENT_PLANS, PlansQuery(refit=False))).plans):
            raise NotFound(_NO_PLAN)
        before = next((each for each in plans if each.plan.id.startswith(name or "")), plans[0])
        # Dates count from the plan's own today, which need not be this machine's.
        current = await bus.plans.refit(
            name,
            hours_per_day=hours,
            total_hours=total,
            exam_date=None if exam is None else _exam_date(exam, before.today),
            days_off=None if off is None else _days_off(off, before.today),
            hours_by_weekday=dict(on) or None,
            skip=[*([] if unskip else before.skipped), *skip],
        )
    call.show(current, _described(current) if current.changes else "The plan is on course, so nothing changed.")


@plan.command()
@click.argument("name", metavar="[PLAN]", required=False)
@invoked
async def drop(call: Invocation, name: str | None) -> None:
    """Stop following a plan."""
    async with call.connect() as bus:
        dropped = await bus.plans.drop(name)
    call.show(dropped, f"Dropped “{dropped.title}”.")


async def _show(call: Invocation, course: str | None, *, everything: bool) -> None:
    async with call.connect() as bus:
        plans = await bus.plans.current(course, timezone=local_zone())
    call.show(plans, "\n\n".join(_described(current, everything=everything) for current in plans) or _NO_PLAN)


async def _tick(call: Invocation, names: Sequence[str], *, completed: bool) -> int:
    tasks = []
    async with call.connect() as bus:
        for name in names:
            try:
                tasks.append((await bus.plans.tick(name, completed=completed)).task)
            except NotFound as error:
                call.note(f"{name}: {error.message}")
    call.show(tasks, "\n".join(map(_line, tasks)))
    return FAILED if len(tasks) < len(names) else 0


def _days_off(typed: str, today: dt.date) -> list[str]:
    days = days_named(typed, today)
    if not days and typed.strip().lower() not in ("", "none"):
        raise Invalid(f"“{typed}” names no day that I can read. Try “Saturdays, 2-4 Nov”, or “none”.")
    return days


def _exam_date(typed: str, today: dt.date) -> dt.date:
    found = find_date(f"The exam is {typed}", today)
    if found is None or found.date is None:
        question = (found and found.question) or f"“{typed}” is not a date that I can read. Try “7 Nov” or 2026-11-07."
        raise Declined(question, code="needs_input")
    return found.date


def _described(current: CurrentPlan, *, everything: bool = False) -> str:
    made, today = current.plan, current.today
    ending = f"Exam on {spoken(made.exam_date)}" if made.exam_date else f"Until {spoken(made.last_day)}"
    done = sum(task.completed for task in made.tasks)
    lines = [
        f"{made.title} ({made.id})",
        f"{ending}. Up to {made.minutes_per_day} minutes a day. {done} of {len(made.tasks)} tasks done.",
    ]
    lines += [f"Days off: {named_days(current.days_off)}."] if current.days_off else []
    lines += [f"Skipped: {'; '.join(current.skipped)}."] if current.skipped else []
    if current.changes:
        lines += ["", "Today's refit", *(f"  {change}" for change in current.changes)]
    shown = [task for task in made.tasks if everything or 0 <= (task.date - today).days < _DAYS_SHOWN]
    for date, tasks in groupby(shown, lambda task: task.date):
        lines += ["", spoken(date, year=False) + (" (today)" if date == today else "")]
        lines += [f"  {_line(task)}" for task in tasks]
    if made.dropped:
        lines += ["", "Left out for lack of time", *(f"  {item}" for item in made.dropped)]
    if len(shown) < len(made.tasks):
        lines += ["", "For every day: studybus plan show --all"]
    return "\n".join(lines)


def _line(task: PlanTask) -> str:
    return f"[{'x' if task.completed else ' '}] {task.id} {task.minutes:3} min  {task.task}"
