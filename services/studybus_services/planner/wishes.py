"""What a learner wants of the planner. Both engines read their words into this, and a typed step gives it directly."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Literal

from studybus.contracts.tasks import PlannerTask
from studybus.text.exam_dates import ExamSaid
from studybus.text.study_times import StudyTime
from studybus_services.planner.basis import whole_minutes

Ask = Literal["make", "redo", "change", "drop", "see-plan", "what-next", "exam-date", "exam-scope"]
"""Any statement is a "change". A "what-next" is answered from a plan where there is one, and else makes one."""


@dataclass
class Wishes:
    asks: Ask = "change"
    subject: str = ""
    """Of the plan that is meant, where no exam names it."""
    exams: list[ExamSaid] = field(default_factory=list)
    time: StudyTime = field(default_factory=StudyTime)
    days: int | None = None
    start: dt.date | None = None
    shown_days: list[str] = field(default_factory=list)
    """The weekdays or dates that a question is about."""
    skip: list[str] = field(default_factory=list)
    restore: list[str] = field(default_factory=list)
    hard: list[str] = field(default_factory=list)
    unkept: list[str] = field(default_factory=list)
    """Wishes that no plan can hold, in the learner's words."""
    question: str | None = None

    @property
    def changes_terms(self) -> bool:
        about_plan = self.start or self.skip or self.restore or self.hard
        return bool(about_plan or self.time != StudyTime() or any(exam.is_news for exam in self.exams))


def with_fields(wishes: Wishes, task: PlannerTask, *, dates_too: bool) -> Wishes:
    """A step's fields overrule its words. A router's dates and minutes are only its own reading of those words."""
    wishes.skip += task.skip
    wishes.time.by_day |= {day: whole_minutes(hours) for day, hours in task.hours_by_weekday.items()}
    wishes.time.by_day |= {str(day): 0 for day in task.days_off}
    if dates_too:
        wishes.days = task.days or wishes.days
        if task.exam_date:
            wishes.exams = [ExamSaid(date=task.exam_date)]
        if "hours_per_day" in task.model_fields_set:
            wishes.time.minutes, wishes.time.is_total = whole_minutes(task.hours_per_day), False
    return wishes
