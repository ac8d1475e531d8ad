"""Answers, cards and readiness: what the reviewer keeps. A `course` of None means all of them."""

import datetime as dt
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, AliasChoices, ConfigDict, Field, StringConstraints, model_validator

from studybus.contracts.artifacts import Artifact, Citation, MarkPoint, Quiz, QuizQuestion
from studybus.contracts.calls import Call
from studybus.contracts.records import Course, Id, Input, Nothing, Record
from studybus.time_zones import known_zone

Zone = Annotated[str, StringConstraints(max_length=64), AfterValidator(known_zone)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]
Rating = Literal["again", "hard", "good", "easy"]
Standing = Literal["untested", "weak", "strong"]
Level = Literal["untested", "unsure", "weak", "fading", "strong"]
Progress = Literal["not-started", "started", "done"]


class ReviewerTask(Input):
    action: Literal["review", "make-cards", "dispute", "grade"] = Field(
        default="review",
        description="review: what is due and the weak topics; make-cards: flashcards on the topic. "
        "grade: marks an answer. dispute needs the id of a quiz, so it cannot be chosen from a learner's words",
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
    choice: Text = Field(description="An option's text or letter (always a position), or the typed answer")
    attempt: Id = Field(description="Sent again for the same question, it counts once")
    timezone: Zone = "UTC"


class Score(Record):
    """Each question counts by its first answer, and a withdrawn one not at all."""

    correct: int
    answered: int
    total: int
    marks: float = 0
    out_of: int = 0
    unmarked: int = Field(default=0, description="How many of those answered wait to be marked")


class Answered(Record):
    number: int
    correct: bool | None = Field(description="Whether it has full marks. None until it is marked")
    chosen_index: int | None = Field(description="None for a written answer")
    answer_index: int
    answer: str = Field(description="The right answer as text. Empty until an exam is handed in")
    explanation: str
    citations: list[Citation] = []
    withdrawn: bool = False
    given: str | None = Field(default=None, description="What was typed")
    marks: float | None = None
    out_of: int = 1
    scheme: list[MarkPoint] = []
    remarks: str = Field(default="", description="Plain text on this answer, one remark a line")
    card_state: Literal["active", "paused"] | None = Field(default=None, description="Of the question's card, if any")
    claimable: bool = Field(
        default=False, description="Whether it was marked wrong, and the learner may give themselves its marks"
    )


class Graded(Answered):
    quiz: str
    attempt: str
    card: str | None = Field(default=None, description="The id of the card that holds this question, if one does")
    score: Score


class QuizRef(Record):
    quiz: Id


class Sitting(QuizRef):
    timezone: Zone = "UTC"


class OwnMark(Sitting):
    """What the learner gives their own written answer, or their own name for a gap's key."""

    number: int
    marks: float = Field(ge=0)


class Sealed(Record):
    """A timed exam with its keys, under the id that its artifact will have."""

    quiz: Quiz
    course: str | None = None


class Clock(Record):
    minutes: int
    ends: dt.datetime | None = Field(description="None until it is opened or first answered")
    seconds_left: float
    handed_in: bool


class SectionMarks(Record):
    document: str | None
    section: str | None
    marks: float
    out_of: int


class Heard(Record):
    """The latest ruling on a question."""

    number: int
    outcome: Literal["upheld", "rejected", "undecided"]
    text: str
    notices: list[str] = []
    pending: bool = Field(default=False, description="Whether it waits for the teacher")
    at: dt.datetime | None = Field(default=None, description="When a teacher's ruling reached the member")


class Assignment(Record):
    """A teacher's quiz for a class. From `progress` on, the fields are a member's own."""

    model_config = ConfigDict(serialize_by_alias=True)

    course: str = Field(serialization_alias="class", validation_alias=AliasChoices("class", "course"))
    class_id: str = ""
    quiz: str
    title: str
    state: Literal["draft", "assigned", "withdrawn"] = "assigned"
    questions: int
    minutes: int | None = None
    created: dt.datetime
    due: dt.datetime | None = None
    disputes: int = Field(default=0, description="In the teacher's list: those that wait for a ruling")
    to_mark: int = Field(default=0, description="In the teacher's list: written answers that wait for marks")
    progress: Progress | None = Field(default=None, description="None for the teacher")
    marks: float = 0
    out_of: int = 0
    unmarked: int = 0
    late: bool = Field(default=False, description="Whether an answer that counts was given after `due`")
    overdue: bool = Field(default=False, description="Whether `due` has passed, and it is not done")
    rulings: list[Heard] = Field(default=[], description="The teacher's, by question")


class QuizState(Record):
    quiz: str
    answers: list[Answered] = Field(description="The first answer to each question so far; in an exam, the latest")
    withdrawn: list[int] = Field(description="The numbers of the questions whose dispute was upheld")
    score: Score
    clock: Clock | None = Field(default=None, description="Set for a timed exam")
    sections: list[SectionMarks] = Field(default=[], description="The marks so far, the worst section first")
    rulings: list[Heard] = []
    questions: list[QuizQuestion] = Field(default=[], description="An exam's, with their keys, once it is handed in")
    model_marks: bool = Field(default=False, description="Whether a model is there to mark written answers")
    assignment: Assignment | None = Field(default=None, description="Set where a teacher assigned it")

    @property
    def is_hidden(self) -> bool:
        """Whether it is an exam that has not been handed in."""
        return self.clock is not None and not self.clock.handed_in


class Ruling(Artifact):
    """The outcome of a dispute."""

    kind: Literal["ruling"] = "ruling"
    quiz: str
    number: int
    outcome: Literal["upheld", "rejected", "undecided"]
    score: Score
    pending: bool = Field(default=False, description="Whether it waits for the teacher")


class Grade(Artifact):
    """A written answer, graded. `ungraded` counts for nothing yet: the learner judges, or the exam goes on."""

    kind: Literal["grade"] = "grade"
    outcome: Literal["correct", "partial", "incorrect", "ungraded"]
    expected: str
    missing: list[str] = []
    mistakes: list[str] = []
    remarks: str = Field(default="", description="`missing` and `mistakes` as plain text, one remark a line")
    marks: float | None = None
    out_of: int = 1
    scheme: list[MarkPoint] = Field(default=[], description="To mark it by, where it is ungraded")
    held: bool = Field(default=False, description="Whether it is kept, to be marked later")
    by_teacher: bool = Field(default=False, description="Whether it is the teacher who will mark it")


class Card(Record):
    id: str
    front: str
    back: str
    due: dt.date = Field(description="The learner's day on which it comes up next, exams taken into account")
    course: str | None = None
    citations: list[Citation] = []
    origin: Literal["mistake", "topic", "hand", "import"] = "hand"
    suspended: bool = False
    reviews: int = 0
    lapses: int = 0
    recall: float | None = Field(default=None, description="The predicted chance of recalling it now; None if new")
    notice: str = Field(default="", description="Set where its document has been corrected and no longer says this")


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


class Schedule(Record):
    """Where a card stood in another program, in the terms of FSRS."""

    due: dt.date
    seen: dt.date
    stability: float = Field(gt=0, le=36500)
    difficulty: float = Field(ge=1, le=10)


class ImportedCard(Record):
    name: str = Field(description="The same each time that the file is read")
    front: Text
    back: Text
    suspended: bool = False
    reviews: int = Field(default=0, ge=0, le=1_000_000)
    lapses: int = Field(default=0, ge=0, le=1_000_000)
    schedule: Schedule | None = None


class CardBatch(Record):
    order: Id = Field(description="Sent again, it gives the same counts")
    cards: list[ImportedCard] = Field(max_length=400)
    course: Course | None = None
    timezone: Zone = "UTC"


class Imported(Record):
    added: int
    known: int = Field(description="Those that were there already, and are left as they are")
    notices: list[str] = Field(default=[], description="What was left out, and why")


class ReadinessQuery(Record):
    course: Course | None = None
    timezone: Zone = "UTC"
    forecast: bool = Field(default=False, description="Whether to look up the exams, and forecast for them")


class SectionReadiness(Record):
    document: str
    section: str | None = Field(description="As in a passage")
    course: str | None = None
    first_page: int | None = None
    words: int = 0
    standing: Standing
    answered: int = Field(default=0, description="Quiz questions and cards that were tried, each counted once")
    correct: int = Field(default=0, description="Those right at the first try of the latest day that they were tried")
    level: Level = Field(default="untested", description="`unsure` stands as untested, and `fading` as weak")
    mastery: float | None = Field(default=None, description="The estimated share of it that is known today")
    last_tried: dt.date | None = None
    exam_date: dt.date | None = None
    forecast: float | None = Field(default=None, description="`mastery` on `exam_date`, with no more study")

    @property
    def heading(self) -> str:
        """Its own heading, or the document's name for text under none."""
        return self.section.rsplit(" > ", 1)[-1] if self.section else self.document


class Readiness(Record):
    """Every section of the material as it is now, in reading order."""

    sections: list[SectionReadiness]
    tested: float = Field(default=0, description="The share of the material, by length, that has any answer")
    mastery: float | None = Field(default=None, description="Over that share")
    exam_date: dt.date | None = Field(default=None, description="The soonest")
    forecast: float | None = Field(default=None, description="Over the tested sections of that exam")
    next: list[SectionReadiness] = Field(default=[], description="What to be quizzed on next")

    @property
    def weakest(self) -> list[SectionReadiness]:
        """The weak sections, the worst first."""
        weak = (section for section in self.sections if section.standing == "weak")
        return sorted(weak, key=lambda section: (section.correct + 1) / (section.answered + 2))


ANSWER = Call("reviewer", "answer", Attempt, Graded)
QUIZ_STATE = Call("reviewer", "quiz", QuizRef, QuizState)
SEAL = Call("reviewer", "seal", Sealed, Nothing)
FORGET_EXAM = Call("reviewer", "forget-exam", QuizRef, Nothing)
"""Deletes what is kept of an exam whose thread is to go, but for its marked answers and their cards."""
OPEN_QUIZ = Call("reviewer", "open-quiz", Sitting, QuizState)
HAND_IN = Call("reviewer", "hand-in", Sitting, QuizState)
MARK_OWN = Call("reviewer", "mark-own", OwnMark, QuizState)
IMPORT_CARDS = Call("reviewer", "import-cards", CardBatch, Imported)
LIST_CARDS = Call("reviewer", "cards", CardQuery, Cards)
GET_CARD = Call("reviewer", "card", CardRef, Card)
ADD_CARD = Call("reviewer", "add-card", NewCard, Card)
EDIT_CARD = Call("reviewer", "edit-card", CardEdit, Card)
DELETE_CARD = Call("reviewer", "delete-card", CardRef, Nothing)
REVIEW_CARD = Call("reviewer", "review-card", CardReview, Card)
READINESS = Call("reviewer", "readiness", ReadinessQuery, Readiness)
