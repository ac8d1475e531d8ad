"""What a learner says of their exams' dates, in English: one exam or several, given, moved or called off."""

import datetime as dt
import re
from dataclasses import dataclass, field

from studybus.contracts.agenda import ANY_KIND
from studybus.text.date_words import EXAM, LENGTH, MONTH, UNIT, WEEKDAY, phrase
from studybus.text.dates import FoundDate, days_in, every_date, find_date
from studybus.text.numbers import SPELT
from studybus.text.study_times import Span, clauses, minutes_in
from studybus.text.words import STOP_WORDS

_EXAM = phrase(
    r"(?<!practice\s)(?<!past\s)(?<!sample\s)"
    rf"\b(?!mock {EXAM})(?:(?:final|mid-?term) )?{EXAM}\b(?! (?:me|us|myself|questions?|prep|plan|revision|"
    r"technique)\b)"
)
_NOT_THEIRS = phrase(
    r"\b(?:(?:friend|sister|brother|son|daughter|roommate|partner)(?:['’]?s)?|his|her|their)\b|"
    r"\b(?:if|suppose|imagine|pretend|wish)(?: that)? (?:i|my|the)\b|\b(?:give|set|write|"
    r"make) me an? (?:\w+ )?(?:test|quiz)"
)
_FILLERS = """big next first last upcoming real another one got get gets need want make plan plans planning give help
    study studying revise revision schedule timetable hi hey hello ok okay please pls im ive i'm i've i’m i’ve it's it’s
    its also actually well forget remove delete cancel drop move moved change changed push pushed postpone postponed
    reschedule rescheduled bring brought remember note whens when's what's whats date day days week weeks month long
    many left till due coming starts start starting tomorrow today soon ready prepare prep take taking sit sitting
    happening really still back delayed cancelled canceled called new old whole show see tell longer anymore will
    scheduled set early late mid sometime around like current daily weekly"""
NO_SUBJECT = STOP_WORDS | set(_FILLERS.split())
_WORD = re.compile(r"[^\W_][\w'’&+-]*|[^\w\s]")
_IS_TIME = phrase(rf"(?:{MONTH}|{WEEKDAY}s?|{SPELT}|\d{{1,2}}(?:st|nd|rd|th)?)$")
_LATER = r"postpon\w+|delay\w*|defer\w*|push\w*|put (?:off|back)|back|later|extend\w*"
_EARLIER = r"earlier|sooner|forward|mov\w+(?: \w+){0,3} up|advanced"
_MOVED = phrase(rf"\b(?:{_LATER}|{_EARLIER}|mov\w+|chang\w+|resched\w+|now|actually|instead|shift\w*)\b")
_BY = phrase(rf"(?<!in\s)\b{LENGTH}\b(?! (?:from|away|left|to go|until|ago))")
_GONE = phrase(
    r"\b(?:forget|remove|delete|cancel\w*|called off|scrapped|(?:no longer|not|won['’]?t be) (?:hav|tak|"
    r"sitt|happen)\w+|"
    r"don['’]?t have\b.*\bany ?more|is (?:over|off|done)\s*$)"
)
_KEEP = phrase(
    r"\b(?:don['’]?t|do not|not|never|wasn['’]?t|isn['’]?t)(?: been)? (?:forget|remove|delete|cancel|postpon|mov)"
)
_NOT_THEN = phrase(r"\b(?:not|isn['’]?t|no longer|from|instead of|rather than)(?: on| in)? $")
_ABOUT_TIME = phrase(
    r"\b(?:study|can['’]?t|cannot|nothing|no|off|free|busy|away|work\w*|only|except|skip|start\w*|plan|schedule)\b"
)
_BARE_COUNT = phrase(rf"\bin (?:\d{{1,3}}|{SPELT})(?=\s*$)")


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


def read_exams(text: str, today: dt.date) -> list[ExamSaid]:
    """Every exam that is mentioned. A clause with a date alone is about the exam before it."""
    exams: list[ExamSaid] = []
    unit, follows = "days", False
    for start, end in clauses(text, [found.span for found in every_date(text, today)]):
        clause, answers = text[start:end], text[start - 1 : start] == "\n"
        if not clause.strip():
            continue
        if _NOT_THEIRS.search(clause):
            follows = False
        elif named := list(_EXAM.finditer(clause)):
            for at, name in enumerate(named):
                first = _start_of(clause, name) if at else 0
                last = _start_of(clause, named[at + 1]) if named[at + 1 :] else len(clause)
                exam = ExamSaid(_subject(clause, name), kind_of(name[0]))
                _read_change(exam, clause[first:last], start + first, today)
                _add(exams, exam)
            follows = True
        elif exams and (follows or answers):
            follows = _read_more(exams, clause, start, unit, today, answers=answers)
        if length := re.search(rf"(?i)\b{UNIT}\b", clause):
            unit = length[0]
    return exams


def without_dates(text: str, exams: list[ExamSaid]) -> str:
    for start, end in (span for exam in exams for span in exam.spans):
        text = f"{text[:start]}{'#' * len(text[start:end])}{text[end:]}"
    return text


