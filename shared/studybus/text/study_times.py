"""When a learner can study, and for how long, as they type it in English: weekdays, dates and durations."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from dateutil.relativedelta import relativedelta

from studybus.contracts.weekdays import WEEKDAYS
from studybus.text.date_words import EXAM, LENGTH, MONTH, TH, WEEKDAY
from studybus.text.dates import days_in, every_date, place
from studybus.text.phrases import NUMBER, clauses, number, phrase

_DURATION = phrase(
    rf"(?<![\w.])(?:(?P<part>half|three quarters of|quarter of)(?: an)?[- ]hour|"
    rf"(?P<count>{NUMBER}|an?(?= h[or]))(?:(?:-| to | or ){NUMBER})?"
    r"(?P<before> and a half|½)?-? ?(?:(?P<hours>hours?|hrs?|h)|minutes?|mins?|m)(?![a-z])(?P<after> and a half)?"
    r"(?:(?: (?:and )?(?=\d\d? ?m(?:in|\b)))?(?P<extra>\d\d?)(?: ?m(?:in\w*)?)?\b)?)"
)
_DAILY = phrase(r"(?:\b(?:a|per|each|every) |/ ?)(?:day|night|evening|morning)\b|\b(?:daily|nightly|everyday)\b")
_WEEKLY = phrase(r"(?<!days\s)(?:\b(?:a|per|each|every) |/ ?)week\b|\bweekly\b")
_MORE = phrase(r"\b(?:more|extra|longer|(?P<less>less|fewer|shorter))\b(?! than)")
_FOR = phrase(r"\b(?:for|on|of) (?:my |the )?([^\W\d][\w-]*(?: [^\W\d][\w-]*)?)")
_OWN = phrase(r"\b(?:i|i've|total|in all)\b")
_OTHER_TIME = phrase(rf"\b(?:lasts?|takes?|in \d+ h\w*|(?:hour|minute)s? (?:long|(?:\w+ )?{EXAM}(?! is)))\b")
_OTHER_PURSUIT = phrase(rf"\bbreaks?\b|\bi (?!have|got|study|revise|do|spend|want|need)\w+ (?:for )?{NUMBER}")

_TO = r"(?: ?[-–] ?| (?:to|through|till|until) )"
_AND = r"(?: ?[,/&+] ?(?:and )?| (?:and|or) )(?:on )?"
_DAY = rf"\b(?:\d{{4}}-\d\d-\d\d|{WEEKDAY}s?|week ?(?:end|day|night)s?|work ?days)\b"
_DAYS = phrase(rf"(?<!until\s)(?<!before\s)(?<!\bby\s){_DAY}(?:(?:{_TO}|{_AND}| ){_DAY})*")
_DAY_AS_SUBJECT = phrase(rf"(?P<timed>(?:\dh|hours?|hrs?|mins?|minutes?) (?:on )?{_DAY}),(?= {_DAY} (?:i|is|are)\b)")
"""In "2 hours on Friday, Saturdays I work", the days make no list."""
_NEAR = phrase(r"\b(?:today|tonight|(?P<which>this|next) week(?P<end>end)?)\b")
_ELLIPSES = (
    (phrase(r"\bbetween (.{1,20}?) and\b"), r"from \1 to"),
    (phrase(rf"\b(?<!-)(\d\d?{TH}?)(?=(?:(?:{_TO}|{_AND})(?:the )?\d\d?{TH}?){{1,9}} (?:of )?{MONTH})"), r"\1 \2"),
    (phrase(rf"\b{MONTH} (\d\d?{TH}?)({_TO}| and )(\d\d?{TH}?)\b(?! ?(?:h|min))"), r"\2 \1\3\4 \1"),
    (phrase(rf"(\d{TH})(?:,| and| or) (?=(?:the )?\d\d?{TH})"), r"\1 and on "),
)
"""Dates that lean on one another, and how each is given in full: "2-6 Nov" is "2 Nov-6 Nov"."""

_AWAY = r"away|busy|travel+ing|unavailable|sick|ill|holiday|vacation|trip"
_ABSENT = phrase(
    rf"\b(?:{_AWAY}|off(?! (?:from )?(?:work|school))|skip|i (?:don't |no longer )?work|working"
    r"|(?:keep|leave)\b.*\b(?:free|clear))\b"
)
_CANNOT = phrase(r"\b(?:can't|cannot|except|apart from)\b")
_NEGATION = r"\b(?:no(?: longer| more)?|not|never|nothing|(?:do|does|is|are|wo)n't)\b"
_NOT = phrase(_NEGATION)
_NOT_STUDY = phrase(
    rf"{_NEGATION}(?: (?:want|to|be|able|have|any\w*|(?:\w+ ){{1,2}}anything))* "
    r"(?:study|revis|work|free|available|time|on\b|#)"
)
_TAKEN = phrase(r"\b(?:have|got) (?!.*\b(?:free|time|only|off)\b)\w+ (?:every|on #+s)")
_CAN = phrase(r"\b(?:can study|can do|free|available|fine|ok|again|add)\b")
_PAST = phrase(r"\b(?:did|didn't|couldn't|was|were|missed|skipped|lost|studied|spent|last|ago)\b")
_ONLY = phrase(r"\b(?:only|just)\b")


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
    unread: list[str] = field(default_factory=list, compare=False)
    """Clauses that name days or a duration, and leave in doubt what is wanted."""

    def only(self, days: Sequence[str]) -> None:
        self.by_day |= {name: 0 for name in WEEKDAYS if name not in (*days, *self.usual) and not self.by_day.get(name)}
        self.usual += [day for day in days if day not in self.by_day]


def minutes_in(text: str) -> int | None:
    """Of a range such as "2-3 hours", the lesser."""
    if not (found := _DURATION.search(text)):
        return None
    if found["part"]:
        return {"h": 30, "t": 45, "q": 15}[found["part"][0].lower()]
    count = number(found["count"]) + 0.5 * bool(found["before"] or found["after"])
    return round(count * 60) + int(found["extra"] or 0) if found["hours"] else round(count)


def daily_minutes(text: str) -> int | None:
    """Only where the text says that the time is for every day."""
    return minutes_in(text) if _DAILY.search(text) else None


def speaks_of_time(clause: str) -> bool:
    """Of the learner's own time, so that a date in it is no exam's."""
    about_study = phrase(r"\b(?:study|only|start\w*|plan|schedule|free)\b")
    return any(each.search(clause) for each in (_DURATION, _ABSENT, _CANNOT, _NOT_STUDY, about_study))


def days_named(text: str, today: dt.date) -> list[str]:
    """Of a phrase that names only days, such as "Fridays and 20-22 December"."""
    return _days(_in_full(text, today), today)


def read_study_time(text: str, today: dt.date) -> StudyTime:
    """Blank out the exams' dates first, or they may be taken for days off."""
    said, is_timed = StudyTime(), False
    for clause in _one_time_each(_in_full(text, today)):
        days, minutes = _days(clause, today), minutes_in(clause)
        if days and is_timed and (bare := phrase(rf"\s*({NUMBER}) (?:on|at)\b").match(clause)):
            minutes = round(number(bare[1]) * (60 if number(bare[1]) <= 8 else 1))  # As in "and 3 at weekends".
        is_timed |= minutes is not None
        if _PAST.search(clause) or (minutes is not None and _OTHER_TIME.search(clause)):
            continue
        is_unclear = any(each.question for each in every_date(clause, today))
        if minutes is not None and not (days or _DAILY.search(clause) or _WEEKLY.search(clause)):
            # In "what is on today? I have an hour", the hour is not every day's.
            is_unclear |= any(_DAYS.search(each) and "start" not in each for each in said.unread)
        if is_unclear or not (
            _note_days(said, days, clause) if minutes is None else _note_time(said, minutes, days, clause)
        ):
            said.unread.append(clause.strip())
    return said


