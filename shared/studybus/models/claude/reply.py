"""A reply, gathered from the stream's events.

They are read as plain JSON: the SDK's typed events cost several times the CPU, and blocks must go back as they came.
"""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from studybus.contracts.records import Usage
from studybus.models.engine import AttemptFailed, Malformed, Message, ToolCall, Truncated
from studybus.models.prices import Price, priced
from studybus.text.words import estimate_tokens

_DELTA_FIELDS = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}


class StreamedReply:
    def __init__(self) -> None:
        self._blocks: dict[int, dict[str, Any]] = {}
        self._pieces: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        self._counts: dict[str, int] = {}
        self._stop_reason: str | None = None
        self._refused_as = ""

    @property
    def begun(self) -> bool:
        return bool(self._blocks)

    @property
    def thinking(self) -> str:
        return "\n\n".join("".join(pieces) for (_, field), pieces in self._pieces.items() if field == "thinking")

    def add(self, event: dict[str, Any]) -> str:
        """Returns the event's visible text. Unknown events are passed over."""
        match event:
            case {"type": "content_block_delta", "index": int(index), "delta": {"type": str(kind)} as delta}:
                if (field := _DELTA_FIELDS.get(kind)) and isinstance(piece := delta.get(field), str):
                    self._pieces[index, field].append(piece)
                    return piece if field == "text" else ""
            case {"type": "content_block_start", "index": int(index), "content_block": {"type": str()} as block}:
                self._blocks[index] = dict(block)
                return str(block.get("text") or "")
            case {"type": "message_start", "message": {"usage": dict(usage)}}:
                self._count(usage)
            case {"type": "message_delta", "delta": dict(delta)}:
                self._stop_reason = delta.get("stop_reason") or self._stop_reason
                self._count(event.get("usage") or {})
                match delta.get("stop_details"):
                    case {"category": str(category)}:
                        self._refused_as = f" (as “{category[:40].replace('_', ' ')}”)"
        return ""

    def usage(self, model: str, prices: Mapping[str, Price]) -> Usage | None:
        if not self._counts:
            return None
        output = self._counts.get("output_tokens", 0)
        if self._stop_reason is None and self._pieces:
            # The true count comes last, but what was written before the stream broke is billed too.
            written = ("".join(pieces) for (_, field), pieces in self._pieces.items() if field != "signature")
            output = max(output, estimate_tokens("".join(written)))
        return priced(
            model,
            prices,
            fresh=self._counts.get("input_tokens", 0),
            output=output,
            cache_read=self._counts.get("cache_read_input_tokens", 0),
            cache_written=self._counts.get("cache_creation_input_tokens", 0),
        )

    def message(self) -> Message:
        """Raises AttemptFailed unless the reply is whole."""
        self._require_whole()
        blocks = [self._finished(index) for index in self._blocks]
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        calls = [
            ToolCall(id=block["id"], name=block["name"], arguments=block["input"])
            for block in blocks
            if block["type"] == "tool_use"
        ]
        if self._stop_reason == "tool_use" and not calls:
            raise Malformed("its tool call was missing", "It announced a tool call and made none.")
        native = [block for block in blocks if block["type"] != "text" or block["text"].strip()]
        # Built unchecked, as text with a lone surrogate is cleaned later and not refused here.
        return Message.model_construct(role="assistant", text=text, tool_calls=calls, native=native if calls else None)

    def _count(self, usage: dict[str, Any]) -> None:
        self._counts |= {name: count for name, count in usage.items() if isinstance(count, int)}

    def _finished(self, index: int) -> dict[str, Any]:
        block = dict(self._blocks[index])
        for field in ("text", "thinking", "signature"):
            if (index, field) in self._pieces:
                block[field] = (block.get(field) or "") + "".join(self._pieces[index, field])
        if arguments := "".join(self._pieces.get((index, "partial_json"), ())):
            try:
                block["input"] = json.loads(arguments)
            except ValueError:
                raise Malformed("its tool call was malformed", "A tool's input was not valid JSON.") from None
        return block

    def _require_whole(self) -> None:
        match self._stop_reason:
            case "end_turn" | "tool_use":
                return
            case None:
                raise AttemptFailed("its reply broke off", code="cut")
            case "max_tokens":
                raise Truncated
            case "refusal":
                raise AttemptFailed(f"Claude declined to answer this{self._refused_as}", retry=False, code="refusal")
            case "model_context_window_exceeded":
                raise too_long()
            case "schema_enforcement_failed":
                raise Malformed("its reply was malformed", "It did not follow the JSON schema.")
        raise AttemptFailed("it stopped before the end of its reply", code="unfinished")


def too_long() -> AttemptFailed:
    cause = "the request is too long for its context (ask for less at once, or lower STUDYBUS_CONTEXT_TOKENS)"
    return AttemptFailed(cause, retry=False, code="context_exceeded")
