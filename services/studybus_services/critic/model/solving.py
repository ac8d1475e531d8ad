"""The model answers each question without its key, and code compares the two."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from pydantic import Field

from studybus.agents.context import Context
from studybus.calculation import CalculationError, agrees, evaluate, parse_quantity, shown
from studybus.calculation.questions import result_of
from studybus.contracts.artifacts import Form, Issue, QuizQuestion
from studybus.contracts.library import Passage
from studybus.text.questions import fold_option
from studybus_services.critic.evidence import source_of
from studybus_services.critic.model.batches import Item, Numbered, Sheet, ask
from studybus_services.critic.model.findings import stated

LETTERS = "ABCD"
ESTIMATE_TOLERANCE = 0.1
_PROBLEM = "What makes the question unfit, in one sentence. Empty if nothing does"


class Solution(Numbered):
    problem: str = Field(description=_PROBLEM)
    correct: list[Literal["A", "B", "C", "D"]] = Field(description="Every option that a teacher would have to accept")


class Filling(Numbered):
    problem: str = Field(description=_PROBLEM)
    answers: list[str] = Field(description="What fills the gap, and then its other names")
    one_answer: bool = Field(description="False if something else would fill the gap just as truly")


class Working(Numbered):
    problem: str = Field(description=_PROBLEM)
    expression: str = Field(description="One expression for the answer, with each number's unit")
    estimate: str = Field(description="Roughly what it comes to, with its unit")


_Answer = TypeVar("_Answer", bound=Solution | Filling | Working)


class Solutions(Sheet[Solution]):
    pass


class Fillings(Sheet[Filling]):
    pass


class Workings(Sheet[Working]):
    pass


@dataclass
class Checked:
    """What one or more checks found, by each question's place."""

    passed: dict[int, QuizQuestion] = field(default_factory=dict)
    """With those that were not reached. Then there is a `gap`."""
    faults: dict[int, Issue] = field(default_factory=dict)
    gap: str | None = None
    answered: bool = False
    """Whether the model answered at all."""

    def fail(self, place: int, kind: str, message: str) -> None:
        self.faults[place] = Issue(type=kind, message=message.strip(), quote=self.passed.pop(place).question)


async def solve(ctx: Context, questions: Sequence[QuizQuestion], sources: Sequence[Passage]) -> Checked:
    """A written question has no one answer to compare, so it is passed on."""
    checked = Checked(dict(enumerate(questions)))

    async def solve_all(form: Form, prompt: str, shape: type[Sheet[_Answer]]) -> None:
        if not (places := [place for place, question in enumerate(questions) if question.form == form]):
            return
        items = [Item(posed(questions[place]), cited(questions[place], sources)) for place in places]
        answers = await ask(ctx, prompt, shape, items, sources)
        checked.gap, checked.answered = checked.gap or answers.gap, checked.answered or bool(answers.sheets)
        for item, (answer, _) in answers.by_item.items():
            await asyncio.to_thread(_compare, checked, places[item], answer)

    async with asyncio.TaskGroup() as group:
        group.create_task(solve_all("choice", "solve", Solutions))
        group.create_task(solve_all("cloze", "fill_gaps", Fillings))
        group.create_task(solve_all("numeric", "calculate", Workings))
    return checked


def posed(question: QuizQuestion) -> str:
    options = (f"({letter}) {option}" for letter, option in zip(LETTERS, question.options, strict=False))
    return " ".join((question.question, *options))


def cited(question: QuizQuestion, sources: Sequence[Passage]) -> list[int]:
    return [sources.index(source) for each in question.citations if (source := source_of(each, sources))]


def _compare(checked: Checked, place: int, answer: Solution | Filling | Working) -> None:
    question, problem = checked.passed[place], stated(answer.problem)
    match answer:
        case Solution():
            fault = _choice_fault(question, answer)
        case Filling():
            fault = _cloze_fault(question, answer)
            names = {fold_option(name): name.strip() for name in (*answer.answers, *question.accepted)}
            others = [name for folded, name in names.items() if folded not in ("", fold_option(question.key))]
            checked.passed[place] = question.model_copy(update={"accepted": others})
        case Working():
            fault = _numeric_fault(question, answer)
    if fault:
        checked.fail(place, fault[0], f"{fault[1]} {problem}")
    elif problem:
        checked.fail(place, "unfit_question", problem)


def _choice_fault(question: QuizQuestion, solution: Solution) -> tuple[str, str] | None:
    chosen = [option for letter, option in zip(LETTERS, question.options, strict=False) if letter in solution.correct]
    if question.key not in chosen:
        return _wrong_key(question, _listed(chosen)) if chosen else ("wrong_key", "No option is right.")
    return ("ambiguous_question", f"More than one option can be defended: {_listed(chosen)}.") if chosen[1:] else None


def _cloze_fault(question: QuizQuestion, filling: Filling) -> tuple[str, str] | None:
    if not filling.one_answer or not filling.answers:
        return "ambiguous_question", "The gap has no one answer."
    known = {fold_option(name).removesuffix("s") for name in (question.key, *question.accepted)}
    if known.isdisjoint(fold_option(name).removesuffix("s") for name in filling.answers):
        return _wrong_key(question, _listed(filling.answers[:1]))
    return None


def _numeric_fault(question: QuizQuestion, working: Working) -> tuple[str, str] | None:
    assert question.calculation
    try:
        found = evaluate(working.expression)
    except CalculationError:
        return "unsolved_question", "It could not be solved without the key."
    if not agrees(found, result_of(question.calculation), question.calculation.tolerance):
        return _wrong_key(question, shown(found, 3))
    # Both may have fallen into one trap of notation, such as a rise of 60 °C that the calculator reads as 333 K.
    with suppress(CalculationError):
        if not agrees(parse_quantity(working.estimate), found, ESTIMATE_TOLERANCE):
            return _wrong_key(question, f"about {working.estimate.strip()}")
    return None


def _wrong_key(question: QuizQuestion, found: str) -> tuple[str, str]:
    return "wrong_key", f"Solved without the key, the answer is {found}, not “{question.key}”."


def _listed(answers: Sequence[str]) -> str:
    return " and ".join(f"“{answer}”" for answer in answers)
