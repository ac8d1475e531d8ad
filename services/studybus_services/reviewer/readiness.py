"""How each section stands, from the tries made on it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from studybus.contracts.courses import course_key
from studybus.contracts.library import Section
from studybus.contracts.reviewing import Readiness, SectionReadiness, Standing
from studybus_services.reviewer.tables import tries

STRONG_SHARE = 0.75


class Tally(NamedTuple):
    course: str | None
    document: str
    section: str | None
    answered: int
    correct: int


def tallies(connection: sa.Connection, learner: str) -> list[Tally]:
    """Each question or card counts by the first try of its latest day: a later one has just seen the answer."""
    turn = sa.func.row_number().over(partition_by=tries.c.item, order_by=(tries.c.day.desc(), tries.c.at))
    ranked = (
        sa.select(tries.c.course, tries.c.document, tries.c.section, tries.c.correct, turn.label("turn"))
        .where(tries.c.learner == learner, tries.c.counts, tries.c.document.is_not(None))
        .subquery()
    )
    place = (ranked.c.course, ranked.c.document, ranked.c.section)
    counted = sa.select(*place, sa.func.count(), sa.func.count().filter(ranked.c.correct))
    return [Tally(*row) for row in connection.execute(counted.where(ranked.c.turn == 1).group_by(*place))]


def readiness_of(outline: Sequence[Section], results: Sequence[Tally]) -> Readiness:
    by_heading = defaultdict(list)
    for index, section in enumerate(outline):
        by_heading[section.document, _heading(section.section)].append(index)
    answered, correct = Counter[int](), Counter[int]()
    for tally in results:
        named = by_heading[tally.document, _heading(tally.section)]
        named = [index for index in named if course_key(tally.course) in ("", course_key(outline[index].course))]
        # A heading that is the only one of its name is the same section, even if the title above it was changed.
        for index in named if len(named) == 1 else (at for at in named if outline[at].section == tally.section):
            answered[index] += tally.answered
            correct[index] += tally.correct
    return Readiness(
        sections=[
            SectionReadiness(
                document=section.document,
                section=section.section,
                course=section.course,
                first_page=section.first_page,
                words=section.words,
                standing=_standing(answered[index], correct[index]),
                answered=answered[index],
                correct=correct[index],
            )
            for index, section in enumerate(outline)
        ]
    )


def _standing(answered: int, correct: int) -> Standing:
    if not answered:
        return "untested"
    return "strong" if correct >= STRONG_SHARE * answered else "weak"


def _heading(section: str | None) -> str:
    return (section or "").rsplit(" > ", 1)[-1].casefold()
