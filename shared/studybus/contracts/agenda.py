"""The learner's exams and study time. They are stored once, as lasting facts, and read through this.

A class's exam is stored with the class, and joins them here.
"""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from studybus.contracts.classes import Class
from studybus.contracts.history import Fact, FactChanges
from studybus.contracts.records import Record, derived_id
from studybus.contracts.weekdays import WEEKDAYS
from studybus.text.dates import spoken
from studybus.text.words import STOP_WORDS, stem, terms, words

DAILY, DAYS_OFF, BY_DAY = "minutes-per-day", "days-off", "minutes-by-day"
ANY_KIND = "exam"


class Exam(Record):
    id: str
    date: dt.date
    subject: str = ""
    kind: str = ANY_KIND
    """Or "final", "midterm" or "quiz", which tell two exams in one subject apart."""
    by_teacher: bool = False
    """Its subject is then the class's course, and the learner cannot change it."""
    replaces: list[str] = []
    """The ids under which the learner had noted this same exam."""

    @classmethod
    def new(cls, date: dt.date, subject: str = "", kind: str = ANY_KIND) -> "Exam":
        subject = " ".join(subject.split())[:200]
        parts = [*(terms(subject) or subject.split()), *([] if kind == ANY_KIND else [kind])]
        return cls(id=f"exam-{derived_id(*parts)}" if parts else "exam", date=date, subject=subject, kind=kind)

    @property
    def name(self) -> str:
        """Such as "biology final"."""
        return f"{self.subject} {self.kind}".strip()

    def fact(self) -> Fact:
        """Its text holds the date itself, as "in 12 days" would be wrong tomorrow."""
        text = f"{self.kind.capitalize()}{f' in {self.subject}' if self.subject else ''}: {spoken(self.date)}"
        return Fact(id=self.id, kind="exam", text=text, value=self.date.isoformat())


