"""A model's question is shown only if it passes the code checks, and is solved without its key."""

import asyncio
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from studybus.agents.context import Context
from studybus.contracts.artifacts import Issue, Quiz, QuizQuestion
from studybus.contracts.checking import Draft, Review
from studybus.contracts.library import Passage
from studybus_services.critic.evidence import source_of
from studybus_services.critic.model.batches import Item, Numbered, Sheet, ask
from studybus_services.critic.model.findings import Findings, rule, stated
from studybus_services.critic.questions import NONE_PASSED, code_checks, keeping
from studybus_services.critic.verdicts import verdict_of

LETTERS = "ABCD"


class Solution(Numbered):
    correct: list[Literal["A", "B", "C", "D"]] = Field(description="Every option that a teacher would have to accept")
    problem: str = Field(description="What makes the question unfit, in one sentence. Empty if nothing does")


class Solutions(Sheet[Solution]):
    pass


async def review_quiz(ctx: Context, draft: Draft, quiz: Quiz) -> Review:
    kept, faults = await asyncio.to_thread(code_checks, quiz, draft.sources)
    gap, by_model = None, False
    for check in (solve, _check_explanations):
        if kept and (by_model or not gap):
            failed, missed, answered = await check(ctx, kept, draft.sources)
            kept = [question for place, question in enumerate(kept) if place not in failed]
            faults += failed.values()
            gap, by_model = gap or missed, by_model or answered
    gap = gap if kept else NONE_PASSED
    verdict = verdict_of([], gap, sourced=bool(draft.sources), method="model" if by_model else "code")
    return Review(artifact=keeping(quiz, kept, verdict), faults=faults)


async def solve(
    ctx: Context, questions: Sequence[QuizQuestion], sources: Sequence[Passage]
) -> tuple[dict[int, Issue], str | None, bool]:
    """The faults by question, why the check is not whole, and whether the model answered at all."""
    items = [Item(posed(question), _cited(question, sources)) for question in questions]
    answers = await ask(ctx, "solve", Solutions, items, sources)
    faults = {}
    for place, (solution, _) in sorted(answers.by_item.items()):
        question, problem = questions[place], stated(solution.problem)
        chosen = [question.options[LETTERS.index(letter)] for letter in sorted(set(solution.correct))]
        named = " and ".join(f"“{option}”" for option in chosen)
        if question.key not in chosen:
            found = f"the answer is {named}, not “{question.key}”" if chosen else "no option is right"
            kind, message = "wrong_key", f"Solved without the key, {found}. {problem}"
        elif len(chosen) > 1:
            kind, message = "ambiguous_question", f"More than one option can be defended: {named}. {problem}"
        elif problem:
            kind, message = "unfit_question", problem
        else:
            continue
        faults[place] = Issue(type=kind, message=message.strip(), quote=question.question)
    return faults, answers.gap, bool(answers.sheets)


def posed(question: QuizQuestion) -> str:
    options = (f"({letter}) {option}" for letter, option in zip(LETTERS, question.options, strict=False))
    return " ".join((question.question, *options))


async def _check_explanations(
    ctx: Context, questions: Sequence[QuizQuestion], sources: Sequence[Passage]
) -> tuple[dict[int, Issue], str | None, bool]:
    items = [Item(f"{posed(q)} Answer: {q.key} Explanation: {q.explanation}", _cited(q, sources)) for q in questions]
    answers = await ask(ctx, "explanations" if sources else "general_explanations", Findings, items, sources)
    faults = {}
    for place, (finding, shown) in sorted(answers.by_item.items()):
        question = questions[place]
        ruling = rule(items[place].text, finding, shown, sources)
        if ruling.kind != "supported":
            message = f"The explanation was not confirmed. {ruling.fault.message if ruling.fault else ''}"
            faults[place] = Issue(type="unsupported_explanation", message=message.strip(), quote=question.question)
    return faults, answers.gap, bool(answers.sheets)


def _cited(question: QuizQuestion, sources: Sequence[Passage]) -> list[int]:
    return [sources.index(source) for each in question.citations if (source := source_of(each, sources))]
