"""The model as an agent sees it: metered, retried and streamed. Retries of model calls live here alone."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from pydantic import BaseModel

from studybus.contracts.library import Passage
from studybus.errors import ModelRejected, ModelUnavailable
from studybus.models.engine import AttemptFailed, Completion, Engine, Message, ModelRequest, OnText, Prompt, Role
from studybus.models.meter import Meter
from studybus.settings import Settings, SettingsGroup
from studybus.text.words import estimate_tokens

Shape = TypeVar("Shape", bound=BaseModel)
Parsed = TypeVar("Parsed")
SOURCE_LABEL_TOKENS = 40


class RetrySettings(SettingsGroup):
    model_attempts: int = 3
    model_retry_seconds: float = 1


class Audience(Protocol):
    """The learner, as far as a model call concerns them."""

    def new_draft(self) -> OnText:
        """Where to send text that replaces whatever was streamed before."""

    async def waiting(self, on: str) -> None: ...


class Model:
    """Every method raises ModelUnavailable when no usable reply comes, and at once on the offline engine."""

    def __init__(self, engine: Engine | None, meter: Meter, audience: Audience, settings: Settings) -> None:
        self._engine = engine
        self._meter = meter
        self._audience = audience
        self._settings = settings

    @property
    def calls_left(self) -> int:
        return self._meter.calls_left

    @property
    def context_tokens(self) -> int:
        return self._required_engine().context_tokens

    def reply_tokens(self, wanted: int) -> int:
        """The most that a reply may take of a small context."""
        return min(wanted, self.context_tokens * 2 // 5)

    def room(self, prompt: Prompt, max_tokens: int = 2000) -> int:
        """How many more tokens fit beside `prompt` and its reply."""
        used = estimate_tokens(prompt.system + prompt.material + prompt.user)
        return self.context_tokens - used - self.reply_tokens(max_tokens)

    def fit(self, passages: Sequence[Passage], prompt: Prompt, max_tokens: int = 2000) -> list[Passage]:
        """The leading passages that fit into `prompt`, which is given without any."""
        room, fitting = self.room(prompt, max_tokens), []
        for passage in passages:
            room -= estimate_tokens(f"{passage.document}{passage.section}{passage.text}") + SOURCE_LABEL_TOKENS
            if room < 0:
                break
            fitting.append(passage)
        return fitting

    async def text(
        self,
        prompt: Prompt,
        *,
        role: Role = "write",
        stream: bool = True,
        earlier: Sequence[Message] = (),
        max_tokens: int = 2000,
    ) -> str:
        """Prose, shown to the learner as a draft while it comes unless `stream` is off."""
        request = ModelRequest(prompt, role, earlier=earlier, max_tokens=self.reply_tokens(max_tokens))
        return (await self.complete(request, stream=stream)).message.text

    async def structured(
        self,
        prompt: Prompt,
        shape: type[Shape],
        *,
        role: Role = "write",
        earlier: Sequence[Message] = (),
        max_tokens: int = 2000,
    ) -> Shape:
        """A validated `shape`. Keep it flat and free of dict fields and bounds, which servers do not enforce."""
        request = ModelRequest(prompt, role, schema=shape, earlier=earlier, max_tokens=self.reply_tokens(max_tokens))
        return await self._call(request, False, lambda reply: shape.model_validate_json(reply.message.text))

    async def complete(self, request: ModelRequest, *, stream: bool = False) -> Completion:
        """One turn, which may hold tool calls."""
        return await self._call(request, stream, lambda reply: reply)

    async def _call(self, request: ModelRequest, stream: bool, parse: Callable[[Completion], Parsed]) -> Parsed:
        engine, retries = self._required_engine(), self._settings.group(RetrySettings)
        cause = ""
        for attempt in range(retries.model_attempts):
            self._meter.begin_call()
            try:
                async with engine.slot():
                    reply = await engine.complete(request, self._audience.new_draft() if stream else _discard)
                self._meter.add(reply.usage)
                return parse(reply)
            except ModelRejected as error:
                self._meter.broken = error
                raise
            except ValueError:
                cause = "its reply was malformed"
            except AttemptFailed as failure:
                cause = str(failure)
                if not failure.retry:
                    break
                await asyncio.sleep(retries.model_retry_seconds * 2**attempt)
        raise ModelUnavailable(f"The model gave no usable reply: {cause}.")

    def _required_engine(self) -> Engine:
        if self._engine is None:
            raise ModelUnavailable("This needs a language model, and none is set up.")
        return self._engine


async def _discard(_text: str) -> None: ...
