"""`bus.plans`: the plans that the learner is following. To make one, ask the planner."""

import asyncio
import datetime as dt
import uuid
from typing import TYPE_CHECKING

from pydantic import ValidationError

from studybus.contracts import planning
from studybus.contracts.records import describe
from studybus.errors import Invalid, NotFound

if TYPE_CHECKING:
    from studybus.client.client import Client


class Plans:
    """A `plan` is a plan's id or the start of it, and may be left out where there is only one."""

    def __init__(self, bus: "Client") -> None:
        self._bus = bus

    async def current(self, course: str | None = None) -> list[planning.CurrentPlan]:
        """The soonest exam first. On the first reading of a day, a plan that has fallen behind is refitted."""
        return (await self._bus.call(planning.CURRENT_PLANS, planning.PlansQuery(course=course))).plans

    async def tick(self, task: str, *, completed: bool = True) -> planning.Ticked:
        return await self._bus.call(planning.TICK, planning.Tick(task=task, completed=completed))

    async def refit(
        self, plan: str | None = None, *, hours_per_day: float | None = None, exam_date: dt.date | None = None
    ) -> planning.CurrentPlan:
        """Fits what is left to the days, results and material as they are now. `changes` says what that took."""
        try:
            wish = planning.Refit(plan=plan, hours_per_day=hours_per_day, exam_date=exam_date)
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
