"""The real router, before agents that carry the real cards and only echo their task."""

import datetime as dt
from pathlib import Path

from pydantic import BaseModel

import studybus_services
from studybus.agents.agent import Agent
from studybus.agents.outcomes import Reply
from studybus.contracts.artifacts import Artifact
from studybus.contracts.tasks import BUILT_IN_TASKS
from studybus.testing import Harness
from studybus_services.router.agent import Router
from studybus_services.router.offline.classifier import Classifier

MONDAY = dt.datetime(2026, 10, 26, 12, tzinfo=dt.UTC)
_CLASSIFIER = Classifier()


class Echo(Agent):
    description = "Echoes its task."

    async def handle(self, ctx, task):
        return Reply(Artifact(kind="echo", title=self.name, text=task.model_dump_json()))


def echo(name):
    folder = Path(studybus_services.__file__).parent / name
    return type(name, (Echo,), {"name": name, "task": BUILT_IN_TASKS[name], "folder": staticmethod(lambda: folder)})()


class Deadline(BaseModel):
    exam_date: dt.date


class Countdown(Echo):
    name, task = "countdown", Deadline
    description = "Starts a countdown to a date."
    examples = ("Start a countdown to Friday", "Countdown until 3 May")


class WarmRouter(Router):
    """Shares what was learnt from the cards between tests."""

    folder = Router.folder

    async def start(self):
        await super().start()
        self._classifier = _CLASSIFIER


class Bench(Harness):
    def __init__(self, *services, router=WarmRouter, **options):
        super().__init__(router(), *map(echo, BUILT_IN_TASKS), *services, **options)

    async def say(self, text, **fields):
        return await self.ask(text, **{"thread": "t", "received": MONDAY} | fields)

    async def route(self, text, **fields):
        return steps_of(await self.say(text, **fields))


def steps_of(end):
    return [(step.agent, step.task) for step in end.steps]


def plan(message, **fields):
    return "planner", {"message": message} | fields
