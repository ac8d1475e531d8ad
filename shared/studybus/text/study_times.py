"""When a learner can study, and for how long, as they type it in English: weekdays, dates and durations."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from studybus.contracts.weekdays import WEEKDAYS
from studybus.text.date_words import EXAM, MONTH, phrase
from studybus.text.dates import every_date, find_date
from studybus.text.numbers import SPELT, whole_number

Span = tuple[int, int]
_NUMBER = rf"(?:\d{{1,3}}(?:[.,]\d\d?)?|{SPELT})"
_DURATION = phrase(
    r"(?<![\w.])(?:(?P<quarters>(?:a|three) quarters? of an hour)|(?P<half>(?:a )?half(?: an)?[- ]hour)|"
    rf"(?P<hours>{_NUMBER}|an?|(?:a )?couple(?: of)?)(?:(?:-| to | or ){_NUMBER})?(?P<before> and a half|½)?-? ?"
    r"(?:hours?|hrs?|h)(?![a-z])(?P<after> and a half)?(?:(?P<joined>\d\d)\b|"
    r" ?(?:and )?(?P<extra>\d\d?) ?m(?:in\w*)?\b)?|"
    rf"(?P<minutes>{_NUMBER})(?:(?:-| to | or ){_NUMBER})?-? ?(?:minutes?|mins?|m)\b)"
)
_BARE = phrase(rf"(?<![\w.])(?P<number>{_NUMBER})(?= (?:on|at|over|each|every)\b)")
_EACH = r"(?:\b(?:a|per|each|every) |/ ?)"
_DAILY = phrase(rf"{_EACH}(?:day|night|evening|morning|afternoon)\b|\b(?:daily|nightly|everyday)\b")
_WEEKLY = phrase(rf"{_EACH}week\b|\bweekly\b")
_OF_EXAM = phrase(rf"(?:long )?(?:\w+ )?{EXAM}\b(?! (?:is|in|on)\b)")
_TOOK = phrase(r"\b(?:lasts?|takes?|took|studied|spent|did|in|for)(?: \w+)? $")
_NAME = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|thu|thurs?|fri|sat|sun|"
    r"week ?(?:end|day|night)s?|work ?days)\b"
)
_TO = r"(?: ?[-–] ?| (?:to|through|thru|till|until) )"
_AND = r"(?: ?[,/&+] ?(?:(?:and|or) )?| (?:and|or|nor) )(?:on )?"
_WEEKDAYS = phrase(rf"\b{_NAME}(?:(?:{_TO}|{_AND}| ){_NAME})*")
_ONE_NAME = phrase(rf"(?P<range>{_TO})?\b(?P<name>{_NAME})")
_NEAR = phrase(r"\b(?:today|tonight|(?P<which>this|next) (?P<unit>week(?:end)?\b(?! ?day)))")
_SAME_MONTH = phrase(
    rf"\b(?P<first>\d\d?)(?:st|nd|rd|th)?{_TO}(?:the )?(?P<last>\d\d?)(?:st|nd|rd|th)? (?:of )?{MONTH}"
)
_MONTH_FIRST = phrase(
    rf"\b{MONTH} (?P<first>\d\d?)(?:st|nd|rd|th)?{_TO}(?P<last>\d\d?)(?:st|nd|rd|th)?\b(?! ?[a-z]{{3}}\b ?\d)"
)
_ORDINALS = phrase(
    rf"\b(\d\d?(?:st|nd|rd|th))(?:(?P<range>{_TO})|{_AND})(?:the )?(\d\d?(?:st|nd|rd|th))(?! (?:of|{MONTH}))"
)
_BREAK = phrase(r"[.:;!?](?=\s|$)|\n|,(?!\d)|\b(?:and|but|plus|so)\b|(?=\b(?:except|apart from|other than)\b)")
_ABSENT = r"away|busy|travel+ing|unavailable|sick|ill|out of town|holiday|vacation|trip"
_OFF = phrase(
    rf"\b(?:can['’]?t|cannot|won['’]?t|don['’]?t|not|no|none|nothing|never|zero|off|except|apart from|other than|"
    r"excluding|skip|without|avoid|rest|break|(?:i|at) work|working|(?:keep|leave)\b.*\b(?:free|clear|"
    rf"empty)|{_ABSENT})\b"
)
_TAKEN = phrase(r"\b(?:have|got|an? job|(?:go|goes) to)\b(?!.*\b(?:free|time|only)\b).*(?:\bevery\b|days\b|ends\b)")
_ON_AGAIN = phrase(
    r"\b(?:no longer|not|i don['’]?t) (?:be )?(?:busy|away|work\w*|off|need|take)\b|\b(?:again|too|as well|"
    r"also|after all|back)\b"
)
_CAN = phrase(r"\b(?:can|could|free|available|study|add|include|use|fine|ok(?:ay)?)\b")
_CANNOT = phrase(rf"\b(?:can['’]?t|cannot|won['’]?t|nothing|skip|no(?! longer)|(?<!not\s)(?<!longer\s)(?:{_ABSENT}))\b")
_PAST = phrase(r"\b(?:did|didn['’]?t|couldn['’]?t|wasn['’]?t|was|were|haven['’]?t|missed|skipped|lost|last|since)\b")
_ONLY = phrase(r"\b(?:only|just)\b")
_ONCE = phrase(rf"\b(?:this|next|coming|{_ABSENT})\b")
_OWN = phrase(r"\bi(?:['’]?ve)?\b|\b(?:total|in all|altogether|together)\b")
_SUBJECT = phrase(r"\b(?:for|on|of) (?:my |the )?(?P<subject>[^\W\d][\w-]*(?: [^\W\d][\w-]*)?)")
_LONGEST_RANGE = 366


@dataclass
class StudyTime:
    """Days are weekdays' names and ISO dates."""

    minutes: int | None = None
    weekly: int | None = None
    more: int = 0
    """Minutes to add to each day, or to take from it."""
    is_total: bool = False
    """It was said of the learner's day, and not of one plan."""
    by_day: dict[str, int] = field(default_factory=dict)
    """0 for a day off."""
    usual: list[str] = field(default_factory=list)
    """Days that are like any other again."""
    free: list[str] = field(default_factory=list)
    """Weekdays named as free for study: the only ones, unless they are days off until now."""
    by_subject: dict[str, int] = field(default_factory=dict)
    """Minutes a day "for" something, which may turn out to be no plan's subject."""

    def only(self, days: Sequence[str]) -> None:
        self.by_day |= {name: 0 for name in WEEKDAYS if name not in (*days, *self.usual) and not self.by_day.get(name)}
        self.usual += [day for day in days if day not in self.by_day]


