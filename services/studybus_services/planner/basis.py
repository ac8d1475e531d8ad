"""What a plan was computed from, which is kept beside it so that it can be computed again."""

import datetime as dt
from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from studybus.contracts.artifacts import PlanTask
from studybus.contracts.library import Section
from studybus.contracts.records import Record
from studybus.contracts.tasks import Level
from studybus.errors import Declined
from studybus.text.dates import spoken
from studybus.text.words import words

Activity = Literal["read", "practice", "review", "mock-exam"]
LONGEST_PLAN = 731


class Done(Record):
    activity: Activity
    date: dt.date
    covers: list[str]


class Basis(Record):
    series: str = Field(description="Task ids derive from it, and a plan that replaces another takes it over")
    course: str | None = None
    topic: str | None = None
    level: Level = "beginner"
    goals: list[str] = []
    first_day: dt.date
    last_day: dt.date
    exam_date: dt.date | None = None
    minutes: int = Field(description="A day")
    syllabus: list[Section] = Field(default=[], description="A model's, where the material lacks the topic")
    outline: str = Field(default="", description="A digest of the sections, to notice a changed document")
    lesson_words: int | None = Field(default=None, description="Kept, so that a refit cuts the same lessons")
    weak: list[str] = Field(default=[], description="Section keys")
    strong: list[str] = []
    covers: dict[str, list[str]] = Field(default={}, description="By task id: a reading's spans, else lesson keys")
    earlier: list[Done] = Field(default=[], description="What was ticked in the plans that this one replaced")

    def is_on(self, course: str | None, topic: str | None) -> bool:
        return self.course == course and words(self.topic or "") == words(topic or "")

    def work_done(self, tasks: Iterable[PlanTask]) -> list[Done]:
        """What was done earlier, and those of `tasks` that are ticked."""
        ticked = (task for task in tasks if task.completed)
        return [*self.earlier, *(Done(activity=t.activity, date=t.date, covers=self.covers[t.id]) for t in ticked)]


def daily_minutes(hours: float) -> int:
    """Rounded down, but not by the error of a fraction such as 50 / 60."""
    return int(hours * 60 + 0.25)


def check_exam_date(exam_date: dt.date, today: dt.date) -> None:
    if exam_date < today:
        question = f"{spoken(exam_date)} has passed. When is your exam?"
    elif exam_date == today:
        question = "An exam today leaves no day to plan. Is it on another day, or would you like a one-day plan?"
    elif (exam_date - today).days > LONGEST_PLAN:
        question = f"{spoken(exam_date)} is more than two years away. Is the year right? If so, give a nearer goal."
    else:
        return
    raise Declined(question, code="needs_input")
