"""The English words of a date, and the words around one that say what it is for."""

import re

from studybus.text.numbers import CARDINALS, SPELT
from studybus.text.words import STOP_WORDS

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905

VALUES = {"a": 1, "an": 1, "couple": 2} | CARDINALS
_COUNT = rf"(?:\d{{1,3}}(?:\.5)?|(?:a )?couple(?: of)?|{SPELT}|an?)"
UNIT = r"(?:day|week|wk|fortnight|month|year)s?"
PART = re.compile(rf"\b({_COUNT})(?: and a half)? ?({UNIT})\b(?: and a half)?".replace(" ", r"\s"), re.IGNORECASE)
LENGTH = (
    rf"(?P<length>{_COUNT}(?: and a half)? ?{UNIT}(?: and a half|,? (?:and )?{_COUNT} days?\b(?! (?:a|per|each)\b))?)"
)
MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:{'|'.join(month[:3] for month in MONTHS)}|sept)\b\.?)"
WEEKDAY = rf"(?P<weekday>{'|'.join(WEEKDAYS)}|mon|tues?|weds?|thu|thurs?|fri|sat|sun)\b"
NO_AMOUNT = (
    r"(?![:./]\d| ?(?:%|(?:h|hrs?|hours?|mins?|minutes?|days?|weeks?|chapters?|pages?|questions?|words?|[ap]m)\b))"
)
DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
YEAR = rf"(?:,? '?(?P<year>\d{{4}}|(?<=')\d\d)\b{NO_AMOUNT})?"
NAMED = rf"(?:{WEEKDAY},? )?(?:the )?"
EXAM = r"(?:exam|examination|test|final|midterm|mid-term|quiz|paper|deadline|assessment|mock|resit|boards)s?"


def phrase(pattern: str) -> re.Pattern[str]:
    """A space in `pattern` stands for a short run of white space, so that no text makes a search slow."""
    return re.compile(pattern.replace("[- ]", r"[-\s]").replace(" ?", r"\s?").replace(" ", r"\s{1,3}"), re.IGNORECASE)


AFTER_EXAM = phrase(rf"\b(?:{EXAM}(?:'s|’s| is| are| was| were| starts?| will be)?|due|it['’]?s)[:,]? (?:on |in )?$")
AFTER_EXAM_VERB = phrase(rf"\b{EXAM}(?:'s|’s| is| are| was| were) (?:on )?$")
NEAR_EXAM = phrase(rf"\b(?:{EXAM}|until|till|by|before)\b[^.,;!?]{{0,30}}$")
BEFORE_EXAM = phrase(rf"(?:['’]s)? (?:\w+ )?{EXAM}\b")
AFTER_PREPOSITION = phrase(r"\b(?:on|by|before|until|till|til|for|is|to) $")
NO_DEADLINE = phrase(
    r"(?<!exam\s)(?<!exams\s)(?<!finals\s)\b(?:start|starting|beginning|from|since|every|each|except|free|busy|"
    r"away|not)(?: on)? $"
)
LABEL = phrase(
    r"\b(?:chapters?|ch|sections?|pages?|pp?|units?|parts?|lectures?|lessons?|weeks?|modules?|slides?|questions?|"
    r"exercises?|topics?|figures?|war|version|got|scored?|rated?|done|read)\.? $"
)
AFTER_DURATION = phrase(r"(?:hours?|hrs?|\dh|mins?|minutes?|half|days|times) $")
NEXT_WORD = re.compile(r"\s*([^\W\d_]*)")
CLAUSE_OPENERS = STOP_WORDS - {"of"} | {"", "make", "plan", "help", "give", "build", "please", "pls", "im", "need"}
CLAUSE_OPENERS |= {"now", "instead", "actually", "apparently"}
