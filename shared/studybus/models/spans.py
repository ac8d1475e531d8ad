"""The span of one attempt, in OpenTelemetry's names for generative AI."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from opentelemetry.trace import Span, SpanKind

from studybus import telemetry
from studybus.contracts.records import Usage
from studybus.models.engine import Engine, Message, ModelRequest
from studybus.models.turns import turns


@contextmanager
def chat_span(engine: Engine, request: ModelRequest, attempt: int, *, content: bool) -> Iterator[Span]:
    model = request.model or engine.model_for(request.role)
    attributes: dict[str, str | int] = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "anthropic" if engine.name == "claude" else engine.name,
        "gen_ai.request.model": model,
        "gen_ai.request.max_tokens": request.max_tokens,
        "gen_ai.output.type": "json" if request.schema else "text",
        "studybus.model.role": request.role,
        "studybus.model.attempt": attempt,
    }
    if content:
        attributes["gen_ai.system_instructions"] = json.dumps([{"type": "text", "content": request.prompt.system}])
        attributes["gen_ai.input.messages"] = _messages(turns(request))
    with telemetry.span(f"chat {model}", attributes, kind=SpanKind.CLIENT) as span:
        yield span


def record_usage(span: Span, usage: Usage) -> None:
    span.set_attribute("gen_ai.usage.input_tokens", usage.input_tokens)
    span.set_attribute("gen_ai.usage.cache_read.input_tokens", usage.cached_tokens)
    span.set_attribute("gen_ai.usage.output_tokens", usage.output_tokens)
    if usage.cost_usd is not None:
        span.set_attribute("studybus.cost_usd", usage.cost_usd)


def record_reply(span: Span, reply: Message, *, content: bool) -> None:
    finish_reason = "tool_call" if reply.tool_calls else "stop"
    span.set_attribute("gen_ai.response.finish_reasons", [finish_reason])
    if content:
        span.set_attribute("gen_ai.output.messages", _messages([reply], finish_reason=finish_reason))


def _messages(messages: Sequence[Message], **more: str) -> str:
    return json.dumps([{"role": message.role, "parts": _parts(message), **more} for message in messages])


def _parts(message: Message) -> list[dict[str, object]]:
    return [
        *({"type": "tool_call_response", "id": each.call, "response": each.text} for each in message.tool_results),
        *([{"type": "text", "content": message.text}] if message.text else []),
        *({"type": "tool_call", **call.model_dump()} for call in message.tool_calls),
    ]
