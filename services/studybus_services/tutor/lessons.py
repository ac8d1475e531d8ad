"""A lesson's state, which each reply carries for the next, and its record with the reviewer."""

import contextlib
from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.contracts.artifacts import Citation, Explanation
from studybus.contracts.history import GET_ARTIFACT, ById
from studybus.contracts.lessons import RECORD_LESSON_ANSWER, LessonAnswer
from studybus.errors import NotFound

_CHARACTERS = 4000


async def stored_reply(ctx: Context, name: str) -> Explanation | None:
    with contextlib.suppress(NotFound):
        artifact = (await ctx.call(GET_ARTIFACT, ById(id=name))).artifact
        if isinstance(artifact, Explanation):
            return artifact
    return None


async def last_reply(ctx: Context) -> Explanation | None:
    """The tutor's latest reply in this thread, whole."""
    names = [made.id for turn in ctx.turns for made in turn.artifacts if made.kind == "explanation"]
    return await stored_reply(ctx, names[-1]) if names else None


async def record_answer(
    ctx: Context, question: str, answer: str, citations: Sequence[Citation], *, correct: bool
) -> None:
    """Counts once for this task, however often its stage runs. `answer` is the right one."""
    given = LessonAnswer(
        attempt=ctx.artifact_id,
        question=question[:_CHARACTERS],
        answer=answer[:_CHARACTERS],
        correct=correct,
        citations=list(citations),
        course=ctx.request.course,
        timezone=ctx.request.timezone,
    )
    await ctx.call(RECORD_LESSON_ANSWER, given)
