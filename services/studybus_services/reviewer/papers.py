"""Timed exams. Their keys are kept here alone: the artifact that everyone else holds has none."""

import datetime as dt
from dataclasses import dataclass

import sqlalchemy as sa

from studybus.contracts.artifacts import Quiz
from studybus.contracts.reviewing import Clock
from studybus.storage.database import insert
from studybus_services.reviewer.assignments import store
from studybus_services.reviewer.assignments.store import Kept
from studybus_services.reviewer.deck import Deck
from studybus_services.reviewer.tables import papers, responses, rulings


@dataclass(frozen=True)
class Paper:
    """A quiz with its keys."""

    quiz: Quiz
    course: str | None
    timezone: str = "UTC"
    """In which the clock was started."""
    assignment: Kept | None = None
    """Set where it is a teacher's, and the learner is a member."""


def seal(deck: Deck, quiz: Quiz, course: str | None) -> None:
    values = {"paper": quiz.model_dump(mode="json"), "course": course}
    stored = insert(deck.connection, papers).values(learner=deck.learner, quiz=quiz.id, **values)
    # A stage that runs again may write other questions, and its artifact is then the one that is kept.
    deck.connection.execute(
        stored.on_conflict_do_update(index_elements=["learner", "quiz"], set_=values, where=papers.c.ends.is_(None))
    )


def forget(deck: Deck, quiz: str) -> None:
    """The clock of an assigned exam stays, or it could be sat again."""
    if (paper := sealed(deck, quiz)) and not paper.assignment:
        for table in (papers, responses, rulings):
            deck.connection.execute(table.delete().filter_by(learner=deck.learner, quiz=quiz))


def sealed(deck: Deck, quiz: str) -> Paper | None:
    found = _papers(deck, papers.c.quiz == quiz)
    return found[0] if found else None


def out_of_time(deck: Deck) -> list[Paper]:
    return _papers(deck, papers.c.handed_in.is_(None) & (papers.c.ends <= deck.now))


def clock_of(deck: Deck, quiz: Quiz) -> Clock | None:
    if not quiz.minutes:
        return None
    row = deck.connection.execute(sa.select(papers.c.ends, papers.c.handed_in).where(*_ours(deck, quiz))).one()
    left = max((row.ends - (row.handed_in or deck.now)).total_seconds(), 0) if row.ends else quiz.minutes * 60
    return Clock(minutes=quiz.minutes, ends=row.ends, seconds_left=left, handed_in=row.handed_in is not None)


def start(deck: Deck, quiz: Quiz) -> None:
    if quiz.minutes:
        ends = deck.now.astimezone(dt.UTC) + dt.timedelta(minutes=quiz.minutes)
        waiting = papers.update().where(*_ours(deck, quiz), papers.c.ends.is_(None))
        deck.connection.execute(waiting.values(ends=ends, timezone=str(deck.now.tzinfo)))


def close(deck: Deck, quiz: Quiz) -> None:
    start(deck, quiz)
    deck.connection.execute(papers.update().where(*_ours(deck, quiz)).values(handed_in=deck.now))


def _ours(deck: Deck, quiz: Quiz) -> list[sa.ColumnElement[bool]]:
    return [papers.c.learner == deck.learner, papers.c.quiz == quiz.id]


def _papers(deck: Deck, wanted: sa.ColumnElement[bool]) -> list[Paper]:
    rows = deck.connection.execute(papers.select().where(papers.c.learner == deck.learner, wanted))
    found = []
    for row in rows.all():
        quiz = Quiz.model_validate(row.paper)
        if quiz.questions:
            found.append(Paper(quiz, row.course, row.timezone or "UTC"))
        elif (kept := store.find(deck.connection, row.quiz)) and kept.state == "assigned":
            found.append(Paper(kept.paper, row.course, row.timezone or "UTC", kept))
    return found
