"""Finding the date that a learner works towards, as people type it in English.

Dates that are no deadline are passed over: "starting tomorrow", "every Friday", "I began 3 days ago", "4 July 1776".
"""

import calendar
import datetime as dt
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from dateutil.relativedelta import relativedelta

from studybus.contracts.weekdays import WEEKDAYS
from studybus.text.date_words import EXAM, LENGTH, MONTH, MONTHS, TH, UNIT, WEEKDAY
from studybus.text.phrases import NUMBER, Span, number, phrase
from studybus.text.words import STOP_WORDS

Reading = dt.date | str | None
"""A date, a question, or None where the words turn out to be no date."""

_RECENT = dt.timedelta(days=45)
"""A yearless date that passed this lately is more likely a slip than next year's."""
_SEARCHED = 5000
"""Characters. Beyond them a request is pasted material, whose dates are not the learner's."""
_ASK = "When is your exam?"
_PART = phrase(rf"\b({NUMBER}|an?)[- ]?({UNIT})\b( and a half)?")
_AFTER_EXAM = phrase(rf"\b(?:{EXAM}(?:'s| is| are| was| starts?| will be)?|it's)[:,]? (?:on )?$")
_AFTER_PREPOSITION = phrase(r"\b(?:on|by|before|until|till|for|is|from|between|to) $")
_NO_DEADLINE = phrase(r"(?<!exam\s)(?<!exams\s)(?<!finals\s)\b(?:start(?:ing)?|from|since|every|away|not)(?: on)? $")
_GOES_ON = phrase(rf" (?:of|an?|(?!(?:{'|'.join(sorted(STOP_WORDS))}|make|plan|please|instead)\b)[a-z]+)\b")
"""After a number, a word that makes it part of a name or an amount: "the 2nd law", "3/4 of the book"."""


@dataclass(frozen=True)
class FoundDate:
    """Either `date`, or a `question` for the learner where what they typed is ambiguous, past or impossible."""

    date: dt.date | None
    span: Span
    question: str | None = None


def find_date(text: str, today: dt.date) -> FoundDate | None:
    """Of several deadlines, the one said of an exam wins, then one that needs no question, then the first."""
    found = [each for each in every_date(text, today) if is_deadline(text, each)]
    return min(found, key=lambda each: (not _follows(_AFTER_EXAM, text, each.span[0]), not each.date), default=None)


def is_deadline(text: str, found: FoundDate) -> bool:
    return not _follows(_NO_DEADLINE, text, found.span[0])


def every_date(text: str, today: dt.date) -> list[FoundDate]:
    """In the order of the text, with those that are no deadline."""
    found: list[FoundDate] = []
    for match, read in ((match, read) for form, read in _FORMS for match in form.finditer(text[:_SEARCHED])):
        if any(each.span[0] < match.end() and match.start() < each.span[1] for each in found):
            continue
        try:
            reading = read(match, today)
        except (ValueError, OverflowError):
            reading = f"There is no such date as “{match[0]}”. {_ASK}"
        if isinstance(reading, str):
            found.append(FoundDate(None, match.span(), reading))
        elif reading and reading < today:
            found.append(FoundDate(None, match.span(), f"{spoken(reading)} has passed. {_ASK}"))
        elif reading:
            found.append(FoundDate(reading, match.span()))
    return sorted(found, key=lambda each: each.span)


def days_in(length: str, start: dt.date) -> int:
    """How many days "a week and a half" or "2 months" is, counted from `start`."""
    months = days = 0.0
    for typed, unit, half in _PART.findall(length.lower()):
        count = number(typed) + 0.5 * bool(half)
        months += count * {"m": 1, "y": 12}.get(unit[0], 0)
        days += count * {"d": 1, "w": 7, "f": 14}.get(unit[0], 0)
    months, days = min(months, 1200), min(days, 36600)  # A century, so that adding them never overflows.
    return (start + relativedelta(months=int(months)) - start).days + int(days + months % 1 * 30)


def spoken(date: dt.date, *, year: bool = True) -> str:
    """Such as "Saturday 7 November 2026", whatever the server's locale."""
    return f"{WEEKDAYS[date.weekday()]} {date.day} {MONTHS[date.month - 1]}" + (f" {date.year}" if year else "")


