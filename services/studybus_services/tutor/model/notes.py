"""The notes with which the model ends a turn of a lesson or of hints. They are for code, and are never shown."""

import re
from typing import Literal

from pydantic import BaseModel

from studybus.contracts.artifacts import Lesson
from studybus.models.engine import Malformed
from studybus.models.replies import read_shape

_OPENING = re.compile(r"(?:```\w*\s*)?<notes>", re.IGNORECASE)
_MOST_COVERED = 30


class Notes(BaseModel):
    marked: Literal["right", "partly", "wrong", "none"] | None = None
    answer: str | None = None
    taught: str | None = None
    question: str | None = None
    asked_for_result: str | None = None
    new_problem: bool = False
    finished: bool = False


def split(reply: str) -> tuple[str, Notes | None]:
    """What the learner reads, and the notes if they can be read."""
    text, *notes = _OPENING.split(reply, 1)
    if notes and not text.strip():
        text = notes[0].partition("</notes>")[2]
    try:
        return text.strip(), read_shape(notes[0].partition("</notes>")[0], Notes) if notes else None
    except Malformed:
        return text.strip(), None


def key_of(lesson: Lesson | None, notes: Notes) -> tuple[str, str] | None:
    """The question that this turn marked, and its right answer."""
    question, answer = lesson and lesson.question, (notes.answer or "").strip()
    return (question, answer) if question and answer and notes.marked in ("right", "partly", "wrong") else None


def advanced(lesson: Lesson, notes: Notes, *, told: bool) -> Lesson:
    """After this turn. `told` says that the result was asked for."""
    if lesson.approach == "hints":
        finished = told or notes.finished or (lesson.finished and not notes.new_problem)
        return lesson.model_copy(update={"hints": lesson.hints + 1, "finished": finished})
    marked = notes.marked if lesson.question else None
    covered = [*lesson.covered, notes.taught[:120]] if notes.taught else lesson.covered
    return lesson.model_copy(
        update={
            "question": (notes.question or "").strip()[:1000] or None,
            "covered": covered[-_MOST_COVERED:],
            "right": lesson.right + (marked == "right"),
            "wrong": lesson.wrong + (marked in ("partly", "wrong")),
            "finished": notes.finished,
        }
    )
