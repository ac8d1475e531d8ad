"""What a user's routing function is given, and what it may answer."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from pydantic import BaseModel

from studybus.contracts.envelope import Origin, Result
from studybus.contracts.requests import Step

Shape = TypeVar("Shape", bound=BaseModel)


class StateReader(Protocol):
    def __call__(self, shape: type[Shape]) -> Shape: ...


@dataclass(frozen=True, kw_only=True)
class Routing:
    """A request between two steps."""

    request: Origin
    state: StateReader
    """`state(Score)` gives the request's shared state of that class's name. Give its fields defaults."""
    done: Sequence[Step] = ()
    """The steps that were run, a failed one included."""
    remaining: Sequence[Step] = ()
    """The planned steps that are still to run."""
    last: Result | None = None
    """What the last step returned. None before the first."""

    @property
    def calls(self) -> int:
        """How many times the router has called an agent."""
        return len(self.done)


@dataclass(frozen=True)
class Stop:
    """End the request now. It ends as its last step did."""


Choice = Step | Stop | None
"""A step to run next, Stop, or None to follow the plan."""
RoutingFunction = Callable[[Routing], Choice | Awaitable[Choice]]
