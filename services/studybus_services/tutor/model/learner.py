"""What the tutor knows of the learner: the thread so far, their mistakes and their weak sections."""

import asyncio
import contextlib

from studybus.agents.context import Context
from studybus.agents.turns import latest_quiz
from studybus.contracts.history import Turn
from studybus.contracts.lessons import RECENT_MISTAKES, Mistake, MistakeQuery
from studybus.contracts.reviewing import READINESS, ReadinessQuery
from studybus.contracts.tasks import TutorTask
from studybus.errors import Unavailable
from studybus.models.engine import Message
from studybus.text.fitting import shortened
from studybus.text.quotes import ANALOGY_MARK, EXAMPLE_MARK, GENERAL_MARK, without_markers
from studybus_services.tutor.lessons import stored_reply

_TURN_TOKENS = 1500
_LONG_MESSAGE = 1400
_MISTAKES = 5
_WEAK_SECTIONS = 4
_MOST_IMAGES = 4
_WAIT_SECONDS = 2


async def conversation(ctx: Context) -> list[Message]:
    """The tutor's replies are shown whole. A turn reads the same each time, so that it is cached."""
    exchanges = await asyncio.gather(*(_exchange(ctx, turn) for turn in ctx.turns))
    return [message for exchange in exchanges for message in exchange]


def images(ctx: Context, task: TutorTask) -> list[str]:
    """A photo of a problem stays in view while the thread follows up on it."""
    goes_on = task.approach in ("hints", "lesson") or task.follow_up
    earlier = [name for turn in ctx.turns[0 if goes_on else -2 :] for name in turn.images]
    return list(dict.fromkeys([*earlier, *ctx.request.images]))[-max(_MOST_IMAGES, len(ctx.request.images)) :]


async def record(ctx: Context, task: TutorTask) -> str:
    """Empty while the reviewer is down: teaching does not wait for it."""
    lines, course = [], ctx.request.course
    with contextlib.suppress(Unavailable):
        query = MistakeQuery(course=course, limit=40 if task.follow_up == "mistake" else _MISTAKES)
        mistakes = (await ctx.call(RECENT_MISTAKES, query, wait_seconds=_WAIT_SECONDS)).mistakes
        quiz = latest_quiz(ctx)
        mistakes.sort(
            key=lambda each: (not quiz or each.quiz != quiz, each.number != task.number and bool(task.number))
        )
        lines += [_told(each, quiz) for each in mistakes[:_MISTAKES]]
        readiness = await ctx.call(READINESS, ReadinessQuery(course=course), wait_seconds=_WAIT_SECONDS)
        if weak := readiness.weakest[:_WEAK_SECTIONS]:
            lines.append(f"Weak sections: {'; '.join(section.heading for section in weak)}.")
    return "\n".join(lines)


def _told(mistake: Mistake, quiz: str | None) -> str:
    where = f"question {mistake.number} of this thread's quiz" if quiz and mistake.quiz == quiz else "lately"
    chosen = f" They answered: {shortened(mistake.chosen, 60)}." if mistake.chosen else ""
    answer = shortened(mistake.answer, 80)
    return f"Lost marks, {where}: {shortened(mistake.question, 150)}{chosen} The answer is: {answer}"


async def _exchange(ctx: Context, turn: Turn) -> list[Message]:
    typed = [str(step.task[field]) for step in turn.steps for field in ("topic", "work") if step.task.get(field)]
    text = turn.text or ""
    # A step keeps more of a long message than the turn does.
    longer = [each for each in typed if len(each) > len(text) >= _LONG_MESSAGE]
    asked = "\n\n".join([text[:200], *longer] if longer else [text] if text else typed)
    replies = []
    for made in turn.artifacts:
        whole = await stored_reply(ctx, made.id) if made.kind == "explanation" else None
        replies.append(_unmarked(whole.text if whole else made.text))
    answered = "\n\n".join(replies) or (turn.error.message if turn.error else "")
    if not answered:
        return []
    said = {"user": asked or "(No words.)", "assistant": answered}
    return [Message.model_validate({"role": role, "text": shortened(said[role], _TURN_TOKENS)}) for role in said]


def _unmarked(text: str) -> str:
    """Its markers number other sources, and the critic's marks are not the model's to imitate."""
    for mark in (ANALOGY_MARK, EXAMPLE_MARK, GENERAL_MARK):
        text = text.replace(f" {mark}", "").replace(mark, "")
    return without_markers(text)