def place(word: str, names: Sequence[str] = WEEKDAYS) -> int:
    return [name[:3].casefold() for name in names].index(word.casefold()[:3])


def _follows(pattern: re.Pattern[str], text: str, at: int) -> bool:
    return pattern.search(text, max(0, at - 50), at) is not None


def _is_of_exam(match: re.Match[str]) -> bool:
    """Or it is a line by itself, as the answer to a question is."""
    text = match.string
    is_before = phrase(rf"(?:'s)? (?:\w+ )?{EXAM}\b").match(text, match.end())
    return (
        bool(is_before) or _follows(_AFTER_EXAM, text, match.start()) or text.split("\n")[-1].strip(" .!?") == match[0]
    )


def _is_expected(match: re.Match[str]) -> bool:
    return _is_of_exam(match) or _follows(_AFTER_PREPOSITION, match.string, match.start())


def _on(day: int, month: int, year: str | None, today: dt.date) -> dt.date:
    if year:
        return dt.date(int(year) + (2000 if len(year) == 2 else 0), month, day)
    years = [n for n in (today.year - 1, today.year, today.year + 1) if (month, day) != (2, 29) or calendar.isleap(n)]
    return min(date for each in years if (date := dt.date(each, month, day)) >= today - _RECENT)


def _checked(date: dt.date, match: re.Match[str], today: dt.date) -> Reading:
    if match["weekday"] and place(match["weekday"]) != date.weekday():
        return f"That date is {spoken(date)}, not a {WEEKDAYS[place(match['weekday'])]}. {_ASK}"
    return date if date.year >= today.year - 10 else None  # Any earlier, it is history.


def _with_month(match: re.Match[str], today: dt.date) -> Reading:
    month = int(match["month"]) if match["month"].isdigit() else place(match["month"], MONTHS) + 1
    return _checked(_on(int(match["day"]), month, match["year"], today), match, today)


def _in_figures(match: re.Match[str], today: dt.date) -> Reading:
    is_plain = match["mark"] == "/" and not _GOES_ON.match(match.string, match.end())
    if not (match["year"] or (is_plain and (match["weekday"] or _is_expected(match)))):
        return None
    readings = set()
    for day, month in (("first", "second"), ("second", "first")):
        with suppress(ValueError):
            readings.add(_on(int(match[day]), int(match[month]), match["year"], today))
    dates = {date for date in readings if _checked(date, match, today) == date}
    if len(dates) > 1:
        return f"Does “{match[0]}” mean {spoken(min(dates))} or {spoken(max(dates))}? Write the month's name."
    return _checked(min(dates or readings), match, today)


def _day_of_month(match: re.Match[str], today: dt.date) -> Reading:
    if not (match["weekday"] or match["which"] or _is_expected(match)) or _GOES_ON.match(match.string, match.end()):
        return None
    ahead = match["which"].lower() == "next" if match["which"] else int(match["day"]) < today.day
    return _checked((today + relativedelta(months=int(ahead))).replace(day=int(match["day"])), match, today)


def _ahead(match: re.Match[str], today: dt.date) -> dt.date:
    if start := match.groupdict().get("start"):
        today += relativedelta(days=1, weekday=None if start.lower() == "tomorrow" else place(start))
    return today + dt.timedelta(days=days_in(match["length"], today))


def _in_the_same_unit(match: re.Match[str], today: dt.date) -> Reading:
    """The second date of "law in 2 weeks and art in 3"."""
    units = phrase(rf"\bin {NUMBER} ({UNIT})").findall(match.string, 0, match.start())
    return today + dt.timedelta(days=days_in(f"{match['count']} {units[-1]}", today)) if units else None


def _weekday(match: re.Match[str], today: dt.date) -> Reading:
    which, day = (match["which"] or "").lower(), place(match["weekday"])
    if "week" in which or match["week"]:
        return today + dt.timedelta(days=7 - today.weekday() + day)
    is_also_a_word = match["weekday"].lower() in ("sat", "sun")
    if not (which or (_is_of_exam if is_also_a_word else _is_expected)(match)):
        return None
    # Of the two usual readings the earlier is the safer, but nobody calls tomorrow "next Friday".
    return today + relativedelta(days=2 if which == "next" else 1, weekday=day)


