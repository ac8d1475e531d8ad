"""An agent: a service that takes a typed task and answers with one outcome a hop."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import ClassVar, Generic, TypeVar

import yaml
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
    """Requests that it should get, in a learner's words. More may be listed in `examples.yaml` beside its module."""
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
        listed = self.folder() / "examples.yaml"
        more = _read_examples(listed.read_bytes()) if listed.is_file() else ()
        return AgentCard(
            name=self.name,
            description=self.description,
            examples=list(dict.fromkeys([*self.examples, *more])),
            task_schema=self.task.model_json_schema(),
            routable=self.routable,
        )


@cache
def _read_examples(content: bytes) -> tuple[str, ...]:
    return tuple(yaml.load(content, yaml.BaseLoader) or ())
