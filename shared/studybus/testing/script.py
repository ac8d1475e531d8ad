"""A stand-in for a model, for tests of an agent's own logic."""

import contextlib
import json
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from studybus.contracts.records import Usage
from studybus.models.engine import Completion, Message, ModelRequest, OnText, Role, ToolCall
from studybus.text.words import estimate_tokens

Line = str | dict[str, Any] | BaseModel | Exception | Callable[[ModelRequest], Any]


class ScriptedModel:
    """Gives `replies` in order, and then `otherwise` for ever.

    A reply is text, a dict or model (sent as JSON), a ToolCall, an exception to raise, or a function from the
    request to one of those. `requests` holds what it was asked.
    """

    name = "claude"

    def __init__(self, *replies: Line, otherwise: Line | None = None, context_tokens: int = 200_000) -> None:
        self._replies = list(replies)
        self._otherwise = otherwise
        self.context_tokens = context_tokens
        self.requests: list[ModelRequest] = []

    def model_for(self, role: Role) -> str:
        return "scripted"

    def slot(self) -> contextlib.AbstractAsyncContextManager[object]:
        return contextlib.nullcontext()

    async def complete(self, request: ModelRequest, on_text: OnText) -> Completion:
        self.requests.append(request)
        reply: Any = self._replies.pop(0) if self._replies else self._otherwise
        if reply is None:
            raise AssertionError(f"The script has no reply left for call {len(self.requests)}")
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, Exception):
            raise reply
        message = _message(reply)
        if message.text:
            await on_text(message.text)
        asked = estimate_tokens(request.prompt.system + request.prompt.material + request.prompt.user)
        return Completion(message, Usage(input_tokens=asked, output_tokens=estimate_tokens(message.text)))

    async def close(self) -> None: ...


def _message(reply: object) -> Message:
    match reply:
        case Message():
            return reply
        case ToolCall():
            return Message(role="assistant", tool_calls=[reply])
        case BaseModel():
            return Message(role="assistant", text=reply.model_dump_json())
        case str():
            return Message(role="assistant", text=reply)
    return Message(role="assistant", text=json.dumps(reply))
