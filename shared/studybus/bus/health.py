"""A process's /healthz, /readyz and /metrics. They run on its event loop, so a stuck loop fails them."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import Field

from studybus.bus import metrics
from studybus.errors import Unavailable
from studybus.settings import SettingsGroup

_READY_SECONDS = 3


class HealthSettings(SettingsGroup):
    health_host: str = "127.0.0.1"
    health_port: int | None = Field(default=None, ge=1, le=65535)


async def serve_health(settings: HealthSettings, ready: Callable[[], Awaitable[None]]) -> asyncio.Server:
    """`ready` raises Unavailable, with the cause."""

    async def fault() -> str | None:
        # A database that hangs must not take the metrics down with it.
        try:
            await asyncio.wait_for(ready(), _READY_SECONDS)
        except TimeoutError:
            return "The bus or a database is slow to answer."
        except Unavailable as error:
            return error.message
        return None

    async def respond(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, EOFError, asyncio.LimitOverrunError):
            match (await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), 5)).split(maxsplit=2)[1:2]:
                case [b"/metrics"]:
                    metrics.ready.set(await fault() is None)
                    status, body = "200 OK", generate_latest()
                case [b"/healthz"]:
                    status, body = "200 OK", b"alive\n"
                case [b"/readyz"]:
                    status, body = "200 OK", b"ready\n"
                    if cause := await fault():
                        status, body = "503 Unavailable", f"not ready\n{cause}\n".encode()
                case _:
                    status, body = "404 Not Found", b""
            head = f"HTTP/1.1 {status}\r\nContent-Type: {CONTENT_TYPE_PLAIN_0_0_4}\r\nContent-Length: {len(body)}\r\n"
            writer.write(f"{head}Connection: close\r\n\r\n".encode() + body)
            await writer.drain()

    return await asyncio.start_server(respond, settings.health_host, settings.health_port)
