"""An agent: a service that takes a typed task and answers with one outcome a hop."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel

from studybus.agents.context import Context
from studybus.agents.outcomes import Outcome
from studybus.agents.service import Service
from studybus.contracts.catalogue import AgentCard
from studybus.errors import ModelUnavailable

Task = TypeVar("Task", bound=BaseModel)


class Agent(Service, ABC, Generic[Task]):
    """One instance serves every request at once, and a stage may run twice after a crash: keep no state on it."""

    task: type[Task]
    description: ClassVar[str]
    """What it does and when to choose it. The router reads this."""
    examples: ClassVar[Sequence[str]] = ()
    routable: ClassVar[bool] = True
    may_delegate_to: ClassVar[Sequence[str]] = ()
    """The runtime refuses a delegation to any other agent, the critic apart."""

    @abstractmethod
    async def handle(self, ctx: Context, task: Task) -> Outcome:
        """The first stage."""

    async def on_model_unavailable(self, ctx: Context, task: Task, error: ModelUnavailable) -> Outcome:
        """Runs in place of a stage whose model call failed for good."""
        raise error

    def card(self) -> AgentCard:
        return AgentCard(
            name=self.name,
            description=self.description,
            examples=list(self.examples),
            task_schema=self.task.model_json_schema(),
            routable=self.routable,
        )
