"""Telling that a message is about an assigned question on which the teacher allows only hints."""

import contextlib
import re
from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.contracts.assignments import OPEN_QUESTIONS, OpenQuestion
from studybus.contracts.classes import LIST_CLASSES
from studybus.contracts.records import Nothing, Record
from studybus.contracts.tasks import TutorTask
from studybus.errors import Unavailable
from studybus.text.quotes import fold
from studybus.text.words import query_terms
from studybus_services.tutor.lessons import last_reply

NOTICE = "This looks like an assigned question. Your teacher allows only hints on it until you have answered it."
_MOST_OF_THE_QUESTION = 0.7
_NEARLY_ALL_OF_THE_MESSAGE = 0.8
_FEWEST_TERMS = 4
_NUMBERED = re.compile(r"\b(?:question|q|problem|number|no\.?) ?#?(\d{1,3})\b")
_ASSIGNED = re.compile(r"\b(?:assign\w+|homework|teacher|class|quiz|exam|test)\b")


class Homework(Record):
    """In the request's state, so that each stage of that step keeps to hints."""

    step: str = ""
    name: str = ""
    """Of the question, by which a follow-up is known."""
    topic: str = ""


async def find(ctx: Context, task: TutorTask) -> Homework | None:
    if not (questions := await _open_questions(ctx)):
        return None
    said = " ".join(filter(None, (ctx.request.text, task.topic, task.work)))
    before = await last_reply(ctx)
    lesson = before.lesson if before else None
    waiting = next((each for each in questions if lesson and lesson.assigned == _name(each)), None)
    goes_on = task.follow_up != "mistake" and (task.follow_up or task.topic in (None, lesson and lesson.subject))
    wordings = [text for text in (said, ctx.request.text, task.topic) if text]
    worded = next((each for each in questions if any(is_about(text, each.question) for text in wordings)), None)
    if not (meant := worded or _numbered(said, questions) or (waiting if goes_on else None)):
        return None
    # A reply's title would show the question, which an exam keeps back until it starts.
    topic = meant.question if meant.visible else task.topic or said
    return Homework(step=ctx.artifact_id, name=_name(meant), topic=topic[:4000])


def of_step(ctx: Context) -> Homework | None:
    found = ctx.state(Homework)
    return found if found.step == ctx.artifact_id else None


def as_allowed(ctx: Context, task: TutorTask) -> TutorTask:
    if found := of_step(ctx):
        return TutorTask(topic=found.topic or None, approach="hints", work=task.work)
    return task


def is_about(message: str, question: str) -> bool:
    """Whether the message holds most of the question's words, or is itself a good part of the question."""
    said, asked = set(query_terms(message)), set(query_terms(question))
    if not (shared := len(said & asked)):
        return False
    is_a_part = shared >= _FEWEST_TERMS and shared >= _NEARLY_ALL_OF_THE_MESSAGE * len(said)
    return is_a_part or shared >= _MOST_OF_THE_QUESTION * len(asked)


def _numbered(message: str, questions: Sequence[OpenQuestion]) -> OpenQuestion | None:
    """As in "question 3 of my homework". Of several assignments, the one that it names, or else the latest."""
    text = fold(message)
    numbers = [int(number) for number in _NUMBERED.findall(text)]
    fitting = [each for each in reversed(questions) if each.visible and each.number in numbers]
    named = [each for each in fitting if fold(each.title) in text]
    return next(iter(named or (fitting if _ASSIGNED.search(text) else [])), None)


def _name(question: OpenQuestion) -> str:
    return f"{question.quiz}/{question.number}"


async def _open_questions(ctx: Context) -> list[OpenQuestion]:
    # A service that is down is waited for. Only a harness that lacks it raises.
    with contextlib.suppress(Unavailable):
        classes = (await ctx.call(LIST_CLASSES, Nothing())).classes
        if any(each.hints_only and each.role == "member" for each in classes):
            return (await ctx.call(OPEN_QUESTIONS, Nothing())).questions
    return []
