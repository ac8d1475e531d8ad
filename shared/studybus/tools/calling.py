"""Making one call: within its limits, in a span, and at most once unless the tool is repeatable."""

import asyncio
import logging
import uuid
from typing import Any, Literal

from pydantic import BaseModel, create_model

from studybus.agents.context import Context
from studybus.contracts.history import CLAIM_TOOL_CALL, ToolClaim
from studybus.contracts.library import Passage
from studybus.contracts.records import Record
from studybus.errors import Fatal, StudybusError
from studybus.models.turns import encodable
from studybus.models.visible import printable
from studybus.telemetry import mark_failed, span
from studybus.tools.settings import ToolSettings
from studybus.tools.tool import Arguments, Interrupted, Tool, ToolReply

log = logging.getLogger(__name__)
MOST_SOURCES = 24
_UNKNOWN = "It is not known whether it had its effect, and it will not be made again. Tell the learner to check."


class Called(Record):
    """How a call ended. It is plain data, so that the claim can keep it."""

    state: Literal["done", "failed", "denied", "unknown"]
    text: str
    sources: list[Passage] = []
    updates: list[tuple[str, dict[str, Any]]] = []

    def state_updates(self) -> list[BaseModel]:
        """Shared state is merged by the class's name, so a stand-in of that name serves."""
        return [create_model(name, __base__=Record).model_validate(fields) for name, fields in self.updates]


async def make_call(ctx: Context, tool: Tool, arguments: Arguments) -> Called:
    """Must be its hop's only call, with arguments from the stored envelope: the hop's number names the claim."""
    name = tool.spec.name
    with span(f"execute_tool {name}", {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}) as current:
        called = await (_bounded if tool.repeatable else _claimed)(ctx, tool, arguments)
        if called.state != "done":
            mark_failed(current, called.state)
        return called


def shortened(ctx: Context, text: str) -> str:
    most = ctx.settings.group(ToolSettings).tool_result_characters
    kept = printable(encodable(text[:most]))
    return kept if len(text) <= most else f"{kept}\n[cut short: {len(text) - most:,} more characters]"


async def _claimed(ctx: Context, tool: Tool, arguments: Arguments) -> Called:
    claim = ToolClaim(request=ctx.request.id, call=str(ctx.hop), claimant=uuid.uuid4().hex)
    answer = await ctx.call(CLAIM_TOOL_CALL, claim)
    if answer.result and not answer.granted:
        return Called.model_validate_json(answer.result)
    if not answer.granted:
        return Called(state="unknown", text=f"The call was cut off by a restart. {_UNKNOWN}")
    called = await _bounded(ctx, tool, arguments)
    await ctx.call(CLAIM_TOOL_CALL, claim.model_copy(update={"result": called.model_dump_json()}))
    return called


async def _bounded(ctx: Context, tool: Tool, arguments: Arguments) -> Called:
    seconds = tool.seconds or ctx.settings.group(ToolSettings).tool_seconds
    limit = asyncio.timeout(seconds)
    try:
        async with limit:
            return _done(ctx, await tool.run(ctx, arguments))
    except Fatal:
        raise
    except Exception as error:
        if limit.expired():
            cause = f"The tool did not answer within {seconds:g} seconds."
        elif isinstance(error, StudybusError):
            cause = error.message
        else:
            log.warning("The tool %s raised %s", tool.spec.name, type(error).__name__)
            cause = f"{type(error).__name__}: {error}"
        if not tool.repeatable and (limit.expired() or isinstance(error, Interrupted)):
            return Called(state="unknown", text=f"{shortened(ctx, cause)} {_UNKNOWN}")
        return Called(state="failed", text=shortened(ctx, cause))


def _done(ctx: Context, reply: ToolReply) -> Called:
    text, sources = shortened(ctx, reply.text), []
    room = ctx.settings.group(ToolSettings).tool_result_characters - len(text)
    for source in reply.sources[:MOST_SOURCES]:
        if room > 0:
            sources.append(source.model_copy(update={"text": printable(encodable(source.text[:room]))}))
            room -= len(source.text)
    updates = [(type(each).__name__, each.model_dump(mode="json", exclude_unset=True)) for each in reply.updates]
    return Called(state="done", text=text, sources=sources, updates=updates)
