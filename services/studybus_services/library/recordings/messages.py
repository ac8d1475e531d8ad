"""What the service and its transcribing process tell one another."""

from typing import Any

from studybus.contracts.records import Problem, Record


class Job(Record):
    path: str
    name: str
    limits: dict[str, Any]
    speech: dict[str, Any]
    model: str | None = None
    """The prepared model's folder. Without it the file is only looked over."""


class News(Record):
    """A line of the process's output."""

    seconds: float | None = None
    has_video: bool = False
    heard: float = 0
    cues: list[tuple[float, float, str]] = []
    unclear: bool = False
    damaged: bool = False
    refusal: Problem | None = None
