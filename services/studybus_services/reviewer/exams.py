"""The learner's exams, and fitting the cards' due days to them."""

import asyncio
import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, Literal

import sqlalchemy as sa

from studybus.agents.host import Host
from studybus.contracts.agenda import Agenda
from studybus.contracts.classes import LIST_CLASSES, Class
from studybus.contracts.courses import course_key
from studybus.contracts.history import LIST_FACTS
from studybus.contracts.planning import CURRENT_PLANS, CurrentPlan, PlansQuery
from studybus.contracts.records import Nothing, Record
from studybus.errors import Unavailable
from studybus.storage.database import insert, lock
from studybus_services.reviewer.scheduling import Memory, due_days, run_up_start
from studybus_services.reviewer.tables import cards, fittings

WAIT_SECONDS = 1
Source = Literal["plan", "fact", "class"]
_MEMORY = [field.name for field in fields(Memory)]
_FOR_FITTING = sa.select(*(cards.c[name] for name in ("id", "course", "document", "due", *_MEMORY)))


class Exam(Record):
    date: dt.date
    source: Source
    course: str | None = None
    documents: list[str] | None = None
    """Set where the plan is about one topic."""

    def covers(self, course: str | None, document: str | None) -> bool:
        in_documents = self.documents is None or document is None or document in self.documents
        return in_documents and (self.course is None or course is None or course_key(course) == course_key(self.course))


class Fitting(Record):
    day: dt.date
    exams: list[Exam] = []

    @property
    def ahead(self) -> list[Exam]:
        """The soonest first. A plan knows what its exam is about, so it overrules a bare date."""
        planned = {exam.date for exam in self.exams if exam.source == "plan"}
        known = (exam for exam in self.exams if exam.source != "fact" or exam.date not in planned)
        return sorted((exam for exam in known if exam.date > self.day), key=lambda exam: exam.date)


News = Mapping[Source, Sequence[Exam] | None]
"""The exams that each source gives; None where it could not be asked."""


async def ask_for_exams(host: Host, learner: str, today: dt.date) -> News:
    """The agenda has each exam's date. A plan adds what the exam is about."""
    plans, own, classes = await asyncio.gather(
        current_plans(host, learner), _agenda(host, learner), _classes(host, learner)
    )
    merged = (own or Agenda()).with_classes(classes or (), today)
    agenda = merged if own else None
    told = [Exam(date=exam.date, source="fact") for exam in merged.exams if not exam.by_teacher]
    set_ = [Exam(date=exam.date, source="class", course=exam.subject) for exam in merged.exams if exam.by_teacher]
    planned = None if plans is None else [exam for each in plans if (exam := _planned(each, agenda))]
    return {"plan": planned, "fact": told if own else None, "class": None if classes is None else set_}


def fit_deck(connection: sa.Connection, learner: str, today: dt.date, news: News) -> Fitting:
    """Spreads the deck afresh once a day, and when an exam changes. A source that is down keeps its last word."""
    lock(connection, f"reviewer/{learner}")
    before = _stored(connection, learner) or Fitting(day=today)
    kept = [exam for exam in before.exams if news[exam.source] is None]
    fitting = Fitting(day=today, exams=[*kept, *(exam for exams in news.values() for exam in exams or ())])
    if fitting.ahead == before.ahead and (today == before.day or not fitting.ahead):
        return fitting
    rows = connection.execute(_FOR_FITTING.where(cards.c.learner == learner, ~cards.c.suspended)).all()
    _place(connection, learner, rows, fitting, Counter(), len(rows))
    values = {"day": today, "exams": [exam.model_dump(mode="json") for exam in fitting.exams]}
    stored = insert(connection, fittings).values(learner=learner, **values)
    connection.execute(stored.on_conflict_do_update(index_elements=["learner"], set_=values))
    return fitting


def fit_card(connection: sa.Connection, learner: str, card: str, today: dt.date) -> None:
    """Gives one changed card its day, and leaves the others where they are."""
    stored = _stored(connection, learner)
    fitting = Fitting(day=today, exams=stored.exams if stored else [])
    load = Counter[dt.date]()
    if fitting.ahead:
        others = (cards.c.learner == learner, ~cards.c.suspended)
        by_day = sa.select(cards.c.due, sa.func.count()).where(*others).group_by(cards.c.due)
        load.update({day: count for day, count in connection.execute(by_day)})  # noqa: C416 (a result has `keys`)
    row = connection.execute(_FOR_FITTING.where(cards.c.learner == learner, cards.c.id == card)).one()
    _place(connection, learner, [row], fitting, load - Counter([row.due]), load.total())


def memory_of(row: sa.Row[Any]) -> Memory:
    return Memory(*(getattr(row, name) for name in _MEMORY))


def _place(
    connection: sa.Connection,
    learner: str,
    rows: Sequence[sa.Row[Any]],
    fitting: Fitting,
    load: Counter[dt.date],
    deck_size: int,
) -> None:
    exams, by_exam = fitting.ahead, defaultdict[dt.date | None, dict[str, Memory]](dict)
    for row in rows:
        exam = next((exam.date for exam in exams if exam.covers(row.course, row.document)), None)
        by_exam[exam][row.id] = memory_of(row)
    places: dict[str, dt.date] = {}
    for exam in sorted(by_exam, key=lambda date: date or dt.date.min):
        memories = by_exam[exam]
        due = {card: memory.wanted for card, memory in memories.items()}
        if exam:
            due = due_days(memories, fitting.day, run_up_start(exam, deck_size), exam, load)
        load.update(max(day, fitting.day) for day in due.values())
        places.update(due)
    moved = [{"card": row.id, "due": places[row.id]} for row in rows if places[row.id] != row.due]
    if moved:
        connection.execute(cards.update().where(cards.c.learner == learner, cards.c.id == sa.bindparam("card")), moved)


def _stored(connection: sa.Connection, learner: str) -> Fitting | None:
    row = connection.execute(fittings.select().where(fittings.c.learner == learner)).first()
    return Fitting(day=row.day, exams=row.exams) if row else None


def _planned(current: CurrentPlan, agenda: Agenda | None) -> Exam | None:
    date = current.exam_date
    if agenda and current.exam:
        date = exam.date if (exam := agenda.exam(current.exam)) else None
    documents = sorted({task.document for task in current.plan.tasks if task.document}) if current.topic else None
    return Exam(date=date, source="plan", course=current.course, documents=documents or None) if date else None


async def current_plans(host: Host, learner: str) -> list[CurrentPlan] | None:
    try:
        return (await host.call(CURRENT_PLANS, learner, PlansQuery(refit=False), wait_seconds=WAIT_SECONDS)).plans
    except Unavailable:
        return None


async def _classes(host: Host, learner: str) -> list[Class] | None:
    try:
        return (await host.call(LIST_CLASSES, learner, Nothing(), wait_seconds=WAIT_SECONDS)).classes
    except Unavailable:
        return None


async def _agenda(host: Host, learner: str) -> Agenda | None:
    try:
        return Agenda.of((await host.call(LIST_FACTS, learner, Nothing(), wait_seconds=WAIT_SECONDS)).facts)
    except Unavailable:
        return None
