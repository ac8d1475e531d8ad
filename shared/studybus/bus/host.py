"""The host that services have in production."""

import contextlib
from collections.abc import Mapping

from faststream.nats import NatsBroker
from opentelemetry import trace

from studybus.agents.host import OnWait
from studybus.agents.service import Service
from studybus.bus import subjects
from studybus.bus.buckets import Catalogue, EndedRequests
from studybus.bus.calls import make_call
from studybus.bus.events import stored
from studybus.bus.link import Link
from studybus.bus.readiness import Readiness
from studybus.bus.retrying import TRANSIENT_ERRORS
from studybus.bus.streams import request_life
from studybus.contracts.calls import Answer, Call, Question
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.events import Delta, Event
from studybus.models.choice import engine_for
from studybus.models.engine import Engine
from studybus.settings import Settings
from studybus.telemetry import span

_DELTA_CHARACTERS = 100_000


class BusHost:
    """Unless it is given an engine, it follows the saved model, so that a new choice needs no restart."""

    def __init__(self, settings: Settings, engine: Engine | None, broker: NatsBroker, link: Link) -> None:
        self._settings = settings
        self._follows = engine is None
        self._engine = engine or engine_for(settings)
        self._replaced: list[Engine | None] = []  # Hops in flight may still be using them.
        self.broker = broker
        self.link = link
        self.blobs = link.blobs
        self.readiness = Readiness(link)
        self.cards = Catalogue(link)
        self.ended = EndedRequests(link, request_life(settings))

    @property
    def settings(self) -> Settings:
        self._follow()
        return self._settings

    @property
    def engine(self) -> Engine | None:
        self._follow()
        return self._engine

    def _follow(self) -> None:
        if self._follows and (settings := self._settings.current_or_last()) is not self._settings:
            self._replaced.append(self._engine)
            self._settings, self._engine = settings, engine_for(settings)

    async def close(self) -> None:
        for engine in filter(None, (*self._replaced, self._engine)):
            await engine.close()

    async def catalogue(self) -> Mapping[str, AgentCard]:
        return await self.cards.cards()

    async def call(
        self,
        call: Call[Question, Answer],
        learner: str,
        question: Question,
        *,
        wait_seconds: float = 10,
        on_wait: OnWait | None = None,
    ) -> Answer:
        traced = trace.get_current_span().is_recording()
        attributes = {"rpc.method": f"{call.service}/{call.name}"}
        with span(f"{call.name} {call.service}", attributes) if traced else contextlib.nullcontext():
            return await make_call(self.link, call, learner, question, wait_seconds, on_wait)

    async def emit(self, learner: str, event: Event) -> None:
        if not isinstance(event, Delta):
            await self.link.store(stored(learner, event))
            return
        for start in range(0, len(event.text), _DELTA_CHARACTERS):
            piece = event.model_copy(update={"text": event.text[start : start + _DELTA_CHARACTERS]})
            with contextlib.suppress(*TRANSIENT_ERRORS):  # A draft is a courtesy: the artifact follows whole.
                subject = subjects.events(learner, event.request, "delta")
                await self.link.connection.publish(subject, piece.model_dump_json().encode())


class BusService(Service):
    """A service that uses the bus itself, as history and the gateway do."""

    host: BusHost

    async def drain(self, seconds: float) -> None:
        """Stop taking work, and let what is in hand finish."""
