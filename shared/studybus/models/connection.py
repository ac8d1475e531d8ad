"""What both engines need of an HTTP connection: a client made on first use, timeouts, and failures in words."""

import asyncio
import ipaddress
import math
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Generic, TypeVar
from urllib.parse import urlsplit

from pydantic import SecretStr

from studybus.errors import ModelRejected
from studybus.models.engine import AttemptFailed
from studybus.models.visible import printable

Client = TypeVar("Client")
CONNECT_SECONDS = 20
_QUOTED_CHARACTERS = 300


class OnFirstUse(Generic[Client]):
    """Imports and certificates take a second or two, so they load in a thread, once, whoever is cancelled."""

    def __init__(self, make: Callable[[], Client]) -> None:
        self._make = make
        self._making: asyncio.Task[Client] | None = None

    async def get(self) -> Client:
        if self._making is None:
            self._making = asyncio.create_task(asyncio.to_thread(self._make))
        return self._making.result() if self._making.done() else await asyncio.shield(self._making)

    async def release(self) -> Client | None:
        """The client to close, if one was made."""
        making, self._making = self._making, None
        if making is None:
            return None
        await asyncio.wait([making])
        return None if making.cancelled() or making.exception() else making.result()


@asynccontextmanager
async def timeouts(first_seconds: float, idle_seconds: float) -> AsyncIterator[Callable[[], None]]:
    """Yields what to call at each sign of life. The first may take `first_seconds`, and each next `idle_seconds`."""
    loop, begun = asyncio.get_running_loop(), False
    timeout = asyncio.timeout(first_seconds)
    renewed = -math.inf

    def alive() -> None:
        nonlocal begun, renewed
        # A timer for every token would be a large part of a call's CPU.
        if (now := loop.time()) - renewed > idle_seconds / 100 and not timeout.expired():
            begun, renewed = True, now
            timeout.reschedule(now + idle_seconds)

    try:
        async with timeout:
            yield alive
    except TimeoutError:
        if not timeout.expired():
            raise
        if begun:
            cause = f"it fell silent for {idle_seconds:g} seconds (STUDYBUS_MODEL_IDLE_SECONDS)"
        else:
            cause = f"it did not begin within {first_seconds:g} seconds (STUDYBUS_MODEL_FIRST_TOKEN_SECONDS)"
        raise AttemptFailed(cause, retry=begun, code="timeout") from None


def passing_failure(status: int, headers: Mapping[str, str]) -> AttemptFailed | None:
    """The failure for a status that may be gone on the next attempt."""
    if status == 429:
        cause, code = "its rate limit was reached", "rate_limited"
    elif status in (503, 529):
        cause, code = "its server is overloaded", "overloaded"
    elif status in (408, 409) or status >= 500:
        cause, code = f"its server failed with status {status}", "server_error"
    else:
        return None
    try:
        seconds = float(headers.get("retry-after", ""))
    except ValueError:
        return AttemptFailed(cause, code=code)
    return AttemptFailed(cause, code=code, retry_after=seconds if seconds >= 0 else None)


def header_value(key: SecretStr, setting: str) -> str:
    value = key.get_secret_value()
    if not (value.isascii() and value.isprintable()):
        raise ModelRejected(f"{setting} holds a character that no key has. Copy the key again.")
    return value


def quoted(said: object, key: SecretStr | None) -> str:
    """A server's own words, fit to show."""
    words = " ".join(printable(str(said or "no reason given")).split())
    if key and len(key.get_secret_value()) >= 8:
        words = words.replace(key.get_secret_value(), "[key]")
    return words[:_QUOTED_CHARACTERS].rstrip(".")


def host_of(url: str) -> str:
    """Without the password that an address may hold."""
    return urlsplit(url).netloc.rpartition("@")[2]


def is_local(url: str) -> bool:
    """A proxy from the environment cannot reach this machine's own servers."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
