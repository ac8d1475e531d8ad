"""A short, repeatable request to a service, made on behalf of one learner."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel

Question = TypeVar("Question", bound=BaseModel)
Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True)
class Call(Generic[Question, Answer]):
    """A call may be sent twice (a reply can be lost), so its handler must make a repeat change nothing."""

    service: str
    name: str
    question: type[Question]
    answer: type[Answer]
    seconds: float = 20
    """How long one attempt may take."""
