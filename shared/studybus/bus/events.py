"""Events on their way into the stream, and back out of it."""

import contextlib
from collections.abc import Sequence
from functools import cache
from typing import Any

from nats.js import JetStreamContext
from nats.js.errors import NotFoundError
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from studybus.bus import subjects
from studybus.bus.link import MAX_BODY_BYTES, Outgoing, as_json
from studybus.bus.streams import EVENTS
from studybus.contracts.artifacts import AnyArtifact, Artifact
from studybus.contracts.events import AgentStatus, AnyEvent, ArtifactReady, Event, Finished, ToolUsed
from studybus.contracts.records import derived_id

_MAX_EVENT_BYTES = MAX_BODY_BYTES - 1024
_SHORT_TEXT = 2000


@cache
def _events() -> TypeAdapter[AnyEvent]:
    return TypeAdapter(AnyEvent)


def parse_event(body: bytes, seq: int | None = None) -> AnyEvent:
    event = _events().validate_json(body)
    return event if seq is None else event.model_copy(update={"seq": seq})


def stored(learner: str, event: Event) -> Outgoing:
    """The event under an id that a repeat of the same work gives too."""
    headers = {subjects.MESSAGE_ID: f"{learner}/{event.request}/{event.type}/{_identity(event)}"}
    if event.type in ("accepted", "finished"):
        # Unlike the id, this holds past the window of de-duplication.
        headers["Nats-Expected-Last-Subject-Sequence"] = "0"
    body = as_json(event)
    if len(body) > _MAX_EVENT_BYTES:
        body = as_json(fitted(event))
    return Outgoing(learner, subjects.stored_events(learner, event.request, event.type), body, headers)


def stored_status(learner: str, status: dict[str, Any]) -> Outgoing:
    """As `stored` for the fields of an `AgentStatus`. Every hop makes two, so the model is not built."""
    request = status["request"]
    headers = {subjects.MESSAGE_ID: f"{learner}/{request}/agent/{status['hop']}/{status['state']}"}
    return Outgoing(learner, subjects.stored_events(learner, request, "agent"), to_json(status), headers)


def fitted(event: Event) -> Event:
    """The event, cut down until it fits one message. What was cut is fetched from history by id."""
    if _fits(event):
        return event
    match event:
        case ArtifactReady():
            return event.model_copy(update={"artifact": _stub(event.artifact)})
        case ToolUsed():
            return event.model_copy(update={"arguments": {}, "summary": event.summary[:_SHORT_TEXT]})
        case Finished():
            return _fitted_finish(event)
    return event


async def read_stored(js: JetStreamContext, learner: str, request: str, after: int = 0) -> list[AnyEvent]:
    """The request's events past `after`, up to `finished`."""
    opening = await last_seq(js, learner, request, "accepted") or await last_seq(js, learner, request, "finished")
    closing = await last_seq(js, learner, request, "finished")
    found: list[AnyEvent] = []
    seq = max(after + 1, opening or 0)
    # One message at a time: a consumer on a wildcard costs the server a scan of every subject.
    while opening and (closing is None or seq <= closing):
        try:
            message = await js.get_msg(EVENTS, seq, subjects.stored_events(learner, request, "*"), next=True)
        except NotFoundError:
            break
        with contextlib.suppress(ValidationError):  # One bad event must not hide the rest.
            found.append(parse_event(message.data or b"", message.seq))
        if found and found[-1].type == "finished":
            break
        seq = (message.seq or seq) + 1
    return found


async def last_seq(js: JetStreamContext, learner: str, request: str, kind: str) -> int | None:
    try:
        return (await js.get_last_msg(EVENTS, subjects.stored_events(learner, request, kind))).seq
    except NotFoundError:
        return None


def _identity(event: Event) -> str:
    match event:
        case AgentStatus():
            return f"{event.hop}/{event.state}"
        case ToolUsed():
            return f"{event.hop}/{event.number}"
        case ArtifactReady():
            return event.artifact.id
        case Finished():
            return "0"
    return derived_id(event.model_dump_json(exclude={"time"}))


def _fitted_finish(event: Finished) -> Finished:
    steps = [step.model_copy(update={key: _short(value) for key, value in step.task.items()}) for step in event.steps]
    error = event.error and event.error.model_copy(update={"message": _short(event.error.message)})
    event = event.model_copy(update={"steps": steps, "error": error})
    largest_first: Sequence[AnyArtifact] = sorted(event.artifacts, key=lambda made: -len(made.model_dump_json()))
    for large in largest_first:
        if _fits(event):
            break
        event = event.model_copy(update={"artifacts": [_stub(a) if a is large else a for a in event.artifacts]})
    return event if _fits(event) else event.model_copy(update={"steps": [], "suggestions": []})


def _short(value: object) -> object:
    return value[:_SHORT_TEXT] + "…" if isinstance(value, str) and len(value) > _SHORT_TEXT else value


def _stub(artifact: Artifact) -> Artifact:
    verdict = artifact.verdict.model_copy(update={"issues": []})
    title = artifact.title[:_SHORT_TEXT]
    return Artifact(
        id=artifact.id, kind=artifact.kind, title=title, engine=artifact.engine, verdict=verdict, truncated=True
    )


def _fits(event: Event) -> bool:
    return len(as_json(event)) <= _MAX_EVENT_BYTES
