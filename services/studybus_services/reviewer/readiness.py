"""How each section stands, from the tries made on it."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from studybus.contracts.courses import course_key
from studybus.contracts.library import Section
from studybus.contracts.reviewing import Level, Readiness, SectionReadiness, Standing
from studybus.text.back_matter import is_back_matter
from studybus.text.plain import heading_of
from studybus_services.reviewer.exams import Exam
from studybus_services.reviewer.mastery import History, Mastery, Try
from studybus_services.reviewer.tables import tries

NEXT_STEPS = 3
FEWEST_WORDS = 60
_STANDINGS: Mapping[Level, Standing] = {
    "untested": "untested",
    "unsure": "untested",
    "weak": "weak",
    "fading": "weak",
    "strong": "strong",
}
_URGENCY = {"weak": 0, "fading": 1, "untested": 2, "unsure": 3}


class Tally(NamedTuple):
    course: str | None
    document: str
    section: str | None
    history: History


def tallies(connection: sa.Connection, learner: str) -> list[Tally]:
    """Each question or card counts by its first try of a day: a later one has just seen the answer."""
    columns = (tries.c[name] for name in ("item", "course", "document", "section", "day", "correct", "share", "chosen"))
    counted = sa.select(*columns).where(tries.c.learner == learner, tries.c.counts, tries.c.document.is_not(None))
    by_item = defaultdict[str, dict[dt.date, Any]](dict)
    for row in connection.execute(counted.order_by(tries.c.day.desc(), tries.c.at)):
        by_item[row.item].setdefault(row.day, row)
    found = []
    for days in by_item.values():
        rows = list(days.values())
        history = [Try(r.day, float(r.correct if r.share is None else r.share), r.chosen is not None) for r in rows]
        found.append(Tally(rows[0].course, rows[0].document, rows[0].section, history))
    return found


def readiness_of(
    outline: Sequence[Section], results: Sequence[Tally], today: dt.date, exams: Sequence[Exam] = ()
) -> Readiness:
    by_heading, histories = defaultdict(list), defaultdict(list)
    for index, section in enumerate(outline):
        by_heading[section.document, _heading(section.section)].append(index)
    for tally in results:
        named = by_heading[tally.document, _heading(tally.section)]
        if not (named or tally.section):  # Text that stood under no heading may since have been given a title.
            named = [at for at, each in enumerate(outline) if each.document == tally.document][:1]
        named = [index for index in named if course_key(tally.course) in ("", course_key(outline[index].course))]
        # A heading that is the only one of its name is the same section, even if the title above it was changed.
        for index in named if len(named) == 1 else (at for at in named if outline[at].section == tally.section):
            histories[index].append(tally.history)
    sections = [_standing(each, Mastery(histories[at], each.words), today, exams) for at, each in enumerate(outline)]
    taught = [each for each in sections if each.answered or not is_back_matter(each.section)]
    exam = min((each.exam_date for each in taught if each.exam_date), default=None)
    open_ = [each for each in taught if each.level != "strong" and (each.answered or each.words >= FEWEST_WORDS)]
    open_.sort(key=lambda each: (each.exam_date or dt.date.max, _URGENCY[each.level], each.mastery or 0, -each.words))
    return Readiness(
        sections=sections,
        tested=_mean(taught, lambda each: float(each.answered > 0)) or 0,
        mastery=_mean(taught, lambda each: each.mastery),
        exam_date=exam,
        forecast=_mean([each for each in taught if each.exam_date == exam], lambda each: each.forecast),
        next=open_[:NEXT_STEPS],
    )


def _standing(section: Section, mastery: Mastery, today: dt.date, exams: Sequence[Exam]) -> SectionReadiness:
    # A course's exam takes in loose cards, but its plan reads no document outside the course.
    own = (exam for exam in exams if section.course or not exam.course)
    exam = next((exam.date for exam in own if exam.covers(section.course, section.document)), None)
    level = mastery.level(today)
    return SectionReadiness(
        **section.model_dump(include={"document", "section", "course", "first_page", "words"}),
        standing=_STANDINGS[level],
        level=level,
        answered=len(mastery.histories),
        correct=mastery.correct,
        mastery=mastery.on(today),
        last_tried=max((history[0].day for history in mastery.histories), default=None),
        exam_date=exam,
        forecast=mastery.on(exam) if exam else None,
    )


def _mean(sections: Sequence[SectionReadiness], value: Callable[[SectionReadiness], float | None]) -> float | None:
    """By length, over the sections that have a value."""
    known = [(share, max(each.words, 1)) for each in sections if (share := value(each)) is not None]
    return round(sum(share * words for share, words in known) / sum(words for _, words in known), 3) if known else None


def _heading(section: str | None) -> str:
    return heading_of(section).casefold()
