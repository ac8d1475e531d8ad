"""Finding the date that a learner works towards, as people type it in English.

Dates that are no deadline are passed over: "starting tomorrow", "every Friday", "I began 3 days ago", "4 July 1776".
"""

import calendar
import datetime as dt
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from dateutil.relativedelta import relativedelta

from studybus.text.date_words import (
    AFTER_DURATION,
    AFTER_EXAM,
    AFTER_EXAM_VERB,
    AFTER_PREPOSITION,
    BEFORE_EXAM,
    CLAUSE_OPENERS,
    DAY,
    EXAM,
    LABEL,
    LENGTH,
    MONTH,
    MONTHS,
    NAMED,
    NEAR_EXAM,
    NEXT_WORD,
    NO_AMOUNT,
    NO_DEADLINE,
    PART,
    UNIT,
    VALUES,
    WEEKDAY,
    WEEKDAYS,
    YEAR,
    phrase,
)

_RECENT = dt.timedelta(days=45)
"""A yearless date that passed this lately is more likely a slip than next year's."""
_SEARCHED = 5000
"""Characters. Beyond them a request is pasted material, whose dates are not the learner's."""
_ASK = "When is your exam?"


@dataclass(frozen=True)
class FoundDate:
    """Either `date`, or a `question` for the learner where what they typed is ambiguous, past or impossible."""

    date: dt.date | None
    span: tuple[int, int]
    question: str | None = None


def find_date(text: str, today: dt.date) -> FoundDate | None:
    """Of several dates, the one said of an exam wins, then one that needs no question, then the first."""

    def rank(found: FoundDate) -> tuple[bool, bool, int]:
        start, end = found.span
        of_exam = NEAR_EXAM.search(text[max(0, start - 50) : start]) or BEFORE_EXAM.match(text, end)
        return not of_exam, found.date is None, start

    return min(_all_dates(text[:_SEARCHED], today), key=rank, default=None)


def every_date(text: str, today: dt.date) -> list[FoundDate]:
    """In the order of the text, with those that are no deadline."""
    return sorted(_all_dates(text[:_SEARCHED], today, deadlines=False), key=lambda found: found.span)


def days_in(length: str, start: dt.date) -> int:
    """How many days "a week and a half" or "2 months" is, counted from `start`."""
    return (_after(start, length) - start).days


def spoken(date: dt.date, *, year: bool = True) -> str:
    """Such as "Saturday 7 November 2026", whatever the server's locale."""
    return f"{WEEKDAYS[date.weekday()]} {date.day} {MONTHS[date.month - 1]}" + (f" {date.year}" if year else "")


Reading = dt.date | str | None
"""A date, a question, or None where the words turn out to be no date."""


def _all_dates(text: str, today: dt.date, *, deadlines: bool = True) -> Iterator[FoundDate]:
    taken: set[int] = set()
    for pattern, read in _FORMS:
        for match in pattern.finditer(text):
            if taken.intersection(range(*match.span())):
                continue
            try:
                reading = read(match, today)
            except (ValueError, OverflowError):
                reading = f"There is no such date as “{match[0]}”. {_ASK}"
            if reading is None:
                continue
            taken.update(range(*match.span()))
            if deadlines and _follows(NO_DEADLINE, match):
                continue
            if isinstance(reading, str):
                yield FoundDate(None, match.span(), reading)
            elif reading < today:
                yield FoundDate(None, match.span(), f"{spoken(reading)} has passed. {_ASK}")
            else:
                yield FoundDate(reading, match.span())


def _follows(pattern: re.Pattern[str], match: re.Match[str]) -> bool:
    return pattern.search(match.string[max(0, match.start() - 50) : match.start()]) is not None


def _stands_alone(match: re.Match[str]) -> bool:
    return len(match.string) < 80 and match.string.strip(" \n.!?") == match[0]


def _said_of_exam(match: re.Match[str]) -> bool:
    return _follows(AFTER_EXAM, match) or _stands_alone(match) or bool(BEFORE_EXAM.match(match.string, match.end()))


def _next_word(match: re.Match[str]) -> str:
    following = NEXT_WORD.match(match.string, match.end())
    return following[1].lower() if following else ""


def _place(word: str, names: list[str]) -> int:
    return [name[:3].casefold() for name in names].index(word.casefold()[:3])


