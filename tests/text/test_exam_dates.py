import datetime as dt

import pytest

from studybus.text.exam_dates import read_exams

MONDAY = dt.date(2026, 10, 26)


def news(text):
    exams = [exam for exam in read_exams(text, MONDAY) if exam.is_news]
    return [(exam.subject, "forget" if exam.forget else exam.shift or str(exam.date)) for exam in exams]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("I'm new to this, and the test is on Thursday, February 4", [("", "2027-02-04")]),
        ("the exam is March 2, 2028", [("", "2028-03-02")]),
        ("Latin exam in 2 weeks and Greek in 3", [("Latin", "2026-11-09"), ("Greek", "2026-11-16")]),
        ("exams: maths on 3 Dec, art on 5 Dec", [("maths", "2026-12-03"), ("art", "2026-12-05")]),
        ("my final in organic chemistry is on Friday", [("organic chemistry", "2026-10-30")]),
        ("I have a big law exam, it's on the 4th", [("law", "2026-11-04")]),
        ("the midterm moved from the 10th to the 18th", [("", "2026-11-18")]),
        ("my exam is not on the 10th but on the 12th", [("", "2026-11-12")]),
        ("my bio test got pushed back two weeks", [("bio", 14)]),
        ("the stats exam is three days earlier", [("stats", -3)]),
        ("my art exam was called off", [("art", "forget")]),
        ("don't forget that my art exam is on 3 December", [("art", "2026-12-03")]),
        ("my exam is next week\nFriday 6 November", [("", "2026-11-06")]),
        ("my exam wasn't postponed by a week", []),
        ("my brother's exam is on Friday", []),
        ("I can do an hour a day until the exam", []),
        ("test me tomorrow", []),
        ("the exam on the 4th was moved to the 9th", [("", "2026-11-09")]),
        ("my law exam is on 3 December and I am back on Friday", [("law", "2026-12-03")]),
        ("my exam is on 3 December, the concert is on the 9th", [("", "2026-12-03")]),
        ("remove tides from the exam", []),
        ("a practice exam on Friday", []),
    ],
)
def test_exams_are_given_moved_and_called_off(text, found):
    assert news(text) == found


@pytest.mark.parametrize("text", ["my exam is on the 4th or the 5th", "law exam 3 Dec art exam 8 Dec"])
def test_several_dates_for_one_exam_get_a_question(text):
    (exam,) = read_exams(text, MONDAY)
    assert exam.date is None
    assert exam.question
