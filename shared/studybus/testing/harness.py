"""Runs requests through real agents, stages and limits, with memory in place of the bus."""

import datetime as dt
import os
import tempfile
import uuid
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
from functools import cached_property
from typing import Any, Self

from studybus.agents.agent import Agent
from studybus.agents.context import Context
from studybus.agents.handoff import Handoff, after_commit, after_decision
from studybus.agents.hop import run_hop
from studybus.agents.host import OnWait
from studybus.agents.outcomes import Finish, Outcome, RunStep
from studybus.agents.service import Service, close_service, open_service
from studybus.contracts.artifacts import AnyArtifact
from studybus.contracts.calls import Answer, Call, Question
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.documents import AddReport, Role
from studybus.contracts.envelope import ROUTER, Close, Commit, Envelope, Frame, Limits, Origin, Pause, Result
from studybus.contracts.events import Action, Event, Finished
from studybus.contracts.history import Excerpt, StoredArtifact, Turn
from studybus.contracts.records import Nothing
from studybus.errors import Unavailable
from studybus.models.engine import Engine
from studybus.models.meter import Meter
from studybus.settings import Settings
from studybus.testing.installed import HostClient, installed
from studybus.testing.memory import MemoryBlobs, MemoryHistory
from studybus.testing.script import ScriptedModel


