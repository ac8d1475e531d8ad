"""The calls that any NATS client may make on `studybus.v1.calls.<learner>.<call>`. They answer as HTTP does."""

import base64
from typing import Annotated, Self

from pydantic import AfterValidator, AwareDatetime, Field, model_validator

from studybus.contracts.documents import Added, DocumentList, DocumentName, Role
from studybus.contracts.history import Thread, Threads
from studybus.contracts.library import Found
from studybus.contracts.planning import CurrentPlans, Ticked
from studybus.contracts.records import Course, Id, Input, Record
from studybus.contracts.reviewing import Card, Cards, Graded, QuizState, Rating, Text, Zone

MOST_PARTS = 2000


def decoded(text: str) -> bytes:
    """Some encoders break their lines."""
    return base64.b64decode("".join(text.split()), validate=True)


def _in_base64(text: str) -> str:
    try:
        decoded(text)
    except ValueError:
        raise ValueError("it is not base64") from None
    return text


Base64 = Annotated[str, AfterValidator(_in_base64), Field(json_schema_extra={"contentEncoding": "base64"})]


class InCourse(Input):
    course: Course | None = Field(default=None, description="By default, every course")


class InZone(Input):
    timezone: Zone | None = Field(default=None, description="The IANA zone that days are counted in")


class NewPart(Input):
    """Keeps a piece of a file that is too large for one message."""

    base64: Base64


class Part(Record):
    part: str = Field(description="For `parts`. It is kept for a day")


class NewDocument(Input):
    """Adds a document, and answers once it is searchable. It needs one of `text`, `base64` and `parts`."""

    name: DocumentName = Field(description="The file's name, whose ending tells its format")
    text: str | None = None
    base64: Base64 | None = None
    parts: list[Id] | None = Field(default=None, min_length=1, max_length=MOST_PARTS, description="In order")
    course: Course | None = None
    role: Role | None = Field(default=None, description="By default it is guessed")

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        if sum(each is not None for each in (self.text, self.base64, self.parts)) != 1:
            raise ValueError("give exactly one of text, base64 and parts")
        return self


class WhichDocuments(InCourse):
    """Lists the documents."""


class Query(InCourse):
    """Finds passages, the best first."""

    query: Text
    limit: int = Field(default=8, ge=1, le=50)


class WhichThreads(Input):
    """Lists the threads, the latest first."""

    limit: int = Field(default=50, ge=1, le=500)
    before: AwareDatetime | None = Field(default=None, description="The `updated` of the page before's last thread")

    @model_validator(mode="after")
    def _is_a_threads_time(self) -> Self:
        if self.before and not 1970 <= self.before.year < 9999:
            raise ValueError("before: give the `updated` of a thread")
        return self


class WhichThread(Input):
    """Gives a thread's requests and their outcomes, the oldest first."""

    thread: Id
    offset: int = Field(default=0, ge=0, description="How many exchanges to pass over")


class ThreadPage(Thread):
    total: int = Field(description="How many exchanges it has. Those that would not fit the message are left out")


class GivenAnswer(InZone):
    """Answers a quiz's question."""

    quiz: Id
    number: int = Field(ge=1, le=1000)
    choice: Text = Field(description="A letter, which always means a position, an option's text, or a typed answer")
    attempt: Id = Field(description="Sent again with the same one, it counts once")


class WhichExam(InZone):
    """Ends a timed exam, and gives its marks."""

    quiz: Id


class WhichCards(InCourse, InZone):
    """Lists the cards."""

    due: bool = Field(default=False, description="Only today's, in the order to go through them")
    limit: int = Field(default=200, ge=1, le=1000)
    offset: int = Field(default=0, ge=0, le=1_000_000)


class GivenRating(InZone):
    """Records how well a card was recalled."""

    card: Id
    rating: Rating
    attempt: Id = Field(description="Sent again with the same one, it counts once")


class WhichPlans(InCourse, InZone):
    """Lists the current plans, the soonest exam first."""


class GivenTick(Input):
    """Ticks a plan's task, or takes the tick back."""

    task: Id
    completed: bool = True


PUBLIC_CALLS: dict[str, tuple[type[Input], type[Record]]] = {
    "add-document": (NewDocument, Added),
    "upload-part": (NewPart, Part),
    "list-documents": (WhichDocuments, DocumentList),
    "search": (Query, Found),
    "list-threads": (WhichThreads, Threads),
    "get-thread": (WhichThread, ThreadPage),
    "answer": (GivenAnswer, Graded),
    "hand-in": (WhichExam, QuizState),
    "list-cards": (WhichCards, Cards),
    "review-card": (GivenRating, Card),
    "list-plans": (WhichPlans, CurrentPlans),
    "tick-task": (GivenTick, Ticked),
}
"""Each one's body and reply."""
