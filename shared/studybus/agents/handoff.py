"""From one envelope to the next. The limits are held here, out of reach of agents and models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from studybus.agents.outcomes import AskApproval, Continue, Delegate, Finish, Outcome, Reply, RunStep
from studybus.contracts.artifacts import Artifact
from studybus.contracts.checking import CRITIC
from studybus.contracts.envelope import ENVELOPE_VERSION, Close, Commit, Decision, Envelope, Frame, Pause, Result
from studybus.contracts.events import Action
from studybus.contracts.records import Problem, derived_id
from studybus.errors import Declined, Fatal, Invalid, LimitExceeded, StudybusError

_APPROVAL_BYTES = 256 * 1024
_MESSAGE_CHARACTERS = 4000


@dataclass(frozen=True)
class Handoff:
    envelope: Envelope
    depth: int


def advance(held: Handoff, outcome: Outcome) -> Handoff:
    """Raises LimitExceeded where the outcome would pass a limit."""
    envelope = held.envelope
    if isinstance(outcome, Finish):
        close = Close(
            status=outcome.status, error=outcome.error, suggestions=list(outcome.suggestions), facts=list(outcome.facts)
        )
        return _close(held, close, steps=envelope.steps if outcome.steps is None else list(outcome.steps))
    if envelope.uncommitted:
        # The router goes on after all. The artifact is stored first, and then the router is asked again.
        return _next(held, errand=Commit(), result=envelope.result)
    if envelope.hop >= envelope.limits.hops:
        raise LimitExceeded(f"The request reached its limit of {envelope.limits.hops} handoffs (STUDYBUS_MAX_HOPS).")
    state = _merged(envelope.state, outcome.updates)
    if isinstance(outcome, Reply):
        frame = envelope.stack[-1]
        artifact = outcome.artifact and _named(outcome.artifact, frame)
        return _return(held, Result(agent=frame.agent, artifact=artifact, data=_plain(outcome.data)), state=state)
    caller = envelope.stack[-1].model_copy(update={"stage": outcome.then.__name__, "saved": _plain(outcome.saved)})
    stack = [*envelope.stack[:-1], caller]
    match outcome:
        case Continue():
            return _next(held, stack=stack, state=state)
        case AskApproval():
            return _next(held, stack=stack, state=state, errand=_pause(outcome.action))
        case Delegate():
            return _delegate(held, outcome, stack=stack, state=state)
        case RunStep(step=step):
            if len(envelope.steps) >= envelope.limits.steps:
                raise LimitExceeded(f"A request may have {envelope.limits.steps} steps. Ask for the rest separately.")
            history, approval = step.options.history, step.options.approval
            order = Delegate(step.agent, step.task, then=outcome.then, with_history=history, needs_approval=approval)
            steps = [*envelope.steps, step]
            return _delegate(held, order, stack, outcome.notices, outcome.last, state=state, steps=steps)


def fail(held: Handoff, error: StudybusError) -> Handoff:
    """An ordinary failure returns to the caller; a fatal one, or the router's, ends the request."""
    problem, declined = (
        Problem(code=error.code, message=error.message[:_MESSAGE_CHARACTERS]),
        isinstance(error, Declined),
    )
    stack = held.envelope.stack
    if isinstance(error, Fatal) or len(stack) == 1:
        close = Close(status="declined" if declined else "failed", error=problem)
        return _close(held, close)
    return _return(held, Result(agent=stack[-1].agent, error=problem, declined=declined))


def after_commit(held: Handoff) -> Handoff:
    return _next(held, result=held.envelope.result)


def after_decision(held: Handoff, pause: Pause, approved: bool) -> Handoff:
    if pause.delegate is None:
        return _next(held, decision=Decision(action=pause.action, approved=approved))
    if approved:
        return _next(held, deeper=1, stack=[*held.envelope.stack, pause.delegate])
    problem = Problem(code="approval_denied", message=f"The learner did not approve asking {pause.delegate.agent}.")
    return _next(held, result=Result(agent=pause.delegate.agent, error=problem, declined=True))


def _close(held: Handoff, close: Close, **changes: Any) -> Handoff:
    if held.envelope.uncommitted:
        changes |= {"uncommitted": True, "result": held.envelope.result}
    return _next(held, errand=close, turns=[], **changes)


def _delegate(
    held: Handoff, order: Delegate, stack: list[Frame], notices: Sequence[str] = (), last: bool = False, **changes: Any
) -> Handoff:
    envelope = held.envelope
    # The critic never delegates, so a check may go one level past the limit.
    if held.depth + 1 > envelope.limits.depth + (order.agent == CRITIC):
        chain = " → ".join([*(frame.agent for frame in stack), order.agent])
        raise LimitExceeded(
            f"Delegation went deeper than the limit of {envelope.limits.depth}: {chain}.", code="depth_exceeded"
        )
    task = dict(order.task) if isinstance(order.task, Mapping) else order.task.model_dump(mode="json")
    artifact_id = derived_id(envelope.request.learner, envelope.request.id, envelope.hop)
    frame = Frame(
        agent=order.agent,
        task=task,
        artifact_id=artifact_id,
        with_history=order.with_history,
        notices=list(notices),
        last=last,
    )
    if order.needs_approval:
        pause = _pause(Action(kind="delegation", name=order.agent, arguments=task), frame)
        return _next(held, stack=stack, errand=pause, **changes)
    return _next(held, deeper=1, stack=[*stack, frame], **changes)


def _pause(action: Action, delegate: Frame | None = None) -> Pause:
    # The learner must be shown all of it, in one event.
    if len(action.model_dump_json().encode()) > _APPROVAL_BYTES:
        raise Invalid(f"What needs approval is over {_APPROVAL_BYTES >> 10} KiB, too much to show. Ask with less text.")
    return Pause(action=action, delegate=delegate)


def _return(held: Handoff, result: Result, **changes: Any) -> Handoff:
    stack = held.envelope.stack[:-1]
    if len(stack) == 1 and result.artifact is not None:
        last = held.envelope.stack[-1].last
        changes |= {"uncommitted": True, "version": ENVELOPE_VERSION} if last else {"errand": Commit()}
    return _next(held, deeper=-1, stack=stack, result=result, **changes)


def _next(held: Handoff, deeper: int = 0, **changes: Any) -> Handoff:
    cleared = {"hop": held.envelope.hop + 1, "errand": None, "result": None, "uncommitted": False, "decision": None}
    return Handoff(held.envelope.model_copy(update=cleared | changes), held.depth + deeper)


def _named(artifact: Artifact, frame: Frame) -> Any:
    if type(artifact).__module__ == Artifact.__module__:  # A built-in kind.
        return artifact.model_copy(update={"id": frame.artifact_id, "notices": [*frame.notices, *artifact.notices]})
    # As plain data, so that the fields of a user's own kind of artifact travel too.
    return artifact.model_dump() | {"id": frame.artifact_id, "notices": [*frame.notices, *artifact.notices]}


def _plain(value: BaseModel | None) -> dict[str, Any] | None:
    return None if value is None else value.model_dump(mode="json")


def _merged(state: dict[str, dict[str, Any]], updates: Sequence[BaseModel]) -> dict[str, dict[str, Any]]:
    for update in updates:
        name = type(update).__name__
        state = state | {name: state.get(name, {}) | update.model_dump(mode="json", exclude_unset=True)}
    return state
