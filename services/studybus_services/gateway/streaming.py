"""Server-Sent Events that end when the client leaves, the gateway drains or the sign-in lapses."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from studybus_services.gateway import problems
from studybus_services.gateway.state import GatewayState

HEARTBEAT_SECONDS = 15.0
DESCRIBED: dict[int | str, dict[str, object]] = {200: {"content": {"text/event-stream": {}}}}


class EventStream(Response):
    """A record that has a `seq` is sent with it as its id."""

    media_type = "text/event-stream"

    def __init__(self, state: GatewayState, records: AsyncGenerator[BaseModel, None]) -> None:
        self.status_code, self.background = 200, None
        self.init_headers({"X-Accel-Buffering": "no"})
        self._state = state
        self._records = records

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)

        async def write(text: str, *, more: bool = True) -> None:
            await send({"type": "http.response.body", "body": text.encode(), "more_body": more})

        async def forward() -> None:
            async with contextlib.aclosing(self._records):
                async for record in self._records:
                    seq = getattr(record, "seq", None)
                    await write((f"id: {seq}\n" if seq else "") + f"data: {_one_line(record)}\n\n")

        async def while_signed_in() -> None:
            while True:
                await asyncio.sleep(HEARTBEAT_SECONDS)
                await self._state.sign_in.learner_of(request)
                await write(": still here\n\n")

        async def while_connected() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass

        with self._state.streams.held_by(request.state.learner):
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            work = (forward(), while_signed_in(), while_connected(), self._state.closing.wait())
            tasks = [asyncio.ensure_future(each) for each in work]
            try:
                ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
            with contextlib.suppress(*problems.EXPECTED):  # The client comes back, and is told then.
                ended.pop().result()
            await write("", more=False)


def _one_line(record: BaseModel) -> str:
    """Some clients also break lines at these three, which JSON leaves as they are."""
    text = record.model_dump_json()
    return text.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")
