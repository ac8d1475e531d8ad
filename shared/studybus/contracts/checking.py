"""What a writer shows the critic, and what comes back."""

from typing import Any

from pydantic import Field

from studybus.contracts.artifacts import AnyArtifact, Citation, Issue
from studybus.contracts.figures import Figure
from studybus.contracts.library import Passage
from studybus.contracts.records import Record

CRITIC = "critic"


class Passed(Record):
    """A sentence that a check found sound. The next check of the revised draft keeps the finding."""

    claim: tuple[str, int]
    kind: str
    citations: list[Citation] = []


class Tutoring(Record):
    """A tutor's reply may also ask, hint, mark, calculate and add general knowledge."""

    withholds: bool = Field(default=False, description="The learner wants to reach the result alone")
    key: str | None = Field(default=None, description="A question with its answer: checked too, but not shown")


class Draft(Record):
    """In a model's draft, a marker [n] points to the nth source, and the critic makes the citations.

    Where an offline draft brings its own citations, [n] points to the nth of those. A quiz question always brings
    its own. A model's draft with no sources is general knowledge, and can at best be `unsourced`.
    """

    artifact: AnyArtifact
    sources: list[Passage] = []
    framing: list[str] = Field(default=[], description="Lines that code wrote and that claim nothing. Never a model's")
    objection: str | None = Field(default=None, description="In a dispute: why the learner thinks that a key is wrong")
    disputed_choice: int | None = Field(default=None, description="In a dispute: the option that the learner defends")
    disputed_answer: str | None = Field(default=None, description="In a dispute: what the learner typed as an answer")
    facts: list[str] = Field(default=[], description="What the writer was told beside the request, task and sources")
    images: list[str] = Field(default=[], description="The learner's pictures that it saw; by default the request's")
    figures: list[Figure] = Field(default=[], description="The material's pictures that it saw")
    tutoring: Tutoring | None = None
    passed: list[Passed] = []
    kept: dict[str, Any] = Field(default={}, description="The writer's own notes, for `revise`. No check reads them")


class Review(Record):
    artifact: AnyArtifact = Field(description="As it may be shown: with its verdict, bad questions out, claims marked")
    faults: list[Issue] = Field(default=[], description="What a revision should mend, the dropped questions included")
    unsupported_claims: list[str] = []
    suggestions: list[str] = []
    needs_more_research: bool = False
    reason: str | None = Field(default=None, description="In a dispute: why it was upheld, or why the key stands")
    answer_is_right: bool = Field(default=False, description="In a dispute: `disputed_answer` says what the key says")
    passed: list[Passed] = []
    key_citations: list[Citation] | None = Field(default=None, description="Set where a tutor's key passed the check")
