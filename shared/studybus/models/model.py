"""The model as an agent sees it: metered, retried and streamed. Retries of model calls live here alone."""

import asyncio
import base64
import contextlib
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from opentelemetry.trace import Span
from pydantic import BaseModel, Field

from studybus.contracts.library import Passage
from studybus.contracts.records import Usage
from studybus.errors import ModelCallFailed, ModelRejected, NoModel, NotFound
from studybus.models import spans
from studybus.models.caps import Bill, CapSettings, Payer, within_caps
from studybus.models.engine import (
    AttemptFailed,
    Completion,
    Engine,
    LoadedPicture,
    Malformed,
    Message,
    ModelRequest,
    Prompt,
    Role,
    Truncated,
)
from studybus.models.meter import Meter
from studybus.models.relay import Audience, Relay
from studybus.models.replies import read_shape, tidied
from studybus.models.schemas import output_schema
from studybus.models.tokens import cautious_tokens
from studybus.pictures import as_jpeg
from studybus.settings import Settings, SettingsGroup
from studybus.text.words import estimate_tokens

Shape = TypeVar("Shape", bound=BaseModel)
Parsed = TypeVar("Parsed")
SOURCE_LABEL_TOKENS = 40
MOST_PICTURES = 12


class RetrySettings(SettingsGroup):
    model_attempts: int = Field(default=3, ge=1, le=10)
    model_retry_seconds: float = Field(default=1, ge=0)
    model_retry_total_seconds: float = Field(default=40, ge=0)
    model_notice_seconds: float = Field(default=5, ge=0)


