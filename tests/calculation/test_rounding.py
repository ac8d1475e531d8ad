import pytest

from studybus.calculation.rounding import is_rounded


@pytest.mark.parametrize(
    ("written", "stated", "exact", "at_all", "to_two_figures"),
    [
        ("19 W", 19, 18.6, True, True),
        ("18 W", 18, 18.6, False, False),
        ("0.7", 0.7, 2 / 3, True, False),
        ("10", 10, 9.6, True, False),
        ("10", 10, 9.96, True, True),
        ("117", 117, 117.5, True, True),
        ("118", 118, 117.5, True, True),
        ("1,200", 1200, 1235, True, True),
        ("1000", 1000, 1400, False, False),
        ("1.20 × 10³", 1200, 1235, False, False),
        ("$700k", 700_000, 704_000, True, True),
        ("305 cents", 3.05, 3.0476, True, True),
        ("x = -3,0 m/s^2", -3, -3.04, True, True),
        ("3", 3, -3.04, False, False),
        ("1/10", 0.1, 0.104, False, False),
        ("10^3", 1000, 1040, False, False),
        ("0", 0, 0.3, False, False),
    ],
)
def test_a_number_is_rounded_to_the_digits_that_it_shows(written, stated, exact, at_all, to_two_figures):
    assert is_rounded(stated, exact, written) is at_all
    assert is_rounded(stated, exact, written, fewest_figures=2) is to_two_figures
