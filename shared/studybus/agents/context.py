"""Everything that a stage may know and use."""

import datetime as dt
import io
import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, TypeVar
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from studybus.agents.library import CourseLibrary
from studybus.agents.prompts import Prompts, Value
from studybus.agents.service import Service
from studybus.contracts.calls import Answer, Call, Question
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.envelope import Decision, Envelope, Result
from studybus.contracts.events import Delta, ToolUsed, Waiting
from studybus.contracts.figures import GET_PICTURE, FigureId
from studybus.contracts.history import Fact, Turn
from studybus.models.engine import Engine, Message, OnText, Picture, Prompt
from studybus.models.meter import Meter
from studybus.models.model import Model
from studybus.settings import Settings

Shape = TypeVar("Shape", bound=BaseModel)


class Context:
    def __init__(self, agent: Service, envelope: Envelope, depth: int, meter: Meter, delivery: int = 1) -> None:
        self._agent = agent
        self._host = agent.host
        self._envelope = envelope
        self._frame = envelope.stack[-1]
        self._meter = meter
        # Grows with the hop, the delivery and each new draft, so that later text always replaces earlier.
        self._draft = (envelope.hop * 100 + min(delivery, 99)) * 100
        self._awaited: set[str] = set()
        self._tools_used = 0
        self._notices: list[str] = []
        self.depth = depth
        self.hop = envelope.hop
        self.request = envelope.request
        self.limits = envelope.limits
        self.artifact_id = self._frame.artifact_id
        """The id that this task's artifact will have. It is the same on a repeat, so seed any randomness with it."""

    @cached_property
    def settings(self) -> Settings:
        return self._host.settings

    @property
    def engine(self) -> str:
        return self._engine.name if self._engine else "offline"

    @cached_property
    def model(self) -> Model:
        return Model(self._engine, self._meter, self, self.settings, payer=self)

    @cached_property
    def library(self) -> CourseLibrary:
        return CourseLibrary(self)

    @property
    def now(self) -> dt.datetime:
        """When the request was made, in the learner's time zone."""
        return self.request.received.astimezone(ZoneInfo(self.request.timezone))

    @property
    def today(self) -> dt.date:
        return self.now.date()

    @property
    def turns(self) -> list[Turn]:
        """The thread's latest turns, oldest first. Empty unless the caller opted in."""
        return list(self._envelope.turns) if self._frame.with_history else []

    @property
    def conversation(self) -> list[Message]:
        """`turns`, for the `earlier` of a model call."""
        messages = []
        for turn in self.turns:
            asked = turn.text or "; ".join(step.model_dump_json() for step in turn.steps)
            answered = "\n\n".join(made.text for made in turn.artifacts) or (turn.error and turn.error.message)
            if asked and answered:
                messages += [Message(role="user", text=asked), Message(role="assistant", text=answered)]
        return messages

    @property
    def callers_task(self) -> dict[str, Any]:
        """The task of the agent that delegated to this one."""
        return self._envelope.stack[-2].task if len(self._envelope.stack) > 1 else {}

    @property
    def memory(self) -> list[Fact]:
        return self._envelope.memory

    @property
    def result(self) -> Result:
        """What the delegate returned."""
        if self._envelope.result is None:
            raise LookupError("ctx.result is set only in the stage after a delegation")
        return self._envelope.result

    @property
    def decision(self) -> Decision:
        if self._envelope.decision is None:
            raise LookupError("ctx.decision is set only in the stage after AskApproval")
        return self._envelope.decision

    def saved(self, shape: type[Shape]) -> Shape:
        """What the stage before saved."""
        return shape.model_validate(self._frame.saved)

    def state(self, shape: type[Shape]) -> Shape:
        """The request's shared state of that class's name. Give its fields defaults."""
        return shape.model_validate(self._envelope.state.get(shape.__name__, {}))

    def prompt(self, name: str, /, **values: Value) -> Prompt:
        """An entry of `prompts.yaml`, filled in. A list of passages becomes numbered sources."""
        return self._prompts.render(name, values)

    def snippet(self, name: str) -> str:
        return self._prompts.snippet(name)

    async def catalogue(self) -> Mapping[str, AgentCard]:
        return {name: card for name, card in (await self._host.catalogue()).items() if not card.missing}

    async def call(self, call: Call[Question, Answer], question: Question, *, wait_seconds: float = math.inf) -> Answer:
        """Asks a service. One that is down is waited for: until the deadline, or `wait_seconds` and Unavailable."""
        on_wait = self.waiting if wait_seconds == math.inf else None
        return await self._host.call(call, self.request.learner, question, wait_seconds=wait_seconds, on_wait=on_wait)

    def new_draft(self) -> OnText:
        """Where to stream text that replaces whatever this task streamed before."""
        self._draft += 1
        attempt = self._draft

        async def send(text: str) -> None:
            delta = Delta(request=self.request.id, artifact=self.artifact_id, attempt=attempt, text=text)
            await self._host.emit(self.request.learner, delta)

        return send

    def notice(self, text: str) -> None:
        """Adds a notice to this task's artifact, whichever stage makes it."""
        self._notices.append(text)

    @property
    def notices(self) -> list[str]:
        """Those that this hop has added."""
        return self._notices

    async def picture(self, picture: Picture) -> bytes:
        if picture.figure:
            return (await self.call(GET_PICTURE, FigureId(id=picture.figure))).content
        content = io.BytesIO()
        await self._host.blobs.get(self.request.learner, picture.upload or "", content)
        return content.getvalue()

    async def waiting(self, on: str) -> None:
        """Tells the learner, once a hop, what is being waited for."""
        if on not in self._awaited:
            self._awaited.add(on)
            await self._host.emit(self.request.learner, Waiting(request=self.request.id, on=on, hop=self.hop))

    async def tool_used(
        self, name: str, arguments: dict[str, Any], state: Literal["done", "failed", "denied", "unknown"], summary: str
    ) -> None:
        self._tools_used += 1
        event = ToolUsed(
            hop=self.hop,
            number=self._tools_used,
            request=self.request.id,
            agent=self._agent.name,
            name=name,
            arguments=arguments,
            state=state,
            summary=summary,
        )
        await self._host.emit(self.request.learner, event)

    @cached_property
    def _engine(self) -> Engine | None:
        """One for the whole hop, even if another is chosen meanwhile."""
        return self._host.engine

    @cached_property
    def _prompts(self) -> Prompts:
        override = self.settings.home / "prompts" / f"{self._agent.name}.yaml"
        beside = self._agent.folder() / "prompts.yaml"
        return Prompts(beside if beside.exists() else beside.parent / "model" / beside.name, override)
