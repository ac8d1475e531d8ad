"""What a plan was computed from, which is kept beside it so that it can be computed again."""

import datetime as dt
from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from studybus.contracts.agenda import Agenda
from studybus.contracts.artifacts import PlanTask
from studybus.contracts.courses import course_key
from studybus.contracts.library import Section
from studybus.contracts.records import Record
from studybus.contracts.tasks import Level
from studybus.errors import Declined
from studybus.text.dates import spoken
from studybus.text.words import words

Activity = Literal["read", "practice", "review", "mock-exam"]
LONGEST_PLAN = 731
DEFAULT_MINUTES = 60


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
    start: dt.date | None = Field(default=None, description="Where the learner wants no task before a later day")
    last_day: dt.date
    exam: str | None = Field(default=None, description="The id of the fact that holds its exam's date")
    exam_date: dt.date | None = Field(default=None, description="As that fact was when the plan was last fitted")
    exam_forgotten: bool = False
    has_length: bool = Field(default=False, description="Whether the learner asked for this many days, with no exam")
    time: Agenda | None = Field(default=None, description="The study time, likewise. None in a plan of release 0.1.0")
    own: int | None = Field(default=None, description="Minutes a day that were set for this plan alone")
    minutes: int = Field(default=DEFAULT_MINUTES, description="The most that it gets on a day")
    room: dict[dt.date, int] = Field(default={}, description="Its minutes on the days when it gets fewer")
    syllabus: list[Section] = Field(default=[], description="A model's, where the material lacks the topic")
    outline: str = Field(default="", description="A digest of the sections, to notice a changed document")
    library: str = Field(default="", description="A digest of the documents, to notice that without reading them")
    skip: list[str] = Field(default=[], description="What the learner wants left out, by name")
    hard: list[str] = Field(default=[], description="What they say that they are weak on, by name")
    left_out: list[str] = Field(default=[], description="Keys of the sections that are skipped, or hold no subject")
    unexamined: list[str] = Field(default=[], description="Headings that the syllabus leaves out")
    barren: list[str] = Field(default=[], description="Keys of the sections that yield no questions")
    first: list[str] = Field(default=[], description="Keys of the sections that `hard` names")
    shelved: list[PlanTask] = Field(default=[], description="Ticked, but after the last day or of a deleted document")
    words: int | None = Field(default=None, description="Of its material. A little needs little of a shared day")
    lesson_words: int | None = Field(default=None, description="Kept, so that a refit cuts the same lessons")
    weak: list[str] = Field(default=[], description="Section keys")
    strong: list[str] = []
    covers: dict[str, list[str]] = Field(default={}, description="By task id: a reading's spans, else lesson keys")
    earlier: list[Done] = Field(default=[], description="What was ticked in the plans that this one replaced")

    def is_on(self, course: str | None, topic: str | None) -> bool:
        return course_key(self.course) == course_key(course) and words(self.topic or "") == words(topic or "")

    def runs_on(self, date: dt.date) -> bool:
        return max(self.first_day, self.start or self.first_day) <= date <= self.last_day

    def room_on(self, date: dt.date) -> int:
        return self.room.get(date, self.minutes) if self.runs_on(date) else 0

    def days_from(self, today: dt.date) -> list[dt.date]:
        return [today + dt.timedelta(days=ahead) for ahead in range((self.last_day - today).days + 1)]

    def work_done(self, tasks: Iterable[PlanTask]) -> list[Done]:
        """What was done earlier or shelved, and those of `tasks` that are ticked."""
        ticked = (task for task in (*self.shelved, *tasks) if task.completed)
        return [*self.earlier, *(Done(activity=t.activity, date=t.date, covers=self.covers[t.id]) for t in ticked)]


def whole_minutes(hours: float) -> int:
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
