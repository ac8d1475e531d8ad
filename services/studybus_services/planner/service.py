"""The plans that a learner is following: reading, ticking, refitting and dropping them."""

import asyncio
import datetime as dt
from collections.abc import Callable
from typing import Any

from studybus.agents.service import Service, answers
from studybus.contracts import planning
from studybus.contracts.library import OUTLINE, OutlineQuery
from studybus.contracts.reviewing import READINESS, Readiness, ReadinessQuery
from studybus.errors import Declined, NotFound, StudybusError, Unavailable
from studybus_services.planner import store
from studybus_services.planner.basis import check_exam_date, daily_minutes
from studybus_services.planner.markdown import with_text
from studybus_services.planner.refitting import informed, refit
from studybus_services.planner.store import Kept

WAIT_SECONDS = 2
"""Seconds. A plan is still made without the reviewer, and still shown without the library."""
_NO_SUCH_TASK = "None of your current plans has that task. Show the plan again: a refit may have replaced it."


class PlanKeeper(Service):
    name = "planner"
    tables = store.TABLES

    def __init__(self, clock: Callable[[], dt.datetime] = lambda: dt.datetime.now(dt.UTC)) -> None:
        self._clock = clock

    @answers(planning.CURRENT_PLANS)
    async def current(self, learner: str, query: planning.PlansQuery) -> planning.CurrentPlans:
        now = self._clock()

        async def shown(kept: Kept) -> planning.CurrentPlan | None:
            if not query.refit or not kept.fitted < kept.today(now) <= kept.plan.last_day:
                return kept.shown(now)
            try:
                return (await self._refit(learner, kept, now, {})).shown(now)
            except NotFound:
                return None  # It was dropped meanwhile.
            except Unavailable as error:
                return kept.shown(now).model_copy(update={"changes": [f"Not refitted yet. {error.message}"]})

        plans = await self.db.read(store.current, learner, now)
        chosen = (kept for kept in plans if query.course is None or kept.basis.course in (None, query.course))
        return planning.CurrentPlans(plans=[plan for plan in await asyncio.gather(*map(shown, chosen)) if plan])

    @answers(planning.TICK)
    async def tick(self, learner: str, tick: planning.Tick) -> planning.Ticked:
        now = self._clock()

        def ticked(kept: Kept) -> Kept:
            plan = kept.plan.model_copy(deep=True)
            for week in plan.weeks:
                for at, task in enumerate(week.tasks):
                    if task.id == tick.task:
                        week.tasks[at] = task.model_copy(update={"completed": tick.completed})
            return kept.model_copy(update={"plan": with_text(plan)})

        for kept in await self.db.read(store.current, learner, now):
            if any(task.id == tick.task for task in kept.plan.tasks):
                changed = await self.db.write(store.change, learner, kept.plan.id, now, ticked)
                if task := next((task for task in changed.plan.tasks if task.id == tick.task), None):
                    return planning.Ticked(task=task, plan=changed.shown(now))
        raise NotFound(_NO_SUCH_TASK)

    @answers(planning.REFIT)
    async def refit(self, learner: str, wish: planning.Refit) -> planning.CurrentPlan:
        now = self._clock()
        kept = store.choose(await self.db.read(store.current, learner, now), wish.plan)
        terms: dict[str, Any] = {}
        if wish.hours_per_day is not None:
            terms["minutes"] = daily_minutes(wish.hours_per_day)
        if wish.exam_date is not None:
            check_exam_date(wish.exam_date, kept.today(now))
            terms |= {"exam_date": wish.exam_date, "last_day": wish.exam_date - dt.timedelta(days=1)}
        elif kept.today(now) > kept.plan.last_day:
            raise Declined("The exam is today, so no day is left. If it has moved, give its date.", code="needs_input")
        return (await self._refit(learner, kept, now, terms)).shown(now)

    @answers(planning.DROP)
    async def drop(self, learner: str, drop: planning.Drop) -> planning.Dropped:
        return await self.db.write(store.drop, learner, drop.plan, drop.attempt, self._clock())

    async def readiness(self, learner: str, course: str | None) -> Readiness | None:
        try:
            return await self.host.call(READINESS, learner, ReadinessQuery(course=course), wait_seconds=WAIT_SECONDS)
        except StudybusError:
            return None

    async def _refit(self, learner: str, kept: Kept, now: dt.datetime, terms: dict[str, Any]) -> Kept:
        sections, readiness = kept.basis.syllabus, None
        if not sections:
            query = OutlineQuery(topic=kept.basis.topic, course=kept.basis.course)
            sections = (await self.host.call(OUTLINE, learner, query, wait_seconds=WAIT_SECONDS)).sections
            readiness = await self.readiness(learner, kept.basis.course)

        def refitted(latest: Kept) -> Kept:
            today = latest.today(now)
            wanted = informed(latest.basis, sections, readiness).model_copy(update=terms)
            plan, basis, changes = refit(latest.plan, latest.basis, wanted, sections, today)
            if not changes and latest.fitted == today:
                return latest
            return latest.model_copy(update={"plan": plan, "basis": basis, "changes": changes, "fitted": today})

        return await self.db.write(store.change, learner, kept.plan.id, now, refitted)
