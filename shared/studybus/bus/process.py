"""The composition root: services on one connection, in this process. Production and tests both start here."""

import asyncio
import contextlib
import contextvars
import logging
import os
from collections.abc import Sequence
from typing import Any, Self

from faststream.nats import NatsBroker
from faststream.security import BaseSecurity, SASLPlaintext
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from studybus import disk
from studybus.agents.agent import Agent
from studybus.agents.service import Handler, Service, close_service, open_service
from studybus.bus import subjects
from studybus.bus.calls import Answering
from studybus.bus.health import HealthSettings, serve_health
from studybus.bus.host import BusHost, BusService
from studybus.bus.intake import Intake
from studybus.bus.link import Link
from studybus.bus.presence import Presence
from studybus.bus.readiness import ready_subject
from studybus.bus.retrying import TRANSIENT_ERRORS, every, retry
from studybus.bus.settings import BusSettings, connection_options
from studybus.bus.streams import HANDOFFS, declare_consumers, declare_streams
from studybus.bus.worker import Worker
from studybus.errors import Unavailable
from studybus.fairness import FairThreads, current_work
from studybus.models.choice import engine_for
from studybus.models.engine import Engine
from studybus.settings import Settings
from studybus.telemetry import Tracing, current_tracer

log = logging.getLogger(__name__)
_THREADS = 32


class Process:
    """`async with Process(services, settings):` serves until the block ends, then drains."""

    def __init__(self, services: Sequence[Service], settings: Settings, engine: Engine | None = None) -> None:
        self._services = services
        self._settings = settings
        self._bus = settings.group(BusSettings)
        self._engine = engine
        if engine is None:
            engine_for(settings)  # A wrong setting is named at once, not after the wait for NATS.
        self._cleanup = contextlib.AsyncExitStack()
        self._intakes: list[Intake] = []
        self._answerers: list[Answering] = []
        self._opened: list[Service] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._probes: list[Subscription] = []
        self._ready = False
        self.disconnected = asyncio.Event()
        """Set when the connection is closed for good. The process should then exit, and be started again."""

    async def __aenter__(self) -> Self:
        try:
            await self._start()
        except BaseException:
            await self._stop(0)
            raise
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self._stop(0 if self.disconnected.is_set() else self._bus.drain_seconds)

    async def _start(self) -> None:
        asyncio.get_running_loop().set_default_executor(FairThreads(_THREADS, "work"))
        health, tracing = self._settings.group(HealthSettings), Tracing()
        self._cleanup.push_async_callback(asyncio.to_thread, tracing.close)
        if health.health_port:
            self._cleanup.callback((await serve_health(health, self._check_ready)).close)
        broker = self._broker()
        link = await Link.over(await broker.connect())
        self._cleanup.push_async_callback(link.close)
        self.host = BusHost(self._settings, self._engine, broker, link)
        self._cleanup.push_async_callback(self.host.close)
        await retry(lambda: declare_streams(link.js, self._settings, update=False))
        await self.host.ended.start()
        for service in self._services:
            # Tasks inherit the context that they start in, and with it the service's own tracer.
            context = contextvars.copy_context()
            context.run(current_tracer.set, tracing.tracer(service.name))
            await asyncio.create_task(self._start_service(service), context=context)
        self._tasks.add(asyncio.create_task(every(3600, self._renew_cards)))
        self.host.readiness.services = self._opened
        for service in self._services:
            subject, answer = ready_subject(service.name), self.host.readiness.answer
            self._probes.append(await link.connection.subscribe(subject, queue=service.name, cb=answer))
        await retry(link.connection.flush)
        self._ready = True

    async def _start_service(self, service: Service) -> None:
        host, name = self.host, service.name
        await retry(lambda: open_service(service, host))
        self._opened.append(service)
        if handlers := {call: _wrapped(f"{name}.{call.name}", each) for call, each in service.handlers().items()}:
            answering = Answering(host.link, name, handlers)
            await answering.start()
            self._answerers.append(answering)
        if isinstance(service, Agent):
            await host.cards.publish(service.card())
            await retry(lambda: declare_consumers(host.link.js, self._settings, [name]))
            intake = Intake(self._bus, Worker(service, host).handle)
            await intake.start(host, HANDOFFS, name, subjects.handoffs(name))
            self._intakes.append(intake)

        async def answer_ping(message: Msg) -> None:
            if self._ready:
                presence = Presence(name=name, pid=os.getpid(), engine=host.settings.engine)
                await message.respond(presence.model_dump_json().encode())

        await host.link.listen(subjects.ping(name), answer_ping, queue=name)

    async def _stop(self, seconds: float) -> None:
        self._ready = False
        for probe in self._probes:
            with contextlib.suppress(*TRANSIENT_ERRORS):
                await probe.unsubscribe()
        # Hops first: while they drain they may still call a service of this process.
        draining = [service.drain(seconds) for service in self._opened if isinstance(service, BusService)]
        await asyncio.gather(*draining, *(intake.stop(seconds) for intake in self._intakes))
        await asyncio.gather(*(answering.stop(seconds) for answering in self._answerers))
        for task in self._tasks:
            task.cancel()
        for service in reversed(self._opened):
            await close_service(service)
        with contextlib.suppress(*TRANSIENT_ERRORS, OSError):
            await self._cleanup.aclose()

    async def _check_ready(self) -> None:
        if not self._ready:
            raise Unavailable("It is starting or stopping.")
        await self.host.readiness.of_process()

    async def _declare_again(self) -> None:
        """The server that is back may have lost streams, consumers or cards with its disk."""
        js, agents = self.host.link.js, [service for service in self._opened if isinstance(service, Agent)]
        await retry(lambda: declare_streams(js, self._settings, update=False))
        await retry(lambda: declare_consumers(js, self._settings, [agent.name for agent in agents]))
        for agent in agents:
            await self.host.cards.publish(agent.card(), replace=False)
        self.host.cards.stale = True
        await self.host.ended.reload()

    async def _renew_cards(self) -> None:
        self.host.cards.forget_expired()
        for service in self._opened:
            if isinstance(service, Agent):
                await self.host.cards.publish(service.card())

    def _broker(self) -> NatsBroker:
        reported: set[str] = set()

        async def on_error(error: Exception) -> None:
            # Each attempt to reconnect fails in the same words.
            if (cause := str(error) or type(error).__name__) not in reported:
                reported.add(cause)
                log.warning("NATS: %s", cause)

        async def on_reconnect() -> None:
            log.info("Reconnected to NATS")
            reported.clear()
            if self._ready:
                declaring = asyncio.create_task(self._declare_again())
                self._tasks.add(declaring)
                declaring.add_done_callback(self._tasks.discard)

        async def on_close() -> None:
            self.disconnected.set()

        options: dict[str, Any] = connection_options(self._settings)
        tls, user, password = options.pop("tls", None), options.pop("user"), options.pop("password")
        security = SASLPlaintext(user, password, ssl_context=tls) if user else BaseSecurity(ssl_context=tls)
        return NatsBroker(
            **options,
            security=security,
            error_cb=on_error,
            reconnected_cb=on_reconnect,
            closed_cb=on_close,
            logger=None,
            apply_types=False,
        )


def _wrapped(call: str, handler: Handler) -> Handler:
    """Says whose work the call is, and names a full disk to its caller."""

    async def handle(learner: str, question: Any) -> Any:
        current_work.set((learner, call))
        with disk.named_if_full():
            return await handler(learner, question)

    return handle
