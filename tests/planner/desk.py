"""A learner with the real planner, library and critic, on a clock that the test moves."""

import contextlib
import datetime as dt

from studybus.agents.service import Service, answers
from studybus.contracts.history import LIST_FACTS
from studybus.contracts.planning import CURRENT_PLANS, TICK, PlansQuery, Tick
from studybus.contracts.records import Nothing
from studybus.contracts.reviewing import READINESS, Readiness, SectionReadiness
from studybus.testing import Harness
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.planner.agent import Planner
from tests.support.material import KEYWORDS_ONLY, add_text

EVENING = dt.datetime(2026, 10, 27, 3, tzinfo=dt.UTC)  # 26 October, 20:00, in Los Angeles
EXAM = dt.date(2026, 11, 7)


def notes(*subjects):
    def body(subject):
        lines = (f"Finding {n} about {subject} was recorded with care by the survey team." for n in range(130))
        return " ".join(lines)

    return "# Geology\n\n" + "\n\n".join(f"## {subject}\n\n{body(subject)}" for subject in subjects)


class Results(Service):
    name = "reviewer"
    weak = ()

    @answers(READINESS)
    async def readiness(self, learner, query):
        rows = [SectionReadiness(document="rocks.md", section=f"Geology > {n}", standing="weak") for n in self.weak]
        return Readiness(sections=rows)


class Desk:
    now = EVENING

    async def ask(self, text=None, id=None, **task):
        fields = {"received": self.now, "timezone": "America/Los_Angeles"} | ({"id": id} if id else {})
        return await self.harness.ask(text, steps=[{"agent": "planner", **task}], **fields)

    async def plan(self, text=None, **task):
        finished = await self.ask(text, **task)
        assert finished.status == "done", finished.error
        return finished.artifacts[0]

    async def call(self, call, question, learner="me"):
        return await self.harness.call(call, learner, question)

    async def current(self, learner="me"):
        return (await self.call(CURRENT_PLANS, PlansQuery(), learner)).plans

    async def say(self, text, **fields):
        """What the learner is told."""
        finished = await self.ask(message=text, **fields)
        if finished.error:
            return f"{finished.error.code}: {finished.error.message}"
        (made,) = finished.artifacts
        return " ".join(made.notices) if made.kind == "plan" else made.text

    async def terms(self):
        """Each plan's days to its exam, and its most minutes a day."""
        plans = await self.current()
        return [(each.exam_date and (each.exam_date - each.today).days, each.plan.minutes_per_day) for each in plans]

    async def tasks(self):
        return [task for each in await self.current() for task in each.plan.tasks]

    async def tick(self, *tasks):
        for task in tasks:
            await self.call(TICK, Tick(task=task.id))

    async def memory(self):
        return sorted(fact.text for fact in (await self.call(LIST_FACTS, Nothing())).facts)

    def wait(self, days):
        self.now += dt.timedelta(days=days)


@contextlib.asynccontextmanager
async def opened(model=None, reviewer=True, rocks=True):
    desk = Desk()
    desk.results, desk.planner = Results(), Planner(lambda: desk.now)
    services = [Library(), Critic(), desk.planner, *([desk.results] if reviewer else [])]
    async with Harness(*services, model=model, settings=KEYWORDS_ONLY) as desk.harness:
        if rocks:
            await add_text(desk.harness, "rocks.md", notes("Basalt", "Granite", "Marble", "Shale"))
        yield desk
