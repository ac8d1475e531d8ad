import pytest

from studybus.calculation import CalculationError, evaluate, shown
from studybus.calculation.steps import Step, rounds_to, worked_out


@pytest.mark.parametrize(
    ("expression", "written", "holds"),
    [
        ("8 + 13", "21 apples", True),
        ("8 + 13", "20", False),
        ("1200 + 35", "1236", False),
        ("1200 + 35", "1200", True),
        ("2 / 3", "0.67", True),
        ("2 / 3", "0.6", False),
        ("2 / 3", "2/3", True),
        ("0.14", "1/10", False),
        ("1.24", "1.2", True),
        ("1.24", "1.20", False),
        ("0.096", "$0.10", True),
        ("1 / 4", "25%", True),
        ("100 / 4", "25%", True),
        ("2.5 * 5", "$12.50", True),
        ("6.99e-3 N", "7 mN", True),
        ("6.99e-3 N", "7 N", False),
        ("6.99e-3 N", "7 mJ", False),
        ("10 m / 2 s", "5 ms^-1", True),
        ("10 m * 2 s", "5 ms^-1", False),
        ("800 J / (2 kg * 1 K)", "400 J/kg°C", True),
        ("90 min", "1,5 h", True),
        ("3 * 4", "12 m", True),
        ("3 - 3", "0", True),
        ("3.3 N - 1.1 N - 2.2 N", "0 N", True),
        ("2 - 5", "3", False),
    ],
)
def test_a_result_may_be_rounded_or_in_another_unit(expression, written, holds):
    assert rounds_to(evaluate(expression), written, 0.005) is holds


def test_a_step_uses_earlier_ones_by_name():
    steps = [
        Step(name="trip_speed", expression="18 km / 30 min"),
        Step(name="gone", expression="trip_speed * 4 s", unit="m"),
    ]
    assert shown(worked_out(steps)["gone"]) == "40 m"


def test_a_step_named_like_a_unit_cannot_be_taken_for_it():
    with pytest.raises(CalculationError, match="both a unit"):
        worked_out([Step(name="m", expression="2 kg"), Step(name="height", expression="4 m")])
