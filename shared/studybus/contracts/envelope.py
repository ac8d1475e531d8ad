"""A request in flight. It holds everything, so that any replica can take any hop."""

import datetime as dt
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, SerializerFunctionWrapHandler, TypeAdapter, field_serializer

from studybus.contracts.artifacts import AnyArtifact
from studybus.contracts.events import Action, Status
from studybus.contracts.history import Fact, Turn
from studybus.contracts.records import Problem, Record, Usage
from studybus.contracts.requests import Location, Step

ENVELOPE_VERSION = 2
"""The newest that this release reads. An envelope says so only once it holds what 1 would drop: `uncommitted`."""
ROUTER = "router"
HISTORY = "history"
Data = TypeVar("Data", bound=BaseModel)


class Limits(Record):
    depth: int = 3
    steps: int = 5
    hops: int = 200
    model_calls: int = 80
    tokens: int = 2_000_000
    cost_usd: float = 5


class Origin(Record):
    """The request as it was accepted, with its defaults filled in."""

    id: str
    learner: str
    thread: str
    text: str | None = None
    steps: list[Step] | None = None
    course: str | None = None
    timezone: str = "UTC"
    location: str | Location | None = None
    images: list[str] = Field(default_factory=list)
    reasoning: bool = False
    dry_run: bool = False
    retry_of: str | None = None
    received: dt.datetime


class Frame(Record):
    """An agent at work, or waiting for its delegate."""

    agent: str
    stage: str = "handle"
    task: dict[str, Any] = Field(default_factory=dict)
    saved: dict[str, Any] | None = None
    artifact_id: str = ""
    with_history: bool = False
    notices: list[str] = Field(default_factory=list)
    last: bool = Field(default=False, description="The router expects to finish after this step")


class Result(Record):
    """What a delegate returned: an artifact, data, or the `error` that stopped it."""

    agent: str
    artifact: AnyArtifact | None = None
    data: dict[str, Any] | None = None
    error: Problem | None = None
    declined: bool = Field(default=False, description="The error is no fault: the delegate could not serve")

    def read(self, kind: type[Data]) -> Data:
        return kind.model_validate(self.data)


class Decision(Record):
    action: Action
    approved: bool


class Commit(Record):
    """History stores the step's result, then hands the envelope to the router."""

    type: Literal["commit"] = "commit"


class Pause(Record):
    """History keeps the envelope until the learner decides."""

    type: Literal["pause"] = "pause"
    action: Action
    delegate: Frame | None = None


class Close(Record):
    type: Literal["close"] = "close"
    status: Status
    error: Problem | None = None
    suggestions: list[str] = []
    facts: list[Fact] = []


class PackedTurns(Sequence[Turn]):
    """A thread's turns as JSON, read only by a stage that looks at them."""

    def __init__(self, packed: bytes) -> None:
        self.packed = packed

    def __len__(self) -> int:
        return len(self._turns)

    def __getitem__(self, at: Any) -> Any:
        return self._turns[at]

    @cached_property
    def _turns(self) -> list[Turn]:
        return _turn_list().validate_json(self.packed)


@cache
def _turn_list() -> TypeAdapter[list[Turn]]:
    return TypeAdapter(list[Turn])


class Envelope(Record):
    version: int = 1
    request: Origin
    hop: int = 1
    stack: list[Frame] = Field(description="The callers, from the router down. The last takes this hop")
    errand: Annotated[Commit | Pause | Close, Field(discriminator="type")] | None = None
    result: Result | None = None
    uncommitted: bool = Field(default=False, description="History will store `result` when it closes the request")
    decision: Decision | None = None
    steps: list[Step] = Field(default_factory=list)
    state: dict[str, dict[str, Any]] = Field(default_factory=dict)
    turns: Sequence[Turn] = Field(default_factory=list)
    memory: list[Fact] = Field(default_factory=list)
    limits: Limits = Limits()
    usage: Usage = Usage()
    deadline: dt.datetime

    @property
    def recipient(self) -> str:
        return HISTORY if self.errand else self.stack[-1].agent

    @field_serializer("turns", mode="wrap")
    def _unpacked(self, turns: Sequence[Turn], write: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        return write(list(turns))
