"""How a stage ends. Each becomes exactly one handoff; to fail, raise Declined or Failed."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from pydantic import BaseModel

from studybus.contracts.artifacts import Artifact
from studybus.contracts.events import Action, Status
from studybus.contracts.history import Fact
from studybus.contracts.records import Problem
from studybus.contracts.requests import Step

Stage = Callable[..., Awaitable["Outcome"]]
"""A method of the agent, `async def stage(self, ctx, task)`. Only its name travels."""


@dataclass(frozen=True)
class Reply:
    """Return to the caller. The fields set in each of `updates` are merged into the request's shared state."""

    artifact: Artifact | None = None
    _: KW_ONLY
    data: BaseModel | None = None
    updates: Sequence[BaseModel] = ()


@dataclass(frozen=True)
class Delegate:
    """Hand a task to another agent. `then` finds its answer in `ctx.result`, and `saved` in `ctx.saved()`."""

    agent: str
    task: BaseModel | Mapping[str, Any]
    _: KW_ONLY
    then: Stage
    saved: BaseModel | None = None
    with_history: bool = False
    needs_approval: bool = False
    updates: Sequence[BaseModel] = ()


@dataclass(frozen=True)
class Continue:
    """Checkpoint, and go on in `then`."""

    then: Stage
    _: KW_ONLY
    saved: BaseModel | None = None
    updates: Sequence[BaseModel] = ()


@dataclass(frozen=True)
class AskApproval:
    """Wait, holding no worker, until the learner decides. `then` finds the answer in `ctx.decision`."""

    action: Action
    _: KW_ONLY
    then: Stage
    saved: BaseModel | None = None
    updates: Sequence[BaseModel] = ()


@dataclass(frozen=True)
class RunStep:
    """The router's delegation: it counts as a step, and history stores its artifact."""

    step: Step
    _: KW_ONLY
    then: Stage
    saved: BaseModel | None = None
    updates: Sequence[BaseModel] = ()
    notices: Sequence[str] = ()
    """How the request was read, shown with the step's artifact."""
    last: bool = False
    """The router expects to finish next, so history can store the artifact and close the request at once."""


@dataclass(frozen=True)
class Finish:
    """The router ends the request. `steps` defaults to those that were run."""

    status: Status = "done"
    _: KW_ONLY
    error: Problem | None = None
    steps: Sequence[Step] | None = None
    suggestions: Sequence[str] = ()
    facts: Sequence[Fact] = ()


Outcome = Reply | Delegate | Continue | AskApproval | RunStep | Finish