class Model:
    """Every method raises ModelUnavailable when no usable reply comes, and at once on the offline engine."""

    def __init__(
        self, engine: Engine | None, meter: Meter, audience: Audience, settings: Settings, payer: Payer | None = None
    ) -> None:
        self._payer = payer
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

    def tokens(self, text: str) -> int:
        """What `text` takes of the room, as the engine will count it."""
        return cautious_tokens(text) if self._required_engine().name == "openai" else estimate_tokens(text)

    def room(self, prompt: Prompt, max_tokens: int = 2000) -> int:
        """How many more tokens fit beside `prompt` and its reply."""
        used = self.tokens(prompt.system + prompt.material + prompt.user)
        return self.context_tokens - used - self.reply_tokens(max_tokens)

    def fit(self, passages: Sequence[Passage], prompt: Prompt, max_tokens: int = 2000) -> list[Passage]:
        """The leading passages that fit into `prompt`, which is given without any."""
        room, fitting = self.room(prompt, max_tokens), []
        for passage in passages:
            room -= self.tokens(f"{passage.document}{passage.section}{passage.text}") + SOURCE_LABEL_TOKENS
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
        """A validated `shape`. Servers do not enforce bounds, and a dict field or a recursive shape is a TypeError."""
        request = ModelRequest(prompt, role, schema=shape, earlier=earlier, max_tokens=self.reply_tokens(max_tokens))
        return await self._call(request, False, lambda reply: read_shape(reply.message.text, shape))

    async def complete(self, request: ModelRequest, *, stream: bool = False) -> Completion:
        """One turn, which may hold tool calls."""
        return await self._call(request, stream, lambda reply: reply)

    async def _call(self, request: ModelRequest, stream: bool, parse: Callable[[Completion], Parsed]) -> Parsed:
        engine, retries = self._required_engine(), self._settings.group(RetrySettings)
        if request.schema:
            output_schema(request.schema)
        request = await self._with_pictures(request)
        sent, attempt, may_wait = request, 0, retries.model_retry_total_seconds
        while True:
            attempt += 1
            try:
                async with self._billed(engine, sent) as bill:
                    return await self._attempt(engine, sent, attempt, stream, parse, len(request.later), bill)
            except ModelRejected as error:
                self._meter.broken = error
                raise
            except AttemptFailed as failure:
                unavailable = ModelCallFailed(f"The model gave no usable reply: {failure}.")
                if not failure.retry or attempt >= retries.model_attempts:
                    raise unavailable from None
                if failure.instead:
                    sent = failure.instead
                    if failure.notice:
                        self._audience.notice(failure.notice)
                elif isinstance(failure, Malformed):
                    sent = self._corrected(sent, len(request.later), failure)
                elif pause := _pause(failure, attempt, retries):
                    if may_wait <= 0:
                        raise unavailable from None
                    await self._audience.waiting("model")
                    await asyncio.sleep(min(pause, may_wait))
                    may_wait -= pause

    def _billed(self, engine: Engine, request: ModelRequest) -> contextlib.AbstractAsyncContextManager[Bill]:
        if self._payer and self._settings.group(CapSettings).any_set:
            return within_caps(self._payer, engine, request, self._settings)
        return contextlib.nullcontext(Bill())

    async def _with_pictures(self, request: ModelRequest) -> ModelRequest:
        loaded = []
        for picture in request.prompt.pictures[:MOST_PICTURES]:
            try:
                jpeg = await asyncio.to_thread(as_jpeg, await self._audience.picture(picture))
                loaded.append(LoadedPicture(picture.label, base64.b64encode(jpeg).decode(), picture.with_material))
            except NotFound:
                self._audience.notice("A picture is no longer kept, so the model did not see it. Send it again.")
        return replace(request, pictures=loaded) if loaded else request

    async def _attempt(
        self,
        engine: Engine,
        request: ModelRequest,
        attempt: int,
        stream: bool,
        parse: Callable[[Completion], Parsed],
        own_turns: int,
        bill: Bill,
    ) -> Parsed:
        self._meter.begin_call()
        clock, content = asyncio.get_running_loop().time, self._settings.trace_content
        notice_seconds = self._settings.group(RetrySettings).model_notice_seconds
        with spans.chat_span(engine, request, attempt, content=content) as span:
            queued = clock()
            async with Relay(self._audience, stream=stream, notice_seconds=notice_seconds) as relay, engine.slot():
                sent = clock()
                span.set_attribute("studybus.model.queued_seconds", sent - queued)
                bill.cost_usd = None
                try:
                    reply = await engine.complete(request, relay.hear)
                except AttemptFailed as failure:
                    self._count(failure.usage, span, bill)
                    raise
                except ModelRejected:
                    bill.cost_usd = 0
                    raise
                self._count(reply.usage, span, bill)
            if relay.first_text_at is not None:
                span.set_attribute("gen_ai.response.time_to_first_chunk", relay.first_text_at - sent)
            spans.record_reply(span, reply.message, content=content)
            return parse(replace(tidied(reply, request), corrections=request.later[own_turns:]))

    def _count(self, usage: Usage | None, span: Span, bill: Bill) -> None:
        bill.cost_usd = usage.cost_usd if usage else 0
        if usage:
            self._meter.add(usage)
            spans.record_usage(span, usage)

    def _corrected(self, request: ModelRequest, own_turns: int, failure: Malformed) -> ModelRequest:
        """The correction goes last, so that all before it is still read from the cache."""
        note = Message(role="user", text=f"Your last reply to this could not be used. {failure.correction}")
        roomier = self.reply_tokens(request.max_tokens * 2) if isinstance(failure, Truncated) else 0
        return replace(request, later=[*request.later[:own_turns], note], max_tokens=max(request.max_tokens, roomier))

    def _required_engine(self) -> Engine:
        if self._engine is None:
            raise NoModel("This needs a language model, and none is set up.")
        return self._engine


def _pause(failure: AttemptFailed, attempt: int, retries: RetrySettings) -> float:
    """Jittered, so that hundreds of calls that failed together do not return together."""
    backoff = retries.model_retry_seconds * 2.0 ** (attempt - 1) * random.uniform(0.5, 1.5)
    return min(failure.retry_after or 0, retries.model_retry_total_seconds / 2) + backoff