def _end_of(match: re.Match[str], today: dt.date) -> Reading:
    ahead = int((match["which"] or "").lower() == "next")
    if match["month"]:
        month = place(match["month"], MONTHS) + 1
        return dt.date(int(match["year"] or today.year + (month < today.month)), month, 1) + relativedelta(day=31)
    if match["unit"].lower() == "month":
        return today + relativedelta(months=ahead, day=31)
    friday = today + dt.timedelta(days=7 * ahead + 4 - today.weekday())
    return friday if friday > today else friday + dt.timedelta(days=2)


def _unclear(match: re.Match[str], _today: dt.date) -> Reading:
    return f"Which day is your exam? “{match[0]}” could be more than one."


def _vague(match: re.Match[str], today: dt.date) -> Reading:
    return _unclear(match, today) if _is_of_exam(match) else None


_NO_AMOUNT = r"\b(?![:./]\d| ?(?:%|(?:h|hrs?|hours?|mins?|minutes?|days?|weeks?|chapters?|pages?|[ap]m)\b))"
_NAMED = rf"(?:(?P<weekday>{WEEKDAY}),? )?(?:the )?"
_YEAR = rf"(?:,? (?P<year>\d{{4}}){_NO_AMOUNT})?"
# Where two forms claim the same words, the earlier has them.
_PATTERNS: list[tuple[str, Callable[[re.Match[str], dt.date], Reading]]] = [
    (rf"{_NAMED}(?P<year>\d{{4}})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", _with_month),
    (rf"(?<!from\s)(?<!from\sthe\s)\d\d?{TH}?(?:[-–]| (?:and|or|to) )(?:the )?\d\d?{TH}? (?:of )?{MONTH}", _unclear),
    (rf"\d\d? {MONTH} \d\d?{_NO_AMOUNT}|\d\d?{TH} or (?:the )?\d\d?{TH}", _unclear),
    (rf"{_NAMED}(?P<day>\d\d?){TH}?(?: of |-| ?)(?!may (?:be|have|not)\b){MONTH}{_YEAR}", _with_month),
    (rf"{_NAMED}{MONTH} ?(?:the )?(?P<day>\d\d?){TH}?{_NO_AMOUNT}{_YEAR}", _with_month),
    (
        rf"{_NAMED}(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?:(?P=mark)(?P<year>\d{{4}}|\d\d))?{_NO_AMOUNT}",
        _in_figures,
    ),
    (rf"{_NAMED}(?P<day>\d\d?){TH}(?: (?:of )?(?P<which>this|next) month)?", _day_of_month),
    (rf"{LENGTH} (?:from|on) (?P<start>tomorrow|{WEEKDAY})", _ahead),
    (rf"(?:in|within) (?:about |exactly |just |only |like )?{LENGTH}(?:' time)?", _ahead),
    (rf"(?!a day){LENGTH} (?:from (?:now|today)|away|left|to go|(?=(?:until|till|to) (?:\w+ ){{0,3}}{EXAM}))", _ahead),
    (r"(?<!by\s)(?<!back\s)(?P<length>a fortnight)", _ahead),
    (rf"in (?P<count>{NUMBER})(?=[,.;!]|$| and\b)", _in_the_same_unit),
    (rf"(?<=\bwas\s)(?:yesterday|last \w+|{LENGTH} ago)", lambda _match, _today: f"That day has passed. {_ASK}"),
    (rf"(?:(?P<which>next week|this|next|coming),? (?:on )?)?(?P<weekday>{WEEKDAY})(?P<week> next week)?", _weekday),
    (rf"end of (?:(?:the |(?P<which>this|next) )?(?P<unit>week|month)(?! \d{_NO_AMOUNT})|{MONTH}{_YEAR})", _end_of),
    (r"((?:the )?day after )?(?:tomm?orr?ow|tmrw?)", lambda match, today: today + dt.timedelta(2 if match[1] else 1)),
    (r"today|tonight", lambda match, today: today if _is_of_exam(match) else None),
    (rf"next (?:week|month)|in a few {UNIT}|(?:in|early|mid|late)[- ]{MONTH}", _vague),
]
_FORMS = [(phrase(rf"(?<![\w/])(?<!\d[.:-])(?:{pattern})(?:(?<=\s)|(?!\w))"), read) for pattern, read in _PATTERNS]
