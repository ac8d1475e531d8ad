"""The subcommands of `class` that set, take and mark assigned work."""

import datetime as dt
from collections.abc import Callable, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any, Literal

import click

from studybus.contracts.artifacts import Quiz
from studybus.contracts.assignments import AssignedQuiz
from studybus.errors import Failed, Invalid, NotFound
from studybus_services.cli import class_report
from studybus_services.cli.commands.export import save
from studybus_services.cli.invocation import Invocation, invoked
from studybus_services.cli.quiz_prompt import take_quiz

_DAY = "%Y-%m-%d"


def _due(_context: click.Context, _parameter: click.Parameter, text: str | None) -> dt.date | None:
    try:
        return (text and (dt.datetime if ":" in text else dt.date).fromisoformat(text.strip())) or None
    except ValueError:
        raise click.BadParameter('give a day such as 2027-03-05, or a time such as "2027-03-05 17:00"') from None


@click.command()
@click.argument("name")
@click.argument("quiz", required=False)
@click.option("--topic", help="Of the new questions. [default: the whole course]")
@click.option("--count", type=click.IntRange(1, 40), help="How many new questions.")
@click.option("--minutes", type=click.IntRange(1, 240), help="Make it a timed exam.")
@invoked
async def draft(run: Invocation, name: str, quiz: str | None, **wishes: Any) -> None:
    """Write questions for a class, or take your QUIZ, to edit before you assign it."""
    step = {field: value for field, value in wishes.items() if value is not None}
    if quiz and step:
        raise click.UsageError("Give either QUIZ, or the options for new questions.")
    async with run.connect() as bus:
        if quiz is None:
            await bus.assignments.report(name)  # Refuses all but the teacher, before any question is paid for.
            end = await bus.ask(steps=[{"agent": "quiz", **step}], course=name)
            if not end.artifacts:
                raise Failed(end.error.message if end.error else f"The request was {end.status}.")
            for notice in end.artifacts[0].notices:
                run.note(notice)
            quiz = end.artifacts[0].id
        _show(run, await bus.assignments.draft(name, quiz))


@click.command()
@click.argument("quiz")
@click.argument("number", type=int)
@click.option("--question", metavar="TEXT")
@click.option("--option", "options", nargs=2, multiple=True, metavar="LETTER TEXT", help="Reword that option.")
@click.option("--key", metavar="ANSWER", help="The right option's letter, or the answer where there are none.")
@click.option("--explanation", metavar="TEXT")
@invoked
async def edit(
    run: Invocation, quiz: str, number: int, options: Sequence[tuple[str, str]], key: str | None, **texts: str | None
) -> None:
    """Change question NUMBER of a draft."""

    def edited(paper: Quiz) -> list[dict[str, Any]]:
        edits = _numbered(paper, range(1, len(paper.questions) + 1))
        _numbered(paper, [number])
        worded, change = list(paper.questions[number - 1].options), edits[number - 1]
        for letter, text in options:
            worded[_position(letter, worded)] = text
        change |= texts | {"options": worded or None}
        if key is not None:
            change |= {"answer_index": _position(key, worded)} if worded else {"expected": key}
        return edits

    await _revise(run, quiz, edited)


@click.command()
@click.argument("quiz")
@click.argument("numbers", nargs=-1, required=True, type=int)
@invoked
async def reorder(run: Invocation, quiz: str, numbers: Sequence[int]) -> None:
    """Put those questions of a draft first, in that order."""
    await _revise(run, quiz, lambda paper: _numbered(paper, [*numbers, *_others(paper, numbers)]))


@click.command()
@click.argument("quiz")
@click.argument("numbers", nargs=-1, required=True, type=int)
@invoked
async def drop(run: Invocation, quiz: str, numbers: Sequence[int]) -> None:
    """Take those questions out of a draft."""
    await _revise(run, quiz, lambda paper: _numbered(paper, [*numbers, *_others(paper, numbers)])[len(numbers) :])


@click.command()
@click.argument("name")
@click.argument("quiz")
@click.option("--due", metavar="DATE", callback=_due, help='Such as 2027-03-05, or "2027-03-05 17:00".')
@click.option("--title", help="What the class sees it as.")
@invoked
async def assign(run: Invocation, name: str, quiz: str, due: dt.date | None, title: str | None) -> None:
    """Hand your quiz or timed exam to the class, or change when it is due."""
    async with run.connect() as bus:
        if title:
            quiz = (await bus.assignments.draft(name, quiz)).quiz.id
            await bus.assignments.revise(quiz, title=title)
        given = await bus.assignments.assign(name, quiz, due=due)
    run.show(given, class_report.assignment_line(given))


@click.command()
@click.argument("quiz")
@click.option("--delete", is_flag=True, help="Also delete it, so that it cannot be assigned again.")
@invoked
async def withdraw(run: Invocation, quiz: str, delete: bool) -> None:
    """Take an assignment back. Members keep their cards."""
    async with run.connect() as bus:
        taken = await bus.assignments.withdraw(quiz)
        if delete:
            await bus.assignments.delete(quiz)
    run.show(taken, f"{taken.title} is {'deleted' if delete else 'no longer with the class'}.")


@click.command()
@click.argument("name", required=False)
@invoked
async def assignments(run: Invocation, name: str | None) -> None:
    """List the work that is assigned, in every class or in one."""
    async with run.connect() as bus:
        found = await bus.assignments.all(name)
    run.show(found, "\n".join(map(class_report.assignment_line, found)) or "Nothing is assigned.")


