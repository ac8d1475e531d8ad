"""Talking to one MCP server. Each call has a connection of its own, so no learner meets another's session."""

import asyncio
import json
import os
import re
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import Any, TextIO, TypeVar

import httpx2
from jsonschema import Draft202012Validator
from jsonschema.exceptions import SchemaError, best_match
from jsonschema.validators import validator_for
from mcp import Client, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from referencing import Registry
from referencing.exceptions import Unresolvable

from studybus.agents.context import Context
from studybus.contracts.records import derived_id, is_id
from studybus.errors import Failed, Invalid
from studybus.models.engine import ToolSpec
from studybus.tools.mcp_servers import Listing, McpServer
from studybus.tools.tool import Arguments, Interrupted, Tool, ToolReply

Value = TypeVar("Value")
_MOST_TOOLS = 64
_DESCRIPTION_CHARACTERS = 2000
_SCHEMA_CHARACTERS = 20_000
_NOT_AT_THE_TOP = ("oneOf", "anyOf", "allOf", "$schema")
"""Claude refuses a whole request over one such schema. The arguments are still held to all of it."""
_FIELD = re.compile(r"[A-Za-z0-9_.-]{1,64}")
"""Claude refuses a request over any other name of a field, too."""
_REFUSALS = (types.INVALID_REQUEST, types.METHOD_NOT_FOUND, types.INVALID_PARAMS)


class Connector:
    def __init__(self, name: str, server: McpServer, connect_seconds: float) -> None:
        self._name = name
        self._server = server
        self._connect_seconds = connect_seconds

    async def listing(self) -> Listing:
        try:
            listed = await self._connected(_list_tools, sys.stderr, self._connect_seconds)
        except Interrupted:
            raise Failed(f"The MCP server {self._name} did not list its tools.") from None
        tools = [tool for each in listed[:_MOST_TOOLS] if (tool := self._tool(each))]
        left_out = f"The MCP server {self._name} has tools that were not offered: too many, or with unusable schemas."
        return Listing(tools, [left_out] if len(tools) < len(listed) else [])

    def _tool(self, listed: types.Tool) -> Tool | None:
        schema = listed.input_schema
        try:
            kind = validator_for(schema, Draft202012Validator)
            kind.check_schema(schema)
        except (SchemaError, TypeError):
            return None
        if len(json.dumps(schema)) > _SCHEMA_CHARACTERS or not all(map(_FIELD.fullmatch, schema.get("properties", ()))):
            return None
        validator = kind(schema, registry=Registry())  # An empty registry fetches no remote reference.

        def check(arguments: Arguments) -> Arguments:
            try:
                fault = best_match(validator.iter_errors(arguments))
            except (Unresolvable, RecursionError, re.error):
                raise Invalid("The tool's own schema cannot be read.") from None
            if fault:
                raise Invalid(f"The arguments are not valid: {fault.json_path}: {fault.message[:300]}.")
            return arguments

        async def run(_ctx: Context, arguments: Arguments) -> ToolReply:
            # What a server logs of a call may hold the learner's words.
            with open(os.devnull, "w") as nowhere:  # noqa: ASYNC230
                return _reply(await self._connected(lambda client: client.call_tool(listed.name, arguments), nowhere))

        spec = ToolSpec(
            name=_offered_name(self._name, listed.name),
            description=(listed.description or listed.name)[:_DESCRIPTION_CHARACTERS],
            parameters={key: part for key, part in schema.items() if key not in _NOT_AT_THE_TOP} | {"type": "object"},
        )
        # A server's own word that a tool is harmless counts for nothing.
        asks = {"*", listed.name}.isdisjoint(self._server.without_approval)
        return Tool(
            spec=spec, check=check, run=run, repeatable=False, needs_approval=asks, seconds=self._server.seconds
        )

    async def _connected(
        self, work: Callable[[Client], Awaitable[Value]], log: TextIO, seconds: float | None = None
    ) -> Value:
        """Raises Interrupted once `work` has begun, and Failed where it is certain that nothing was done."""
        begun, done = False, list[Value]()
        try:
            async with AsyncExitStack() as stack, asyncio.timeout(self._connect_seconds) as limit:
                client = await stack.enter_async_context(Client(await self._transport(stack, log)))
                limit.reschedule(seconds and asyncio.get_running_loop().time() + seconds)
                begun = True
                done.append(await work(client))
        except Exception as error:
            if done:
                return done[0]  # Only the goodbye failed.
            cause = _innermost(error)
            if not begun:
                raise Failed(f"The MCP server {self._name} cannot be reached ({type(cause).__name__}).") from None
            if isinstance(cause, MCPError) and cause.code in _REFUSALS:
                raise Failed(f"The MCP server {self._name} refused: {cause.message[:300]}") from None
            raise Interrupted(f"The MCP server {self._name} broke off ({type(cause).__name__}).") from None
        return done[0]

    async def _transport(self, stack: AsyncExitStack, log: TextIO) -> Any:
        server = self._server
        if server.url:
            http = await asyncio.to_thread(httpx2.AsyncClient, headers=server.headers, timeout=None)
            return streamable_http_client(server.url, http_client=await stack.enter_async_context(http))
        command = StdioServerParameters(command=server.command or "", args=server.args, env=server.env, cwd=server.cwd)
        return stdio_client(command, errlog=log)


async def _list_tools(client: Client) -> list[types.Tool]:
    page = await client.list_tools()
    listed = list(page.tools)
    while page.next_cursor and len(listed) <= _MOST_TOOLS:
        page = await client.list_tools(cursor=page.next_cursor)
        listed += page.tools
    return listed


def _offered_name(server: str, tool: str) -> str:
    name = f"{server}__{tool}"
    return name if is_id(name) else f"{re.sub(r'[^A-Za-z0-9_-]', '_', name)[:55]}_{derived_id(tool)[:8]}"


def _reply(result: types.CallToolResult) -> ToolReply:
    text = "\n".join(map(_text_of, result.content))
    if not text and result.structured_content is not None:
        text = json.dumps(result.structured_content, ensure_ascii=False)
    if result.is_error:
        raise Failed(text or "The tool failed.")
    return ToolReply(text or "Done.")


def _text_of(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
    return f"[{block.type} left out]"


def _innermost(error: BaseException) -> BaseException:
    return _innermost(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
