"""Answers, cards and readiness: what the reviewer keeps. A `course` of None means all of them."""

import datetime as dt
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from studybus.contracts.artifacts import Artifact, Citation
from studybus.contracts.calls import Call
from studybus.contracts.records import Course, Id, Input, Nothing, Record
from studybus.time_zones import known_zone

Zone = Annotated[str, StringConstraints(max_length=64), AfterValidator(known_zone)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]
Rating = Literal["again", "hard", "good", "easy"]
Standing = Literal["untested", "weak", "strong"]


class ReviewerTask(Input):
    action: Literal["review", "make-cards", "dispute", "grade"] = Field(
        default="review",
        description="review: what is due and the weak topics; make-cards: flashcards on the topic. "
        "dispute and grade need the id of a quiz or a card, so they cannot be chosen from a learner's words",
    )
    topic: Text | None = None
    count: int = Field(default=10, ge=1, le=40, description="How many cards to make")
    quiz: Id | None = Field(default=None, description="dispute, grade: the id of a quiz artifact")
    number: int | None = Field(default=None, ge=1, description="dispute, grade: that quiz's question, from 1")
    card: Id | None = Field(default=None, description="grade: the id of a card, instead of a quiz's question")
    objection: Text | None = Field(default=None, description="dispute: why the key is wrong")
    choice: Text | None = Field(default=None, description="dispute: the option defended; by default the one chosen")
    answer: Text | None = Field(default=None, description="grade: the learner's answer, in their own words")

    @model_validator(mode="after")
    def _has_its_ids(self) -> Self:
        names_question = self.quiz is not None and self.number is not None
        if self.action == "dispute" and not names_question:
            raise ValueError("a dispute needs quiz and number")
        if self.action == "grade" and (self.answer is None or names_question == (self.card is not None)):
            raise ValueError("grading needs answer, and either card or quiz and number")
        return self


class Attempt(Record):
    quiz: Id
    number: int = Field(description="The question, from 1")
    choice: Text = Field(description="The option's text, or a letter, which always means a position")
    attempt: Id = Field(description="Sent again for the same question, it counts once")
    timezone: Zone = "UTC"


class Score(Record):
    """Each question counts by its first answer, and a withdrawn one not at all."""

    correct: int
    answered: int
    total: int


class Answered(Record):
    number: int
    correct: bool
    chosen_index: int | None = Field(description="None for a written answer")
    answer_index: int
    answer: str = Field(description="The right option's text")
    explanation: str
    citations: list[Citation] = []
    withdrawn: bool = False


class Graded(Answered):
    quiz: str
    attempt: str
    card: str | None = Field(default=None, description="The id of the card that holds this question, if one does")
    score: Score


class QuizRef(Record):
    quiz: Id


class QuizState(Record):
    quiz: str
    answers: list[Answered] = Field(description="The first answer to each question answered so far")
    withdrawn: list[int] = Field(description="The numbers of the questions whose dispute was upheld")
    score: Score


class Ruling(Artifact):
    """The outcome of a dispute."""

    kind: Literal["ruling"] = "ruling"
    quiz: str
    number: int
    outcome: Literal["upheld", "rejected", "undecided"]
    score: Score


class Grade(Artifact):
    """A written answer, graded. `ungraded` is recorded nowhere: the learner is shown the source, and judges."""

    kind: Literal["grade"] = "grade"
    outcome: Literal["correct", "partial", "incorrect", "ungraded"]
    expected: str
    missing: list[str] = []
    mistakes: list[str] = []


class Card(Record):
    id: str
    front: str
    back: str
    due: dt.date = Field(description="The learner's day on which it comes up next, exams taken into account")
    course: str | None = None
    citations: list[Citation] = []
    origin: Literal["mistake", "topic", "hand"] = "hand"
    suspended: bool = False
    reviews: int = 0
    lapses: int = 0
    recall: float | None = Field(default=None, description="The predicted chance of recalling it now; None if new")


class CardQuery(Record):
    due: bool = Field(default=False, description="Only today's, new ones first, and then the longest overdue")
    course: Course | None = None
    timezone: Zone = "UTC"
    limit: int = Field(default=200, ge=1, le=1000)
    offset: int = Field(default=0, ge=0)


class Cards(Record):
    cards: list[Card] = Field(description="Fewer than the limit where more would not fit a message")
    total: int = Field(description="How many match, on all pages")


class NewCard(Record):
    """A front that the course already has gives that card, unchanged."""

    front: Text
    back: Text
    course: Course | None = None
    timezone: Zone = "UTC"


class CardRef(Record):
    id: Id = Field(description="A card's id, or at least its first four characters")
    timezone: Zone = "UTC"


class CardEdit(CardRef):
    """None leaves a field as it is."""

    front: Text | None = None
    back: Text | None = None
    suspended: bool | None = None


class CardReview(CardRef):
    rating: Rating
    attempt: Id = Field(description="Sent again for the same card, it counts once")


class ReadinessQuery(Record):
    course: Course | None = None


class SectionReadiness(Record):
    document: str
    section: str | None = Field(description="As in a passage")
    course: str | None = None
    first_page: int | None = None
    words: int = 0
    standing: Standing
    answered: int = Field(default=0, description="Quiz questions and cards that were tried, each counted once")
    correct: int = Field(default=0, description="Those right at the first try of the latest day that they were tried")

    @property
    def heading(self) -> str:
        """Its own heading, or the document's name for text under none."""
        return self.section.rsplit(" > ", 1)[-1] if self.section else self.document


class Readiness(Record):
    """Every section of the material as it is now, in reading order."""

    sections: list[SectionReadiness]

    @property
    def weakest(self) -> list[SectionReadiness]:
        """The weak sections, the worst first."""
        weak = (section for section in self.sections if section.standing == "weak")
        return sorted(weak, key=lambda section: (section.correct + 1) / (section.answered + 2))


ANSWER = Call("reviewer", "answer", Attempt, Graded)
QUIZ_STATE = Call("reviewer", "quiz", QuizRef, QuizState)
LIST_CARDS = Call("reviewer", "cards", CardQuery, Cards)
GET_CARD = Call("reviewer", "card", CardRef, Card)
ADD_CARD = Call("reviewer", "add-card", NewCard, Card)
EDIT_CARD = Call("reviewer", "edit-card", CardEdit, Card)
DELETE_CARD = Call("reviewer", "delete-card", CardRef, Nothing)
REVIEW_CARD = Call("reviewer", "review-card", CardReview, Card)
READINESS = Call("reviewer", "readiness", ReadinessQuery, Readiness)