def _add(exams: list[ExamSaid], exam: ExamSaid) -> None:
    """One that is mentioned again is the same exam, and the later word on it stands."""
    for at, earlier in enumerate(exams):
        is_open = at == len(exams) - 1 and not (exam.is_news and earlier.date)
        same_subject = exam.subject.lower() == earlier.subject.lower() or (is_open and not exam.subject)
        if same_subject and (exam.kind == earlier.kind or (is_open and ANY_KIND in (exam.kind, earlier.kind))):
            if exam.is_news:
                exam.subject, exam.spans = earlier.subject, [*earlier.spans, *exam.spans]
                exams[at] = exam
            return
    exams.append(exam)


def _read_more(exams: list[ExamSaid], clause: str, start: int, unit: str, today: dt.date, *, answers: bool) -> bool:
    """Reads "it is on Friday" or "and psych in 16" after an exam. False where the clause is about something else."""
    if minutes_in(clause) is not None or _ABOUT_TIME.search(clause):
        return False
    last = next((exam for exam in exams if exam.question), exams[-1]) if answers else exams[-1]
    naming = [word for word in _WORD.finditer(clause) if _may_name(word[0])]
    more = ExamSaid(kind=last.kind)
    completed = _BARE_COUNT.sub(rf"\g<0> {unit}", clause)
    for cut in (0, *(word.end() for word in naming[:3])):
        if not more.is_news:
            opening, skipped = "exam is ", len(clause) - len(clause[cut:].lstrip())
            _read_change(more, opening + completed[skipped:], start + skipped - len(opening), today)
    more.spans = [(max(first, start), min(end, start + len(clause))) for first, end in more.spans]
    before = [word[0] for word in naming if not more.spans or start + word.end() <= more.spans[0][0]]
    if not more.is_news or len(before) > 3 or (before and not more.spans):
        return False
    if before and (last.is_news or not last.subject) and not answers and not _MOVED.fullmatch(before[0]):
        more.subject = " ".join(before)
        if not last.is_news:
            exams.remove(last)  # It only announced a list.
        _add(exams, more)
    elif answers or not last.date or more.moved:
        last.date, last.shift, last.question, last.forget = more.date, more.shift, more.question, more.forget
        last.moved |= more.moved
        last.spans += more.spans
    return True


def _read_change(exam: ExamSaid, clause: str, offset: int, today: dt.date) -> None:
    if _KEEP.search(clause) and not re.search(r"(?i)forget", clause):
        return
    exam.moved = bool(_MOVED.search(clause))
    dates = every_date(clause, today)
    denied = [each for each in dates if _NOT_THEN.search(clause[: each.span[0]])]
    exam.moved |= bool(denied)
    for each in denied:
        clause = f"{clause[: each.span[0]]}{'#' * (each.span[1] - each.span[0])}{clause[each.span[1] :]}"
    found = find_date(clause, today)
    by = _BY.search(clause) if exam.moved else None
    direction = -1 if re.search(rf"(?i)\b(?:{_EARLIER})\b", clause) else 1
    spans = [each.span for each in denied]
    if _GONE.search(clause) and not _KEEP.search(clause) and not exam.moved:
        exam.forget = True
    elif by and _is_shift(clause, by, found):
        exam.shift = direction * days_in(by["length"], today)
        spans.append(by.span())
    elif found:
        exam.date, exam.question = found.date, found.question
    spans += [found.span] if found else []
    exam.spans = sorted((offset + start, offset + end) for start, end in spans)


def _is_shift(clause: str, by: re.Match[str], found: FoundDate | None) -> bool:
    if found and clause[slice(*found.span)].lower() != "a fortnight":
        return False
    says_how = re.search(rf"(?i)\b(?:{_LATER}|{_EARLIER}|mov\w+|shift\w*)\b", clause)
    return bool(says_how) and not re.match(r"(?i)\s*(?:plan|schedule)", clause[by.end() :])


def _start_of(clause: str, name: re.Match[str]) -> int:
    before = _words_before(clause, name)
    return before[0].start() if before else name.start()


def _words_before(clause: str, name: re.Match[str]) -> list[re.Match[str]]:
    found: list[re.Match[str]] = []
    for word in reversed(list(_WORD.finditer(clause, 0, name.start()))):
        if len(found) == 3 or not _may_name(word[0]):
            break
        found.insert(0, word)
    return found


def _subject(clause: str, name: re.Match[str]) -> str:
    if before := _words_before(clause, name):
        return " ".join(word[0] for word in before)
    after = re.match(r"(?i)\s+(?:in|for|on)\s+(?:my |the )?(.*)", clause[name.end() :])
    found: list[str] = []
    for word in _WORD.findall(after[1] if after else "")[:4]:
        if not _may_name(word):
            break
        found.append(word)
    return " ".join(found) if any(word[0].isalpha() for word in found) else ""


def _may_name(word: str) -> bool:
    plain = re.sub(r"['’]s$", "", word.lower())
    return (
        word[0].isalnum()
        and plain not in NO_SUBJECT
        and not _IS_TIME.match(plain)
        and "'" not in plain.replace("’", "'")
    )
