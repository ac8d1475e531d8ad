"""A handoff as a message, and back."""

from dataclasses import dataclass
from typing import Self

from nats.aio.msg import Msg

from studybus.agents.handoff import Handoff
from studybus.bus import subjects
from studybus.bus.link import Link, Outgoing
from studybus.contracts.envelope import ENVELOPE_VERSION, Envelope
from studybus.contracts.records import is_id


@dataclass(frozen=True)
class HopId:
    """Names no agent, so a repeated hop that decides differently cannot fork the request."""

    learner: str
    request: str
    hop: int

    @classmethod
    def read(cls, headers: dict[str, str] | None) -> Self | None:
        match (headers or {}).get(subjects.MESSAGE_ID, "").split("/"):
            case [learner, request, hop] if is_id(learner) and is_id(request) and hop.isascii() and hop.isdigit():
                return cls(learner, request, int(hop[:9]))
        return None

    def __str__(self) -> str:
        return f"{self.learner}/{self.request}/{self.hop}"


def outgoing(handoff: Handoff, traceparent: str | None) -> Outgoing:
    envelope, request = handoff.envelope, handoff.envelope.request
    headers = {
        subjects.MESSAGE_ID: str(HopId(request.learner, request.id, envelope.hop)),
        subjects.DEPTH: str(handoff.depth),
    }
    if traceparent:
        headers[subjects.TRACEPARENT] = traceparent
    return Outgoing(
        request.learner, subjects.handoffs(envelope.recipient), envelope.model_dump_json().encode(), headers
    )


async def incoming(link: Link, hop: HopId, message: Msg) -> Handoff:
    """Raises ValueError for what is no handoff of a version that this release reads."""
    envelope = Envelope.model_validate_json(await link.unpack(hop.learner, message))
    if envelope.version > ENVELOPE_VERSION or not envelope.stack:
        raise ValueError("the envelope is of a newer version, or has no agent")
    return Handoff(envelope, read_depth(message.headers, default=None))


def read_depth(headers: dict[str, str] | None, default: str | None) -> int:
    depth = next((value for name, value in (headers or {}).items() if name.lower() == "studybus-depth"), default)
    if depth is None or not (depth.isascii() and depth.isdigit() and len(depth) < 10):
        raise ValueError(f"the {subjects.DEPTH} header must be an integer, 0 or more")
    return int(depth)
