"""Scripted loopback servers for both model APIs.

async with ClaudeServer("First reply", OVERLOADED, otherwise=anything) as server:
    ...  # Run the product with the settings in `server.env`.
"""

import json

from tests.support import claude_rules
from tests.support.model_script import OVERLOADED, HttpError, Reply, anything, example_of, schema_of, text_of
from tests.support.scripted_http import ScriptedServer

__all__ = [
    "OVERLOADED",
    "ClaudeServer",
    "HttpError",
    "OpenAIServer",
    "Reply",
    "anything",
    "example_of",
    "schema_of",
    "text_of",
]


class ClaudeServer(ScriptedServer):
    path = "/v1/messages"

    def __init__(self, *replies, otherwise=None):
        super().__init__(*replies, otherwise=otherwise)
        self._cached = set()

    @property
    def env(self):
        return {"STUDYBUS_ENGINE": "claude", "ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": self.KEY}

    def objection(self, headers, body):
        if self.KEY not in (headers.get("x-api-key"), headers.get("authorization", "").removeprefix("Bearer ")):
            return HttpError(401, "authentication_error", "invalid x-api-key")
        if body.get("model") not in claude_rules.MODELS:
            return HttpError(404, "not_found_error", f"model: {body.get('model')}")
        if "anthropic-version" not in headers or not body.get("stream"):
            return HttpError(400, "invalid_request_error", "This server needs anthropic-version, and only streams")
        fault = next(claude_rules.faults(body), None)
        return fault and HttpError(400, "invalid_request_error", fault)

    def error_body(self, error):
        details = {"details": {"error_code": error.code}} if error.code else {}
        return {"type": "error", "error": {"type": error.kind, "message": error.message, **details}}

    def error_event(self):
        return _named("error", error=self.error_body(OVERLOADED)["error"])

    def events(self, body, reply):
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"], "content": []}
        opening = [_named("message_start", message=message | {"usage": self._usage(body, reply)}), _named("ping")]
        tokens = []
        for index, (block, kind, field, pieces) in enumerate(self._blocks(body, reply)):
            tokens.append(_named("content_block_start", index=index, content_block=block))
            tokens += [_named("content_block_delta", index=index, delta={"type": kind, field: p}) for p in pieces]
            if block["type"] == "thinking":
                signed = claude_rules.signature(body, len(body["messages"]), "".join(pieces))
                delta = {"type": "signature_delta", "signature": signed}
                tokens.append(_named("content_block_delta", index=index, delta=delta))
            tokens.append(_named("content_block_stop", index=index))
        stop = {"stop_reason": reply.stop or ("tool_use" if reply.tool_calls else "end_turn")}
        if reply.refused_as:
            stop["stop_details"] = {"type": "refusal", "category": reply.refused_as}
        ending = [_named("message_delta", delta=stop, usage={"output_tokens": reply.written_tokens})]
        return opening, tokens, [*ending, _named("message_stop")]

    def _blocks(self, body, reply):
        if reply.thinking:
            shown = [reply.thinking] if body.get("thinking", {}).get("display") == "summarized" else []
            yield {"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", shown
        if reply.chunks:
            yield {"type": "text", "text": ""}, "text_delta", "text", reply.chunks
        for number, (name, arguments) in enumerate(reply.tool_calls):
            block = {"type": "tool_use", "id": f"toolu_{len(body['messages'])}_{number}", "name": name, "input": {}}
            yield block, "input_json_delta", "partial_json", _halves(arguments)

    def _usage(self, body, reply):
        """Four characters a token. Text up to a cache mark is written to the cache once, and read from it after."""
        if reply.input_tokens is not None:
            return {"input_tokens": reply.input_tokens, "output_tokens": 1}
        prefix, read, marked = body["model"], 0, 0
        for content in (body.get("system", []), *(message["content"] for message in body["messages"])):
            for block in claude_rules.blocks(content):
                prefix += block.get("text") or block.get("content") or ""
                if hash(prefix) in self._cached:
                    read = marked = len(prefix) // 4
                if "cache_control" in block:
                    marked = len(prefix) // 4
                    self._cached.add(hash(prefix))
        cache = {"cache_read_input_tokens": read, "cache_creation_input_tokens": marked - read}
        return {"input_tokens": len(prefix) // 4 - marked, "output_tokens": 1, **cache}


class OpenAIServer(ScriptedServer):
    """Refuses a prompt and reply that together pass `context_tokens`, at four characters a token."""

    path = "/v1/chat/completions"
    MODEL = "scripted"

    def __init__(self, *replies, otherwise=None, context_tokens=4096):
        super().__init__(*replies, otherwise=otherwise)
        self.context_tokens = context_tokens

    @property
    def env(self):
        return {
            "STUDYBUS_ENGINE": "openai",
            "STUDYBUS_OPENAI_BASE_URL": f"{self.url}/v1",
            "STUDYBUS_OPENAI_API_KEY": self.KEY,
            "STUDYBUS_MODEL": self.MODEL,
            "STUDYBUS_CONTEXT_TOKENS": str(self.context_tokens),
        }

    def objection(self, headers, body):
        if headers.get("authorization") != f"Bearer {self.KEY}":
            return HttpError(401, "invalid_request_error", "Incorrect API key provided")
        if body["model"] != self.MODEL:
            return HttpError(404, "not_found_error", f"model '{body['model']}' not found")
        if len(text_of(body)) // 4 + body.get("max_tokens", 0) > self.context_tokens:
            return HttpError(400, "exceed_context_size_error", "the request exceeds the available context size")
        roles = "".join(message["role"][0] for message in body["messages"])
        if not roles.removeprefix("s").startswith("u") or "uu" in roles or "aa" in roles:
            return HttpError(400, "invalid_request_error", "Conversation roles must alternate")
        return None

    def error_body(self, error):
        return {"error": {"type": error.kind, "message": error.message, "code": error.code}}

    def error_event(self):
        return _data(self.error_body(HttpError(500)))

    def events(self, body, reply):
        deltas = [{"reasoning": reply.thinking}] if reply.thinking else []
        deltas += [{"content": chunk} for chunk in reply.chunks]
        for index, (name, arguments) in enumerate(reply.tool_calls):
            call = {"index": index, "id": f"call_{len(body['messages'])}_{index}", "function": {"name": name}}
            parts = [call, *({"index": index, "function": {"arguments": half}} for half in _halves(arguments))]
            deltas += [{"tool_calls": [part]} for part in parts]
        ending = [_choice({}, reply.stop or ("tool_calls" if reply.tool_calls else "stop"))]
        if body.get("stream_options", {}).get("include_usage"):
            asked = len(text_of(body)) // 4 if reply.input_tokens is None else reply.input_tokens
            usage = {"prompt_tokens": asked, "completion_tokens": reply.written_tokens}
            ending.append(_data({"choices": [], "usage": usage}))
        opening = [_choice({"role": "assistant", "content": ""})]
        return opening, [_choice(delta) for delta in deltas], [*ending, b"data: [DONE]\n\n"]


def _halves(arguments):
    written = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return [written[: len(written) // 2], written[len(written) // 2 :]]


def _data(value):
    return b"data: %b\n\n" % json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


def _named(kind, /, **fields):
    return b"event: %b\n%b" % (kind.encode(), _data({"type": kind, **fields}))


def _choice(delta, finish_reason=None):
    return _data({"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]})
