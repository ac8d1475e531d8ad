"""A Model over a real engine, as an agent would hold it."""

import asyncio
import contextlib

from pydantic import BaseModel

from studybus.contracts.envelope import Limits
from studybus.contracts.records import Usage
from studybus.errors import NotFound
from studybus.models.choice import engine_for
from studybus.models.engine import Message, Prompt, ToolResult, ToolSpec
from studybus.models.meter import Meter
from studybus.models.model import Model
from studybus.settings import Settings

PROMPT = Prompt(system="You teach.", user="What is ATP?")
SEARCH = ToolSpec(name="search", description="Searches.", parameters={"properties": {"query": {"type": "string"}}})


class Card(BaseModel):
    front: str
    back: str


class Caller:
    def __init__(self, env, engine=None, limits=None):
        settings = Settings.load({"STUDYBUS_MODEL_RETRY_SECONDS": "0", "STUDYBUS_MODEL_NOTICE_SECONDS": "600", **env})
        self.engine = engine or engine_for(settings)
        self.meter = Meter(limits or Limits(model_calls=10_000), Usage())
        self.model = Model(self.engine, self.meter, self, settings)
        self.drafts = []
        self.awaited = []
        self.notices = []
        self.pictures = {}

    @property
    def shown(self):
        return "".join(self.drafts[-1])

    def new_draft(self):
        self.drafts.append(deltas := [])

        async def send(text):
            deltas.append(text)

        return send

    async def waiting(self, on):
        self.awaited.append(on)

    def notice(self, text):
        self.notices.append(text)

    async def picture(self, picture):
        if picture.upload not in self.pictures:
            raise NotFound("It is gone.")
        return self.pictures[picture.upload]


@contextlib.asynccontextmanager
async def calling(server, **env):
    async with server:
        caller = Caller(server.env | env)
        try:
            yield caller
        finally:
            await caller.engine.close()


def answered(completion, text):
    """The turns that follow a reply with tool calls, through JSON as between hops."""
    results = [ToolResult(call=call.id, text=text) for call in completion.message.tool_calls]
    return [
        Message.model_validate_json(completion.message.model_dump_json()),
        Message(role="user", tool_results=results),
    ]


async def until(holds):
    async with asyncio.timeout(60):
        while not holds():
            await asyncio.sleep(0.005)
