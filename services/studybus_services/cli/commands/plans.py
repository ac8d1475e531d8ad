"""`plan`."""

import datetime as dt
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import click

from studybus.contracts.artifacts import PlanTask
from studybus.contracts.planning import CURRENT_PLANS, CurrentPlan, PlansQuery
from studybus.errors import Declined, NotFound
from studybus.text.dates import find_date, spoken
from studybus_services.cli.invocation import FAILED, Invocation, invoked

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
@click.argument("name", metavar="[PLAN]", required=False)
@click.option("--hours", type=click.FloatRange(0.5, 8), help="Change the hours a day.")
@click.option("--exam", metavar="DATE", help='Move the exam, to "7 Nov" or "in two weeks", say.')
@invoked
async def refit(call: Invocation, name: str | None, hours: float | None, exam: str | None) -> None:
    """Fit what is left to your days, results and material as they are now."""
    async with call.connect() as bus:
        exam_date = None if exam is None else await _exam_date(bus, name, exam)
        current = await bus.plans.refit(name, hours_per_day=hours, exam_date=exam_date)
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
        plans = await bus.plans.current(course)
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


async def _exam_date(bus: "Client", name: str | None, typed: str) -> dt.date:
    """Counted from the plan's own today, which need not be this machine's."""
    plans = (await bus.call(CURRENT_PLANS, PlansQuery(refit=False))).plans
    if not plans:
        raise NotFound(_NO_PLAN)
    today = next((each for each in plans if each.plan.id.startswith(name or "")), plans[0]).today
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
