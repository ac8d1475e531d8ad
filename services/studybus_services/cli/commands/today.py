"""`studybus today`: one sitting."""

from typing import TYPE_CHECKING

import click

from studybus.contracts.artifacts import PlanTask, Quiz
from studybus.contracts.planning import CurrentPlan
from studybus.contracts.reviewing import SectionReadiness
from studybus.errors import Declined
from studybus_services.cli.card_prompt import card_lines, review_cards
from studybus_services.cli.class_report import assignment_line
from studybus_services.cli.commands.plans import quiz_for, sit
from studybus_services.cli.invocation import FAILED, Invocation, invoked
from studybus_services.cli.prompting import read_line, say
from studybus_services.cli.quiz_prompt import take_quiz

if TYPE_CHECKING:
    from studybus.client.client import Client
    from studybus.client.study import ClassExam, Today

NOTHING_TO_DO = "Nothing is due today. Add material with `studybus add`, or ask for a quiz or a plan."


@click.command()
@click.option("--course", metavar="NAME", help="Only that course.")
@click.option("--questions", type=click.IntRange(0, 40), default=4, show_default=True, help="How many to ask.")
@invoked
async def today(run: Invocation, course: str | None, questions: int) -> int:
    """Go through the due cards, today's tasks and a few questions on the weakest sections.

    Away from a terminal, or with --json, it only lists them.
    """
    async with run.connect() as bus:
        sitting = await bus.study.today(course)
        if not run.interactive or not (sitting.cards or sitting.plans or sitting.sections or sitting.assignments):
            run.show(sitting, _listing(sitting))
            return 0
        for exam in sitting.exams:
            say(_exam_line(exam), bold=True)
        for block in _class_news(sitting):
            say(block)
        for assignment in sitting.assignments:
            say(assignment_line(assignment), bold=True)
            wish = await read_line(f"    Start it now{', and its clock' * bool(assignment.minutes)}? [y/N] ")
            if wish in (None, "q"):
                return 0
            if (wish or "").casefold() in ("y", "yes"):
                await take_quiz(bus, (await bus.assignments.get(assignment.quiz)).quiz)
        say(f"Cards: {len(sitting.cards) or 'none'} due", bold=True)
        if sitting.cards and not await review_cards(bus, sitting.cards):
            return 0
        for current in sitting.plans:
            if not await _tick_tasks(bus, current):
                return 0
        # Afresh, since the cards and the ticks have changed what is weak and what was read.
        sections = (await bus.study.today(course)).sections
        return await _practise(bus, sections, questions, course) if sections and questions else 0


async def _tick_tasks(bus: "Client", current: CurrentPlan) -> bool:
    """False where the learner stops."""
    say("\n" + _plan_heading(current), bold=True)
    for task in current.tasks_today:
        say(_task_line(task))
        if task.completed:
            continue
        can_start = task.activity in ("practice", "mock-exam")
        done = await read_line("    Start it now (s), or is it done? [s/y/N] " if can_start else "    Done? [y/N] ")
        if done in (None, "q"):
            return False
        if (done or "").casefold() in ("y", "yes"):
            await bus.plans.tick(task.id)
        elif can_start and (done or "").casefold() in ("s", "start"):
            try:
                await sit(bus, await quiz_for(bus, task.id), task.id)
            except Declined as error:
                say(error.message)
    return True


async def _practise(bus: "Client", sections: list[SectionReadiness], count: int, course: str | None) -> int:
    say(f"\nQuestions on: {', '.join(dict.fromkeys(section.heading for section in sections))}", bold=True)
    step = {"agent": "quiz", "sections": [section.section or "" for section in sections], "count": count}
    documents = {section.document for section in sections}
    finished = await bus.ask(
        steps=[step | ({"document": documents.pop()} if len(documents) == 1 else {})], course=course
    )
    for artifact in finished.artifacts:
        if isinstance(artifact, Quiz):
            await take_quiz(bus, artifact)
    if finished.error:
        say(finished.error.message)
    return 0 if finished.status == "done" else FAILED


def _listing(sitting: "Today") -> str:
    blocks = [_exam_line(exam) for exam in sitting.exams] + _class_news(sitting)
    if sitting.assignments:
        rows = (f"  {assignment_line(each)}" for each in sitting.assignments)
        blocks.append("\n".join(["Assigned to you (take one with: studybus class open QUIZ)", *rows]))
    blocks += [f"Cards due: {len(sitting.cards)}\n{card_lines(sitting.cards)}"] if sitting.cards else []
    blocks += ["\n".join([_plan_heading(each), *map(_task_line, each.tasks_today)]) for each in sitting.plans]
    if sitting.sections:
        rows = (
            f"  {each.heading}{f' ({each.document})' * bool(each.section)}: {each.standing}"
            for each in sitting.sections
        )
        blocks.append("\n".join(["To practise", *rows]))
    return "\n\n".join(blocks) or NOTHING_TO_DO


def _class_news(sitting: "Today") -> list[str]:
    news = {
        "Waiting for you (see it with: studybus class report NAME)": sitting.waiting,
        "Your teacher has ruled (read it with: studybus class open QUIZ)": sitting.ruled,
    }
    return ["\n  ".join([heading, *map(assignment_line, listed)]) for heading, listed in news.items() if listed]


def _plan_heading(current: CurrentPlan) -> str:
    heading = current.plan.title
    if current.exam_date:
        heading += f" (exam {_within((current.exam_date - current.today).days)})"
    return "\n  ".join([heading, *current.changes, *([] if current.tasks_today else ["No tasks today."])])


def _exam_line(exam: "ClassExam") -> str:
    return f"The {exam.course} exam is {_within(exam.days_left)}."


def _within(days: int) -> str:
    return {0: "today", 1: "tomorrow"}.get(days, f"in {days} days")


def _task_line(task: PlanTask) -> str:
    return f"  [{'x' if task.completed else ' '}] {task.task} ({task.minutes} min, {task.id})"
