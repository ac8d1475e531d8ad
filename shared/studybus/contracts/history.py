"""Threads, outcomes and lasting facts: what the history service keeps."""

import datetime as dt
from typing import Literal

from pydantic import Field

from studybus.contracts.artifacts import AnyArtifact
from studybus.contracts.calls import Call
from studybus.contracts.events import AnyEvent, Approval, Control, Finished, Status
from studybus.contracts.records import Nothing, Problem, Record
from studybus.contracts.requests import Request, Step


class Fact(Record):
    """Something lasting that the learner said. A newer fact with the same `id` replaces the older."""

    id: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    kind: Literal["level", "goal", "exam", "preference"]
    text: str = Field(max_length=500)
    value: str | None = Field(default=None, description="The fact for code to use, such as a level or an ISO date")


class Facts(Record):
    facts: list[Fact]


class FactChanges(Record):
    remember: list[Fact] = []
    forget: list[str] = Field(default=[], description="Their ids")


class Excerpt(Record):
    """The opening of an artifact."""

    id: str
    kind: str
    title: str
    text: str


class Turn(Record):
    """An earlier request of the thread, cut short to fit a prompt."""

    request: str
    text: str | None
    steps: list[Step] = []
    status: Status = "done"
    error: Problem | None = None
    artifacts: list[Excerpt] = []
    images: list[str] = []


class ById(Record):
    id: str


class ThreadQuery(Record):
    limit: int = Field(default=50, ge=1, le=500)
    before: dt.datetime | None = Field(default=None, description="The `updated` of the last thread of the page before")


class ThreadSummary(Record):
    id: str
    title: str
    updated: dt.datetime


class Threads(Record):
    threads: list[ThreadSummary]


class Exchange(Record):
    """A request, and its outcome once it has one."""

    request: str
    thread: str
    text: str | None
    steps: list[Step] = []
    images: list[str] = []
    course: str | None = None
    retry_of: str | None = None
    received: dt.datetime
    state: Literal["queued", "running", "paused", "ended"]
    approval: Approval | None = None
    finished: Finished | None = None


class Thread(ThreadSummary):
    exchanges: list[Exchange]
    course: str | None = Field(default=None, description="What a follow-up that names no course is about")


class ArtifactQuery(Record):
    kind: str | None = None
    course: str | None = None
    limit: int = Field(default=50, ge=1, le=500)


class StoredArtifact(Record):
    artifact: AnyArtifact
    request: str
    course: str | None = None
    created: dt.datetime


class StoredArtifacts(Record):
    """The newest first."""

    artifacts: list[StoredArtifact]


class ReplayQuery(Record):
    request: str
    after: int = 0


class Replay(Record):
    events: list[AnyEvent]
    ended: bool = Field(default=False, exclude_if=lambda value: not value, description="No event follows these")


class ControlOrder(Record):
    request: str
    control: Control


class Approvals(Record):
    approvals: list[Approval]


class ToolClaim(Record):
    request: str
    call: str = Field(description="Names this one call within the request")
    claimant: str = Field(description="Random for each attempt, so that a resent claim is told from a second one")
    result: str | None = Field(default=None, description="Set, once the call has returned, to record its result")


class ClaimAnswer(Record):
    granted: bool = Field(description="False where another attempt claimed it first: the call must not be made")
    result: str | None = Field(default=None, description="What that attempt recorded, if it lived to")


class DeadLetter(Record):
    """A message that kept failing. Its request has ended with `internal_error`."""

    request: str
    agent: str
    hop: int
    cause: str = Field(description="The error's type and place, without its message")
    time: dt.datetime
    message: str = Field(description="As it was on the bus")
    learner: str = ""


class DeadLetterQuery(Record):
    every_learner: bool = Field(default=False, description="For operators. The gateway never sets it")


class DeadLetters(Record):
    letters: list[DeadLetter]


LIST_THREADS = Call("history", "threads", ThreadQuery, Threads)
GET_THREAD = Call("history", "thread", ById, Thread)
DELETE_THREAD = Call("history", "delete-thread", ById, Nothing)
GET_EXCHANGE = Call("history", "exchange", ById, Exchange)
GET_ARTIFACT = Call("history", "artifact", ById, StoredArtifact)
LIST_ARTIFACTS = Call("history", "artifacts", ArtifactQuery, StoredArtifacts)
REPLAY = Call("history", "replay", ReplayQuery, Replay)
CONTROL = Call("history", "control", ControlOrder, Nothing)
LIST_APPROVALS = Call("history", "approvals", Nothing, Approvals)
LIST_FACTS = Call("history", "facts", Nothing, Facts)
FORGET_FACT = Call("history", "forget", ById, Nothing)
CHANGE_FACTS = Call("history", "change-facts", FactChanges, Facts)
"""Answers with every fact, as they then are."""
CLAIM_TOOL_CALL = Call("history", "claim", ToolClaim, ClaimAnswer)
WITHDRAW = Call("history", "withdraw", Nothing, Nothing, seconds=3600)
"""Cancels the learner's requests, and takes their messages out of the streams."""
ABANDON = Call("history", "abandon", DeadLetter, Nothing)
LIST_DEAD_LETTERS = Call("history", "dead-letters", DeadLetterQuery, DeadLetters)
GET_REQUEST = Call("history", "request", ById, Request)
