"""What a learner says of their exams' dates, in English: one exam or several, given, moved or called off."""

import datetime as dt
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile

from studybus.contracts.agenda import ANY_KIND
from studybus.text.date_words import EXAM, LENGTH, MONTH, UNIT, WEEKDAY
from studybus.text.dates import FoundDate, days_in, every_date, is_deadline
from studybus.text.phrases import NUMBER, Span, blanked, clauses, phrase
from studybus.text.study_times import speaks_of_time
from studybus.text.words import STOP_WORDS

_FILLERS = """big next first last upcoming new another got get need want make plan help study revise revision schedule
    timetable hi hey ok please im ive whens whats actually forget delete remove cancel move moved change push pushed
    postpone till start today tomorrow take taking sit sitting now instead back"""
NO_SUBJECT = STOP_WORDS | set(_FILLERS.split())
_WORD = re.compile(r"[^\W_][\w'’&+-]*|[^\w\s]")
_NO_NAME = phrase(rf"\W|\w+[\x27’](?!s$)|(?:{MONTH}|{WEEKDAY}s?|{UNIT}|(?!\d{{3}}){NUMBER}\S*|hours?|minutes?)$")
_EXAM = phrase(
    rf"(?<!practice\s)(?<!past\s)\b(?!mock {EXAM})(?:(?:final|mid-?term) )?{EXAM}\b"
    r"(?! (?:me|myself|questions?|prep|plan|revision)\b)"
)
_NOT_THEIRS = phrase(
    r"\b(?:(?:friend|sister|brother|son|daughter|roommate)(?:'s)?|his|her|their|if (?:i|my|the))\b|"
    r"\b(?:give|set|write|make) me an? (?:\w+ )?(?:test|quiz)"
)
_EARLIER = phrase(r"\b(?:earlier|sooner|forward|mov\w+(?: \w+){0,3} up)\b")
MOVED = phrase(rf"{_EARLIER.pattern}|\b(?:(?:postpon|delay|push|mov|resched)\w*|put (?:off|back)|later)\b")
_CORRECTED = phrase(r"\b(?:chang\w+|now|actually|instead)\b")
_BY = phrase(rf"\b{LENGTH}\b(?! (?:ago|plan|schedule))")
_GONE = phrase(
    rf"\b(?:(?:forget(?: about)?|remove|delete|cancel) (?:my|the) (?:\w+ ){{0,2}}{EXAM}|cancel+ed|called off|"
    r"no longer have|don't have\b.*\bany ?more)\b"
)
_DENIED = phrase(r"\b(?:not|never|(?:do|is|was|has)n't)(?: been)? (?:forget|remove|delete|cancel|postpon|mov)\w*")
_NOT_THEN = phrase(r"\b(?:not|isn't|no longer|from|instead of)(?: on| in)? $")


@dataclass
class ExamSaid:
    subject: str = ""
    kind: str = ANY_KIND
    date: dt.date | None = None
    shift: int = 0
    """Days by which it has moved."""
    moved: bool = False
    """It was spoken of as one that is known already."""
    forget: bool = False
    question: str | None = None
    spans: list[Span] = field(default_factory=list)
    """Where its dates stand in the text."""

    @property
    def is_news(self) -> bool:
        return bool(self.date or self.shift or self.forget or self.question)


def kind_of(name: str) -> str:
    plain = name.lower().replace("-", "")
    return next((kind for kind in ("final", "midterm", "quiz", "resit") if kind in plain), ANY_KIND)


def read_exams(text: str, today: dt.date, *, implied: bool = False) -> list[ExamSaid]:
    """Every exam that is mentioned. A clause with a date alone is about the exam before it, or the `implied` one."""
    exams, follows, dates = [ExamSaid()] if implied else [], implied, every_date(text, today)
    for start, end in clauses(text, [each.span for each in dates]):
        said = _news(text, start, end, [each for each in dates if start <= each.span[0] < end], today)
        clause, is_answer = blanked(text, *said.spans)[start:end], text[start - 1 : start] == "\n"
        names = [word for word in _WORD.findall(MOVED.sub("", clause).partition("#")[0]) if _may_name(word)]
        if _NOT_THEIRS.search(clause):
            follows = False
        elif named := list(_EXAM.finditer(clause)):
            follows, name = True, named[-1 if said.spans and "#" in clause[named[-1].end() :] else 0]
            _add(exams, replace(said, subject=_subject(clause, name), kind=kind_of(name[0])))
        elif exams and (follows or is_answer) and said.is_news and len(names) <= 3 and not speaks_of_time(clause):
            last = next((exam for exam in exams if exam.question and is_answer), exams[-1])
            if names and not is_answer and bool(last.subject) == last.is_news:
                exams = [exam for exam in exams if exam.is_news or exam is not last]  # It only announced a list.
                _add(exams, replace(said, subject=" ".join(names), kind=last.kind))
            elif is_answer or not (names or last.date) or (said.moved and not names):
                exams[exams.index(last)] = _restated(last, said)
        elif clause.strip():
            follows = False
    return exams


def _news(text: str, start: int, end: int, dates: list[FoundDate], today: dt.date) -> ExamSaid:
    clause = _DENIED.sub("", text[start:end])
    denied = [each for each in dates if _NOT_THEN.search(text, start, each.span[0])]
    meant = [each for each in dates if each not in denied and is_deadline(text, each)]
    said = ExamSaid(moved=bool(denied or MOVED.search(clause) or _CORRECTED.search(clause)))
    said.spans = [each.span for each in (*denied, *meant)]
    if _GONE.search(clause) and not said.moved:
        said.forget = True
    elif len({each.date for each in meant}) > 1 and not MOVED.search(text, meant[0].span[1], meant[-1].span[0]):
        said.question = f"“{clause.strip()[:100]}” has several dates. Give each exam in a sentence of its own."
    elif meant:
        said.date, said.question = meant[-1].date, meant[-1].question
    elif MOVED.search(clause) and (by := _BY.search(text, start, end)):
        said.shift = days_in(by["length"], today) * (-1 if _EARLIER.search(clause) else 1)
        said.spans.append(by.span())
    return said


def _add(exams: list[ExamSaid], exam: ExamSaid) -> None:
    """One that is mentioned again is the same exam, and the later word on it stands."""
    for at, earlier in enumerate(exams):
        is_open = at == len(exams) - 1 and not (exam.is_news and earlier.date)
        same_subject = exam.subject.lower() == earlier.subject.lower() or (is_open and not exam.subject)
        if same_subject and (exam.kind == earlier.kind or (is_open and ANY_KIND in (exam.kind, earlier.kind))):
            exams[at] = replace(_restated(earlier, exam), kind=exam.kind) if exam.is_news else earlier
            return
    exams.append(exam)


def _restated(exam: ExamSaid, said: ExamSaid) -> ExamSaid:
    return replace(
        said, subject=exam.subject, kind=exam.kind, moved=exam.moved or said.moved, spans=exam.spans + said.spans
    )


def _subject(clause: str, name: re.Match[str]) -> str:
    """From "my law exam", or else from "my exam in law"."""
    before = _names(reversed(_WORD.findall(clause, 0, name.start())))[::-1]
    after = phrase(r" (?:in|for|on) (?:my |the )?(.*)").match(clause, name.end())
    return " ".join(before or _names(_WORD.findall(after[1] if after else "")))


def _names(words: Iterable[str]) -> list[str]:
    return list(takewhile(_may_name, words))[:3]


def _may_name(word: str) -> bool:
    return re.sub(r"['’]s$", "", word.lower()) not in NO_SUBJECT and not _NO_NAME.match(word)
