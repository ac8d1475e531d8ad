"""What earlier turns lend to a request: its topic, its agent, or the question that it answers."""

import datetime as dt
from contextlib import suppress
from typing import Any

from studybus.agents.context import Context
from studybus.contracts.history import GET_EXCHANGE, ById, Turn
from studybus.contracts.requests import Step
from studybus.errors import NotFound, Unavailable
from studybus.text.dates import find_date
from studybus_services.router.clauses import asked_agent
from studybus_services.router.grammar import is_question, pattern
from studybus_services.router.matching import Matcher
from studybus_services.router.memory import exam_fact, stated_facts
from studybus_services.router.parameters import read_parameters
from studybus_services.router.schemas import missing_fields, task_fields
from studybus_services.router.steps import CHAT
from studybus_services.router.wishes import Plan, Wish, date_fields, make_plan

_AGREES = pattern(r"\W*(?:yes|yeah|yep|ok|okay|sure|fine|i can|go ahead)\b[\w\s,.!]{0,20}")
_WITHDRAWS = pattern(r"\W*(?:no|nope|never ?mind|cancel|stop|forget it|thanks|thank you|bye|hi|hello)\W*")
_PICKS = pattern(r"\W*(?:the )?(?:(?P<first>first|former|earlier)|second|latter|later)(?: one)?\W*")


async def last_step(ctx: Context) -> Step | None:
    """The latest that a specialist was given in this thread."""
    for turn in reversed(ctx.turns):
        for at, step in reversed(list(enumerate(turn.steps))):
            if step.agent != CHAT:
                return await _in_full(ctx, turn, at) if "content" in step.task else step
    return None


async def _in_full(ctx: Context, turn: Turn, at: int) -> Step:
    """A turn holds only the opening of pasted text."""
    with suppress(Unavailable, NotFound):
        finished = (await ctx.call(GET_EXCHANGE, ById(id=turn.request), wait_seconds=10)).finished
        if finished and len(finished.steps) == len(turn.steps):
            return finished.steps[at]
    return turn.steps[at]


def resume(ctx: Context, answer: str, matcher: Matcher) -> Plan | None:
    """The earlier request's steps, where `answer` answers the question that it ended with."""
    turn = ctx.turns[-1] if ctx.turns else None
    if turn is None or turn.error is None or turn.error.code != "needs_input" or _WITHDRAWS.fullmatch(answer):
        return None
    waiting = turn.steps[len(turn.artifacts) :]
    if not waiting or any(step.agent not in matcher.cards for step in waiting):
        return None
    if asked_agent(answer, matcher) not in (None, *(step.agent for step in waiting)) or is_question(answer):
        return None
    wishes = [Wish(matcher.cards[step.agent], step.task, step.options.history) for step in waiting]
    date = _date_given(answer, turn.error.message, ctx.today)
    for wish in wishes:
        if given := _values_given(wish, answer, date):
            wish.values |= given
            break
    else:
        # A yes settles no date, so a question about one is still open.
        asked = find_date(turn.text or "", ctx.today)
        if not _AGREES.fullmatch(answer) or (asked and asked.question):
            return None
    plan = make_plan(ctx, wishes, stated_facts(answer, ctx.today, ctx.request.course), f"exam {answer}")
    exam = next((step.task["exam_date"] for step in plan.steps if "exam_date" in step.task), None)
    if date and exam and not any(fact.kind == "exam" for fact in plan.facts):
        told = stated_facts(_with_date(turn.text or "", exam, ctx.today), ctx.today, ctx.request.course)
        facts = [fact for fact in told if fact.kind == "exam"]
        facts = facts or [exam_fact("", dt.date.fromisoformat(exam), ctx.request.course)]
        return plan.model_copy(update={"facts": [*plan.facts, *facts]})
    return plan


def _with_date(text: str, date: str, today: dt.date) -> str:
    found = find_date(text[:4000], today)
    return f"{text[: found.span[0]]}{date}" if found else ""


def _date_given(answer: str, question: str, today: dt.date) -> str | None:
    if pick := _PICKS.fullmatch(answer):
        first, _, second = question.partition(" mean ")[2].partition(" or ")
        answer = (first if pick["first"] else second).strip(" ,")
    return answer if find_date(answer, today) else None


def _values_given(wish: Wish, answer: str, date: str | None) -> dict[str, Any]:
    fields = task_fields(wish.card)
    given = read_parameters(answer, fields)
    if missing := missing_fields(wish.card, wish.values | given):
        return given | {missing[0]: answer}
    if dated := date_fields(wish.card):
        return given | ({dated[0]: date} if date else {})
    return {} if date else given
