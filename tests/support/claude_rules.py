"""What the Messages API refuses, as its documentation and its SDK's source describe it."""

import hashlib
import json
import re

from tests.support.model_script import schema_of

MODELS = {"claude-haiku-5-5", "claude-sonnet-5-6", "claude-opus-5-6", "claude-sonnet-5", "claude-haiku-4-5"}
_FIELDS = {"model", "messages", "max_tokens", "stream", "system", "output_config", "thinking", "tools", "tool_choice"}
_FIELDS |= {"metadata", "stop_sequences", "cache_control", "service_tier"}
_KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "enum", "const", "anyOf", "allOf"}
_KEYWORDS |= {"description", "title", "default", "format", "pattern", "minItems", "$ref", "$defs"}


def faults(body):
    yield from (f"{name}: Extra inputs are not permitted" for name in body.keys() - _FIELDS)
    if not 1 <= body.get("max_tokens", 0) <= 128_000:
        yield "max_tokens: out of range"
    if body.get("tool_choice", {}).get("type") in ("any", "tool"):
        yield "tool_choice: forced tool use is not supported"
    if body.get("thinking", {"type": "adaptive"})["type"] != "adaptive" or "budget_tokens" in body.get("thinking", {}):
        yield "thinking: only adaptive thinking is supported"
    if body["model"] == "claude-haiku-4-5" and ("thinking" in body or "effort" in body.get("output_config", {})):
        yield "This model supports neither effort nor adaptive thinking"
    for tool in body.get("tools", []):
        if not re.fullmatch(r"[\w-]{1,128}", tool["name"], re.ASCII) or tool["input_schema"].get("type") != "object":
            yield f"tools: {tool['name']} has a wrong name or input_schema"
    everything = [*body.get("tools", []), *blocks(body.get("system", []))]
    everything += [block for message in body["messages"] for block in blocks(message["content"])]
    if sum("cache_control" in block for block in everything) > 4:
        yield "A maximum of 4 blocks with cache_control may be provided"
    if any(block.get("type") == "text" and not block["text"].strip() for block in everything):
        yield "text content blocks must contain non-whitespace text"
    yield from _conversation_faults(body)
    if schema := schema_of(body):
        yield from _schema_faults(schema, schema, ())
        if json.dumps(schema).count('"anyOf"') > 16:
            yield "schema: too many parameters with union types"


def blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def signature(body, turns, thinking):
    """Binds a thinking block to its text and to all that stood before it, cache marks aside."""
    before = json.dumps([body.get("system"), body.get("tools"), body["messages"][:turns], thinking], sort_keys=True)
    return hashlib.sha256(before.replace('"cache_control": {"type": "ephemeral"}, ', "").encode()).hexdigest()


def _conversation_faults(body):
    messages, awaited = body["messages"], set()
    if not messages or messages[0]["role"] != "user":
        yield "messages: the first message must use the user role"
    if messages and messages[-1]["role"] == "assistant":
        yield "This model does not support assistant message prefill"
    for at, message in enumerate(messages):
        content = blocks(message["content"])
        if not content:
            yield f"messages.{at}: content must not be empty"
        results = [block["tool_use_id"] for block in content if block["type"] == "tool_result"]
        if set(results) != awaited or any(block["type"] != "tool_result" for block in content[: len(results)]):
            yield f"messages.{at}: each tool_use needs its tool_result first in the next message"
        awaited = {block["id"] for block in content if block["type"] == "tool_use"}
        if awaited and not body.get("tools"):
            yield "Requests with tool_use blocks must define tools"
        for block in content:
            if block["type"] == "thinking" and block["signature"] != signature(body, at, block["thinking"]):
                yield f"messages.{at}: Invalid `signature` in `thinking` block"


def _schema_faults(schema, root, inside):
    yield from (f"schema: {keyword} is not supported" for keyword in schema.keys() - _KEYWORDS)
    if schema.get("minItems", 0) > 1:
        yield "schema: minItems must be 0 or 1"
    if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
        yield "schema: additionalProperties must be false"
    if "anyOf" in schema and "type" in schema:
        yield "schema: anyOf cannot stand beside type"
    if reference := schema.get("$ref"):
        if reference in inside:
            yield "schema: recursive schemas are not supported"
        else:
            yield from _schema_faults(root["$defs"][reference.rpartition("/")[2]], root, (*inside, reference))
    parts = [*schema.get("properties", {}).values(), *schema.get("anyOf", []), *schema.get("allOf", [])]
    for part in [*parts, *([schema["items"]] if "items" in schema else [])]:
        yield from _schema_faults(part, root, inside)
