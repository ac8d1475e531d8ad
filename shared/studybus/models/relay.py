"""What the learner hears while a model works: its draft, or that it is being waited for."""

import asyncio
from types import TracebackType
from typing import Protocol, Self

from studybus.models.engine import OnText, Picture
from studybus.models.visible import VisibleText

GATHER_SECONDS = 0.05
"""Tokens are gathered for this long, as each delta is a message on the bus."""


class Audience(Protocol):
    """The learner, as far as a model call concerns them."""

    def new_draft(self) -> OnText:
        """Where to send text that replaces whatever was streamed before."""

    async def waiting(self, on: str) -> None: ...

    def notice(self, text: str) -> None:
        """Adds a notice to the artifact that is being made."""

    async def picture(self, picture: Picture) -> bytes:
        """Raises NotFound where it is gone."""


class Relay:
    """Spans one attempt, the wait for a slot included."""

    def __init__(self, audience: Audience, *, stream: bool, notice_seconds: float) -> None:
        self._audience = audience
        self._send = audience.new_draft() if stream else None
        self._notice_seconds = notice_seconds
        self._text = VisibleText()
        self._restarts = 0
        self._sending = asyncio.Lock()
        self._gathering: asyncio.Task[None] | None = None
        self._notice: asyncio.Task[None] | None = None
        self.first_text_at: float | None = None

    async def __aenter__(self) -> Self:
        self._timer = asyncio.get_running_loop().call_later(self._notice_seconds, self._give_notice)
        return self

    async def __aexit__(self, kind: type[BaseException] | None, _error: object, _trace: TracebackType | None) -> None:
        self._timer.cancel()
        try:
            if kind is None:
                self._text.end()
                await self._flush()
                if self._notice:
                    await self._notice
        finally:
            for task in filter(None, (self._gathering, self._notice)):
                if not task.cancel() and not task.cancelled():
                    task.exception()  # A delta or a notice may be lost without harm.

    async def hear(self, piece: str) -> None:
        if self.first_text_at is None:
            self.first_text_at = asyncio.get_running_loop().time()
        if self._send is None:
            self._timer.cancel()
            return
        self._text.feed(piece)
        if (self._gathering is None or self._gathering.done()) and await self._flush():
            self._gathering = asyncio.create_task(self._gather())

    async def _gather(self) -> None:
        await asyncio.sleep(GATHER_SECONDS)
        while await self._flush():  # noqa: ASYNC110
            await asyncio.sleep(GATHER_SECONDS)

    async def _flush(self) -> bool:
        async with self._sending:
            if self._send is None or not (fresh := self._text.take()):
                return False
            self._timer.cancel()
            if self._restarts != self._text.restarts:
                self._restarts, self._send = self._text.restarts, self._audience.new_draft()
            await self._send(fresh)
            return True

    def _give_notice(self) -> None:
        self._notice = asyncio.create_task(self._audience.waiting("model"))
