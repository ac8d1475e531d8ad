"""A request in the chat completions API's terms, fitted to the context, as some servers silently cut what is over."""

import json
from dataclasses import dataclass, replace
from typing import Any

from studybus.models.engine import AttemptFailed, Message, ModelRequest
from studybus.models.schemas import outline, output_schema
from studybus.models.tokens import cautious_tokens
from studybus.models.turns import encodable, turns
from studybus.text.words import estimate_tokens

TURN_TOKENS = 8
PICTURE_TOKENS = 1000
LARGE_WINDOW = 32_000
TOOLS_PREAMBLE_TOKENS = 100
SHORTEST_RESULT = 200
SHORTENED = "\n[shortened to fit]"


@dataclass(frozen=True)
class Fitted:
    messages: list[dict[str, Any]]
    tools: list[dict[str, Any]]
    tokens: int
    """An estimate, on the high side."""


def fit(request: ModelRequest, window: int) -> Fitted:
    """Drops the oldest turns, then shortens tool results, then takes from the reply's room. Else fails."""
    fitted = _written(request, window)
    while request.earlier and fitted.tokens + request.max_tokens > window:
        request = replace(request, earlier=request.earlier[1:])
        fitted = _written(request, window)
    whole = request
    longest = max((len(result.text) for turn in request.later for result in turn.tool_results), default=0)
    while longest > SHORTEST_RESULT and fitted.tokens + request.max_tokens > window:
        longest = max(SHORTEST_RESULT, longest * 3 // 4)
        fitted = _written(replace(whole, later=[_shortened(turn, longest) for turn in whole.later]), window)
    if fitted.tokens + min(request.max_tokens // 2, window // 8) > window:
        raise too_long(window)
    return fitted


def too_long(window: int) -> AttemptFailed:
    cause = (
        f"the request does not fit its context of {window:,} tokens "
        "(ask for less at once, or raise the server's context and STUDYBUS_CONTEXT_TOKENS together)"
    )
    return AttemptFailed(cause, retry=False, code="context_exceeded")


def _shortened(turn: Message, length: int) -> Message:
    results = [
        result.model_copy(update={"text": result.text[:length] + SHORTENED}) if len(result.text) > length else result
        for result in turn.tool_results
    ]
    return turn.model_copy(update={"tool_results": results})


def _written(request: ModelRequest, window: int) -> Fitted:
    system = encodable(request.prompt.system)
    if request.schema:
        system += f"\n\nReply with one JSON object of this form:\n{outline(output_schema(request.schema))}"
    messages: list[dict[str, Any]] = [{"role": "system", "content": system.strip()}] if system.strip() else []
    spoken = turns(request, material_first=window >= LARGE_WINDOW)
    messages += [message for turn in spoken for message in _messages(turn)]
    tools = [
        {
            "type": "function",
            "function": {
                "name": tool.name,
                "description": tool.description,
                "parameters": {"type": "object", "properties": {}, **tool.parameters},
            },
        }
        for tool in request.tools
    ]
    tokens = sum(cautious_tokens(each["content"] + str(each.get("tool_calls", ""))) + TURN_TOKENS for each in messages)
    if tools:
        tokens += estimate_tokens(json.dumps(tools, ensure_ascii=False)) + TOOLS_PREAMBLE_TOKENS
    if request.pictures:
        _show_pictures(request, messages)
    return Fitted(messages, tools, tokens + PICTURE_TOKENS * len(request.pictures))


def _show_pictures(request: ModelRequest, messages: list[dict[str, Any]]) -> None:
    asking = next(each for each in reversed(messages) if each["role"] == "user")
    parts: list[dict[str, Any]] = []
    for picture in request.pictures:
        parts.append({"type": "text", "text": encodable(picture.label)})
        parts.append({"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{picture.jpeg}"}})
    asking["content"] = [*parts, {"type": "text", "text": asking["content"]}]


def _messages(turn: Message) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = [
        {"role": "tool", "tool_call_id": each.call, "content": "Failed: " * each.failed + encodable(each.text)}
        for each in turn.tool_results
    ]
    if turn.text or not messages:
        messages.append({"role": turn.role, "content": encodable(turn.text)})
    if turn.tool_calls:
        messages[-1]["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
            }
            for call in turn.tool_calls
        ]
    return messages
