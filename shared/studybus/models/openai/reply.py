"""A reply, gathered from the stream's chunks."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from studybus.contracts.records import Usage
from studybus.models.engine import AttemptFailed, Malformed, Message, ToolCall, Truncated
from studybus.models.prices import Price, priced
from studybus.models.replies import read_json
from studybus.text.words import estimate_tokens


@dataclass
class _Call:
    id: str
    name: str = ""
    arguments: str = ""


class StreamedReply:
    def __init__(self) -> None:
        self._text: list[str] = []
        self._calls: list[_Call] = []
        self._call_at: dict[object, _Call] = {}
        self._counts: dict[str, Any] = {}
        self._finish_reason: str | None = None
        self.thinking = ""

    @property
    def begun(self) -> bool:
        return bool(self._text or self._calls or self.thinking)

    @property
    def thinks(self) -> bool:
        hidden = (self._counts.get("completion_tokens_details") or {}).get("reasoning_tokens")
        return bool(self.thinking or hidden) or "".join(self._text[:8]).lstrip().startswith("<think")

    @property
    def prompt_tokens(self) -> int:
        return int(self._counts.get("prompt_tokens") or 0)

    def add(self, chunk: dict[str, Any]) -> str:
        """Returns the chunk's text."""
        self._counts = chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage") or self._counts
        choice = (chunk.get("choices") or [{}])[0]
        delta = choice.get("delta") or {}
        self._finish_reason = "content_filter" if delta.get("refusal") else self._finish_reason
        self._finish_reason = self._finish_reason or choice.get("finish_reason")
        self.thinking += delta.get("reasoning") or delta.get("reasoning_content") or ""
        for part in delta.get("tool_calls") or ():
            self._add_to_call(part)
        text = delta.get("content") or ""
        if not isinstance(text, str):
            raise TypeError("content is not text")
        if text:
            self._text.append(text)
        return text

    def usage(self, model: str, prices: Mapping[str, Price], estimated_prompt: int) -> Usage:
        """Estimated where the server gave no counts, so that the token limit still holds."""
        written = "".join((self.thinking, *self._text, *(call.arguments for call in self._calls)))
        asked = self.prompt_tokens or estimated_prompt
        cached = min(asked, (self._counts.get("prompt_tokens_details") or {}).get("cached_tokens") or 0)
        output = self._counts.get("completion_tokens") or estimate_tokens(written)
        return priced(model, prices, fresh=asked - cached, output=output, cache_read=cached)

    def message(self) -> Message:
        """Raises AttemptFailed unless the reply is whole."""
        match self._finish_reason:
            case None:
                raise AttemptFailed("its reply broke off", code="cut")
            case "length" | "model_length":
                raise Truncated
            case "content_filter":
                raise AttemptFailed("it declined to answer this", retry=False, code="refusal")
            case "error" | "abort":
                raise AttemptFailed("it stopped before the end of its reply", code="unfinished")
        try:
            calls = [
                ToolCall(id=call.id, name=call.name, arguments=read_json(call.arguments.strip() or "{}") or {})
                for call in self._calls
            ]
        except ValueError:
            raise Malformed("its tool call was malformed", "A tool's arguments were not a JSON object.") from None
        # Built unchecked, as text with a lone surrogate is cleaned later and not refused here.
        return Message.model_construct(role="assistant", text="".join(self._text), tool_calls=calls)

    def _add_to_call(self, part: dict[str, Any]) -> None:
        call, function = self._call_at.get(part.get("index")), part.get("function") or {}
        # Some servers give every call the same index, and some give none an id.
        if call is None or (function.get("name") and call.name and part.get("id") != call.id):
            call = self._call_at[part.get("index")] = _Call(part.get("id") or f"call_{uuid.uuid4().hex[:12]}")
            self._calls.append(call)
        call.name = function.get("name") or call.name
        call.arguments += function.get("arguments") or ""
