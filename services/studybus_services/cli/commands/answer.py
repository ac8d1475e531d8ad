"""`studybus answer` and `studybus dispute`."""

import click

from studybus.contracts.artifacts import Artifact
from studybus.contracts.records import is_id
from studybus.errors import NotFound
from studybus_services.cli.invocation import FAILED, Invocation, invoked
from studybus_services.cli.quiz_prompt import feedback


@click.command()
@click.argument("quiz")
@click.argument("number", type=int)
@click.argument("choice")
@click.option("--attempt", metavar="ID", help="Sent again with the same ID, the answer counts once.")
@click.option("--written", is_flag=True, help="CHOICE is an answer in your own words, to grade against the source.")
@invoked
async def answer(run: Invocation, quiz: str, number: int, choice: str, attempt: str | None, written: bool) -> int:
    """Answer question NUMBER of a quiz with a letter, or an option's text."""
    _check_quiz(quiz)
    async with run.connect() as bus:
        if written:
            grade = await bus.study.written_answer(choice, quiz=quiz, number=number, attempt=attempt)
            _show(run, grade, correct=grade.outcome == "correct")
            return FAILED if grade.outcome == "ungraded" else 0
        graded = await bus.study.answer(quiz, number, choice, attempt=attempt)
    run.show(graded, f"{feedback(graded)}\nScore: {graded.score.correct} of {graded.score.answered}.")
    return 0


@click.command()
@click.argument("quiz")
@click.argument("number", type=int)
@click.argument("reason", required=False)
@click.option("--choice", help="The option that you think is right. [default: the one you chose]")
@invoked
async def dispute(run: Invocation, quiz: str, number: int, reason: str | None, choice: str | None) -> int:
    """Have the critic look again at the key to question NUMBER of a quiz."""
    _check_quiz(quiz)
    async with run.connect() as bus:
        ruling = await bus.study.dispute(quiz, number, reason, choice=choice)
    _show(run, ruling)
    return FAILED if ruling.outcome == "undecided" else 0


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
