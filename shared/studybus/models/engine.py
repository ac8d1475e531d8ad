"""What an adapter for a model server must do: one attempt at one call."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from pydantic import BaseModel

from studybus.contracts.records import Record, Usage

Role = Literal["route", "write", "check"]
OnText = Callable[[str], Awaitable[None]]


class ToolSpec(Record):
    name: str
    description: str
    parameters: dict[str, Any]


class ToolCall(Record):
    id: str
    name: str
    arguments: dict[str, Any]


class ToolResult(Record):
    call: str
    text: str
    failed: bool = False


class Message(Record):
    """One turn. It is plain data, so a conversation can be saved between hops."""

    role: Literal["user", "assistant"]
    text: str = ""
    tool_calls: list[ToolCall] = []
    tool_results: list[ToolResult] = []
    native: list[dict[str, Any]] | None = None
    """An assistant turn as the server sent it, for servers that want their thinking blocks back unchanged."""


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    material: str = ""
    """Long text that later calls repeat. It goes before `user`, and is cached where the server can."""


@dataclass(frozen=True)
class ModelRequest:
    """The conversation is `earlier`, then the prompt's own turn, then `later` (tool calls and their results)."""

    prompt: Prompt
    role: Role = "write"
    schema: type[BaseModel] | None = None
    tools: Sequence[ToolSpec] = ()
    earlier: Sequence[Message] = ()
    later: Sequence[Message] = ()
    max_tokens: int = 2000
    """Of the visible reply. An engine adds what its model needs for thinking."""
    reasoning: bool = False


@dataclass(frozen=True)
class Completion:
    message: Message
    usage: Usage
    thinking: str | None = None


class AttemptFailed(Exception):
    """An attempt gave no whole reply. A wrong key or model name raises ModelRejected instead.

    `cause` ends a sentence for the learner, and `code` names it in a span. The next attempt sends `instead`, if given.
    """

    def __init__(
        self,
        cause: str,
        *,
        retry: bool = True,
        retry_after: float | None = None,
        usage: Usage | None = None,
        code: str = "unavailable",
        instead: ModelRequest | None = None,
    ) -> None:
        super().__init__(cause)
        self.retry = retry
        self.retry_after = retry_after
        self.usage = usage
        self.code = code
        self.instead = instead


class Malformed(AttemptFailed):
    """The server works, but the reply cannot be used. The model is told `correction` and asked again at once."""

    def __init__(self, cause: str, correction: str, *, code: str = "malformed") -> None:
        super().__init__(cause, code=code)
        self.correction = correction


class Truncated(Malformed):
    def __init__(self) -> None:
        correction = "It was cut off at the length limit. Say it more briefly."
        super().__init__("its reply was cut off at the length limit", correction, code="truncated")


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def context_tokens(self) -> int: ...

    def model_for(self, role: Role) -> str: ...

    def slot(self) -> AbstractAsyncContextManager[object]:
        """Held during a call, to bound how many run at once."""

    async def complete(self, request: ModelRequest, on_text: OnText) -> Completion:
        """Passes text to `on_text` as it comes."""

    async def close(self) -> None: ...