class Agenda(Record):
    exams: list[Exam] = []
    minutes: int | None = None
    """A day, for all plans together."""
    by_day: dict[str, int] = {}
    """Where a weekday's name or an ISO date has minutes of its own. A day off has 0."""

    @classmethod
    def of(cls, facts: Iterable[Fact]) -> "Agenda":
        exams, minutes, by_day = [], None, dict[str, int]()
        for fact in facts:
            with suppress(ValueError):  # A user's own router may have stored any value.
                if fact.kind == "exam":
                    kind, _, subject = fact.text.rpartition(":")[0].partition(" in ")
                    date = dt.date.fromisoformat(fact.value or "")
                    exams.append(Exam(id=fact.id, date=date, subject=subject, kind=kind.lower() or ANY_KIND))
                elif fact.id == DAILY:
                    minutes = int(fact.value or "")
                elif fact.id in (DAYS_OFF, BY_DAY):
                    pairs = (each.partition("=") for each in (fact.value or "").split())
                    by_day |= {day: int(time or 0) for day, _, time in pairs}
        return cls(exams=sorted(exams, key=lambda exam: exam.date), minutes=minutes, by_day=by_day)

    def with_classes(self, classes: Iterable[Class], today: dt.date) -> "Agenda":
        """The teacher's date stands in place of a member's own for that exam."""
        agenda = self
        for each in classes:
            if each.role == "member" and each.exam_date and each.exam_date >= today:
                exam = Exam(id=f"class-{each.id}", date=each.exam_date, subject=each.name, by_teacher=True)
                own = [known.id for known in agenda.restated(today, exam) if not known.by_teacher]
                agenda = agenda.model_copy(update={"exams": [known for known in agenda.exams if known.id not in own]})
                agenda = agenda.with_exam(exam.model_copy(update={"replaces": own}))
        return agenda

    def facts(self) -> list[Fact]:
        facts = [exam.fact() for exam in self.exams if not exam.by_teacher]
        if self.minutes:
            facts.append(_preference(DAILY, f"Studies {self.minutes} minutes a day", str(self.minutes)))
        if off := self.days_with(0):
            facts.append(_preference(DAYS_OFF, f"Days off: {named_days(off)}", " ".join(off)))
        if times := sorted(set(self.by_day.values()) - {0}):
            text = "; ".join(f"{time} minutes on {named_days(self.days_with(time))}" for time in times)
            value = " ".join(f"{day}={time}" for time in times for day in self.days_with(time))
            facts.append(_preference(BY_DAY, f"Studies {text}", value))
        return facts

    def changes_from(self, before: "Agenda") -> FactChanges:
        old, new = before.facts(), self.facts()
        kept = {fact.id for fact in new}
        return FactChanges(
            remember=[fact for fact in new if fact not in old], forget=[fact.id for fact in old if fact.id not in kept]
        )

    def days_with(self, minutes: int) -> list[str]:
        return sorted(day for day, time in self.by_day.items() if time == minutes)

    def minutes_on(self, date: dt.date) -> int | None:
        """None where the learner has set no limit."""
        return self.by_day.get(date.isoformat(), self.by_day.get(WEEKDAYS[date.weekday()], self.minutes))

    def exam(self, name: str | None) -> Exam | None:
        return next((exam for exam in self.exams if name in (exam.id, *exam.replaces)), None)

    def with_exam(self, exam: Exam) -> "Agenda":
        exams = sorted([*(each for each in self.exams if each.id != exam.id), exam], key=lambda each: each.date)
        return self.model_copy(update={"exams": exams})

    def coming(self, today: dt.date, subject: str = "", kind: str = ANY_KIND) -> list[Exam]:
        """The exams that `subject` and `kind` could mean, the soonest first."""
        ahead = [exam for exam in self.exams if exam.date >= today]
        named = [exam for exam in ahead if not subject or same_subject(subject, exam.subject)]
        exact = [exam for exam in named if exam.kind == kind != ANY_KIND]
        return exact or [exam for exam in named if ANY_KIND in (kind, exam.kind)]

    def restated(self, today: dt.date, said: Exam) -> list[Exam]:
        """Those of which `said` may only give a new date. A "test" on Friday is not the "final" in June."""
        return [
            exam
            for exam in self.coming(today, said.subject, said.kind)
            if exam.kind == said.kind
            or ("quiz" not in (exam.kind, said.kind) and abs(exam.date - said.date).days <= 14)
        ]


def earliest_today(now: dt.datetime) -> dt.date:
    """No time zone has an earlier date."""
    return (now.astimezone(dt.UTC) - dt.timedelta(hours=12)).date()


def same_subject(one: str, other: str) -> bool:
    """As "psych" and "Psychology 101" are. "Organic chemistry" and "physical chemistry" are not."""
    fewer, more = sorted((_naming(one), _naming(other)), key=len)
    return bool(fewer) and all(any(_same_word(word, each) for each in more) for word in fewer)


def named_days(days: Sequence[str]) -> str:
    """Such as "Saturdays, Monday 4 January to Wednesday 6 January"."""
    weekly = [name for name in WEEKDAYS if name in days]
    names = ["weekdays"] if tuple(weekly) == WEEKDAYS[:5] else [f"{name}s" for name in weekly]
    return ", ".join([*names, *_runs(sorted(dt.date.fromisoformat(day) for day in days if day not in WEEKDAYS))])


def _runs(dates: Sequence[dt.date]) -> Iterator[str]:
    for _, run in groupby(enumerate(dates), lambda pair: pair[1].toordinal() - pair[0]):
        days = [spoken(date, year=False) for _, date in run]
        yield " to ".join(dict.fromkeys((days[0], days[-1])))


def _preference(name: str, text: str, value: str) -> Fact:
    return Fact(id=name, kind="preference", text=text if len(text) <= 500 else f"{text[:499]}…", value=value)


def _naming(subject: str) -> list[str]:
    return [word for word in words(subject) if word not in STOP_WORDS] or words(subject)


def _same_word(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    # "stats" shortens "statistics", but "physics" does not shorten "physiology".
    shortens = len(short) >= 3 and short.isalpha() and long.startswith(short if len(short) > 5 else short.rstrip("s"))
    return shortens or stem(one) == stem(other)
