"""A request's handoffs over time, drawn from its stored events."""

from collections.abc import Sequence

from studybus.contracts.events import Accepted, AgentStatus, AnyEvent, Finished
from studybus.contracts.records import Record, Usage


class Hop(Record):
    hop: int
    agent: str
    stage: str
    depth: int
    attempt: int
    start: float
    """Seconds after the request was accepted."""
    seconds: float | None
    """None for a hop that is still at work, or was stopped."""
    usage: Usage | None = None


class Waterfall(Record):
    request: str
    trace_id: str | None
    status: str | None
    seconds: float
    usage: Usage
    hops: list[Hop]


def waterfall(request: str, events: Sequence[AnyEvent]) -> Waterfall:
    hops: dict[int, Hop] = {}
    for event in events:
        if isinstance(event, AgentStatus) and (event.state == "done" or event.hop not in hops):
            began = event.started or event.time
            hops[event.hop] = Hop(
                hop=event.hop,
                agent=event.agent,
                stage=event.stage,
                depth=event.depth,
                attempt=event.attempt,
                start=max((began - events[0].time).total_seconds(), 0),
                seconds=(event.time - began).total_seconds() if event.state == "done" else None,
                usage=event.usage,
            )
    end = next((event for event in events if isinstance(event, Finished)), None)
    return Waterfall(
        request=request,
        trace_id=next((event.trace_id for event in events if isinstance(event, Accepted | Finished)), None),
        status=end and end.status,
        seconds=(events[-1].time - events[0].time).total_seconds() if events else 0,
        usage=end.usage if end else sum((hop.usage for hop in hops.values() if hop.usage), Usage()),
        hops=[hops[number] for number in sorted(hops)],
    )
