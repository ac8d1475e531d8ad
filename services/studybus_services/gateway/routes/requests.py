"""Sending a request, hearing it, and steering it."""

import asyncio
import contextlib
import time
from collections.abc import AsyncGenerator
from typing import Annotated

from fastapi import APIRouter, Header, Query
from starlette.responses import Response

from studybus.bus import subjects
from studybus.bus.events import parse_event
from studybus.bus.retrying import TRANSIENT_ERRORS
from studybus.bus.streams import REQUESTS
from studybus.client.client import WAIT_SECONDS, Client, Sent
from studybus.client.waterfall import Waterfall
from studybus.contracts import history
from studybus.contracts.events import Control
from studybus.contracts.records import Id, Record
from studybus.contracts.requests import Request
from studybus.errors import NotFound
from studybus_services.gateway.state import Bus, State
from studybus_services.gateway.streaming import DESCRIBED, EventStream

router = APIRouter(tags=["requests"])
_LAST_SEQ = 2**62


class Listening(Record):
    """From here on no event is missed, so this is the moment to fetch what came before."""

    type: str = "listening"


@router.post("/requests", status_code=202)
async def send_request(body: Request, bus: Bus, state: State) -> Sent:
    """Answers once the request is stored. An `id` that was used before gives that first run."""
    state.requests.spend(bus.learner)
    return await bus.send(body)


@router.get("/requests/{request}")
async def get_request(request: Id, bus: Bus) -> history.Exchange:
    return await _opened(bus, request)


@router.get("/requests/{request}/events", response_class=Response, responses=DESCRIBED | {204: {}})
async def follow_request(
    request: Id, bus: Bus, state: State, last_event_id: Annotated[int, Header(ge=0, le=_LAST_SEQ)] = 0
) -> Response:
    """From the start, or after Last-Event-ID, up to `finished`. After that one, 204 stops an EventSource."""
    exchange = await _opened(bus, request)
    if last_event_id and exchange.finished:
        stored = await bus.replay(request)
        if stored and stored[-1].type == "finished" and stored[-1].seq == last_event_id:
            return Response(status_code=204)
    return EventStream(state, bus.events(request, last_event_id))


@router.get("/requests/{request}/replay")
async def replay_request(request: Id, bus: Bus, after: Annotated[int, Query(ge=0, le=_LAST_SEQ)] = 0) -> history.Replay:
    """The events stored so far, without waiting for more."""
    await _opened(bus, request)
    return history.Replay(events=await bus.replay(request, after))


@router.get("/requests/{request}/trace")
async def trace_request(request: Id, bus: Bus) -> Waterfall:
    await _opened(bus, request)
    return await bus.trace(request)


@router.post("/requests/{request}/control", status_code=204)
async def control_request(request: Id, body: Control, bus: Bus) -> None:
    """Approve, deny or cancel."""
    await _opened(bus, request)
    await bus.call(history.CONTROL, history.ControlOrder(request=request, control=body))


@router.get("/approvals")
async def list_approvals(bus: Bus) -> history.Approvals:
    return history.Approvals(approvals=await bus.approvals())


@router.get("/events", response_class=Response, responses=DESCRIBED)
async def follow_everything(bus: Bus, state: State) -> Response:
    """The live events of all the learner's requests, on one connection. It opens with `{"type": "listening"}`,
    and closes wherever one may have been lost."""
    return EventStream(state, _live_events(bus))


async def _opened(bus: Client, request: str) -> history.Exchange:
    """A request that was just posted is not unknown, so this waits while history has any left to open."""
    give_up, last_look = time.monotonic() + WAIT_SECONDS, False
    while True:
        try:
            return await bus.exchange(request)
        except NotFound:
            if last_look:
                raise
        busy = True  # Also while a cluster elects its leaders, and cannot say.
        with contextlib.suppress(*TRANSIENT_ERRORS):
            intakes = await bus.link.js.consumers_info(REQUESTS)
            busy = not intakes or any(each.num_pending or each.num_ack_pending for each in intakes)
        last_look = time.monotonic() > give_up or not busy
        await asyncio.sleep(0 if last_look else 0.05)


async def _live_events(bus: Client) -> AsyncGenerator[Record, None]:
    connection, subject = bus.link.connection, subjects.events(bus.learner, "*", "*")
    reconnects, backlog = connection.stats["reconnects"], 10_000
    live = await connection.subscribe(subject, pending_msgs_limit=backlog)
    try:
        await connection.flush()
        yield Listening()
        while (
            connection.is_connected and connection.stats["reconnects"] == reconnects and live.pending_msgs < backlog / 2
        ):
            try:
                message = await live.next_msg(timeout=1)
            except TimeoutError:
                continue
            yield parse_event(message.data, int(message.headers["Nats-Sequence"]) if message.headers else None)
    finally:
        with contextlib.suppress(*TRANSIENT_ERRORS):
            await live.unsubscribe()
