"""The assigned questions that a member has yet to answer, which no agent should answer for them."""

import contextlib
import re

from studybus.agents.context import Context
from studybus.contracts.assignments import OPEN_QUESTIONS, OpenQuery, OpenQuestion
from studybus.contracts.classes import LIST_CLASSES
from studybus.contracts.records import Nothing
from studybus.errors import Unavailable
from studybus.text.words import query_terms

_MOST_OF_THE_QUESTION = 0.7
_NEARLY_ALL_OF_THE_TEXT = 0.8
_FEWEST_TERMS = 4
_QUOTED = re.compile(r"“([^”]+)”")


async def open_questions(ctx: Context, *, hints_only: bool = False) -> list[OpenQuestion]:
    """With `hints_only`, of those classes alone whose teacher allows no more."""
    # A service that is down is waited for. Only a harness that lacks it raises.
    with contextlib.suppress(Unavailable):
        classes = (await ctx.call(LIST_CLASSES, Nothing())).classes
        if any(each.role == "member" and (each.hints_only or not hints_only) for each in classes):
            return (await ctx.call(OPEN_QUESTIONS, OpenQuery(hints_only=hints_only))).questions
    return []


def name_of(question: OpenQuestion) -> str:
    """As a hint on it records it."""
    return f"{question.quiz}/{question.number}"


def is_about(text: str, question: str) -> bool:
    """Whether the text holds most of the question's words, or is itself a good part of the question."""
    said, asked = set(query_terms(text)), set(query_terms(question))
    # Questions of one pattern differ only in what they quote.
    quoted = query_terms(" ".join(_QUOTED.findall(question)))
    if not (shared := len(said & asked)) or (quoted and said.isdisjoint(quoted)):
        return False
    is_a_part = shared >= _FEWEST_TERMS and shared >= _NEARLY_ALL_OF_THE_TEXT * len(said)
    return is_a_part or shared >= _MOST_OF_THE_QUESTION * len(asked)
