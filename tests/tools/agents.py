"""An agent with a tool of each sort. `studybus serve tests.tools.agents:Clerk` runs it apart."""

import asyncio
import itertools
from pathlib import Path

from pydantic import BaseModel

from studybus import Artifact, Context, Failed, Prompt, Reply, ToolCall, ToolReply, ToolUser, tool
from studybus.models.engine import Message

_ids = itertools.count()


class Tally(BaseModel):
    total: int = 0
    label: str = "unset"


class Errand(BaseModel):
    text: str = "Do it."


def call(name, /, **arguments):
    return ToolCall(id=f"call{next(_ids)}", name=name, arguments=arguments)


def calls(*each):
    return Message(role="assistant", tool_calls=list(each))


def results(model, turn=-1):
    """What the tools told the model, as of that call."""
    return [result for message in model.requests[turn].later for result in message.tool_results]


def tool_events(events):
    return [(event.name, event.state) for event in events if event.type == "tool"]


def sent(home):
    outbox = Path(home) / "outbox"
    return outbox.read_text().splitlines() if outbox.exists() else []


@tool(repeatable=True)
def say(text: str, times: int = 1) -> str:
    """Says it back."""
    return text * times


@tool(repeatable=True, seconds=0.05)
async def misbehave(how: str) -> None:
    """Goes wrong."""
    if how == "hang":
        await asyncio.Event().wait()
    raise Failed("No luck.") if how == "fail" else KeyError("bug")


@tool
async def count(ctx: Context, amount: int) -> ToolReply:
    """Adds to the tally."""
    return ToolReply("Counted.", updates=[Tally(total=ctx.state(Tally).total + amount)])


@tool(needs_approval=True)
async def send(ctx: Context, text: str, to: str = "teacher") -> str:
    """Sends a message. It stays in the call while the home folder has a file `hold`."""
    ctx.settings.home.mkdir(exist_ok=True)
    with (ctx.settings.home / "outbox").open("a") as outbox:
        print(f"{to}: {text}", file=outbox)
    while (ctx.settings.home / "hold").exists():
        await asyncio.sleep(0.02)
    return "Sent."


class Clerk(ToolUser[Errand]):
    name, description, task = "clerk", "Runs errands", Errand
    tools = (say, misbehave, count, send)

    async def handle(self, ctx, task):
        return await self.use_tools(ctx, task, Prompt("Run the errand.", task.text), then=self.answered)

    async def answered(self, ctx, task, answer):
        return Reply(Artifact(kind="note", title=str(ctx.state(Tally).total), text=answer.text))