class Harness:
    """`async with Harness(MyAgent(), model=ScriptedModel("Hi")) as harness: await harness.run("mine", topic="x")`

    With no model the engine is offline. `events` collects what the agents emit, and `results` each step's result.
    An installed service, such as "library" or "critic", is given by its name.
    """

    def __init__(
        self,
        *services: Service | str,
        model: Engine | None = None,
        settings: Mapping[str, str] | None = None,
        limits: Limits | None = None,
        approve: Callable[[Action], bool] = lambda _action: False,
    ) -> None:
        self._history = MemoryHistory()
        scripted = isinstance(model, ScriptedModel)
        given = (installed(each, scripted=scripted) if isinstance(each, str) else each for each in services)
        self._services = {service.name: service for service in (self._history, _TypedSteps(), *given)}
        self._values = settings or {}
        self._limits = limits or Limits()
        self._approve = approve
        self._cleanup = AsyncExitStack()
        self.engine = model
        self.blobs = MemoryBlobs()
        self.events: list[Event] = []
        self.results: list[Result] = []

    async def __aenter__(self) -> Self:
        home = self._cleanup.enter_context(tempfile.TemporaryDirectory())
        self.settings = Settings.load({"STUDYBUS_HOME": home, "STUDYBUS_MODEL_RETRY_SECONDS": "0", **self._values})
        self._handlers = {call: run for each in self._services.values() for call, run in each.handlers().items()}
        for service in self._services.values():
            await open_service(service, self)
            self._cleanup.push_async_callback(close_service, service)
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self._cleanup.aclose()

    async def add(
        self, *paths: str | os.PathLike[str], course: str | None = None, role: Role | None = None, learner: str = "me"
    ) -> AddReport:
        """Adds files or folders to the library, and returns once they are searchable."""
        return await HostClient(self, learner).add(*paths, course=course, role=role)

    async def run(self, agent: str, /, **task: Any) -> Finished:
        """A request of one typed step."""
        return await self.ask(steps=[{"agent": agent, **task}])

    async def ask(self, text: str | None = None, **fields: Any) -> Finished:
        """`fields` are a request's, and also `learner` and `received`. Plain text needs the real router."""
        now = dt.datetime.now(dt.UTC)
        defaults = {"id": uuid.uuid4().hex, "learner": "me", "thread": uuid.uuid4().hex, "received": now}
        request = Origin.model_validate(defaults | {"text": text} | fields)
        envelope = Envelope(
            request=request,
            stack=[Frame(agent=ROUTER, with_history=True)],
            turns=self._history.turns[request.learner, request.thread],
            memory=list(self._history.facts[request.learner].values()),
            limits=self._limits,
            deadline=now + dt.timedelta(minutes=10),
        )
        held, artifacts = Handoff(envelope, 0), list[AnyArtifact]()
        while True:
            # Through JSON, as on the bus, so that a stage cannot lean on what would not travel.
            held = Handoff(Envelope.model_validate_json(held.envelope.model_dump_json()), held.depth)
            envelope = held.envelope
            if envelope.result and envelope.recipient == ROUTER:
                self.results.append(envelope.result)
            committed = isinstance(envelope.errand, Commit) or (envelope.errand and envelope.uncommitted)
            if committed and envelope.result and (artifact := envelope.result.artifact):
                artifacts.append(artifact)
                stored = StoredArtifact(artifact=artifact, request=request.id, course=request.course, created=now)
                self._history.artifacts[request.learner].append(stored)
            match envelope.errand:
                case Close() as close:
                    return self._close(envelope, close, artifacts)
                case Pause() as pause:
                    held = after_decision(held, pause, self._approve(pause.action))
                case Commit():
                    held = after_commit(held)
                case _:
                    agent = self._services.get(envelope.recipient)
                    if not isinstance(agent, Agent):
                        raise LookupError(f"Give the harness the agent {envelope.recipient!r}, or its name")
                    held = await run_hop(agent, held, Meter(envelope.limits, envelope.usage))

    @cached_property
    def _cards(self) -> dict[str, AgentCard]:
        return {name: agent.card() for name, agent in self._services.items() if isinstance(agent, Agent)}

    async def catalogue(self) -> Mapping[str, AgentCard]:
        return self._cards

    async def call(
        self,
        call: Call[Question, Answer],
        learner: str,
        question: Question,
        *,
        wait_seconds: float = 10,
        on_wait: OnWait | None = None,
    ) -> Answer:
        if call not in self._handlers:
            raise Unavailable(f'The harness was not given the {call.service} service. Pass it "{call.service}".')
        answer = await self._handlers[call](learner, call.question.model_validate_json(question.model_dump_json()))
        return call.answer.model_validate_json(answer.model_dump_json())

    async def emit(self, learner: str, event: Event) -> None:
        self.events.append(event)

    def _close(self, envelope: Envelope, close: Close, artifacts: list[AnyArtifact]) -> Finished:
        request = envelope.request
        outcome: dict[str, Any] = {"status": close.status, "error": close.error, "steps": envelope.steps}
        excerpts = [Excerpt(id=made.id, kind=made.kind, title=made.title, text=made.text) for made in artifacts]
        turn = Turn(request=request.id, text=request.text, images=request.images, artifacts=excerpts, **outcome)
        self._history.turns[request.learner, request.thread].append(turn)
        self._history.facts[request.learner] |= {fact.id: fact for fact in close.facts}
        return Finished(
            request=request.id,
            thread=request.thread,
            artifacts=artifacts,
            suggestions=close.suggestions,
            usage=envelope.usage,
            trace_id=uuid.uuid4().hex,
            **outcome,
        )


class _Count(Nothing):
    done: int = 0


class _TypedSteps(Agent[Nothing]):
    """Stands where the router would, and runs the request's steps as they are."""

    name = ROUTER
    description = ""
    task = Nothing
    routable = False

    async def handle(self, ctx: Context, task: Nothing) -> Outcome:
        return self._run(ctx, 0)

    async def after_step(self, ctx: Context, task: Nothing) -> Outcome:
        if ctx.result.error:
            return Finish("declined" if ctx.result.declined else "failed", error=ctx.result.error)
        return self._run(ctx, ctx.saved(_Count).done)

    def _run(self, ctx: Context, done: int) -> Outcome:
        steps = ctx.request.steps or []
        return RunStep(steps[done], then=self.after_step, saved=_Count(done=done + 1)) if steps[done:] else Finish()
