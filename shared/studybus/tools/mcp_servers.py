"""The MCP servers that the settings name, and their tools. The SDK is loaded only if there are any."""

import asyncio
import json
import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, StringConstraints, field_validator, model_validator

from studybus.contracts.records import Input
from studybus.errors import Failed
from studybus.models.options import Address
from studybus.settings import Settings, SettingsGroup
from studybus.text.decoding import decode
from studybus.tools.tool import Tool

_FRESH_SECONDS = 300
_DOWN_SECONDS = 30


class McpServer(Input):
    """An entry as other MCP hosts write it, with two fields of our own."""

    model_config = ConfigDict(hide_input_in_errors=True)

    type: Literal["stdio", "http", "streamable-http"] | None = None
    command: str | None = None
    args: list[str] = []
    env: dict[str, str] = Field(default={}, repr=False)
    cwd: str | None = None
    url: Address | None = Field(default=None, repr=False)
    headers: dict[str, str] = Field(default={}, repr=False)
    without_approval: list[str] = Field(default=[], description="Tools that run unasked; * for all")
    seconds: float | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either command or url")
        return self


class McpSettings(SettingsGroup):
    mcp_servers: dict[Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,24}$")], McpServer] = {}
    mcp_connect_seconds: float = Field(default=15, gt=0)

    @field_validator("mcp_servers", mode="before")
    @classmethod
    def _read(cls, given: str) -> Any:
        try:
            servers = json.loads(
                given if given.startswith(("{", "[")) else decode(Path(given).expanduser().read_bytes())
            )
        except OSError as error:
            raise ValueError(f"give JSON, or the path of a JSON file ({error.strerror})") from None
        except (json.JSONDecodeError, RecursionError) as error:
            raise ValueError(f"not valid JSON: {error}") from None
        return servers.get("mcpServers", servers) if isinstance(servers, dict) else servers


@dataclass(frozen=True)
class Listing:
    tools: list[Tool]
    notices: list[str]


class McpServers:
    """Remembers each server's tools, or that it is down, so that few requests wait for one."""

    def __init__(self, settings: Settings) -> None:
        self._options = settings.group(McpSettings)
        self._known: dict[str, tuple[float, Listing]] = {}
        self._asking = {name: asyncio.Lock() for name in self._options.mcp_servers}

    async def listing(self) -> Listing:
        found = await asyncio.gather(*map(self._of, self._options.mcp_servers))
        return Listing([tool for each in found for tool in each.tools], [n for each in found for n in each.notices])

    async def _of(self, name: str) -> Listing:
        if name in self._known and self._asking[name].locked():
            return self._known[name][1]  # One request is enough to wait for a server that may hang.
        async with self._asking[name]:
            if name not in self._known or self._known[name][0] < time.monotonic():
                listing = await self._ask(name)
                self._known[name] = (time.monotonic() + (_FRESH_SECONDS if listing.tools else _DOWN_SECONDS), listing)
            return self._known[name][1]

    async def _ask(self, name: str) -> Listing:
        await asyncio.to_thread(import_module, "studybus.tools.mcp_client")  # It takes about a second.
        from studybus.tools.mcp_client import Connector

        try:
            return await Connector(name, self._options.mcp_servers[name], self._options.mcp_connect_seconds).listing()
        except Failed as error:
            return Listing([], [f"{error.message} Its tools were not offered."])
