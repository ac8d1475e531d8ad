"""Answers, cards and readiness: what the reviewer keeps."""

from typing import Literal

from pydantic import Field

from studybus.contracts.records import Input


class ReviewerTask(Input):
    action: Literal["review", "make-cards"] = Field(
        default="review", description="review: what is due and the weak topics; make-cards: flashcards on the topic"
    )
    topic: str | None = Field(default=None, min_length=1, max_length=4000)
    count: int = Field(default=10, ge=1, le=100, description="How many cards to make")
