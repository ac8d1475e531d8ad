"""The plans that the learner is following. To make one, send a request."""

import datetime as dt

from fastapi import APIRouter
from pydantic import Field
from starlette.responses import Response

from studybus.contracts.planning import CurrentPlan, CurrentPlans, Ticked
from studybus.contracts.records import Id, Input
from studybus_services.gateway.downloads import download
from studybus_services.gateway.state import Bus, InCourse

router = APIRouter(tags=["plans"])


class Completion(Input):
    completed: bool


class NewTerms(Input):
    hours_per_day: float | None = Field(default=None, ge=0.5, le=8)
    exam_date: dt.date | None = None


@router.get("/plans")
async def list_plans(bus: Bus, course: InCourse = None) -> CurrentPlans:
    return CurrentPlans(plans=await bus.plans.current(course))


@router.post("/plans/{plan}/refit")
async def refit_plan(plan: Id, body: NewTerms, bus: Bus) -> CurrentPlan:
    """Fits what is left to the days, results and material as they are now."""
    return await bus.plans.refit(plan, hours_per_day=body.hours_per_day, exam_date=body.exam_date)


@router.delete("/plans/{plan}", status_code=204)
async def drop_plan(plan: Id, bus: Bus) -> None:
    await bus.plans.drop(plan)


@router.patch("/tasks/{task}")
async def tick_task(task: Id, body: Completion, bus: Bus) -> Ticked:
    return await bus.plans.tick(task, completed=body.completed)


@router.get("/exports/calendar", response_class=Response)
async def export_calendar(bus: Bus, course: InCourse = None) -> Response:
    return download(await bus.plans.calendar(course), "studybus.ics", "text/calendar")
