"""What a scripted model server can be told to do."""

import asyncio
import json
import re
from dataclasses import dataclass, field
from typing import Literal


@dataclass
class Reply:
    """A streamed reply. `text` as a list gives the exact chunks; `stop` is the API's own word for why it ended.

    Faults: `cut` ends the stream cleanly before its stop reason, `reset` drops the connection, `error` sends an error
    event, `stall` falls silent, `garbage` sends an event that is not JSON (all after the text); `empty` sends no body,
    and `hang` not even headers.
    """

    text: str | list[str] = ""
    thinking: str = ""
    tool_calls: list[tuple[str, dict | str]] = field(default_factory=list)
    stop: str | None = None
    refused_as: str | None = None
    fault: Literal["cut", "reset", "error", "stall", "garbage", "empty", "hang"] | None = None
    first_token_seconds: float = 0
    chunk_seconds: float = 0
    hold: asyncio.Event | None = None
    """The first token waits for this."""
    input_tokens: int | None = None
    output_tokens: int | None = None

    @property
    def chunks(self):
        return self.text if isinstance(self.text, list) else re.findall(r"\s*\S+|\s+", self.text)

    @property
    def written_tokens(self):
        return len(self.chunks) + len(self.tool_calls) if self.output_tokens is None else self.output_tokens


@dataclass
class HttpError:
    status: int
    kind: str = "api_error"
    message: str = "Scripted failure"
    code: str | None = None
    headers: dict[str, str] = field(default_factory=dict)


OVERLOADED = HttpError(529, "overloaded_error", "Overloaded")


def as_reply(line):
    if isinstance(line, Reply | HttpError):
        return line
    if isinstance(line, str):
        return Reply(line)
    return Reply(line.model_dump_json() if hasattr(line, "model_dump_json") else json.dumps(line))


def schema_of(body):
    """The JSON schema that a request of either API asks for, or None."""
    claude = body.get("output_config", {}).get("format", {})
    return claude.get("schema") or body.get("response_format", {}).get("json_schema", {}).get("schema")


def text_of(body):
    """All the text of a request of either API."""
    parts = [body.get("system", ""), *(message["content"] or "" for message in body["messages"])]
    blocks = [block for part in parts for block in ([{"text": part}] if isinstance(part, str) else part)]
    return "\n".join(block.get("text") or block.get("content") or "" for block in blocks)


def example_of(schema, words="Scripted."):
    """The simplest value that fits a schema."""
    if choices := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return choices[0]
    if "anyOf" in schema:
        return example_of(schema["anyOf"][0], words)
    if schema["type"] == "object":
        return {name: example_of(part, words) for name, part in schema["properties"].items()}
    if schema["type"] == "array":
        return [example_of(schema["items"], words)]
    if schema.get("format") == "date":
        return "2030-01-01"
    return {"string": words, "boolean": False, "null": None}.get(schema["type"], 1)


def anything(body):
    """A script that answers every request in the form that it asks for."""
    return example_of(schema) if (schema := schema_of(body)) else "Scripted."
