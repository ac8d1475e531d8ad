"""The plans that the learner is following. To make one, send a request."""

import datetime as dt

from fastapi import APIRouter
from pydantic import Field
from starlette.responses import Response

from studybus.contracts.planning import CurrentPlan, CurrentPlans, Start, Ticked
from studybus.contracts.records import Id, Input
from studybus.contracts.tasks import Phrase
from studybus.contracts.weekdays import DayOff, Hours, Weekday
from studybus_services.gateway.downloads import download
from studybus_services.gateway.state import Bus, InCourse

router = APIRouter(tags=["plans"])


class Completion(Input):
    completed: bool


class NewTerms(Input):
    hours_per_day: float | None = Field(default=None, ge=0.5, le=8)
    exam_date: dt.date | None = None
    total_hours: float | None = Field(default=None, ge=0.5, le=8, description="A day, for all plans to share")
    days_off: list[DayOff] | None = Field(default=None, max_length=400, description="Replaces them, for every plan")
    hours_by_weekday: dict[Weekday, Hours] | None = Field(default=None, description="Replaces them, for every plan")
    skip: list[Phrase] | None = Field(default=None, max_length=200, description="Replaces what this plan leaves out")


@router.get("/plans")
async def list_plans(bus: Bus, course: InCourse = None, timezone: str | None = None) -> CurrentPlans:
    return CurrentPlans(plans=await bus.plans.current(course, timezone=timezone))


@router.post("/plans/{plan}/refit")
async def refit_plan(plan: Id, body: NewTerms, bus: Bus) -> CurrentPlan:
    """Fits what is left to the days, results and material as they are now."""
    return await bus.plans.refit(plan, **dict(body))


@router.delete("/plans/{plan}", status_code=204)
async def drop_plan(plan: Id, bus: Bus) -> None:
    await bus.plans.drop(plan)


@router.patch("/tasks/{task}")
async def tick_task(task: Id, body: Completion, bus: Bus) -> Ticked:
    return await bus.plans.tick(task, completed=body.completed)


@router.get("/tasks/{task}/start")
async def start_task(task: Id, bus: Bus) -> Start:
    """The request to send for a task's questions, or for its mock exam."""
    return await bus.plans.start(task)


@router.get("/exports/calendar", response_class=Response)
async def export_calendar(bus: Bus, course: InCourse = None) -> Response:
    return download(await bus.plans.calendar(course), "studybus.ics", "text/calendar")
