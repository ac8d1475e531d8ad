"""Telling that a message is about an assigned question on which the teacher allows only hints."""

import re
from collections.abc import Sequence

from studybus.agents.assigned import is_about, open_questions
from studybus.agents.context import Context
from studybus.contracts.assignments import OpenQuestion
from studybus.contracts.records import Record
from studybus.contracts.tasks import TutorTask
from studybus.text.quotes import fold
from studybus_services.tutor.lessons import last_reply

NOTICE = "This looks like an assigned question. Your teacher allows only hints on it until you have answered it."
_NUMBERED = re.compile(r"\b(?:question|q|problem|number|no\.?) ?#?(\d{1,3})\b")
_ASSIGNED = re.compile(r"\b(?:assign\w+|homework|teacher|class|quiz|exam|test)\b")


class Homework(Record):
    """In the request's state, so that each stage of that step keeps to hints."""

    step: str = ""
    name: str = ""
    """Of the question, by which a follow-up is known."""
    topic: str = ""


async def find(ctx: Context, task: TutorTask) -> Homework | None:
    if not (questions := await open_questions(ctx, hints_only=True)):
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


def _numbered(message: str, questions: Sequence[OpenQuestion]) -> OpenQuestion | None:
    """As in "question 3 of my homework". Of several assignments, the one that it names, or else the latest."""
    text = fold(message)
    numbers = [int(number) for number in _NUMBERED.findall(text)]
    fitting = [each for each in reversed(questions) if each.visible and each.number in numbers]
    named = [each for each in fitting if fold(each.title) in text]
    return next(iter(named or (fitting if _ASSIGNED.search(text) else [])), None)


def _name(question: OpenQuestion) -> str:
    return f"{question.quiz}/{question.number}"
