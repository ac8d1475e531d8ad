"""The English words of a date, as parts of patterns."""

from studybus.contracts.weekdays import WEEKDAYS
from studybus.text.phrases import NUMBER

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:{'|'.join(month[:3] for month in MONTHS)}|sept)\b(?:\.(?=\s?\d))?)"
WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)}|mon|tues?|weds?|thu|thurs?|fri|sat|sun)"
TH = r"(?:st|nd|rd|th)"
UNIT = r"(?:day|week|wk|fortnight|month|year)s?"
LENGTH = rf"(?P<length>(?:{NUMBER}|an?)[- ]?{UNIT}(?: and a half|,? (?:and )?{NUMBER} days?\b(?! (?:a|per|each)\b))?)"
EXAM = r"(?:exam(?:ination)?|test|final|mid-?term|quiz|paper|deadline|assessment|mock|resit)s?"
