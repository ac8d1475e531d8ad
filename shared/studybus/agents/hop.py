"""Running one stage of one agent."""

from typing import Any

from pydantic import ValidationError

from studybus.agents.agent import Agent
from studybus.agents.context import Context
from studybus.agents.handoff import Handoff, advance, fail
from studybus.agents.outcomes import Delegate, Finish, Outcome, RunStep
from studybus.contracts.checking import CRITIC
from studybus.contracts.records import describe
from studybus.errors import Failed, Invalid, ModelUnavailable, StudybusError, Unavailable
from studybus.models.meter import Meter

_PICTURES_NEED_A_MODEL = (
    "Looking at a picture needs a language model, so yours was not seen. To use its text, add it to your library."
)


async def run_hop(agent: Agent[Any], held: Handoff, meter: Meter, delivery: int = 1) -> Handoff:
    """The handoff that follows `held`. Unavailable and unexpected errors pass, for the worker to try again."""
    try:
        ctx = Context(agent, held.envelope, held.depth, meter, delivery)
        outcome = await _run_stage(agent, held, ctx)
        if meter.broken:
            raise meter.broken
        _check_allowed(agent, held, outcome)
        return advance(with_usage(_with_notices(held, ctx), meter), outcome)
    except Unavailable:
        raise
    except StudybusError as error:
        return fail(with_usage(held, meter), meter.broken or error)


def with_usage(held: Handoff, meter: Meter) -> Handoff:
    if not meter.spent.model_calls:
        return held
    return Handoff(held.envelope.model_copy(update={"usage": meter.total}), held.depth)


def _with_notices(held: Handoff, ctx: Context) -> Handoff:
    unseen = [_PICTURES_NEED_A_MODEL] if ctx.request.images and ctx.engine == "offline" and held.depth == 1 else []
    if not (added := [*ctx.notices, *unseen]):
        return held
    *callers, frame = held.envelope.stack
    noted = frame.model_copy(update={"notices": list(dict.fromkeys([*frame.notices, *added]))})
    return Handoff(held.envelope.model_copy(update={"stack": [*callers, noted]}), held.depth)


async def _run_stage(agent: Agent[Any], held: Handoff, ctx: Context) -> Outcome:
    frame = held.envelope.stack[-1]
    try:
        task = agent.task.model_validate(frame.task)
    except ValidationError as error:
        raise Invalid(f"The task for {agent.name} is not valid: {describe(error)}.") from None
    try:
        try:
            outcome: Outcome = await getattr(agent, frame.stage)(ctx, task)
        except ExceptionGroup as group:
            raise _first(group) from None
    except ModelUnavailable as error:
        return await agent.on_model_unavailable(ctx, task, error)
    return outcome


def _first(group: ExceptionGroup[Exception]) -> Exception:
    error = group.exceptions[0]
    return _first(error) if isinstance(error, ExceptionGroup) else error


def _check_allowed(agent: Agent[Any], held: Handoff, outcome: object) -> None:
    if not isinstance(outcome, Outcome):
        raise Failed(f"{agent.name} returned {type(outcome).__name__}, not an outcome such as Reply.")
    if isinstance(outcome, RunStep | Finish) and len(held.envelope.stack) > 1:
        raise Failed(f"Only the router may return {type(outcome).__name__}.")
    if isinstance(outcome, Delegate) and (
        agent.name == CRITIC or outcome.agent not in (CRITIC, *agent.may_delegate_to)
    ):
        raise Failed(f"{agent.name} may not delegate to {outcome.agent}.", code="delegation_refused")
