import datetime as dt

import pytest

from studybus.contracts.agenda import Agenda, Exam, same_subject
from studybus.text.study_times import StudyTime, minutes_in, read_study_time

MONDAY = dt.date(2026, 10, 26)


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("1h30", 90), ("an hour and a half", 90), ("forty-five mins", 45), ("2-3 hrs", 120), ("1,5 hours", 90)],
)
def test_durations(text, minutes):
    assert minutes_in(text) == minutes


@pytest.mark.parametrize(
    ("text", "minutes", "by_day"),
    [
        ("90 mins every day except Sundays", 90, {"Sun": 0}),
        ("an hour Mon-Wed, 3 hours on sat and sun", None, {"Mon": 60, "Tue": 60, "Wed": 60, "Sat": 180, "Sun": 180}),
        ("2 hours on Mondays and 4 on Sundays", None, {"Mon": 120, "Sun": 240}),
        ("half an hour daily, on work days only", 30, {"Sat": 0, "Sun": 0}),
        ("I work Tuesdays and Thursdays", None, {"Tue": 0, "Thu": 0}),
        ("2 hrs sat, sundays i work", None, {"Sat": 120, "Sun": 0}),
        ("an hour on weeknights", None, dict.fromkeys(("Mon", "Tue", "Wed", "Thu", "Fri"), 60)),
        ("keep the weekends clear", None, {"Sat": 0, "Sun": 0}),
        ("I'm away on Saturday", None, {"10-31": 0}),
        ("on holiday from 2 Nov to 4 Nov", None, {"11-02": 0, "11-03": 0, "11-04": 0}),
        ("away from the 30th to the 1st", None, {"10-30": 0, "10-31": 0, "11-01": 0}),
        ("weekends don't work for me", None, {"Sat": 0, "Sun": 0}),
        ("I have choir every Thursday", None, {"Thu": 0}),
        ("I have an essay due on Thursday", None, {}),
        ("I only have 30 minutes today", None, {"10-26": 30}),
        ("busy between 3 and 4 November", None, {"11-03": 0, "11-04": 0}),
        ("I can't study until Wednesday", None, {"10-26": 0, "10-27": 0, "10-28": 0}),
        ("2 hours a day until Friday", 120, {}),
        ("I have a 3 hour exam", None, {}),
        ("I have Fridays off work", None, {}),
        ("don't put anything on Sundays", None, {"Sun": 0}),
        ("what is on today? I only have an hour", None, {}),
        ("I'm off school on Monday, so I can do 5 hours", None, {}),
        ("starting today, I have 2 hours", 120, {}),
        ("I didn't study on Sunday", None, {}),
        ("the paper lasts 2 hours", None, {}),
    ],
)
def test_days_and_their_times(text, minutes, by_day):
    said = read_study_time(text, MONDAY)
    short = {day[5:] if day[0].isdigit() else day[:3]: time for day, time in said.by_day.items()}
    assert (said.minutes, short) == (minutes, by_day)


@pytest.mark.parametrize(
    "text", ["I don't mind Saturdays", "I can't do 3 hours a day", "I drive 2 hours a day", "away on 31 November"]
)
def test_a_clause_that_leaves_doubt_is_named_and_changes_nothing(text):
    said = read_study_time(text, MONDAY)
    assert (said, said.unread) == (StudyTime(), [text])


def test_an_agenda_is_read_back_from_its_facts():
    exams = [Exam.new(MONDAY, "Art in Italy: 1500", "final"), Exam.new(MONDAY + dt.timedelta(days=1))]
    agenda = Agenda(exams=exams, minutes=45, by_day={"Sunday": 0, "2026-11-02": 0, "Saturday": 180})
    assert Agenda.of(agenda.facts()) == agenda


def test_a_subject_may_be_shortened():
    assert all(same_subject(*pair) for pair in (("psych", "Psychology 101"), ("stats", "statistics")))
    assert not any(same_subject(*pair) for pair in (("physics", "physiology"), ("art history", "world history")))
