"""Plans that live: what the planner keeps. A call that names no plan means the one current plan."""

import datetime as dt

from pydantic import Field, field_validator

from studybus.contracts.artifacts import Plan, PlanTask
from studybus.contracts.calls import Call
from studybus.contracts.records import Record
from studybus.contracts.requests import Step
from studybus.contracts.tasks import Phrase
from studybus.contracts.weekdays import DayOff, Hours, Weekday
from studybus.time_zones import known_zone


class CurrentPlan(Record):
    """A plan as it stands today. Its id is that of the artifact that began it."""

    plan: Plan
    series: str = Field(default="", description="Stays the same when a newer plan replaces this one")
    course: str | None = Field(default=None, description="None where it covers every course")
    topic: str | None = None
    timezone: str
    today: dt.date = Field(description="In the plan's time zone")
    revision: int = Field(default=0, description="Grows with each tick and refit")
    updated: dt.datetime
    changes: list[str] = Field(default=[], description="What a refit made today moved, added and dropped")
    exam: str | None = Field(default=None, description="The id of the remembered fact that holds its exam's date")
    own_minutes: int | None = Field(default=None, description="A day, where they were set for this plan alone")
    total_minutes: int | None = Field(default=None, description="A day, for all of the learner's plans together")
    days_off: list[str] = Field(default=[], description="Weekday names and ISO dates, the same for every plan")
    minutes_by_day: dict[str, int] = Field(default={}, description="The total on the days that have their own")
    skipped: list[str] = Field(default=[], description="What the learner asked to leave out")

    @property
    def exam_date(self) -> dt.date | None:
        return self.plan.exam_date

    @property
    def tasks_today(self) -> list[PlanTask]:
        return [task for task in self.plan.tasks if task.date == self.today]


class PlansQuery(Record):
    course: str | None = Field(default=None, description="Only that course's plans, and those over every course")
    refit: bool = Field(
        default=True,
        description="First refit each plan that has fallen behind, or whose terms or material have changed. "
        "That asks the library and the reviewer, so turn it off where only the exam dates matter",
    )
    timezone: str | None = Field(default=None, description="Where the learner is now; by default where they last were")

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        return None if name is None else known_zone(name)


class CurrentPlans(Record):
    """Those whose exam or last day has not passed, the soonest end first."""

    plans: list[CurrentPlan]


class Tick(Record):
    task: str = Field(description="A task's id, which is unique among the learner's plans")
    completed: bool = True


class Ticked(Record):
    task: PlanTask
    plan: CurrentPlan


class Refit(Record):
    plan: str | None = Field(default=None, description="A plan's id, or the start of it")
    hours_per_day: float | None = Field(default=None, ge=0.5, le=8, description="Changes this plan's daily time")
    total_hours: float | None = Field(default=None, ge=0.5, le=8, description="A day, for all plans to share")
    exam_date: dt.date | None = Field(default=None, description="Moves the exam")
    days_off: list[DayOff] | None = Field(default=None, max_length=400, description="Replaces them, for every plan")
    hours_by_weekday: dict[Weekday, Hours] | None = Field(default=None, description="Replaces them, for every plan")
    skip: list[Phrase] | None = Field(default=None, max_length=200, description="Replaces what this plan leaves out")


class WhichTask(Record):
    task: str


class Start(Record):
    """The request that sets a task's questions, or its mock exam."""

    text: str
    steps: list[Step]
    course: str | None = None


class Drop(Record):
    plan: str | None = Field(default=None, description="A plan's id, or the start of it")
    attempt: str | None = Field(default=None, description="The same on a repeat, so that no second plan is dropped")


class Dropped(Record):
    plan: str
    title: str


CURRENT_PLANS = Call("planner", "current", PlansQuery, CurrentPlans)
TICK = Call("planner", "tick", Tick, Ticked)
START = Call("planner", "start", WhichTask, Start)
REFIT = Call("planner", "refit", Refit, CurrentPlan)
DROP = Call("planner", "drop", Drop, Dropped)
