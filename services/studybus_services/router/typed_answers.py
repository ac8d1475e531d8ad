"""Letters typed in a quiz's thread, such as "1 D, 2 B". They are marked, whichever engine runs."""

import re

from studybus.agents.context import Context
from studybus.contracts.artifacts import Quiz
from studybus.contracts.history import GET_ARTIFACT, ById
from studybus.contracts.requests import Step
from studybus.contracts.reviewing import QUIZ_STATE, QuizRef
from studybus.errors import NotFound, Unavailable
from studybus_services.router.steps import REVIEWER
from studybus_services.router.thread import Thread
from studybus_services.router.wishes import Plan

_LONGEST = 400
_ANSWER = re.compile(r"(?:(?:(?:q|question) ?)?([1-9]\d?)(?: is |[ .):=-]{0,3}))?\(?(?<![a-z])([a-d])\b", re.IGNORECASE)
_ANSWERS = re.compile(rf"(?:{_ANSWER.pattern}(?:[\s,;.)]|and\b)*+)+", re.IGNORECASE)


async def marking(ctx: Context, thread: Thread) -> Plan | None:
    """None for any other message. A first answer counts, so no guess is made at which question is meant."""
    text = (ctx.request.text or "").strip()
    if len(text) > _LONGEST or not _ANSWERS.fullmatch(text) or thread.lesson or not (name := _latest_quiz(ctx)):
        return None
    try:
        quiz = (await ctx.call(GET_ARTIFACT, ById(id=name))).artifact
        state = await ctx.call(QUIZ_STATE, QuizRef(quiz=name))
    except (NotFound, Unavailable):
        return None
    if not isinstance(quiz, Quiz):
        return None
    choices = [number for number, each in enumerate(quiz.questions, 1) if each.form == "choice"]
    given = _ANSWER.findall(text)
    numbers, letters = [int(number) for number, _ in given if number], [letter for _, letter in given]
    numbers = numbers or sorted({*choices} - {each.number for each in state.answers} - {*state.withdrawn})
    if strange := [number for number in numbers if number not in choices]:
        return Plan(steps=[], question=f"The quiz has no question {strange[0]} with options. Which do you mean?")
    if len({*numbers}) != len(letters) or len(numbers) != len(letters):
        return Plan(steps=[], question="Which question do you mean? Give one letter for each number, as in “1 D, 2 B”.")
    if len(letters) > ctx.limits.steps:
        return Plan(steps=[], question=f"Nothing was marked yet. Give at most {ctx.limits.steps} answers at a time.")
    answers = zip(numbers, letters, strict=True)
    return Plan(steps=[Step(agent=REVIEWER, action="grade", quiz=name, number=n, answer=given) for n, given in answers])


def _latest_quiz(ctx: Context) -> str | None:
    """The turn that set it may be too far back, by the time of the last answers."""
    for turn in reversed(ctx.turns):
        names = [step.task.get("quiz") for step in turn.steps if step.agent == REVIEWER]
        names += [made.id for made in turn.artifacts if made.kind == "quiz"]
        if name := next(filter(None, reversed(names)), None):
            return str(name)
    return None
