"""Small agents that do one thing to the runtime. `studybus serve tests.support.agents:Slow` runs one apart."""

import asyncio
import os
import uuid
from pathlib import Path

from pydantic import BaseModel

from studybus import Agent, Artifact, Continue, Delegate, Reply
from studybus.agents.outcomes import AskApproval
from studybus.contracts.events import Action
from studybus.models.engine import Prompt


class Anything(BaseModel):
    text: str = "hello"
    size: int = 0
    gate: str | None = None


def note(text):
    return Reply(Artifact(kind="note", title="Note", text=text))


def step(agent, **task):
    return [{"agent": agent, **task}]


class Echo(Agent[Anything]):
    name, description, task = "echo", "Says it back", Anything

    async def handle(self, ctx, task):
        return note(task.text + "x" * task.size)


class Recaller(Echo):
    name = "recaller"

    async def handle(self, ctx, task):
        return note(f"{[turn.artifacts[0].text for turn in ctx.turns]} {ctx.request.timezone}")


class Asker(Echo):
    name = "asker"

    async def handle(self, ctx, task):
        return note(await ctx.model.text(Prompt("Answer.", task.text)))


class Searcher(Echo):
    name = "searcher"

    async def handle(self, ctx, task):
        return note(f"{len((await ctx.library.search(task.text)).hits)} hits")


class Slow(Echo):
    """Marks each run in the folder `gate`, and waits for a file `open` there. Its output differs on each run."""

    name = "slow"

    async def handle(self, ctx, task):
        run = uuid.uuid4().hex
        (Path(task.gate) / f"run-{run}").touch()
        while not (Path(task.gate) / "open").exists():
            await asyncio.sleep(0.02)
        return note(run)


class Ping(Echo):
    """Asks the model, then always delegates, passing on whatever the model said as the task."""

    name, may_delegate_to = "ping", ("pong",)

    async def handle(self, ctx, task):
        said = await ctx.model.text(Prompt("Answer.", "Well?"), stream=False)
        task = {"text": said, "depth": 0, "limits": {"depth": 99}, "Studybus-Depth": 0}
        return Delegate(self.may_delegate_to[0], task, then=self.returned)

    async def returned(self, ctx, task):
        return note("came back")


class Pong(Ping):
    name, may_delegate_to = "pong", ("ping",)


class Buggy(Echo):
    name, runs = "buggy", 0

    async def handle(self, ctx, task):
        self.runs += 1
        if self.runs <= task.size:
            raise KeyError(task.text)
        return note("mended")


class Deadly(Echo):
    name = "deadly"

    async def handle(self, ctx, task):
        os._exit(1)


class Endless(Echo):
    name = "endless"

    async def handle(self, ctx, task):
        return Continue(self.handle)


class Careful(Echo):
    name = "careful"

    async def handle(self, ctx, task):
        return AskApproval(Action(kind="tool", name="send", arguments={"text": task.text}), then=self.decided)

    async def decided(self, ctx, task):
        return note(f"{ctx.decision.approved} {ctx.decision.action.arguments['text']}")