def _on(day: int, month: int, year: str | None, today: dt.date) -> dt.date:
    if year:
        return dt.date(int(year) + (2000 if len(year) == 2 else 0), month, day)
    years = [n for n in (today.year - 1, today.year, today.year + 1) if (month, day) != (2, 29) or calendar.isleap(n)]
    for candidate in (dt.date(each, month, day) for each in years):
        if candidate >= today - _RECENT:
            return candidate
    raise ValueError("no leap day is near")


def _is_history(match: re.Match[str], today: dt.date) -> bool:
    return len(match["year"] or "") == 4 and int(match["year"]) < today.year - 10


def _checked(date: dt.date, match: re.Match[str]) -> Reading:
    if match["weekday"] and (typed := _place(match["weekday"], WEEKDAYS)) != date.weekday():
        return f"That date is {spoken(date)}, not a {WEEKDAYS[typed]}. {_ASK}"
    return date


def _iso(match: re.Match[str], today: dt.date) -> Reading:
    return None if _is_history(match, today) else _on(int(match["day"]), int(match["month"]), match["year"], today)


def _with_month(match: re.Match[str], today: dt.date) -> Reading:
    is_verb = match["month"].lower() == "may" and _next_word(match) in ("be", "have", "not", "need", "take", "come")
    if is_verb or _is_history(match, today) or (match[0][0].isdigit() and _follows(LABEL, match)):
        return None
    return _checked(_on(int(match["day"]), _place(match["month"], MONTHS) + 1, match["year"], today), match)


def _in_figures(match: re.Match[str], today: dt.date) -> Reading:
    first, second, year = int(match["first"]), int(match["second"]), match["year"]
    if _follows(LABEL, match) or _is_history(match, today) or (not year and match["mark"] != "/"):
        return None
    if not year and not _follows(AFTER_EXAM, match):
        expected = match["weekday"] or _follows(AFTER_PREPOSITION, match) or _said_of_exam(match)
        if not expected or _next_word(match) not in CLAUSE_OPENERS - {"a", "an"}:
            return None
    readings = set()
    for day, month in ((first, second), (second, first)):
        try:
            readings.add(_on(day, month, year, today))
        except ValueError:
            continue
    dates = sorted({date for date in readings if _checked(date, match) == date} or readings)
    if not dates:
        raise ValueError("neither order gives a date")
    if len(dates) > 1:
        return f"Does “{match[0]}” mean {spoken(dates[0])} or {spoken(dates[1])}? Write the month's name."
    return _checked(dates[0], match)


def _day_of_month(match: re.Match[str], today: dt.date) -> Reading:
    expected = match["weekday"] or match["which"] or _follows(AFTER_PREPOSITION, match) or _said_of_exam(match)
    if not expected or _next_word(match) not in CLAUSE_OPENERS:
        return None
    day = int(match["day"])
    ahead = match["which"].lower() == "next" if match["which"] else day < today.day
    return _checked((today + relativedelta(months=int(ahead))).replace(day=day), match)


def _after(start: dt.date, length: str) -> dt.date:
    for part in PART.finditer(length):
        words = re.findall(r"[a-z]+", part[1].lower().replace("a couple", "couple"))
        count = sum(VALUES.get(word, 0) for word in words) if words else float(part[1])
        count += 0.5 if "half" in part[0].lower() else 0
        unit = part[2].lower()[0]
        if unit in "my":
            months = count * (12 if unit == "y" else 1)
            start += relativedelta(months=int(months), days=int(months % 1 * 30))
        else:
            start += dt.timedelta(days=int(count * {"d": 1, "w": 7, "f": 14}[unit]))
    return start


def _ahead(match: re.Match[str], today: dt.date) -> Reading:
    is_rate = _follows(AFTER_DURATION, match) and match[0].lower().startswith("a ")  # "2 hours a day until the exam"
    return None if is_rate else _after(today, match["length"])


def _coming(name: str, today: dt.date) -> dt.date:
    return today + dt.timedelta(days=(_place(name, WEEKDAYS) - today.weekday() - 1) % 7 + 1)


def _counted_from(match: re.Match[str], today: dt.date) -> Reading:
    start = _coming(match["weekday"], today) if match["weekday"] else today + dt.timedelta(days=1)
    return _after(start, match["length"])


def _in_next_week(match: re.Match[str], today: dt.date) -> Reading:
    return today + dt.timedelta(days=7 - today.weekday() + _place(match["weekday"], WEEKDAYS))


