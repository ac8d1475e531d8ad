"""Writes the public bus contract to docs/, as JSON Schema and AsyncAPI. Run it after changing a contract."""

import json
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue

from studybus.bus import subjects
from studybus.contracts.events import AnyEvent, Control
from studybus.contracts.public_calls import PUBLIC_CALLS
from studybus.contracts.records import ID_PATTERN, Problem
from studybus.contracts.requests import Request
from studybus.contracts.tasks import BUILT_IN_TASKS

DOCS = Path(__file__).parents[1] / "docs"
Schema = dict[str, Any]
_DIALECT = {"$schema": GenerateJsonSchema.schema_dialect}
_TEXT = {"type": "string"}


class _AsSent(GenerateJsonSchema):
    def field_is_required(self, field: Any, total: bool) -> bool:
        """We send a field that has a default too."""
        if self.mode == "serialization":
            return field.get("serialization_exclude_if") is None
        return super().field_is_required(field, total)

    def tagged_union_schema(self, schema: Any) -> JsonSchemaValue:
        """Each union ends in an open member that the others also fit, so `oneOf` would refuse them all."""
        return {"anyOf": super().tagged_union_schema(schema)["oneOf"]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schemas() -> dict[str, Schema]:
    replies = {name: reply for name, (_, reply) in PUBLIC_CALLS.items()}
    after = {"type": "integer", "minimum": 0, "default": 0, "description": "Only events with a higher seq"}
    return {
        "request.json": _schema(Request, "validation"),
        "control.json": _schema(Control, "validation"),
        "replay.json": _DIALECT | {"title": "Replay", "type": "object", "properties": {"after": after}},
        "event.json": _events(),
        "calls.json": _by_name("Calls", {name: body for name, (body, _) in PUBLIC_CALLS.items()}, "validation"),
        "replies.json": _by_name("Replies", replies | {"error": Problem}, "serialization"),
        **{f"tasks/{agent}.json": _schema(task, "validation") for agent, task in BUILT_IN_TASKS.items()},
    }


def files() -> dict[str, str]:
    """By their paths under docs/."""
    written = {f"schemas/{name}": json.dumps(schema, indent=2) + "\n" for name, schema in schemas().items()}
    plain = json.loads(json.dumps(_asyncapi()))  # Without shared objects, which YAML would write as anchors.
    notice = "# Written by scripts/write_contract.py.\n"
    return written | {"asyncapi.yaml": notice + yaml.safe_dump(plain, sort_keys=False, width=120)}


def _schema(kind: Any, mode: JsonSchemaMode) -> Schema:
    return _DIALECT | TypeAdapter(kind).json_schema(mode=mode, schema_generator=_AsSent)


def _by_name(title: str, kinds: dict[str, Any], mode: JsonSchemaMode) -> Schema:
    """One property a call, so that they share their definitions."""
    schema = _schema(create_model(title, **{name: (kind, ...) for name, kind in kinds.items()}), mode)
    del schema["required"]
    return schema


def _events() -> Schema:
    schema = _schema(AnyEvent, "serialization")
    schema["$defs"]["Event"]["properties"]["type"]["not"] = {"enum": list(_event_types(schema))}
    schema["$defs"]["Event"]["description"] = "An event of a later release. Ignore it."
    return schema


def _event_types(schema: Schema) -> dict[str, str]:
    names = (member["$ref"].rpartition("/")[2] for member in schema["anyOf"])
    return {kind: name for name in names if (kind := schema["$defs"][name]["properties"]["type"].get("const"))}


def _asyncapi() -> Schema:
    events = _event_types(_events())
    request_headers = {
        subjects.MESSAGE_ID: _TEXT | {"description": "learner/id"},
        subjects.TRACEPARENT: _TEXT | {"description": "The W3C trace context to continue"},
        subjects.DEPTH: _TEXT | {"pattern": "^[0-9]+$", "description": "The sender's own depth in another chain"},
    }
    more = {subjects.MORE: _TEXT | {"description": "Set where the reply stopped short. Ask again with `after`"}}
    problem = {"$ref": "schemas/replies.json#/properties/error"}
    channels = {
        "requests": _channel(subjects.requests("{learner}"), request=_message("request.json", request_headers)),
        "events": _channel(
            subjects.events("{learner}", "{request}", "{type}"),
            **{kind: _message(f"event.json#/$defs/{name}") for kind, name in events.items()},
        ),
        "control": _channel(subjects.control("{learner}", "{request}"), control=_message("control.json")),
        "replay": _channel(subjects.replay("{learner}", "{request}"), query=_message("replay.json")),
        **{
            name: _channel(subjects.public_call("{learner}", name), call=_message(f"calls.json#/properties/{name}"))
            for name in PUBLIC_CALLS
        },
        "inbox": {
            "address": None,
            "description": "The reply subject of a NATS request",
            "messages": {
                "events": {
                    "headers": {"type": "object", "properties": more},
                    "payload": {"type": "array", "items": {"$ref": "schemas/event.json"}},
                },
                **{name: _message(f"replies.json#/properties/{name}") for name in PUBLIC_CALLS},
                "failure": {"payload": {"type": "object", "required": ["error"], "properties": {"error": problem}}},
            },
        },
    }
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "studybus",
            "version": "1",
            "description": "The public subjects, from the side of studybus. bus.md explains them.",
            "license": {"name": "MIT"},
        },
        "defaultContentType": "application/json",
        "servers": {
            "bus": {
                "host": "{address}",
                "protocol": "nats",
                "variables": {"address": {"description": "As in the nats_url of `studybus status --json`"}},
            }
        },
        "channels": channels,
        "operations": {
            "takeRequest": _operation("receive", "requests", "Runs a request, once for each id"),
            "reportEvent": _operation("send", "events", "Tells what happens to it, up to exactly one `finished`"),
            "takeControl": _operation("receive", "control", "Approves, denies or cancels"),
            "replayEvents": _operation("receive", "replay", "Answers with the stored events") | _reply("events"),
            **{
                name: _operation("receive", name, body.__doc__ or name) | _reply(name, "failure")
                for name, (body, _) in PUBLIC_CALLS.items()
            },
        },
    }


def _channel(address: str, **messages: Schema) -> Schema:
    described = {
        "learner": f"Whose material and history: {ID_PATTERN}",
        "request": f"The request's id: {ID_PATTERN}",
        "type": "The event's type",
    }
    parameters = {name: {"description": text} for name, text in described.items() if f"{{{name}}}" in address}
    return {"address": address, "parameters": parameters, "messages": messages}


def _message(schema: str, headers: Schema | None = None) -> Schema:
    given = {"headers": {"type": "object", "properties": headers}} if headers else {}
    return {**given, "payload": {"$ref": f"schemas/{schema}"}}


def _operation(action: str, channel: str, summary: str) -> Schema:
    return {"action": action, "summary": summary, "channel": {"$ref": f"#/channels/{channel}"}}


def _reply(*messages: str) -> Schema:
    inbox = "#/channels/inbox"
    return {"reply": {"channel": {"$ref": inbox}, "messages": [{"$ref": f"{inbox}/messages/{m}"} for m in messages]}}


if __name__ == "__main__":
    for path, content in files().items():
        (DOCS / path).parent.mkdir(parents=True, exist_ok=True)
        (DOCS / path).write_text(content, encoding="utf-8")
