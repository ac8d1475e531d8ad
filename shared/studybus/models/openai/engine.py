"""One attempt at one call to an OpenAI-compatible server."""

import json
import re
from collections import Counter
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from studybus.errors import ModelRejected
from studybus.fairness import FairSlots
from studybus.models import connection
from studybus.models.engine import AttemptFailed, Completion, Malformed, ModelRequest, OnText, Role, without_pictures
from studybus.models.openai.reply import StreamedReply
from studybus.models.openai.request import PICTURE_TOKENS, Fitted, fit, too_long
from studybus.models.options import OpenAISettings
from studybus.models.schemas import output_schema
from studybus.settings import Settings

if TYPE_CHECKING:
    import httpx2

THINKING_TOKENS = 4000
_TOO_LONG = re.compile(r"context[ _](size|length|window)|maximum context|too long|reduce the length", re.IGNORECASE)
_NO_SUCH_MODEL = re.compile(r"model.*(not found|does not exist|decommissioned)|(invalid|unknown) model", re.IGNORECASE)
_FORMAT_REFUSED = re.compile(r"response.format|json.schema|json mode", re.IGNORECASE)
_EFFORT_REFUSED = re.compile(r"reasoning|\bthink", re.IGNORECASE)
_PICTURES_REFUSED = re.compile(r"image|vision|multi-?modal|content.{0,20} must be a string", re.IGNORECASE)


