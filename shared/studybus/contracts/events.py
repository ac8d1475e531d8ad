"""What happens to a request, as its publisher hears it."""

import datetime as dt
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from studybus.contracts.artifacts import AnyArtifact
from studybus.contracts.records import Input, Problem, Record, Usage
from studybus.contracts.requests import Step

Status = Literal["done", "declined", "failed", "cancelled"]


def _absent(value: object) -> bool:
    return value is None


class Event(Record):
    type: str
    request: str
    time: dt.datetime = Field(default_factory=lambda: dt.datetime.now(dt.UTC))
    seq: int | None = Field(default=None, exclude_if=_absent, description="Its place among stored events, in a replay")


class Accepted(Event):
    type: Literal["accepted"] = "accepted"
    thread: str
    trace_id: str
    queued: bool = Field(default=False, description="It waits for the learner's earlier requests")


class AgentStatus(Event):
    type: Literal["agent"] = "agent"
    agent: str
    state: Literal["active", "done"]
    depth: int
    hop: int = 0
    stage: str = "handle"
    attempt: int = 1
    started: dt.datetime | None = Field(default=None, exclude_if=_absent)
    usage: Usage | None = Field(default=None, exclude_if=_absent, description="Of this hop, if it called a model")


class Waiting(Event):
    type: Literal["waiting"] = "waiting"
    on: str = Field(description="A service's name, `model` or `database`")
    hop: int = 0


class Delta(Event):
    """Draft text, not yet checked. A higher `attempt` replaces what lower ones sent for that artifact."""

    type: Literal["delta"] = "delta"
    artifact: str
    attempt: int
    text: str


class ToolUsed(Event):
    type: Literal["tool"] = "tool"
    agent: str
    name: str
    arguments: dict[str, Any]
    state: Literal["done", "failed", "denied", "unknown"]
    summary: str = ""
    hop: int = 0
    number: int = Field(default=1, description="Its place among the hop's tool calls")


class Action(Record):
    """What is put to the learner for approval, exactly as it will run."""

    kind: Literal["tool", "delegation"]
    name: str
    arguments: dict[str, Any]


class Approval(Event):
    type: Literal["approval"] = "approval"
    approval: str
    agent: str
    action: Action
    state: Literal["pending", "approved", "denied", "expired"]
    expires: dt.datetime


class ArtifactReady(Event):
    type: Literal["artifact"] = "artifact"
    artifact: AnyArtifact


class Finished(Event):
    type: Literal["finished"] = "finished"
    thread: str | None
    status: Status
    error: Problem | None = None
    steps: list[Step] = []
    artifacts: list[AnyArtifact] = []
    suggestions: list[str] = []
    usage: Usage = Usage()
    trace_id: str


class Control(Input):
    action: Literal["approve", "deny", "cancel"]
    approval: str | None = Field(default=None, description="The `approval` event's id; approving needs it")


def _shape(event: Any) -> str:
    kind = event.get("type") if isinstance(event, dict) else getattr(event, "type", None)
    known = ("accepted", "agent", "waiting", "delta", "tool", "approval", "artifact", "finished")
    return str(kind) if kind in known else "other"


AnyEvent = Annotated[
    Annotated[Accepted, Tag("accepted")]
    | Annotated[AgentStatus, Tag("agent")]
    | Annotated[Waiting, Tag("waiting")]
    | Annotated[Delta, Tag("delta")]
    | Annotated[ToolUsed, Tag("tool")]
    | Annotated[Approval, Tag("approval")]
    | Annotated[ArtifactReady, Tag("artifact")]
    | Annotated[Finished, Tag("finished")]
    | Annotated[Event, Tag("other")],
    Discriminator(_shape),
]
