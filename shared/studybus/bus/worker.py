"""The one wrapper round every hop. It holds the deadline, retries, the span, and the handoff before the ack."""

import asyncio
import contextlib
import datetime as dt
import logging
import math
import time
import traceback
from pathlib import Path
from typing import Any

from nats.aio.msg import Msg
from opentelemetry.trace import SpanKind

from studybus import telemetry
from studybus.agents.agent import Agent
from studybus.agents.handoff import Handoff
from studybus.agents.hop import run_hop
from studybus.bus import metrics, subjects
from studybus.bus.events import stored_status
from studybus.bus.handoffs import HopId, incoming, outgoing
from studybus.bus.host import BusHost
from studybus.bus.intake import deliveries
from studybus.bus.retrying import TRANSIENT_ERRORS
from studybus.bus.settings import BusSettings
from studybus.contracts.envelope import Close
from studybus.contracts.events import Waiting
from studybus.contracts.history import ABANDON, DeadLetter
from studybus.errors import NotFound, Unavailable
from studybus.models.meter import Meter

log = logging.getLogger(__name__)
_KEPT_CHARACTERS = 500_000


class Worker:
    def __init__(self, agent: Agent[Any], host: BusHost) -> None:
        self._agent = agent
        self._host = host
        self._settings = host.settings.group(BusSettings)
        self._succeeded = metrics.hops.labels(agent.name, "ok")
        self._seconds = metrics.hop_seconds.labels(agent.name)
        self._depths = metrics.hop_depth.labels(agent.name)
        metrics.expect(agent.name)

    async def handle(self, message: Msg) -> None:
        """Returning acks the message: by then the next hop is stored, or the request has ended."""
        name, hop = self._agent.name, HopId.read(message.headers)
        if hop is None:
            log.error("Dropped a message that names no request")
            return
        if self._host.ended.has(hop.learner, hop.request):
            return
        if deliveries(message) > self._settings.max_deliveries:
            await abandon(self._host, name, hop, message, "its worker died each time")
            return
        try:
            held = await incoming(self._host.link, hop, message)
        except NotFound:
            return  # A repeat: its body was released when the hop was first done.
        except ValueError as error:
            await abandon(self._host, name, hop, message, f"unreadable: {type(error).__name__}")
            return
        seconds_left = held.envelope.deadline.timestamp() - time.time()
        if seconds_left <= 0:
            return  # History's sweep ends the request.
        limit = asyncio.timeout(seconds_left)
        try:
            async with limit:
                with self._host.ended.aborting(hop.learner, hop.request, limit):
                    await self._traced(hop, held, message)
        except Exception as error:
            if limit.expired():
                metrics.hops.labels(name, "aborted").inc()
            elif isinstance(error, Unavailable):
                raise
            else:
                await abandon(self._host, name, hop, message, place_of(error))
        await self._host.link.release(hop.learner, message.headers)

    async def _traced(self, hop: HopId, held: Handoff, message: Msg) -> None:
        name, stage, attempt = self._agent.name, held.envelope.stack[-1].stage, deliveries(message)
        parent, link = (message.headers or {}).get(subjects.TRACEPARENT), self._host.link
        attributes: dict[str, str | int] = {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.agent.name": name,
            "messaging.system.name": "nats",
            "studybus.request": hop.request,
            "studybus.depth": held.depth,
            "studybus.hop": hop.hop,
            "studybus.stage": stage,
            "studybus.attempt": attempt,
        }
        with telemetry.span(f"invoke_agent {name}", attributes, parent=parent, kind=SpanKind.CONSUMER) as span:
            began = dt.datetime.now(dt.UTC)
            status: dict[str, Any] = {
                "type": "agent",
                "request": hop.request,
                "time": began,
                "agent": name,
                "state": "active",
                "depth": held.depth,
                "hop": hop.hop,
                "stage": stage,
                "attempt": attempt,
            }
            notice = stored_status(hop.learner, status)
            # Not awaited: the ack of `done`, later on the same connection and stream, covers it.
            with contextlib.suppress(*TRANSIENT_ERRORS):
                await link.connection.publish(notice.subject, notice.body, headers=notice.headers)
            meter = Meter(held.envelope.limits, held.envelope.usage)
            following = await self._attempts(hop, held, meter, attempt)
            now, usage = dt.datetime.now(dt.UTC), meter.spent if meter.spent.model_calls else None
            status |= {"state": "done", "time": now, "started": began}
            if usage:
                status["usage"] = usage
            onward = telemetry.traceparent_of(span) or parent
            await link.store_pair(stored_status(hop.learner, status), outgoing(following, onward))
            if code := _failure(following):
                telemetry.mark_failed(span, code)
        (metrics.hops.labels(name, "error") if code else self._succeeded).inc()
        self._seconds.observe((now - began).total_seconds())
        self._depths.observe(held.depth)
        if usage:
            metrics.count_usage(name, usage)

    async def _attempts(self, hop: HopId, held: Handoff, meter: Meter, delivery: int) -> Handoff:
        """Retries in place: a delayed nak would hold one of the consumer's slots, and forget what was spent."""
        failures = waits = 0
        while True:
            try:
                return await run_hop(self._agent, held, meter, delivery + failures + waits)
            except Unavailable:
                if not waits:
                    await self._host.emit(hop.learner, Waiting(request=hop.request, on="database", hop=hop.hop))
                waits += 1
                await asyncio.sleep(min(0.1 * waits, 2))
            except Exception:
                failures += 1
                log.exception("Hop %d of request %s failed, attempt %d", hop.hop, hop.request, failures)
                if failures >= self._settings.hop_attempts:
                    raise
                await asyncio.sleep(self._settings.hop_retry_seconds * 2 ** (failures - 1))


async def abandon(host: BusHost, agent: str, hop: HopId, message: Msg, cause: str) -> None:
    """Has history end the request, and keep the message for inspection."""
    metrics.hops.labels(agent, "dead_letter").inc()
    log.error("Gave up on hop %d of request %s: %s", hop.hop, hop.request, cause)
    try:
        body = await host.link.unpack(hop.learner, message)
    except (NotFound, *TRANSIENT_ERRORS):
        body = b""
    kept, now = body[:_KEPT_CHARACTERS].decode(errors="replace"), dt.datetime.now(dt.UTC)
    letter = DeadLetter(request=hop.request, agent=agent, hop=hop.hop, cause=cause, time=now, message=kept)
    await host.call(ABANDON, hop.learner, letter, wait_seconds=math.inf)


def place_of(error: BaseException) -> str:
    last = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {last.name} ({Path(last.filename).name}:{last.lineno})"


def _failure(handoff: Handoff) -> str | None:
    errand, result = handoff.envelope.errand, handoff.envelope.result
    if isinstance(errand, Close) and errand.status == "failed" and errand.error:
        return errand.error.code
    return result.error.code if result and result.error and not result.declined else None
