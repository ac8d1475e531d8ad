"""One connection to the bus, and the ways of sending over it."""

import asyncio
import contextlib
import io
import json
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Self

from nats.aio.client import Client as Connection
from nats.aio.msg import Msg
from nats.js.errors import APIError
from pydantic import BaseModel

from studybus.bus import nats_patches, subjects
from studybus.bus.blobs import BusBlobs
from studybus.bus.replies import Replies
from studybus.bus.retrying import TRANSIENT_ERRORS, retry
from studybus.bus.settings import NOT_RUNNING, connection_options
from studybus.errors import Misconfigured, NotRunning
from studybus.settings import Settings

MAX_BODY_BYTES = 900 * 1024
"""Leaves room for headers: one message over the server's 1 MiB closes the connection."""
_WRONG_LAST_SEQUENCE = 10071
_ACK_SECONDS = 3

nats_patches.bear_lost_sockets()  # Before any connection is made.


@dataclass(slots=True)
class Outgoing:
    """A message for a stream. Its id makes sending it twice harmless."""

    learner: str
    subject: str
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)


def as_json(record: BaseModel, exclude: set[str] | None = None) -> bytes:
    """`model_dump_json` would decode these bytes, only for them to be encoded again."""
    return record.__pydantic_serializer__.to_json(record, exclude=exclude)


class Link:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.js = connection.jetstream(timeout=5)
        self.blobs = BusBlobs(self.js)
        self.replies = Replies(connection)

    @classmethod
    async def over(cls, connection: Connection) -> Self:
        nats_patches.bear_any_subject(connection)
        link = cls(connection)
        await link.replies.start()
        return link

    @classmethod
    async def open(cls, settings: Settings) -> Self:
        """Raises NotRunning at once where no server answers. Later, a lost connection is sought for ever."""
        options, connection = connection_options(settings), Connection()
        refusals: list[Exception] = []
        all_refused = asyncio.Event()

        async def on_error(error: Exception) -> None:
            if not all_refused.is_set():
                refusals.append(error)
                if len(refusals) >= len(options["servers"]):
                    all_refused.set()

        connecting = asyncio.create_task(connection.connect(**options, error_cb=on_error))
        refused = asyncio.create_task(all_refused.wait())
        try:
            await asyncio.wait([connecting, refused], return_when=asyncio.FIRST_COMPLETED)
        finally:
            all_refused.set()
            connecting.cancel()
            (outcome,) = await asyncio.gather(connecting, return_exceptions=True)
        if outcome is not None:
            raise _cannot_connect(settings, refusals[-1] if refusals else outcome)
        return await cls.over(connection)

    async def close(self) -> None:
        await self.connection.close()

    async def store(self, message: Outgoing, wait_seconds: float = math.inf, limit: int = MAX_BODY_BYTES) -> None:
        """Returns once the stream has the message, having waited out a server that is down or full."""
        body, headers = message.body, message.headers
        if len(body) > limit:
            body, headers = await self.pack(message.learner, body, headers, limit)

        async def attempt() -> None:
            with self.replies.expect(_ACK_SECONDS) as ack:
                await self.connection.publish(message.subject, body, ack.subject, headers or None)
                _check(await ack.reply())

        await retry(attempt, wait_seconds)

    async def store_pair(self, first: Outgoing, second: Outgoing) -> None:
        """Both in one round trip. Should the server fail just then, the first may be stored after the second."""
        with self.replies.expect(_ACK_SECONDS) as ack, contextlib.suppress(*TRANSIENT_ERRORS):
            await self.connection.publish(first.subject, first.body, ack.subject, first.headers)
            await self.store(second, wait_seconds=0)
            return _check(await ack.reply())
        await self.store(first)
        return await self.store(second)

    async def pack(
        self, learner: str, body: bytes, headers: dict[str, str], limit: int = MAX_BODY_BYTES
    ) -> tuple[bytes, dict[str, str]]:
        if len(body) <= limit:
            return body, headers
        return b"", headers | {subjects.PAYLOAD: await self.blobs.put(learner, io.BytesIO(body))}

    async def unpack(self, learner: str, message: Msg) -> bytes:
        name = message.headers and message.headers.get(subjects.PAYLOAD)
        if not name:
            return message.data
        body = io.BytesIO()
        await self.blobs.get(learner, name, body)
        return body.getvalue()

    async def release(self, learner: str, headers: dict[str, str] | None) -> None:
        """Frees the blob of a message that is done with. One that is missed ages out."""
        if name := headers and headers.get(subjects.PAYLOAD):
            with contextlib.suppress(*TRANSIENT_ERRORS):
                await self.blobs.delete(learner, name)

    async def listen(self, subject: str, hear: Callable[[Msg], Awaitable[None]], queue: str = "") -> None:
        await self.connection.subscribe(subject, queue=queue, cb=hear)


def _check(ack: Msg) -> None:
    error = b'"error"' in ack.data and json.loads(ack.data).get("error")
    # A wrong last sequence: the message asked to be the only one on its subject, and one is there.
    if error and error.get("err_code") != _WRONG_LAST_SEQUENCE:
        APIError.from_error(error)


def _cannot_connect(settings: Settings, error: BaseException) -> Exception:
    if settings.nats_url is None:
        return NotRunning(NOT_RUNNING)
    if "authorization" in str(error).lower() or "certificate" in str(error).lower():
        return Misconfigured(f"NATS refused the connection ({error}). Check the STUDYBUS_NATS_* settings.")
    return NotRunning("No NATS server answers at STUDYBUS_NATS_URL.")