def _note_time(said: StudyTime, minutes: int, days: list[str], clause: str) -> bool:
    after = clause[found.end() :] if (found := _DURATION.search(clause)) else ""
    if any(each.search(clause) for each in (_ABSENT, _CANNOT, _NOT, _OTHER_PURSUIT)) and "more than" not in clause:
        return False
    if more := _MORE.search(clause):
        said.more = 0 if days else -minutes if more["less"] else minutes
        return not days
    if days:
        said.by_day |= dict.fromkeys(days, minutes)
        if _ONLY.search(after):
            said.only(days)
    elif _WEEKLY.search(after):
        said.weekly = minutes
    else:
        said.by_subject |= dict.fromkeys(_FOR.findall(_DAILY.sub("", after))[:1], minutes)
        if not said.by_subject or said.minutes is None:
            said.minutes, said.is_total = minutes, bool(_OWN.search(clause))
    return True


def _note_days(said: StudyTime, days: list[str], clause: str) -> bool:
    """A negation that is not plainly of studying is not read: "I don't mind Sundays"."""
    if not days:
        return True
    clause = _DAYS.sub(lambda run: "#s" if run[0].endswith("s") else "#", clause)
    is_absent, is_weekly = _ABSENT.search(clause) or _TAKEN.search(clause), days[0] in WEEKDAYS
    if is_absent and phrase(r"no longer|any ?more").search(clause) and not _CANNOT.search(clause):
        said.usual += days
    elif _CANNOT.search(clause) or (not _NOT.search(clause) if is_absent else _NOT_STUDY.search(clause)):
        said.by_day |= dict.fromkeys(days, 0)
    elif _NOT.search(clause):
        return False
    elif _ONLY.search(clause) and is_weekly:
        said.only(days)
    elif _CAN.search(clause):
        (said.free if is_weekly and days[1:] else said.usual).extend(days)
    else:
        return False
    return True


