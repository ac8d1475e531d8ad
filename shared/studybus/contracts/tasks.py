"""What each built-in agent can be asked to do. With no `topic`, the whole course is meant."""

import datetime as dt
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from studybus.contracts.artifacts import Form as Form
from studybus.contracts.records import Input
from studybus.contracts.reviewing import ReviewerTask
from studybus.contracts.weekdays import DayOff, Hours, Weekday

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]
Level = Literal["beginner", "basics", "intermediate", "advanced"]


class TutorTask(Input):
    topic: Phrase | None = Field(default=None, description="A topic, or the learner's question in full")
    approach: Literal["plain", "analogy", "step-by-step", "technical", "hints", "lesson", "feedback"] = Field(
        default="plain",
        description="hints: help towards an answer without giving it; lesson: teach by asking, one question at a time; "
        "feedback: mark the learner's own answer or essay",
    )
    work: str | None = Field(
        default=None, min_length=1, max_length=40_000, description="The learner's own answer, working or essay"
    )
    follow_up: Literal["more", "example", "simpler", "mistake"] | None = Field(
        default=None,
        description="Where the learner follows up on the topic: more of it, another example, in simpler words, "
        "or why their answer to a quiz question was wrong",
    )
    number: int | None = Field(default=None, ge=1, description="mistake: the question of the thread's quiz, from 1")


class QuizTask(Input):
    topic: Phrase | None = None
    count: int = Field(default=5, ge=1, le=40)
    difficulty: Literal["easy", "medium", "hard", "mixed"] = "medium"
    focus: list[Phrase] = Field(default=[], max_length=20, description="Parts of the topic to ask about most")
    forms: list[Form] = Field(
        default=[],
        max_length=200,
        description="By default choice alone, or a mix in a timed exam. Repeats of a form count as its share",
    )
    minutes: int | None = Field(default=None, ge=1, le=240, description="Makes it a timed exam of this length")
    document: Phrase | None = Field(default=None, description="Ask from this document alone: its exact name, or its id")
    sections: list[str] = Field(
        default=[], max_length=200, description="Ask from these alone, each exactly as the outline gives it"
    )


class PlannerTask(Input):
    topic: Phrase | None = None
    days: int | None = Field(default=None, ge=1, le=366, description="14 unless this or exam_date is given")
    exam_date: dt.date | None = None
    hours_per_day: float = Field(default=1, ge=0.5, le=8)
    level: Level = "beginner"
    goals: list[Phrase] = Field(default=[], max_length=20)
    days_off: list[DayOff] = Field(default=[], max_length=400, description="Weekday names and dates, for every plan")
    hours_by_weekday: dict[Weekday, Hours] = Field(default={}, description="The total for all plans on those days")
    skip: list[Phrase] = Field(default=[], max_length=20, description="Sections or documents to leave out")
    message: Phrase | None = Field(
        default=None,
        description="The learner's own words, which the planner reads itself: to make, see or change a plan, or to "
        "give, ask for, move or forget an exam's date",
    )

    @model_validator(mode="after")
    def _one_end(self) -> Self:
        if self.days is not None and self.exam_date is not None:
            raise ValueError("give days or exam_date, not both")
        return self


class AnalystTask(Input):
    topic: Phrase | None = None
    content: str | None = Field(default=None, min_length=1, description="Pasted text to analyse instead of a topic")
    style: Literal["summary", "key-points", "deep-analysis", "study-notes", "formula-sheet"] = "summary"
    focus: Phrase | None = Field(default=None, description="A subject within the topic to dwell on, and no manner")
    length: Literal["brief", "moderate", "detailed"] = "moderate"

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if self.topic is not None and self.content is not None:
            raise ValueError("give topic or content, not both")
        return self


class ResearcherTask(Input):
    topic: Phrase | None = None
    form: Literal["report", "brief"] = "report"


class ChatTask(Input):
    message: str | None = Field(default=None, description="What the learner said; by default the request's text")


BUILT_IN_TASKS: dict[str, type[Input]] = {
    "tutor": TutorTask,
    "quiz": QuizTask,
    "planner": PlannerTask,
    "analyst": AnalystTask,
    "researcher": ResearcherTask,
    "reviewer": ReviewerTask,
    "chat": ChatTask,
}
