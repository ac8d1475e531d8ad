"""`bus.plans`: the plans that the learner is following. To make one, ask the planner."""

import asyncio
import datetime as dt
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from pydantic import ValidationError

from studybus.contracts import planning
from studybus.contracts.artifacts import AnyArtifact
from studybus.contracts.records import describe
from studybus.errors import Invalid, NotFound, Unavailable

if TYPE_CHECKING:
    from studybus.client.client import Client


class Plans:
    """A `plan` is a plan's id or the start of it, and may be left out where there is only one."""

    def __init__(self, bus: "Client") -> None:
        self._bus = bus

    async def current(self, course: str | None = None, *, timezone: str | None = None) -> list[planning.CurrentPlan]:
        """The soonest exam first, each refitted if it has fallen behind or its terms have changed.

        Today is that of `timezone`, and by default that of where the learner last was.
        """
        try:
            query = planning.PlansQuery(course=course, timezone=timezone)
        except ValidationError as error:
            raise Invalid(f"That is not valid: {describe(error)}.") from None
        return (await self._bus.call(planning.CURRENT_PLANS, query)).plans

    async def find(self, artifact: str) -> planning.CurrentPlan | None:
        """The current plan that an artifact began, whether or not its thread is still there."""
        return next((each for each in await self.current() if each.plan.id == artifact), None)

    async def as_it_stands(self, artifact: str) -> AnyArtifact:
        """Any artifact, but a current plan with its ticks and refits. Also a quiz that a teacher has assigned."""
        try:
            made = await self._bus.artifact(artifact)
        except NotFound:
            if assigned := await self._bus.assignments.find(artifact):
                return assigned.quiz
            with suppress(Unavailable):
                if current := await self.find(artifact):
                    return current.plan
            raise
        current = await self.find(artifact) if made.kind == "plan" else None
        return current.plan if current else made

    async def start(self, task: str) -> planning.Start:
        """What to ask for to get a task's questions or its mock exam: `bus.ask(**dict(start))`."""
        return await self._bus.call(planning.START, planning.WhichTask(task=task))

    async def tick(self, task: str, *, completed: bool = True) -> planning.Ticked:
        return await self._bus.call(planning.TICK, planning.Tick(task=task, completed=completed))

    async def refit(
        self,
        plan: str | None = None,
        *,
        hours_per_day: float | None = None,
        exam_date: dt.date | None = None,
        total_hours: float | None = None,
        days_off: Sequence[str | dt.date] | None = None,
        hours_by_weekday: Mapping[str, float] | None = None,
        skip: Sequence[str] | None = None,
    ) -> planning.CurrentPlan:
        """Fits what is left to the days, results and material as they are now. `changes` says what that took."""
        terms = {"hours_per_day": hours_per_day, "exam_date": exam_date, "total_hours": total_hours}
        lists = {"days_off": days_off, "hours_by_weekday": hours_by_weekday, "skip": skip}
        try:
            wish = planning.Refit.model_validate({"plan": plan, **terms, **lists})
        except ValidationError as error:
            raise Invalid(f"The plan cannot be refitted so: {describe(error)}.") from None
        return await self._bus.call(planning.REFIT, wish)

    async def drop(self, plan: str | None = None) -> planning.Dropped:
        return await self._bus.call(planning.DROP, planning.Drop(plan=plan, attempt=uuid.uuid4().hex))

    async def calendar(self, course: str | None = None) -> bytes:
        """The current plans as an iCalendar file."""
        from studybus.exports.calendar import calendar

        if not (plans := await self.current(course)):
            raise NotFound("You have no current plan to export. Ask for one first.")
        return await asyncio.to_thread(calendar, plans)
