"""The real router, before agents that carry the real cards and only echo their task."""

import datetime as dt
from pathlib import Path

import studybus_services
from studybus.agents.agent import Agent
from studybus.agents.outcomes import Reply
from studybus.contracts.artifacts import Artifact
from studybus.contracts.tasks import BUILT_IN_TASKS
from studybus.testing import Harness
from studybus_services.router.agent import Router
from studybus_services.router.reading import Reader

MONDAY = dt.datetime(2026, 10, 26, 12, tzinfo=dt.UTC)
_READER = Reader()


class Echo(Agent):
    description = "Echoes its task."

    async def handle(self, ctx, task):
        return Reply(Artifact(kind="echo", title=self.name, text=task.model_dump_json()))


def echo(name):
    folder = Path(studybus_services.__file__).parent / name
    return type(name, (Echo,), {"name": name, "task": BUILT_IN_TASKS[name], "folder": staticmethod(lambda: folder)})()


class WarmRouter(Router):
    """Shares what was learnt from the cards between tests."""

    folder = Router.folder

    async def start(self):
        await super().start()
        self._reader = _READER


class Bench(Harness):
    def __init__(self, *services, router=WarmRouter, **options):
        super().__init__(router(), *map(echo, BUILT_IN_TASKS), *services, **options)

    async def say(self, text, **fields):
        return await self.ask(text, **{"thread": "t", "received": MONDAY} | fields)

    async def route(self, text, **fields):
        return steps_of(await self.say(text, **fields))


def steps_of(end):
    return [(step.agent, step.task) for step in end.steps]
