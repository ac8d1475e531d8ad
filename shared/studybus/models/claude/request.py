"""A request in the Messages API's terms."""

import re
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from studybus.models.engine import LoadedPicture, Message, ModelRequest
from studybus.models.options import Effort
from studybus.models.schemas import output_schema
from studybus.models.turns import earlier_turns, encodable, later_turns

Block = dict[str, Any]

MOST_OUTPUT_TOKENS = 64_000
THINKING_TOKENS: dict[Effort, int] = {"low": 4000, "medium": 12_000, "high": 24_000, "xhigh": 48_000, "max": 48_000}
"""Thinking counts toward `max_tokens`, and only what is used is paid for."""

_CACHED = {"cache_control": {"type": "ephemeral"}}
_BEFORE_ADAPTIVE_THINKING = re.compile(r"claude-(?:3|[a-z]+-4(?:-[015])?(?:-\d{8})?$)")


def parameters(request: ModelRequest, model: str, effort: Effort) -> dict[str, Any]:
    body: dict[str, Any] = {"model": model, "messages": _messages(request)}
    output: dict[str, Any] = {}
    max_tokens = request.max_tokens
    if not _BEFORE_ADAPTIVE_THINKING.match(model):
        output["effort"] = effort
        max_tokens += THINKING_TOKENS[effort]
        if request.reasoning:
            body["thinking"] = {"type": "adaptive", "display": "summarized"}
    if request.schema:
        output["format"] = {"type": "json_schema", "schema": _schema(request.schema)}
    if output:
        body["output_config"] = output
    if system := _text(request.prompt.system, _CACHED):
        body["system"] = system
    if request.tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": {"type": "object", **tool.parameters}}
            for tool in request.tools
        ]
        if not request.may_call:
            body["tool_choice"] = {"type": "none"}
    return body | {"max_tokens": max(1, min(max_tokens, MOST_OUTPUT_TOKENS))}


@lru_cache(maxsize=256)
def _schema(shape: type[BaseModel]) -> dict[str, Any]:
    from anthropic import transform_schema

    return transform_schema(output_schema(shape))


def _messages(request: ModelRequest) -> list[dict[str, Any]]:
    material = _text(request.prompt.material)
    material += [block for each in request.pictures if each.with_material for block in _picture(each)]
    if material:
        material[-1] |= _CACHED
    earlier = [(turn.role, _blocks(turn)) for turn in earlier_turns(request)]
    if earlier:
        earlier[-1][1][-1] |= _CACHED  # The thread's next request repeats these turns.
    own = [block for each in request.pictures if not each.with_material for block in _picture(each)]
    own += _text(request.prompt.user)
    turns = [
        *([("user", material)] if material else []),
        *earlier,
        ("user", own or _text("Begin.")),
        *((turn.role, _blocks(turn)) for turn in later_turns(request)),
    ]
    if turns[-1][0] == "assistant":
        turns.append(("user", _text("Go on.")))  # A closing assistant turn would be a prefill, which is refused.
    if request.tools:
        # The next turn of a tool loop repeats all of this one.
        last = turns[-1][1]
        last[-1] = last[-1] | _CACHED
    messages: list[dict[str, Any]] = []
    for role, blocks in turns:
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += blocks
        else:
            messages.append({"role": role, "content": blocks})
    return messages


def _blocks(turn: Message) -> list[Block]:
    if turn.native:
        return list(turn.native)
    results = [
        {"type": "tool_result", "tool_use_id": result.call, "is_error": result.failed}
        | {"content": encodable(result.text) if result.text.strip() else "(nothing)"}
        for result in turn.tool_results
    ]
    calls = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments} for call in turn.tool_calls
    ]
    return [*results, *_text(turn.text), *calls]


def _picture(picture: LoadedPicture) -> list[Block]:
    source = {"type": "base64", "media_type": "image/jpeg", "data": picture.jpeg}
    return [*_text(picture.label), {"type": "image", "source": source}]


def _text(text: str, extra: Block | None = None) -> list[Block]:
    """No block for blank text, which is refused."""
    return [{"type": "text", "text": encodable(text), **(extra or {})}] if text.strip() else []
