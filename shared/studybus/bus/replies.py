"""One inbox for every reply that a connection awaits.

nats-py's own `request` waits for one reply to one message. Here several messages can share a write, and a call
can be kept alive by its server's pulses.
"""

import asyncio
import itertools

from nats.aio.client import Client as Connection
from nats.aio.msg import Msg
from nats.errors import NoRespondersError


class Awaited:
    """One reply. Use it as a context manager, so that it is forgotten if it never comes."""

    def __init__(self, waiting: dict[str, "Awaited"], subject: str) -> None:
        self.subject = subject
        self._waiting = waiting
        self._reply: asyncio.Future[Msg] = asyncio.get_running_loop().create_future()
        self._silence: asyncio.Timeout | None = None
        self._seconds = 0.0

    def __enter__(self) -> "Awaited":
        self._waiting[self.subject] = self
        return self

    def __exit__(self, *_error: object) -> None:
        del self._waiting[self.subject]

    async def reply(self, seconds: float) -> Msg:
        """Raises TimeoutError after that long with neither the reply nor a pulse."""
        if not self._reply.done():
            self._seconds = seconds
            async with asyncio.timeout(seconds) as self._silence:
                await self._reply
        message = self._reply.result()
        if message.headers and message.headers.get("Status") == "503":
            raise NoRespondersError
        return message

    def hear(self, message: Msg) -> None:
        if self._reply.done():
            return
        if message.data or message.headers:
            self._reply.set_result(message)
        elif self._silence and not self._silence.expired():
            self._silence.reschedule(asyncio.get_running_loop().time() + self._seconds)


class Replies:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._inbox = connection.new_inbox()
        self._numbers = itertools.count()
        self._waiting: dict[str, Awaited] = {}

    async def start(self) -> None:
        await self._connection.subscribe(f"{self._inbox}.*", cb=self._hear)

    def expect(self) -> Awaited:
        return Awaited(self._waiting, f"{self._inbox}.{next(self._numbers)}")

    async def _hear(self, message: Msg) -> None:
        if awaited := self._waiting.get(message.subject):
            awaited.hear(message)