class OpenAIEngine:
    name = "openai"

    def __init__(self, settings: Settings) -> None:
        self._options = options = settings.group(OpenAISettings)
        url = options.openai_base_url or ""
        self._url = url.removesuffix("/chat/completions") if urlsplit(url).path else f"{url}/v1"
        self._host = connection.host_of(url)
        self._slots = FairSlots(options.model_concurrency or 1)
        self._client = connection.OnFirstUse(self._make_client)
        self.window = options.context_tokens or 4096
        self.context_tokens = self.window - min(self.window // 8, 1024)
        """What agents may fill. The rest is for the chat template, the schema's outline and a correction."""
        # What the server has shown of itself so far.
        self._thinkers: set[str] = set()
        self._format_refusals: Counter[object] = Counter()
        self._length_field = "max_tokens"
        self._optional_fields = {"stream_options": {"include_usage": True}, "temperature": options.openai_temperature}
        self._keeps_thinking: set[str] = set()

    def model_for(self, role: Role) -> str:
        return self._options.named(role) or self._options.model or ""

    def slot(self) -> FairSlots:
        return self._slots

    async def complete(self, request: ModelRequest, on_text: OnText) -> Completion:
        client, reply, model = await self._client.get(), StreamedReply(), self.model_for(request.role)
        if len(request.pictures) * PICTURE_TOKENS > self.window // 2:
            raise without_pictures(request, "its context is too small for the pictures")
        fitted, prices = fit(request, self.window), self._options.model_prices
        try:
            await self._stream(client, request, self._body(request, fitted), reply, on_text)
            if reply.prompt_tokens >= self.window:  # The estimate was low, and the server may have cut the prompt.
                raise too_long(self.window)
            message = reply.message()
        except AttemptFailed as failure:
            failure.usage = reply.usage(model, prices, fitted.tokens) if reply.begun else None
            raise
        finally:
            if reply.thinks:
                self._thinkers.add(model)
        return Completion(message, reply.usage(model, prices, fitted.tokens), reply.thinking or None)

    async def served_context(self, model: str) -> int | None:
        """The context that the server gives a model that it has loaded, where Ollama, llama.cpp or vLLM tells."""
        import httpx2

        client, root = await self._client.get(), self._url.removesuffix("/v1")
        for url in (f"{root}/api/ps", f"{root}/props", f"{self._url}/models"):
            with suppress(httpx2.HTTPError, ValueError):
                if size := _context_in((await client.get(url, timeout=connection.CONNECT_SECONDS)).json(), model):
                    return size
        return None

    async def close(self) -> None:
        if client := await self._client.release():
            await client.aclose()

    def _make_client(self) -> "httpx2.AsyncClient":
        if not self._host:
            raise ModelRejected(
                "The openai engine has no server. Set STUDYBUS_OPENAI_BASE_URL, such as http://127.0.0.1:11434/v1."
            )
        if not self._options.model:
            raise ModelRejected(f"No model is named. Set STUDYBUS_MODEL to one that {self._host} serves.")
        import httpx2

        headers = {}
        if key := self._options.openai_api_key:
            headers["authorization"] = f"Bearer {connection.header_value(key, 'STUDYBUS_OPENAI_API_KEY')}"
        return httpx2.AsyncClient(
            headers=headers,
            timeout=httpx2.Timeout(None, connect=connection.CONNECT_SECONDS),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=32),
            trust_env=not connection.is_local(self._url),
        )

    def _body(self, request: ModelRequest, fitted: Fitted) -> dict[str, Any]:
        model = self.model_for(request.role)
        wanted = request.max_tokens + (THINKING_TOKENS if model in self._thinkers else 0)
        body: dict[str, Any] = {"model": model, "messages": fitted.messages, "stream": True}
        body[self._length_field] = min(wanted, self.window - fitted.tokens)
        body |= self._optional_fields
        if not request.reasoning and model not in self._keeps_thinking:
            body["reasoning_effort"] = "none"
        if fitted.tools:
            body["tools"] = fitted.tools
            if not request.may_call:
                body["tool_choice"] = "none"
        refusals = self._format_refusals[model, request.schema]
        if request.schema and refusals == 0:
            described = {"name": "reply", "strict": True, "schema": output_schema(request.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        elif request.schema and refusals == 1:
            body["response_format"] = {"type": "json_object"}
        return body

    async def _stream(
        self,
        client: "httpx2.AsyncClient",
        request: ModelRequest,
        body: dict[str, Any],
        reply: StreamedReply,
        on_text: OnText,
    ) -> None:
        import httpx2

        options = self._options
        try:
            async with (
                connection.timeouts(options.model_first_token_seconds or 600, options.model_idle_seconds) as alive,
                client.stream("POST", f"{self._url}/chat/completions", json=body) as response,
            ):
                if not response.is_success:
                    said = (await response.aread()).decode(errors="replace")
                    raise self._failure(request, body, response.status_code, said, response.headers)
                # Server-sent events end at a newline alone, whereas `aiter_lines` also splits at U+2028.
                async with aclosing(cast(AsyncGenerator[Any], aiter(httpx2.EventSource(response)))) as events:
                    async for event in events:
                        if event.data.strip() in ("", "[DONE]"):
                            continue
                        chunk = json.loads(event.data)
                        if chunk.get("error"):
                            raise self._failure(request, body, 500, event.data, {})
                        text = reply.add(chunk)
                        if reply.begun:
                            alive()
                        if text:
                            await on_text(text)
        except (httpx2.SSEError, ValueError, TypeError, AttributeError, LookupError):
            cause = f"the reply of {self._host} could not be read (check STUDYBUS_OPENAI_BASE_URL)"
            raise AttemptFailed(cause, code="unreadable") from None
        except httpx2.RequestError:
            cause = "its reply broke off" if reply.begun else f"{self._host} cannot be reached (is its server running?)"
            raise AttemptFailed(cause, code="connection") from None

    def _failure(
        self, request: ModelRequest, body: dict[str, Any], status: int, text: str, headers: Mapping[str, str]
    ) -> Exception:
        said, model = connection.quoted(_message_in(text), self._options.openai_api_key), body["model"]
        if "tool_use_failed" in text:
            return Malformed("its tool call was malformed", "A tool call did not fit the tool's schema.")
        if status in (401, 403):
            return ModelRejected(f"{self._host} does not accept the key. Check STUDYBUS_OPENAI_API_KEY.")
        if status == 402 or "insufficient_quota" in text:
            return ModelRejected(f"The account at {self._host} is out of credit: {said}.")
        if request.pictures and status != 429 and _PICTURES_REFUSED.search(said):
            return without_pictures(request, f"it refused the request: {said}")
        if status < 500 and _NO_SUCH_MODEL.search(said):
            return ModelRejected(
                f"{self._host} has no model called {model}. "
                f"Check {self._options.setting_for(request.role)}; with Ollama, run `ollama pull {model}`."
            )
        if status in (404, 405) or status < 400:
            return ModelRejected(
                f"{self._host} has no chat completions at that address ({said}). "
                "Check STUDYBUS_OPENAI_BASE_URL, which usually ends in /v1."
            )
        if status == 413 or (status != 429 and _TOO_LONG.search(said)):
            cause = f"the request is too long for its server ({said}; lower STUDYBUS_CONTEXT_TOKENS to match)"
            return AttemptFailed(cause, retry=False, code="context_exceeded")
        if passing := connection.passing_failure(status, headers):
            return AttemptFailed(f"{passing} ({said})", code=passing.code, retry_after=passing.retry_after)
        mended = self._learn_from_refusal(request, body, said)
        cause = f"it refused the request: {said}"
        return AttemptFailed(cause, retry=mended, code="refused", instead=request if mended else None)

    def _learn_from_refusal(self, request: ModelRequest, body: dict[str, Any], said: str) -> bool:
        """Servers differ in which optional fields they take. Tells whether the next request will differ."""
        if "max_tokens" in body and "max_completion_tokens" in said:
            self._length_field = "max_completion_tokens"
        elif field := next((name for name in ("stream_options", "temperature") if name in body and name in said), None):
            self._optional_fields.pop(field, None)
        elif "reasoning_effort" in body and _EFFORT_REFUSED.search(said):
            self._keeps_thinking.add(body["model"])
        elif "response_format" in body and _FORMAT_REFUSED.search(said):
            self._format_refusals[body["model"], request.schema] = 1 if "json_schema" in body["response_format"] else 2
        else:
            return False
        return True


def _message_in(text: str) -> str:
    with suppress(ValueError):
        match json.loads(text):
            case {"error": {"message": str(said)}} | {"error": str(said)} | {"message": str(said)}:
                return said
    return text


def _context_in(listing: object, model: str) -> int | None:
    match listing:
        case {"default_generation_settings": {"n_ctx": int(size)}}:
            return size
        case {"data": list(entries)} | {"models": list(entries)}:
            for entry in entries:
                match entry:
                    case {"name": name, "context_length": int(size)} | {"id": name, "max_model_len": int(size)}:
                        if name in (model, f"{model}:latest"):
                            return size
    return None
