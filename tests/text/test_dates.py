import datetime as dt
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studybus.contracts.weekdays import WEEKDAYS
from studybus.text.date_words import MONTHS
from studybus.text.dates import find_date, spoken

MONDAY = dt.date(2026, 10, 26)
days = st.dates(dt.date(2020, 1, 1), dt.date(2090, 1, 1))

UNDERSTOOD = {
    "2026-10-27": ["exam tomorrow", "test tommorow!", "plan for tomorrow's exam", "exam on tues"],
    "2026-10-28": ["the day after tomorrow", "in a couple of days"],
    "2026-10-30": ["exam is friday and i am lost", "next Friday", "by Fri", "end of the week", "Friday's exam"],
    "2026-10-31": ["end of the month", "by the end of October", "exam on sat"],
    "2026-11-02": ["in a week", "next Monday", "exam on Monday", "I have one week until my biology exam"],
    "2026-11-03": ["next Tuesday", "a week from tomorrow"],
    "2026-11-05": ["in a week and a half", "in 1.5 weeks"],
    "2026-11-06": ["Friday next week", "next week on Friday", "a week on Friday", "end of next week"],
    "2026-11-07": [
        "my exam is in 12 days and i have 90 minutes a day",
        "in twelve days' time",
        "12 days left",
        "in 1 week and 5 days",
        "on the 7th",
        "exam on the 7th make me a plan",
        "the 7th of next month",
        "Saturday the 7th",
        "Saturday 7/11",
        "7 Nov",
        "7 nov 2 hours a day",
        "7th of November at 9:30",
        "Nov. 7",
        "Nov 7th 2026",
        "Sat, November 7, 2026",
        "2026-11-07",
        "starting tomorrow, until 7 Nov",
        "I am away on Friday and my exam is on 7 Nov",
        "I failed a quiz yesterday and the final is Nov 7",
        "my exams start on 7 November",
    ],
    "2026-11-09": ["in two weeks", "a fortnight", "in 2 weeks, 3 days a week", "2 weeks from today"],
    "2026-11-16": ["in twenty-one days"],
    "2026-11-26": ["in a month"],
    "2027-04-13": ["13/4", "exam on 4/13", "13.4.2027", "13/04/27"],
    "2027-05-09": ["finals are may 9th", "9 May"],
    "2026-10-26": ["my exam is today"],
}


@pytest.mark.parametrize(("text", "date"), [(text, date) for date, texts in UNDERSTOOD.items() for text in texts])
def test_a_date_is_understood_as_typed(text, date):
    found = find_date(text, MONDAY)
    assert (str(found.date), found.question) == (date, None)


@pytest.mark.parametrize(
    "text",
    [
        "chapter 3",
        "may I have a plan",
        "chapter 3 may be hard",
        "these 2 may be hard",
        "90 minutes a day",
        "1.5 hours a day",
        "plan for 1/2 hour a day",
        "World War 2",
        "sections 3.4 and 3.5",
        "chapters 3-4",
        "chapters 3/4",
        "I am on 3/4 of the book",
        "I scored 7/10",
        "I study 24/7",
        "a plan on the 2nd law",
        "exam on the 19th century",
        "Black Tuesday and Bloody Sunday",
        "a plan on sun spots",
        "the Salt March",
        "what happened on 16 December 1773",
        "I missed 3 days",
        "I began 3 days ago",
        "a 5 day plan starting tomorrow",
        "every Friday",
        "what do I study today",
        "plan next week",
        "the end of week 3",
    ],
)
def test_other_numbers_and_words_are_no_date(text):
    assert find_date(text, MONDAY) is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("exam on 3/4", "Thursday 4 March 2027 or Saturday 3 April 2027"),
        ("03.04.2027", " or "),
        ("exam on 20 October", "Tuesday 20 October 2026 has passed"),
        ("2025-11-07", "has passed"),
        ("my exam was yesterday", "has passed"),
        ("31 November", "no such date"),
        ("29 Feb", "no such date"),
        ("exam on 14/13", "no such date"),
        ("Friday 7 November", "not a Friday"),
        ("my exam is next week", "Which day"),
        ("finals in May", "Which day"),
        ("midterm 2 Nov 7", "more than one"),
        ("exams on 3 and 5 December", "more than one"),
    ],
)
def test_an_ambiguous_past_or_impossible_date_gets_a_question(text, words):
    found = find_date(text, MONDAY)
    assert found.date is None
    assert words in found.question


def test_twelve_days_from_an_evening_in_los_angeles_cross_the_clock_change():
    now = dt.datetime(2026, 10, 27, 3, tzinfo=dt.UTC).astimezone(ZoneInfo("America/Los_Angeles"))
    assert find_date("exam in 12 days", now.date()).date == dt.date(2026, 11, 7)


def test_the_span_holds_the_date_alone():
    text = "İİ plan mitosis, exam on Nov 7th 2026, 2 hours a day"
    assert text[slice(*find_date(text, MONDAY).span)] == "Nov 7th 2026"


@given(days, st.integers(0, 300))
def test_a_written_date_is_read_back(today, ahead):
    date = today + dt.timedelta(days=ahead)
    month = MONTHS[date.month - 1]
    for written in (str(date), spoken(date), f"{month[:3]} {date.day}", f"{date.day} {month}", f"in {ahead} days"):
        assert find_date(f"my exam: {written}, 2 hours a day", today).date == date


PIECES = [
    *MONTHS,
    *WEEKDAYS,
    *[
        "in",
        "on",
        "the",
        "of",
        "next",
        "end",
        "exam",
        "is",
        "a",
        "half",
        "and",
        "days",
        "weeks",
        "years",
        "ſept",
        "frİ",
        "٣",
        "/",
        "-",
        ".",
        "th",
    ],
]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(PIECES) | st.integers(0, 40).map(str) | st.integers(0, 9999).map(str) | st.text()),
    st.sampled_from([" ", "", "\n"]),
    days,
)
def test_any_text_gives_nothing_a_coming_date_or_a_question(pieces, gap, today):
    text = gap.join(pieces)
    if found := find_date(text, today):
        assert text[slice(*found.span)].strip()
        assert (found.date is None) == bool(found.question)
        assert found.date is None or found.date >= today
