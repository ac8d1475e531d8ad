"""One attempt at one call to Claude."""

import json
import re
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from studybus.contracts.records import Usage
from studybus.errors import ModelRejected
from studybus.fairness import FairSlots
from studybus.models import connection
from studybus.models.claude.reply import StreamedReply, too_long
from studybus.models.claude.request import parameters
from studybus.models.engine import AttemptFailed, Completion, ModelRequest, OnText, Role, without_pictures
from studybus.models.options import ClaudeSettings
from studybus.settings import Settings

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

SMALL_MODEL = "claude-haiku-5-5"
STRONG_MODEL = "claude-sonnet-5-6"

_EVENT_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}
# Some of these come as a plain 400 with no code, so the wording is all there is to go by.
_OUT_OF_FUNDS = re.compile(r"spend.limit|billing|credit balance|usage limit", re.IGNORECASE)
_ACCOUNT_CODES = re.compile(r"organization|workspace|cmek|inference_geo")


class ClaudeEngine:
    name = "claude"

    def __init__(self, settings: Settings) -> None:
        self._key = settings.anthropic_api_key
        self._options = settings.group(ClaudeSettings)
        self._concurrency = self._options.model_concurrency or 512
        self._slots = FairSlots(self._concurrency)
        self._client = connection.OnFirstUse(self._make_client)
        self.context_tokens = self._options.context_tokens or 200_000

    def model_for(self, role: Role) -> str:
        return self._options.named(role) or (SMALL_MODEL if role == "route" else self._options.model or STRONG_MODEL)

    def slot(self) -> FairSlots:
        return self._slots

    async def complete(self, request: ModelRequest, on_text: OnText) -> Completion:
        client, reply, model = await self._client.get(), StreamedReply(), self._model(request)
        try:
            await self._stream(client, request, reply, on_text)
            message = reply.message()
        except AttemptFailed as failure:
            failure.usage = reply.usage(model, self._options.model_prices)
            if failure.code == "refusal" and request.model is None:
                self._ask_another(request, failure)
            raise
        except (ValueError, KeyError):
            usage = reply.usage(model, self._options.model_prices)
            raise AttemptFailed("its server's reply could not be read", code="unreadable", usage=usage) from None
        usage = reply.usage(model, self._options.model_prices) or Usage(cost_usd=None)
        return Completion(message, usage, reply.thinking or None)

    async def close(self) -> None:
        if client := await self._client.release():
            await client.close()

    def _model(self, request: ModelRequest) -> str:
        return request.model or self.model_for(request.role)

    def _ask_another(self, request: ModelRequest, refusal: AttemptFailed) -> None:
        """Harmless work in life sciences, security and maths can be refused by one model and done by another."""
        refused = self._model(request)
        other = self._options.refusal_model or (STRONG_MODEL if refused == SMALL_MODEL else SMALL_MODEL)
        if other != refused:
            # One model's thinking is not valid before another.
            later = [turn.model_copy(update={"native": None}) for turn in request.later]
            refusal.retry, refusal.instead = True, replace(request, model=other, later=later)
            refusal.notice = f"{refusal}, so {other} was asked in place of {refused}."

    def _make_client(self) -> "AsyncAnthropic":
        if self._key is None:
            raise ModelRejected("The claude engine has no key. Set ANTHROPIC_API_KEY, or STUDYBUS_ENGINE=offline.")
        key = connection.header_value(self._key, "ANTHROPIC_API_KEY")
        import anthropic
        import httpx2

        # The slots bound the connections, and `timeouts` the waits.
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=30)
        url = self._options.base_url
        client = anthropic.AsyncAnthropic(
            api_key=key,
            base_url=url,
            max_retries=0,
            open_telemetry=False,
            timeout=httpx2.Timeout(None, connect=connection.CONNECT_SECONDS),
            http_client=anthropic.DefaultAsyncHttpxClient(limits=limits, trust_env=not connection.is_local(url)),
        )
        _ = client.messages  # Its modules load here, off the event loop.
        return client

    async def _stream(
        self, client: "AsyncAnthropic", request: ModelRequest, reply: StreamedReply, on_text: OnText
    ) -> None:
        import anthropic
        import httpx2

        options = self._options
        body = parameters(request, self._model(request), options.effort_for(request.role))
        try:
            async with (
                connection.timeouts(options.model_first_token_seconds or 120, options.model_idle_seconds) as alive,
                await client.messages.create(**body, stream=True) as stream,
                aclosing(cast(AsyncGenerator[Any], anthropic.AsyncStream.raw_events(stream.response))) as events,
            ):
                async for event in events:
                    data = json.loads(event.data) if event.data else {}
                    if event.event == "error":
                        raise self._failure(request, None, data, {})
                    text = reply.add(data)
                    if reply.begun:  # From here on a ping counts too: hidden thinking sends nothing else.
                        alive()
                    if text:
                        await on_text(text)
        except anthropic.APIStatusError as error:
            raise self._failure(request, error.status_code, error.body, error.response.headers) from None
        except (anthropic.APIConnectionError, httpx2.RequestError):
            cause = (
                "its reply broke off" if reply.begun else f"{connection.host_of(options.base_url)} cannot be reached"
            )
            raise AttemptFailed(cause, code="connection") from None

    def _failure(self, request: ModelRequest, status: int | None, body: Any, headers: Mapping[str, str]) -> Exception:
        """`status` is None for an error event within a stream."""
        error = body["error"] if isinstance(body, dict) and isinstance(body.get("error"), dict) else {}
        code = str(error["details"].get("error_code")) if isinstance(error.get("details"), dict) else ""
        status = status or _EVENT_STATUSES.get(str(error.get("type")), 500)
        said = connection.quoted(error.get("message"), self._key)
        if status == 401:
            return ModelRejected("Anthropic does not accept the key. Check ANTHROPIC_API_KEY.")
        if status == 402 or (status < 500 and _OUT_OF_FUNDS.search(f"{code} {said}" if status == 400 else code)):
            return ModelRejected(
                f"The Anthropic account is out of credit or at its spend limit: {said}. "
                "Mend that in the Claude Console, or set STUDYBUS_ENGINE=offline."
            )
        if status == 403 or (status == 400 and _ACCOUNT_CODES.search(code)):
            return ModelRejected(f"Anthropic refuses this key or account: {said}. Check it in the Claude Console.")
        if status == 404 and request.model:
            cause = f"Claude declined to answer this, and there is no {request.model} to ask (STUDYBUS_REFUSAL_MODEL)"
            return AttemptFailed(cause, retry=False, code="refusal")
        if status in (404, 405):
            return ModelRejected(
                f"{connection.host_of(self._options.base_url)} has no model called {self.model_for(request.role)}. "
                f"Check {self._options.setting_for(request.role)}, and ANTHROPIC_BASE_URL if you set it."
            )
        if status == 413 or "prompt is too long" in said:
            return too_long()
        if status == 400 and request.pictures and "image" in said:
            return without_pictures(request, f"it refused the request: {said}")
        if status == 400 and "thinking" in said and any(turn.native for turn in request.later):
            # Thinking blocks are bound to all that stood before them, which a changed prompt or tool list breaks.
            later = [turn.model_copy(update={"native": None}) for turn in request.later]
            return AttemptFailed(
                f"it refused the request: {said}", code="refused", instead=replace(request, later=later)
            )
        refused = AttemptFailed(f"it refused the request: {said}", retry=False, code="refused")
        return connection.passing_failure(status, headers) or refused
