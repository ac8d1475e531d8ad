"""Plans that live: what the planner keeps. A call that names no plan means the one current plan."""

import datetime as dt

from pydantic import Field

from studybus.contracts.artifacts import Plan, PlanTask
from studybus.contracts.calls import Call
from studybus.contracts.records import Record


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
        description="First refit each plan that was last fitted on an earlier day. That asks the library and the "
        "reviewer, so turn it off where only the exam dates matter",
    )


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
    hours_per_day: float | None = Field(default=None, ge=0.5, le=8, description="Changes the daily time")
    exam_date: dt.date | None = Field(default=None, description="Moves the exam")


class Drop(Record):
    plan: str | None = Field(default=None, description="A plan's id, or the start of it")
    attempt: str | None = Field(default=None, description="The same on a repeat, so that no second plan is dropped")


class Dropped(Record):
    plan: str
    title: str


CURRENT_PLANS = Call("planner", "current", PlansQuery, CurrentPlans)
TICK = Call("planner", "tick", Tick, Ticked)
REFIT = Call("planner", "refit", Refit, CurrentPlan)
DROP = Call("planner", "drop", Drop, Dropped)