def _one_time_each(text: str) -> Iterator[str]:
    """Clauses, cut again where one runs on from a time and its days to the next."""
    text = _DAY_AS_SUBJECT.sub(r"\g<timed>;", text)
    marks = sorted((each.span(), form is _DAYS) for form in (_DAYS, _DURATION) for each in form.finditer(text))
    for start, end in clauses(text, [span for span, _ in marks]):
        inside = [(first, is_days) for (first, _), is_days in marks if start <= first < end]
        cuts = [first for first, is_days in inside[2:] if is_days == inside[0][1] != inside[1][1]]
        yield from (text[first:last] for first, last in zip([start, *cuts], [*cuts, end], strict=True))


def _in_full(text: str, today: dt.date) -> str:
    """With ISO dates for whatever days are named, weekdays apart."""

    def near(found: re.Match[str]) -> str:
        sunday = today + dt.timedelta(days=6 - today.weekday() + 7 * ((found["which"] or "").lower() == "next"))
        first = max(today, sunday - dt.timedelta(days=1 if found["end"] else 6))
        return f"{first} to {sunday}" if found["which"] else str(today)

    def from_today(found: re.Match[str]) -> str:
        last = found["last"] or today + dt.timedelta(days=min(days_in(found["length"], today), 366) - 1)
        return f"{found[1]} {today} to {last}"

    for short, full in _ELLIPSES:
        text = short.sub(full, text)
    for each in reversed(every_date(text, today)):
        if each.date and not phrase(WEEKDAY).fullmatch(text, *each.span):
            text = f"{text[: each.span[0]]}{each.date}{text[each.span[1] :]}"
    lasting = phrase(rf"\b({_AWAY}|off|can't study) (?:for (?:the next )?{LENGTH}\b|(?:until|till) (?P<last>{_DAY}))")
    return _NEAR.sub(near, lasting.sub(from_today, text))


def _days(clause: str, today: dt.date) -> list[str]:
    """One Saturday is meant by "I am away on Saturday", and each by "not on Saturday"."""
    days: list[str] = []
    is_once = phrase(rf"\b(?:{_AWAY})\b|\d to ").search(clause) and not phrase(r"days\b|ends\b|every").search(clause)
    before = None
    for to, name in (
        each for run in _DAYS.findall(clause.lower()) for each in phrase(f"({_TO})?({_DAY})").findall(run)
    ):
        since = before if to and before else today
        if name[0].isdigit():
            named = [each.date for each in every_date(name, today) if each.date]
        else:
            places = [5, 6] if "end" in name else range(5) if name.startswith(("week", "work")) else [place(name)]
            named = [since + relativedelta(days=1, weekday=each) for each in places]
        if to and before and named:
            last = named[-1] + relativedelta(months=int(named[-1] < since))  # As in "the 5th to the 28th".
            named = [since + dt.timedelta(days=n) for n in range(1, min((last - since).days, 366) + 1)]
        days += [str(day) if name[0].isdigit() or is_once else WEEKDAYS[day.weekday()] for day in named]
        before = named[-1] if named else None
    return list(dict.fromkeys(days))
