"""What a learner or an engineer asks for."""

from typing import Any, Self

from pydantic import ConfigDict, Field, ValidationError, field_validator, model_validator

from studybus.contracts.records import Course, Id, Input, derived_id, describe
from studybus.contracts.tasks import BUILT_IN_TASKS
from studybus.time_zones import known_zone

_MAX_NESTING = 32
MOST_IMAGES = 6
MAX_REQUEST_BYTES = 512 * 1024
MAX_TEXT_BYTES = 16 * 2**20
"""Of a request that the client passes by reference."""


class StepOptions(Input):
    history: bool = Field(default=False, description="Show the agent the thread's earlier turns")
    approval: bool = Field(default=False, description="Wait for the learner's approval before this step")


class Step(Input):
    """`agent`, `id` and `options` are reserved; every other field is the task."""

    model_config = ConfigDict(extra="allow")

    agent: Id
    id: Id | None = Field(default=None, exclude_if=lambda value: value is None)
    options: StepOptions = Field(default=StepOptions(), exclude_if=lambda value: not any(vars(value).values()))

    @property
    def task(self) -> dict[str, Any]:
        return dict(self.model_extra or {})

    @model_validator(mode="after")
    def _shallow(self) -> Self:
        level: list[Any] = [self.model_extra or {}]
        for depth in range(1, _MAX_NESTING + 1):
            inner = [value for each in level for value in (each.values() if isinstance(each, dict) else each)]
            if not inner:
                return self
            if not (level := [value for value in inner if isinstance(value, (dict, list))]) and depth < _MAX_NESTING:
                return self
        raise ValueError(f"a task may be nested at most {_MAX_NESTING} deep")


class Location(Input):
    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)
    name: str | None = Field(default=None, max_length=200)


class Request(Input):
    id: Id | None = None
    text: str | None = None
    steps: list[Step] | None = Field(default=None, min_length=1, max_length=100)
    thread: Id | None = None
    course: Course | None = None
    timezone: str | None = Field(default=None, max_length=64, description="An IANA name, such as Europe/Lisbon")
    location: Course | Location | None = Field(default=None, description="A place's name, or its coordinates")
    images: list[Id] = Field(default=[], max_length=MOST_IMAGES, description="Ids of pictures uploaded beforehand")
    reasoning: bool = False
    dry_run: bool = Field(default=False, description="Route only")
    retry_of: Id | None = Field(default=None, description="The failed request that this one runs again")

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        return None if name is None else known_zone(name)

    @model_validator(mode="after")
    def _text_or_steps(self) -> Self:
        if self.steps is None and not (self.text or "").strip():
            raise ValueError("a request needs text or steps")
        for number, step in enumerate(self.steps or (), 1):
            if task := BUILT_IN_TASKS.get(step.agent):
                try:
                    task.model_validate(step.task)
                except ValidationError as error:
                    raise ValueError(f"step {number} ({step.agent}): {describe(error)}") from None
        return self


def default_thread(learner: str, request: str) -> str:
    """The thread that a request opens when it names none."""
    return derived_id("thread", learner, request)
