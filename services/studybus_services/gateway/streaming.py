"""Server-Sent Events that end when the client leaves, the gateway drains or the sign-in lapses."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator

import anyio
from pydantic import BaseModel
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from studybus_services.gateway import problems
from studybus_services.gateway.state import GatewayState

HEARTBEAT_SECONDS = 15.0
DESCRIBED: dict[int | str, dict[str, object]] = {200: {"content": {"text/event-stream": {}}}}
_HEARTBEAT = ServerSentEvent(comment="still here", sep="\n")


class EventStream(EventSourceResponse):
    """A record that has a `seq` is sent with it as its id."""

    media_type = "text/event-stream"

    def __init__(self, state: GatewayState, records: AsyncGenerator[BaseModel, None]) -> None:
        self._gateway = state
        self._records = records
        self._events, sent = anyio.create_memory_object_stream[ServerSentEvent]()
        super().__init__(
            sent, ping=HEARTBEAT_SECONDS, ping_message_factory=lambda: _HEARTBEAT, data_sender_callable=self._feed
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._request = Request(scope)
        with self._events, self._gateway.streams.held_by(self._request.state.learner):
            await super().__call__(scope, receive, send)

    async def _feed(self) -> None:
        # In plain tasks: anyio's cancellation would also cut short their cleaning up.
        work = (self._forward(), self._while_signed_in(), self._gateway.closing.wait())
        tasks = [asyncio.ensure_future(each) for each in work]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            with anyio.CancelScope(shield=True):
                await asyncio.gather(*tasks, return_exceptions=True)
        with contextlib.suppress(*problems.EXPECTED):  # The client comes back, and is told then.
            ended.pop().result()
        self._events.close()

    async def _forward(self) -> None:
        async with contextlib.aclosing(self._records):
            async for record in self._records:
                seq = getattr(record, "seq", None)
                await self._events.send(ServerSentEvent(_one_line(record), id=str(seq) if seq else None, sep="\n"))

    async def _while_signed_in(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            await self._gateway.sign_in.learner_of(self._request)


def _one_line(record: BaseModel) -> str:
    """Some clients also break lines at these three, which JSON leaves as they are."""
    text = record.model_dump_json()
    return text.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")
