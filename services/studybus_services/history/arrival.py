"""A message on the requests subject, read as a request or as the reason why it is none."""

import codecs
import datetime as dt
import json
from dataclasses import dataclass

from pydantic import ValidationError

from studybus.bus import subjects
from studybus.bus.handoffs import read_depth
from studybus.contracts.records import describe, is_id
from studybus.contracts.requests import MAX_REQUEST_BYTES, MAX_TEXT_BYTES, Request


@dataclass(frozen=True)
class Arrival:
    learner: str
    id: str
    received: dt.datetime
    request: Request | None = None
    fault: str = ""
    depth: int = 0


def read_arrival(
    learner: str, body: bytes, headers: dict[str, str], received: dt.datetime, fallback_id: str
) -> Arrival:
    """Never raises. `fallback_id` must be the same on every delivery of the message."""
    body = body.removeprefix(codecs.BOM_UTF8)
    limit = MAX_TEXT_BYTES if subjects.PAYLOAD in headers else MAX_REQUEST_BYTES
    try:
        if not is_id(learner):
            raise ValueError("a learner's name is 1 to 64 entries, digits, hyphens or underscores")
        if len(body) > limit:
            raise ValueError(f"it is over {limit >> 10} KiB. Add long text as a document")
        request = Request.model_validate_json(body)
        return Arrival(learner, request.id or fallback_id, received, request, depth=read_depth(headers, default="0"))
    except ValueError as error:
        cause = describe(error) if isinstance(error, ValidationError) else str(error)
        fault = f"The request is not valid: {cause[:1000]}."
        return Arrival(learner, _claimed_id(body, headers) or fallback_id, received, fault=fault)


def _claimed_id(body: bytes, headers: dict[str, str]) -> str | None:
    """The id that the publisher listens for, so that it hears the refusal."""
    try:
        claimed = json.loads(body.decode(errors="replace"))["id"]
    except (ValueError, KeyError, TypeError, RecursionError):
        claimed = headers.get(subjects.MESSAGE_ID, "").partition("/")[2]
    return str(claimed) if is_id(claimed) else None