def minutes_in(text: str) -> int | None:
    """Of a range such as "2-3 hours", the lesser."""
    found = _DURATION.search(text)
    return _minutes(found) if found else None


def daily_minutes(text: str) -> int | None:
    """Only where the text says that the time is for every day."""
    return minutes_in(text) if _DAILY.search(text) else None


def is_time_off(clause: str) -> bool:
    return bool(_OFF.search(clause))


def days_named(text: str, today: dt.date) -> list[str]:
    """Of a phrase that names only days, such as "Fridays and 20-22 December"."""
    groups = _day_groups(text, today)
    return [day for span, days in groups for day in _once_or_weekly(text[slice(*span)], text, days, today)]


def clauses(text: str, whole: Sequence[Span]) -> Iterator[Span]:
    """No clause ends within a span of `whole`."""
    start = 0
    for gap in _BREAK.finditer(text):
        is_label = gap[0] == ":" and any(0 <= first - gap.end() <= 1 or last == gap.start() for first, last in whole)
        if not is_label and not any(first < gap.start() < last for first, last in whole):
            yield start, gap.start()
            start = gap.end()
    yield start, len(text)


def read_study_time(text: str, today: dt.date) -> StudyTime:
    """Blank out the exams' dates first, or they may be taken for days off."""
    said, groups = StudyTime(), _day_groups(text, today)
    durations = [each for each in _DURATION.finditer(text) if _is_study_time(each)]
    timed = False
    for start, end in _one_time_each(text, groups, durations):
        clause = text[start:end]
        inside = [(span, days) for span, days in groups if start <= span[0] < end]
        days = [day for span, days in inside for day in _once_or_weekly(text[slice(*span)], clause, days, today)]
        duration = next((each for each in durations if start <= each.start() < end), None)
        if duration:
            timed = True
            _note_time(said, _minutes(duration), days, clause, text[duration.end() : end])
        elif days and timed and (bare := _BARE.search(text, start, inside[0][0][0])):
            number = _number(bare["number"])
            _note_time(said, round(number * (60 if number <= 8 else 1)), days, clause, "")
        elif days and not _PAST.search(clause):
            _note_days(said, days, clause)
    return said


