"""One inbox for every reply that a connection awaits.

nats-py's own `request` waits for one reply to one message. Here several messages can share a write, and a call
can be kept alive by its server's pulses.
"""

import asyncio
import itertools

from nats.aio.client import Client as Connection
from nats.aio.msg import Msg
from nats.errors import NoRespondersError

_TICK_SECONDS = 0.25


class Awaited:
    """One reply. Use it as a context manager, so that it is forgotten if it never comes."""

    __slots__ = ("_reply", "_seconds", "_silent_for", "_waiting", "subject")

    def __init__(self, waiting: dict[str, "Awaited"], subject: str, seconds: float) -> None:
        self.subject = subject
        self._silent_for = 0.0
        self._waiting = waiting
        self._seconds = seconds
        self._reply: asyncio.Future[Msg | None] = asyncio.get_running_loop().create_future()

    def __enter__(self) -> "Awaited":
        self._waiting[self.subject] = self
        return self

    def __exit__(self, *_error: object) -> None:
        del self._waiting[self.subject]

    async def reply(self) -> Msg:
        message = await self._reply
        if message is None:
            raise TimeoutError
        if message.headers and message.headers.get("Status") == "503":
            raise NoRespondersError
        return message

    def hear(self, message: Msg) -> None:
        self._silent_for = 0
        if (message.data or message.headers) and not self._reply.done():
            self._reply.set_result(message)

    def tick(self) -> None:
        self._silent_for += _TICK_SECONDS
        if self._silent_for > self._seconds and not self._reply.done():
            self._reply.set_result(None)


class Replies:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._inbox = connection.new_inbox()
        self._numbers = itertools.count()
        self._waiting: dict[str, Awaited] = {}
        self._ticking = False

    async def start(self) -> None:
        await self._connection.subscribe(f"{self._inbox}.*", cb=self._hear)

    def expect(self, seconds: float) -> Awaited:
        """Its `reply` raises TimeoutError after that long with neither the reply nor a pulse."""
        if not self._ticking:
            self._ticking = True
            asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)
        return Awaited(self._waiting, f"{self._inbox}.{next(self._numbers)}", seconds)

    def _tick(self) -> None:
        # One timer for all is cheaper than one each, and time that this process was stalled does not count.
        for awaited in self._waiting.values():
            awaited.tick()
        self._ticking = bool(self._waiting)
        if self._ticking:
            asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)

    async def _hear(self, message: Msg) -> None:
        if awaited := self._waiting.get(message.subject):
            awaited.hear(message)
