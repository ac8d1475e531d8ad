"""What a service may ask of the process that runs it: the bus in production, memory in a test."""

from collections.abc import Awaitable, Callable, Mapping
from typing import BinaryIO, Protocol

from studybus.contracts.calls import Answer, Call, Question
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.events import Event
from studybus.models.engine import Engine
from studybus.settings import Settings

OnWait = Callable[[str], Awaitable[None]]


class Blobs(Protocol):
    """Files on their way between a client and a service. They expire, so this is no place to keep one."""

    async def put(self, learner: str, content: BinaryIO) -> str:
        """Returns the blob's name."""

    async def get(self, learner: str, name: str, into: BinaryIO) -> None:
        """Raises NotFound where this learner has no such blob."""

    async def delete(self, learner: str, name: str) -> None: ...


class Host(Protocol):
    @property
    def settings(self) -> Settings: ...

    @property
    def engine(self) -> Engine | None: ...

    @property
    def blobs(self) -> Blobs: ...

    async def catalogue(self) -> Mapping[str, AgentCard]: ...

    async def call(
        self,
        call: Call[Question, Answer],
        learner: str,
        question: Question,
        *,
        wait_seconds: float = 10,
        on_wait: OnWait | None = None,
    ) -> Answer:
        """Waits `wait_seconds` for a service that is down, then raises Unavailable."""

    async def emit(self, learner: str, event: Event) -> None: ...