def _note_time(said: StudyTime, minutes: int, days: list[str], clause: str, after: str) -> None:
    if days:
        said.by_day |= dict.fromkeys(days, minutes)
        if _ONLY.search(after):
            said.only(days)
    elif _WEEKLY.search(after):
        said.weekly = minutes
    elif re.search(r"(?i)\b(?:more|extra|longer|less|fewer|shorter)\b(?! than)", clause):
        said.more = -minutes if re.search(r"(?i)less|fewer|shorter", clause) else minutes
    else:
        if subject := _SUBJECT.search(_DAILY.sub("", after)):
            said.by_subject[subject["subject"]] = minutes
        if not subject or said.minutes is None:
            said.minutes, said.is_total = minutes, bool(_OWN.search(clause))


def _note_days(said: StudyTime, days: list[str], clause: str) -> None:
    if _ON_AGAIN.search(clause) and not _CANNOT.search(clause) and not re.search(r"(?i)\boff (?:too|as)", clause):
        said.usual += days
    elif _OFF.search(clause) or (_TAKEN.search(clause) and not _ONLY.search(clause)):
        said.by_day |= dict.fromkeys(days, 0)
    elif _ONLY.search(clause) and days[0] in WEEKDAYS:
        said.only(days)
    elif _CAN.search(clause) and days[0] in WEEKDAYS and days[1:]:
        said.free += days
    elif _CAN.search(clause):
        said.usual += days


def _one_time_each(text: str, groups: list[tuple[Span, list[str]]], durations: list[re.Match[str]]) -> Iterator[Span]:
    """Clauses, cut again where one runs on from a time and its days to the next."""
    for start, end in clauses(text, [*(span for span, _ in groups), *(each.span() for each in durations)]):
        days = [span for span, _ in groups if start <= span[0] < end]
        times = [each.span() for each in durations if start <= each.start() < end]
        if len(days) > 1 and times:
            cuts = [last for _, last in days[:-1]] if times[0] < days[0] else [first for first, _ in days[1:]]
        else:
            cuts = [first for first, _ in times[1:]]
        yield from zip([start, *cuts], [*cuts, end], strict=True)


def _is_study_time(found: re.Match[str]) -> bool:
    before, after = found.string[max(0, found.start() - 30) : found.start()], found.string[found.end() :][:40]
    if _DAILY.match(after.lstrip()) or _WEEKLY.match(after.lstrip()):
        return True
    is_length = _TOOK.search(before) and not re.search(r"(?i)\b(?:study|revise|time|free) for $", before)
    return not is_length and not _OF_EXAM.match(after.lstrip()) and not re.match(r"(?i) (?:long|ago)\b", after)


def _minutes(found: re.Match[str]) -> int:
    if found["hours"]:
        hours = _number(found["hours"]) + 0.5 * bool(found["before"] or found["after"])
        return round(hours * 60) + int(found["extra"] or found["joined"] or 0)
    if found["quarters"]:
        return 45 if found["quarters"][0] in "tT" else 15
    return 30 if found["half"] else round(_number(found["minutes"]))


def _number(typed: str) -> float:
    if typed[0].isdigit():
        return float(typed.replace(",", "."))
    return whole_number(typed) or (2 if "couple" in typed.lower() else 0 if typed.lower() == "zero" else 1)


def _day_groups(text: str, today: dt.date) -> list[tuple[Span, list[str]]]:
    """Each run of days, in the text's order. Where two readings claim the same words, the earlier has them."""
    groups: list[tuple[Span, list[str]]] = []
    weekly = ((each.span(), _weekdays(each[0])) for each in _WEEKDAYS.finditer(text))
    for span, days in (*_short_ranges(text, today), *_dates(text, today), *_near(text, today), *weekly):
        if days and not any(span[0] < last and first < span[1] for (first, last), _ in groups):
            groups.append((span, days))
    return sorted(groups)


def _weekdays(run: str) -> list[str]:
    days: list[int] = []
    for each in _ONE_NAME.finditer(run):
        name = each["name"].lower()
        if name.startswith(("week", "work")):
            days += [5, 6] if "end" in name else range(5)
            continue
        place = [full[:3].lower() for full in WEEKDAYS].index(name[:3])
        days += (
            [(days[-1] + n) % 7 for n in range(1, (place - days[-1]) % 7 + 1)] if each["range"] and days else [place]
        )
    return [WEEKDAYS[place] for place in dict.fromkeys(days)]


def _once_or_weekly(run: str, clause: str, days: list[str], today: dt.date) -> list[str]:
    """One Saturday is meant by "I am away on Saturday", and each by "not on Saturday"."""
    repeats = re.search(r"(?i)(?:days|ends|nights)\b", run) or re.search(r"(?i)\b(?:every|each|always)\b", clause)
    if days[0] not in WEEKDAYS or repeats or not _ONCE.search(clause):
        return days
    coming = (today + dt.timedelta(days=ahead) for ahead in range(1, 8))
    return [date.isoformat() for date in coming if WEEKDAYS[date.weekday()] in days]


def _dates(text: str, today: dt.date) -> Iterator[tuple[Span, list[str]]]:
    found = [
        (each.span, each.date)
        for each in every_date(text, today)
        if each.date and re.search(r"(?i)\d|tom|tmr|next week", text[slice(*each.span)])
    ]
    run: tuple[Span, list[str]] | None = None
    for (start, end), date in found:
        between = text[run[0][1] : start] if run else ""
        if run and (phrase(_TO).fullmatch(between) or re.search(r"(?i)between\s*$", text[: run[0][0]])):
            run = (run[0][0], end), [*run[1], *_range(dt.date.fromisoformat(run[1][-1]), date)[1:]]
        elif run and phrase(_AND).fullmatch(between):
            run = (run[0][0], end), [*run[1], date.isoformat()]
        else:
            yield from [run] if run else []
            is_end = re.search(r"(?i)\b(?:until|till|through)\s*$", text[:start])
            run = (start, end), _range(today if is_end else date, date)
    yield from [run] if run else []


def _short_ranges(text: str, today: dt.date) -> Iterator[tuple[Span, list[str]]]:
    for each in (*_SAME_MONTH.finditer(text), *_MONTH_FIRST.finditer(text)):
        last = find_date(f"{each['last']} {each['month']}", today)
        if last and last.date and 0 < int(each["first"]) <= last.date.day:
            yield each.span(), _range(last.date.replace(day=int(each["first"])), last.date)
    for each in _ORDINALS.finditer(text):
        start = find_date(f"on the {each[1]}", today)
        if start and start.date and (end := find_date(f"on the {each[3]}", start.date)) and end.date:
            yield each.span(), _range(start.date, end.date) if each["range"] else [str(start.date), str(end.date)]


def _near(text: str, today: dt.date) -> Iterator[tuple[Span, list[str]]]:
    for each in _NEAR.finditer(text):
        if not each["unit"]:
            yield each.span(), [today.isoformat()]
            continue
        monday = today + dt.timedelta(days=7 * (each["which"].lower() == "next") - today.weekday())
        first = monday + dt.timedelta(days=5 if each["unit"].lower() == "weekend" else 0)
        yield each.span(), _range(max(first, today), monday + dt.timedelta(days=6))


def _range(first: dt.date, last: dt.date) -> list[str]:
    return [(first + dt.timedelta(days=n)).isoformat() for n in range(min((last - first).days + 1, _LONGEST_RANGE))]
