"""What a writer shows the critic, and what comes back."""

from pydantic import Field

from studybus.contracts.artifacts import AnyArtifact, Issue
from studybus.contracts.library import Passage
from studybus.contracts.records import Record

CRITIC = "critic"


class Draft(Record):
    """In a model's draft, a marker [n] points to the nth source, and the critic makes the citations.

    An offline draft brings its own citations, and [n] points to the nth of those. A quiz question always brings
    its own. A model's draft with no sources is general knowledge, and can at best be `unsourced`.
    """

    artifact: AnyArtifact
    sources: list[Passage] = []
    framing: list[str] = Field(default=[], description="Lines that code wrote and that claim nothing. Never a model's")
    objection: str | None = Field(default=None, description="In a dispute: why the learner thinks that a key is wrong")
    disputed_choice: int | None = Field(default=None, description="In a dispute: the option that the learner defends")


class Review(Record):
    artifact: AnyArtifact = Field(description="As it may be shown: with its verdict, bad questions out, claims marked")
    faults: list[Issue] = Field(default=[], description="What a revision should mend, the dropped questions included")
    unsupported_claims: list[str] = []
    suggestions: list[str] = []
    needs_more_research: bool = False
    reason: str | None = Field(default=None, description="In a dispute: why it was upheld, or why the key stands")
