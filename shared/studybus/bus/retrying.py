"""Waiting for what is down: NATS, a database, another service."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import nats.errors
from nats.errors import ConnectionClosedError

from studybus import disk
from studybus.errors import DiskFull, Unavailable

Value = TypeVar("Value")
TRANSIENT_ERRORS = (Unavailable, nats.errors.Error, TimeoutError)
log = logging.getLogger(__name__)


async def retry(
    attempt: Callable[[], Awaitable[Value]],
    wait_seconds: float = math.inf,
    on_wait: Callable[[], Awaitable[None]] | None = None,
) -> Value:
    """Repeats `attempt` through passing failures, and raises Unavailable after `wait_seconds`.

    A full disk needs a person, so only those who wait for ever wait for that.
    """
    give_up, pause = time.monotonic() + wait_seconds, 0.05
    while True:
        try:
            return await attempt()
        except TRANSIENT_ERRORS as error:
            cause = as_unavailable(error)
            is_hopeless = isinstance(cause, DiskFull) and wait_seconds < math.inf
            if is_hopeless or time.monotonic() + pause >= give_up or isinstance(error, ConnectionClosedError):
                raise cause from error
            if pause == 0.4:
                log.warning("Waiting: %s", cause.message)
            if on_wait and pause >= 0.4:
                await on_wait()
        await asyncio.sleep(pause)
        pause = min(pause * 2, 1)


def as_unavailable(error: Exception) -> Unavailable:
    if disk.was_full(error) or disk.is_full():
        return DiskFull()
    return Unavailable(error.message if isinstance(error, Unavailable) else _describe(error))


def _describe(error: Exception) -> str:
    detail = getattr(error, "description", None) or str(error) or "no answer"
    if "maximum bytes" in detail or "maximum messages" in detail:
        return "The bus is full. Try again later, or raise STUDYBUS_STREAM_MB."
    if isinstance(error, TimeoutError):
        return "The bus does not answer just now. If that lasts, check whether its disk is full."
    return f"The bus cannot be used just now ({detail})."


async def every(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    """Runs `work` for ever. A round that fails is logged, and the next is tried."""
    while True:
        await asyncio.sleep(seconds)
        try:
            await work()
        except TRANSIENT_ERRORS as error:
            log.warning("%s must wait: %s", work.__name__, as_unavailable(error).message)
        except Exception:
            log.exception("%s failed", work.__name__)
        # Tidying up after a cancellation may fail in turn, and that error then takes its place.
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError
