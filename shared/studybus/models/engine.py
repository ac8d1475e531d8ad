"""What an adapter for a model server must do: one attempt at one call."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol

from pydantic import BaseModel

from studybus.contracts.records import Record, Usage

Role = Literal["route", "write", "check"]
OnText = Callable[[str], Awaitable[None]]
PICTURES_UNSEEN = "This model takes no pictures, so it answered without seeing them."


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


class Picture(Record):
    """Named and not held, so that it adds nothing to an envelope. It is fetched for each call."""

    label: str
    """What the model is told that it is."""
    upload: str | None = None
    """One of a request's `images`."""
    figure: str | None = None
    """The id of a document's figure."""
    with_material: bool = False
    """Later calls repeat it, so it is cached with the prompt's `material`."""


@dataclass(frozen=True)
class LoadedPicture:
    label: str
    jpeg: str
    """In Base64."""
    with_material: bool = False


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    material: str = ""
    """Long text that later calls repeat. It goes before the earlier turns, and is cached where the server can."""
    pictures: tuple[Picture, ...] = ()
    """Shown just before `user`."""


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
    may_call: bool = True
    """Off, the tools stay in the request, where the cache needs them, but the model must answer."""
    pictures: Sequence[LoadedPicture] = ()
    """The prompt's, once fetched."""
    model: str | None = None
    """In place of the role's own."""


@dataclass(frozen=True)
class Completion:
    message: Message
    usage: Usage
    thinking: str | None = None
    corrections: Sequence[Message] = ()
    """What was said after `later` to get this reply. Thinking is bound to it, so a saved history must hold it."""


class AttemptFailed(Exception):
    """An attempt gave no whole reply. A wrong key or model name raises ModelRejected instead.

    `cause` ends a sentence for the learner, and `code` names it in a span. The next attempt sends `instead`, if given,
    and the learner is then told `notice`.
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
        notice: str | None = None,
    ) -> None:
        super().__init__(cause)
        self.retry = retry
        self.retry_after = retry_after
        self.usage = usage
        self.code = code
        self.instead = instead
        self.notice = notice


class Malformed(AttemptFailed):
    """The server works, but the reply cannot be used. The model is told `correction` and asked again at once."""

    def __init__(self, cause: str, correction: str, *, code: str = "malformed") -> None:
        super().__init__(cause, code=code)
        self.correction = correction


class Truncated(Malformed):
    def __init__(self) -> None:
        correction = "It was cut off at the length limit. Say it more briefly."
        super().__init__("its reply was cut off at the length limit", correction, code="truncated")


def without_pictures(request: ModelRequest, cause: str) -> AttemptFailed:
    """The model is told too, so that it does not guess what they show."""
    user = f"(This came with pictures that you cannot see. Say so where that matters.)\n\n{request.prompt.user}"
    blind = replace(request, prompt=replace(request.prompt, user=user, pictures=()), pictures=())
    return AttemptFailed(cause, code="no_pictures", instead=blind, notice=PICTURES_UNSEEN)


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
