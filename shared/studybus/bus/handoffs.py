"""A handoff as a message, and back."""

import re
from typing import NamedTuple, Self

from nats.aio.msg import Msg

from studybus.agents.handoff import Handoff
from studybus.bus import subjects
from studybus.bus.link import Link, Outgoing, as_json
from studybus.contracts.envelope import ENVELOPE_VERSION, Envelope, PackedTurns
from studybus.contracts.records import ID_PATTERN

_ID = ID_PATTERN.strip("^$")
_HOP_ID = re.compile(f"({_ID})/({_ID})/([0-9]{{1,9}})[0-9]*")
_TURNS = b'\t,"turns":'
"""The turns are most of a long thread's envelope, and few hops read them. So they come last, after the only raw tab."""


class HopId(NamedTuple):
    """Names no agent, so a repeated hop that decides differently cannot fork the request."""

    learner: str
    request: str
    hop: int

    @classmethod
    def read(cls, headers: dict[str, str] | None) -> Self | None:
        found = _HOP_ID.fullmatch((headers or {}).get(subjects.MESSAGE_ID, ""))
        return cls(found[1], found[2], int(found[3])) if found else None


def outgoing(handoff: Handoff, traceparent: str | None) -> Outgoing:
    envelope, request = handoff.envelope, handoff.envelope.request
    headers = {
        subjects.MESSAGE_ID: f"{request.learner}/{request.id}/{envelope.hop}",
        subjects.DEPTH: str(handoff.depth),
    }
    if traceparent:
        headers[subjects.TRACEPARENT] = traceparent
    if isinstance(envelope.turns, PackedTurns):
        body = b"".join((as_json(envelope, exclude={"turns"})[:-1], _TURNS, envelope.turns.packed, b"}"))
    else:
        body = as_json(envelope)
    return Outgoing(request.learner, subjects.handoffs(envelope.recipient), body, headers)


async def incoming(link: Link, hop: HopId, message: Msg) -> Handoff:
    """Raises ValueError for what is no handoff of a version that this release reads."""
    body = await link.unpack(hop.learner, message)
    if (at := body.find(b"\t")) > 0 and body.startswith(_TURNS, at):
        envelope = Envelope.model_validate_json(body[:at] + b"}")
        vars(envelope)["turns"] = PackedTurns(body[at + len(_TURNS) : -1])
    else:
        envelope = Envelope.model_validate_json(body)
    if envelope.version > ENVELOPE_VERSION or not envelope.stack:
        raise ValueError("the envelope is of a newer version, or has no agent")
    return Handoff(envelope, read_depth(message.headers, default=None))


def read_depth(headers: dict[str, str] | None, default: str | None) -> int:
    depth = (headers or {}).get(subjects.DEPTH)
    if depth is None:
        depth = next((value for name, value in (headers or {}).items() if name.lower() == "studybus-depth"), default)
    if depth is None or not (depth.isascii() and depth.isdigit() and len(depth) < 10):
        raise ValueError(f"the {subjects.DEPTH} header must be an integer, 0 or more")
    return int(depth)