def _weekday(match: re.Match[str], today: dt.date) -> Reading:
    which, coming = (match["which"] or "").lower(), _coming(match["weekday"], today)
    if which == "last":
        return _gone(match, today)
    is_also_a_word = match["weekday"].lower() in ("sat", "sun")
    if not (which or _said_of_exam(match) or (_follows(AFTER_PREPOSITION, match) and not is_also_a_word)):
        return None
    if which == "next":
        # Of the two usual readings the earlier is the safer, but nobody calls tomorrow "next Friday".
        return coming + dt.timedelta(days=7 if (coming - today).days == 1 else 0)
    return coming


def _end_of(match: re.Match[str], today: dt.date) -> Reading:
    if match["month"]:
        month = _place(match["month"], MONTHS) + 1
        return dt.date(int(match["year"] or today.year + (month < today.month)), month, 1) + relativedelta(day=31)
    ahead = int((match["which"] or "").lower() == "next")
    if match["unit"].lower() == "week":
        friday = today + dt.timedelta(days=7 * ahead + 4 - today.weekday())
        return friday if friday > today else friday + dt.timedelta(days=2)
    if match["unit"].lower() == "year":
        return dt.date(today.year + ahead, 12, 31)
    return today + relativedelta(months=ahead, day=31)


def _gone(match: re.Match[str], _today: dt.date) -> Reading:
    return f"That day has passed. {_ASK}" if _follows(AFTER_EXAM_VERB, match) or _stands_alone(match) else None


def _vague(match: re.Match[str], _today: dt.date) -> Reading:
    return f"Which day is your exam? I need more than “{match[0]}”." if _said_of_exam(match) else None


# Where two forms claim the same words, the earlier has them.
_PATTERNS: list[tuple[str, Callable[[re.Match[str], dt.date], Reading]]] = [
    (r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", _iso),
    (rf"{NAMED}{DAY}(?: of |-| ?){MONTH}{YEAR}", _with_month),
    (rf"{NAMED}{MONTH} ?(?:the )?{DAY}\b{NO_AMOUNT}{YEAR}", _with_month),
    (
        rf"{NAMED}(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?:(?P=mark)(?P<year>\d{{4}}|\d\d))?\b{NO_AMOUNT}",
        _in_figures,
    ),
    (rf"{NAMED}(?P<day>\d\d?)(?:st|nd|rd|th)(?: (?:of )?(?P<which>this|next) month)?", _day_of_month),
    (rf"{LENGTH} (?:from|on) (?:tomorrow|{WEEKDAY})", _counted_from),
    (rf"(?:in|within) (?:about |around |exactly |just |only |like |roughly )?{LENGTH}(?:['’]? time)?", _ahead),
    (rf"{LENGTH} (?:from (?:now|today)|away|left|to go|(?=(?:until|till|to) (?:\w+ ){{0,3}}{EXAM}))", _ahead),
    (r"(?P<length>a fortnight)", _ahead),
    (rf"{WEEKDAY},? (?:of )?next week", _in_next_week),
    (rf"next week,? (?:on )?{WEEKDAY}", _in_next_week),
    (
        rf"end of (?:(?:the |(?P<which>this|next) )?(?P<unit>week|month|year)(?! \d\b{NO_AMOUNT})|{MONTH}{YEAR})",
        _end_of,
    ),
    (r"(?:the )?day after tomorrow", lambda _match, today: today + dt.timedelta(days=2)),
    (r"tomm?orr?ow|tmrw?", lambda _match, today: today + dt.timedelta(days=1)),
    (rf"(?:(?P<which>this coming|this|next|coming|last) )?{WEEKDAY}", _weekday),
    (rf"yesterday|last (?:week|month)|{LENGTH} ago", _gone),
    (
        r"today|tonight|this (?:morning|afternoon|evening)",
        lambda match, today: today if _follows(AFTER_EXAM, match) or _stands_alone(match) else None,
    ),
    (rf"next (?:week|month)|in a few {UNIT}|(?:in|early|mid|late)[- ]{MONTH}", _vague),
]
_FORMS = [(phrase(rf"(?<![\w/])(?<!\d[.:-])(?:{pattern})(?:(?<=\s)|(?!\w))"), read) for pattern, read in _PATTERNS]