@click.command("open")
@click.argument("quiz")
@invoked
async def open_(run: Invocation, quiz: str) -> None:
    """Take an assignment, which starts an exam's clock. Away from a terminal, or for its teacher, print it."""
    async with run.connect() as bus:
        found = await bus.assignments.get(quiz)
        if found.assignment.progress is not None:
            await bus.study.open_quiz(quiz)
            found = await bus.assignments.get(quiz)
        if run.interactive and found.assignment.progress in ("not-started", "started"):
            await take_quiz(bus, found.quiz)
            return
        heard = [] if found.assignment.progress is None else (await bus.study.quiz_state(quiz)).rulings
    rulings = (each.text.replace("**", "") for each in heard)
    run.show(found.model_dump() | {"rulings": heard}, "\n\n".join([class_report.paper(found), *rulings]))


@click.command()
@click.argument("name")
@click.option("--quiz", help="Only that assignment, with all of its written answers.")
@click.option("--csv", "file", type=click.Path(dir_okay=False, path_type=Path), help="Write the gradebook there.")
@invoked
async def report(run: Invocation, name: str, quiz: str | None, file: Path | None) -> None:
    """Show the class's results, its disputes, and the answers that wait for your marks."""
    async with run.connect() as bus:
        if file:
            save(run, file, await bus.assignments.gradebook(name, quiz))
            return
        found = await bus.assignments.report(name, quiz)
    run.show(found, class_report.report(found))


@click.command()
@click.argument("quiz")
@click.argument("number", type=int)
@click.argument("outcome", type=click.Choice(["upheld", "rejected"]))
@click.argument("note", default="")
@invoked
async def rule(run: Invocation, quiz: str, number: int, outcome: Literal["upheld", "rejected"], note: str) -> None:
    """Settle the disputes of question NUMBER. Upheld withdraws it for everyone, and for good."""
    async with run.connect() as bus:
        await bus.assignments.rule(quiz, number, outcome, note)
    said = "is withdrawn, and every score is repaired" if outcome == "upheld" else "stands"
    run.show({"quiz": quiz, "number": number, "outcome": outcome}, f"Question {number} {said}.")


@click.command()
@click.argument("quiz")
@click.argument("number", type=int)
@click.argument("member")
@click.argument("marks", type=click.FloatRange(0))
@invoked
async def mark(run: Invocation, quiz: str, number: int, member: str, marks: float) -> None:
    """Give MARKS to a member's typed answer to question NUMBER."""
    async with run.connect() as bus:
        await bus.assignments.mark(quiz, number, member, marks)
    given = {"quiz": quiz, "number": number, "member": member, "marks": marks}
    run.show(given, f"{member} has {marks:g} for question {number}.")


@click.command()
@click.argument("name")
@click.argument("date", type=click.DateTime([_DAY]), required=False)
@click.option("--none", is_flag=True, help="Take the date away.")
@invoked
async def exam(run: Invocation, name: str, date: dt.datetime | None, none: bool) -> None:
    """Set the day of the class's exam, such as 2027-06-14, for every member."""
    if (date is None) != none:
        raise click.UsageError("Give either DATE or --none.")
    async with run.connect() as bus:
        changed = await bus.assignments.set_exam(name, date.date() if date else None)
    day = changed.exam_date
    run.show(changed, f"The {changed.name} exam {f'is on {day:%A} {day.day} {day:%B %Y}' if day else 'has no date'}.")


@click.command()
@click.argument("name")
@click.argument("setting", type=click.Choice(["on", "off"]))
@invoked
async def hints(run: Invocation, name: str, setting: str) -> None:
    """Have the tutor give only hints on assigned questions, until they are answered."""
    async with run.connect() as bus:
        changed = await bus.assignments.set_hints_only(name, setting == "on")
    gives = "gives only hints on" if changed.hints_only else "may answer"
    run.show(changed, f"In {changed.name}, the tutor {gives} assigned questions.")


COMMANDS = (draft, edit, reorder, drop, assign, withdraw, assignments, open_, report, rule, mark, exam, hints)


async def _revise(run: Invocation, quiz: str, edits: Callable[[Quiz], list[dict[str, Any]]]) -> None:
    async with run.connect() as bus:
        found = await bus.assignments.get(quiz)
        _show(run, await bus.assignments.revise(quiz, edits(found.quiz), version=found.version))


def _show(run: Invocation, found: AssignedQuiz) -> None:
    run.show(found, class_report.paper(found))


def _numbered(paper: Quiz, numbers: Sequence[int]) -> list[dict[str, Any]]:
    for number in numbers:
        if not 1 <= number <= len(paper.questions):
            raise NotFound(f"That quiz has no question {number}. Give a number from 1 to {len(paper.questions)}.")
    return [{"id": paper.questions[number - 1].id} for number in numbers]


def _others(paper: Quiz, numbers: Sequence[int]) -> list[int]:
    return [number for number in range(1, len(paper.questions) + 1) if number not in numbers]


def _position(letter: str, options: Sequence[str]) -> int:
    letters = list(ascii_uppercase[: len(options)])
    if letter.strip().upper() not in letters:
        raise Invalid(f"Give a letter from A to {letters[-1]}." if letters else "That question has no options.")
    return letters.index(letter.strip().upper())
