import datetime as dt

import pytest

from studybus.contracts.library import Passage, Section
from studybus.text.syllabus import dated, left_out

PATHS = ["1.1 Waves", "1.2 Uses of waves", "1.2 Uses of waves > Radar", "2.1 Lenses and mirrors", "3.1 Colour"]
SECTIONS = [Section(document="optics.pdf", document_id="d", section=path, words=500) for path in PATHS]


def guide(text, section=None):
    return [Passage(id="p", document="guide.md", document_id="g", section=section, text=text)]


def test_an_exams_date_is_told_from_other_dates():
    text = (
        "| Essay due | 2 November 2026 |\n| Midterm | Nov 9, 2026 |\n| Exam review session | 1 December 2026 |\n\n"
        "The final exam is on 8 December. There is a test next Friday."
    )
    found = dated(guide(text), dt.date(2026, 10, 26))
    assert [(each.date.day, each.kind) for each in found] == [(2, None), (9, "midterm"), (1, None), (8, "final")]


@pytest.mark.parametrize(
    ("text", "gone"),
    [
        ("Uses of waves will not be on the exam.", [1, 2]),
        ("Not examinable: radar, colour", [2, 4]),
        ("The final covers everything except lenses and mirrors.", [3]),
        ("Section 1.2 is not assessed.", [1, 2]),
        ("The exam covers chapters 1-2.", [4]),
        ("The midterm covers chapter 1.", []),
        ("Calculators are not required.", []),
        ("Optics is not examined.", []),
    ],
)
def test_what_is_not_examined_is_left_out(text, gone):
    assert left_out(guide(text), SECTIONS) == [SECTIONS[at] for at in gone]
