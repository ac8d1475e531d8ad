"""Finding the exercise that a request points to, as in "question 6 of the past paper"."""

import re
from typing import NamedTuple

from studybus.agents.context import Context
from studybus.contracts.library import Passage
from studybus.contracts.parts import Exercise
from studybus.text.numbers import SPELT, whole_number
from studybus.text.pointers import find_pointer
from studybus.text.words import count_words, terms

_NUMBERED = re.compile(
    rf"\b(?:(?:question|problem|exercise|number)\s+|(?:qn?|ex|no)\.?\s*(?=\d))#?(\d{{1,3}}(?:\.\d+)?(?!\d)|(?:{SPELT})\b)",
    re.IGNORECASE,
)
_PLACE = re.compile(r"\b(?:chapter|section|lecture|week|unit) ?[\d.]*\d|[\w/-]+\.[a-z]{2,5}\b", re.IGNORECASE)
_OPENING = re.compile(r"[^\n]+?(?=[.,;:!?]\s|\s[-–—]\s|\n|\s[Ii]\s)")
_LONGEST_POINTER = 20
"""A longer request holds the exercise itself."""


class SetExercise(NamedTuple):
    exercise: Exercise
    passage: Passage


def exercise_number(request: str) -> str | None:
    numbered = _NUMBERED.search(request) if count_words(request) <= _LONGEST_POINTER else None
    return numbered and (numbered[1] if numbered[1][0].isdigit() else str(whole_number(numbered[1].casefold())))


async def find_exercise(ctx: Context, request: str) -> SetExercise | None:
    """From the file or chapter that is named, else from the past paper whose name fits best, else from the last."""
    if not (number := exercise_number(request)):
        return None
    place = _PLACE.search(request)
    material = await (ctx.library.gather(place[0]) if place else ctx.library.read(roles=["exam"]))
    passages = {passage.id: passage for passage in material.passages}
    exercises = (await ctx.library.parts(material.passages)).of(Exercise)
    fitting = [SetExercise(each, passages[each.passage]) for each in exercises if each.number == number]
    said = set(terms(_NUMBERED.sub(" ", request)))

    def fit(found: SetExercise) -> int:
        return len(said.intersection(terms(f"{found.passage.document} {found.passage.section or ''}")))

    return max(reversed(fitting), key=fit, default=None)


async def find_attempted(ctx: Context, request: str) -> SetExercise | None:
    """As `find_exercise`, but also where a long message opens as in "Past paper q5. I got 12 N, since ..."."""
    opening = _OPENING.match(request)
    points = opening and (pointer := find_pointer(opening[0])) and pointer.kind in ("paper", "exam", "midterm", "final")
    return await find_exercise(ctx, opening[0] if opening and points else request)
