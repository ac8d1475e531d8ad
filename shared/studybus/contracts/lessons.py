"""What a tutor tells the reviewer of a lesson, and asks it about the learner."""

from pydantic import Field

from studybus.contracts.artifacts import Citation
from studybus.contracts.calls import Call
from studybus.contracts.records import Course, Id, Nothing, Record
from studybus.contracts.reviewing import Text, Zone


class LessonAnswer(Record):
    """It counts towards the first citation's section, and a wrong one becomes a card."""

    attempt: Id = Field(description="Sent again, it counts once")
    question: Text
    answer: Text = Field(description="The right answer")
    correct: bool
    citations: list[Citation] = []
    course: Course | None = None
    timezone: Zone = "UTC"


class MistakeQuery(Record):
    course: Course | None = None
    limit: int = Field(default=5, ge=1, le=40)


class Mistake(Record):
    question: str
    answer: str = Field(description="The right answer")
    chosen: str | None = Field(default=None, description="The option that the learner chose, where there were options")
    quiz: str | None = None
    number: int | None = None
    section: str | None = None


class Mistakes(Record):
    """What the learner got wrong at its latest try, the newest first."""

    mistakes: list[Mistake]


RECORD_LESSON_ANSWER = Call("reviewer", "lesson-answer", LessonAnswer, Nothing)
RECENT_MISTAKES = Call("reviewer", "mistakes", MistakeQuery, Mistakes)
