"""`studybus answer`, `hand-in`, `mark` and `dispute`."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import click

from studybus.contracts.artifacts import Artifact
from studybus.contracts.records import is_id
from studybus.errors import NotFound
from studybus_services.cli.invocation import FAILED, Invocation, invoked
from studybus_services.cli.quiz_prompt import feedback, how_to_claim, how_to_mark, results, score_line

if TYPE_CHECKING:
    from studybus.client.client import Client


class _TakesNegatives(click.Command):
    """Click would read the answer "-12%" as an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        negative = [] if "--" in args else [each for each in args if re.match(r"-[$€£]?\.?\d", each)]
        moved = [*(each for each in args if each not in negative), "--", *negative]
        return super().parse_args(ctx, moved if negative else args)


@click.command(cls=_TakesNegatives)
@click.argument("quiz")
@click.argument("number", type=int)
@click.argument("choice")
@click.option("--attempt", metavar="ID", help="Sent again with the same ID, the answer counts once.")
@click.option("--written", is_flag=True, help="CHOICE is a term, an amount, or an answer in your own words.")
@invoked
async def answer(run: Invocation, quiz: str, number: int, choice: str, attempt: str | None, written: bool) -> int:
    """Answer question NUMBER of a quiz with a letter, or an option's text."""
    _check_quiz(quiz)
    async with run.connect() as bus, _telling_of_the_clock(run, bus, quiz):
        if written:
            grade = await bus.study.written_answer(choice, quiz=quiz, number=number, attempt=attempt)
            _show(run, grade, correct=None if grade.held else grade.outcome == "correct")
            if grade.held and grade.expected and not grade.by_teacher and not run.json:
                run.note(how_to_mark(quiz, number, grade.out_of))
            if grade.outcome == "incorrect":
                await _offer_claim(run, bus, quiz, number)
            return FAILED if grade.outcome == "ungraded" and not grade.held else 0
        graded = await bus.study.answer(quiz, number, choice, attempt=attempt)
        by_teacher = False
        if graded.correct is None and graded.answer:
            state = await bus.study.mark_written(quiz)
            by_teacher = state.assignment is not None
            marked = next(each for each in state.answers if each.number == number)
            graded = graded.model_copy(update=dict(marked) | {"score": state.score})
    is_settled, said = graded.correct is not None or by_teacher, feedback(graded, by_teacher=by_teacher)
    closing = score_line(graded.score) if is_settled else how_to_mark(quiz, number, graded.out_of)
    run.show(graded, f"{said}\n{closing}" if graded.answer else said)
    if graded.claimable and not run.json:
        run.note(how_to_claim(quiz, number, graded.out_of))
    return 0


@click.command("hand-in")
@click.argument("quiz")
@invoked
async def hand_in(run: Invocation, quiz: str) -> None:
    """End a timed exam, and show its marks by question and by section."""
    _check_quiz(quiz)
    async with run.connect() as bus:
        state = await bus.study.hand_in(quiz)
    run.show(state, results(state))


@click.command()
@click.argument("quiz")
@click.argument("number", type=int)
@click.argument("marks", type=click.FloatRange(0))
@invoked
async def mark(run: Invocation, quiz: str, number: int, marks: float) -> None:
    """Give MARKS to your answer to question NUMBER: a written one that no model marked, or one that is right too."""
    _check_quiz(quiz)
    async with run.connect() as bus:
        state = await bus.study.mark_own(quiz, number, marks)
    run.show(state, score_line(state.score))


@click.command()
@click.argument("quiz")
@click.argument("number", type=int)
@click.argument("reason", required=False)
@click.option("--choice", help="The option that you think is right. [default: the one you chose]")
@invoked
async def dispute(run: Invocation, quiz: str, number: int, reason: str | None, choice: str | None) -> int:
    """Have the critic, or in assigned work the teacher, look again at the key to question NUMBER of a quiz."""
    _check_quiz(quiz)
    async with run.connect() as bus:
        ruling = await bus.study.dispute(quiz, number, reason, choice=choice)
        _show(run, ruling)
        await _offer_claim(run, bus, quiz, number)
    return FAILED if ruling.outcome == "undecided" and not ruling.pending else 0


@asynccontextmanager
async def _telling_of_the_clock(run: Invocation, bus: "Client", quiz: str) -> AsyncIterator[None]:
    """The first answer to an exam that was never opened starts it."""
    before = (await bus.study.quiz_state(quiz)).clock
    yield
    if before and not before.ends and (clock := (await bus.study.quiz_state(quiz)).clock) and clock.ends:
        run.note(f"That started the exam's {clock.minutes}-minute clock. It ends at {clock.ends.astimezone():%H:%M}.")


async def _offer_claim(run: Invocation, bus: "Client", quiz: str, number: int) -> None:
    for each in [] if run.json else (await bus.study.quiz_state(quiz)).answers:
        if each.number == number and each.claimable:
            run.note(how_to_claim(quiz, number, each.out_of))


def _check_quiz(quiz: str) -> None:
    if not is_id(quiz):
        raise NotFound(f"There is no quiz “{quiz[:80]}”. Give the id that is printed under the quiz.")


def _show(run: Invocation, artifact: Artifact, **more: object) -> None:
    if run.json:
        run.print_json(artifact.model_dump() | more)
        return
    from studybus_services.cli.rendering import console, markdown, plain  # rich is slow to import.

    for part in (markdown(artifact.text), *(plain(notice, "yellow") for notice in artifact.notices)):
        console().print(part)
