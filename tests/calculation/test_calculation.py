import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus.calculation import CalculationError, agrees, evaluate, in_unit, parse_quantity, shown


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2 + 3 * 4 - 6 / 2", "11"),
        ("-2^2 + 2^-1 + 2^3^2", "508.5"),
        ("8.99e9 N*m^2/C^2 * (20 nC)^2 / (3 cm)^2", "3.99556 mN"),
        ("8.99 × 10⁹ N·m²/C² × (20 μC)² ÷ (3 cm)²", "3995.56 N"),
        ("10 m / 2 m/s", "5 s"),
        ("6 m / 2 × 10^-3 s", "3 km/s"),
        ("8 / 2 * 10^3", "4000"),
        ("2 kg * 4186 J/(kg*°C) * (30 °C - 20 °C)", "83.72 kJ"),
        ("-40 °C", "-40 °F"),
        ("20 °C + 8 kJ / (2 kg * 400 J/(kg*K))", "30 °C"),
        ("50 °C - (30 °C - 20 °C) / 2", "45 °C"),
        ("5 m s^-1 * 2 min", "600 m"),
        ("15% * $1,200", "180 dollars"),
        ("sqrt(9 m^2) + 2(3 + 4) cm", "3.14 m"),
        ("sin(30°) + log(100) + ln(exp(2)) + comb(5, 2) + 3!", "20.5"),
        ("atan(1)", "45 deg"),
        ("|3 - 5| * min(4, 2) * round(2.46, 1)", "10"),
        ("12 V / 4 kΩ", "3 mA"),
        ("2π * 1 m", "6.28319 m"),
    ],
)
def test_an_expression_has_its_value(expression, value):
    assert agrees(evaluate(expression), parse_quantity(value), 1e-5)


def test_an_input_is_never_taken_for_the_unit_of_its_name():
    assert shown(in_unit(evaluate("1/2 m v₁^2", {"m": "4 kg", "v1": "3 m/s"}), "J")) == "18 J"


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("1 m + 1 s", "do not fit"),
        ("1 / 0", "divides by zero"),
        ("9^9^9^9", "no finite"),
        ("sqrt(-1)", "no finite"),
        ("1000000!", "no finite"),
        ("k * 3", "“k” has no value"),
        ("(1 + 2", "bracket is open"),
        ("1 +", "missing at the end"),
        ("__import__('os').getcwd()", "has no value"),
        ("(" * 400 + "1" + ")" * 400, "no finite"),
        ("1+" * 600, "at most 1000"),
    ],
)
def test_what_cannot_be_worked_out_names_its_cause(expression, cause):
    with pytest.raises(CalculationError, match=cause):
        evaluate(expression)


@pytest.mark.parametrize(
    "typed",
    [
        "0.0075 N",
        "7.5mN",
        "7,5 mN",
        "F = 7.5 x 10^-3 N.",
        r"$7.5\times10^{-3}\,\text{N}$",
        "3/400 newtons",
        "7.5*10^-3 N",
    ],
)
def test_an_amount_is_read_however_it_is_typed(typed):
    assert agrees(parse_quantity(typed), parse_quantity("7.5e-3 N"), 0)


@pytest.mark.parametrize("typed", ["", "lots", "3 wombats", "1 m^9^9^9", "1 (m^9)^9", "1e999", "1/0", "3 or 4"])
def test_what_is_no_amount_is_refused(typed):
    with pytest.raises(CalculationError):
        parse_quantity(typed)


@pytest.mark.parametrize(("given", "agreed"), [("2.01 µC", True), ("2.03 µC", False), ("2 nC", False), ("2", False)])
def test_agreement_needs_the_size_and_the_kind(given, agreed):
    assert agrees(parse_quantity(given), parse_quantity("2000 nC")) is agreed


@given(st.floats(1e-30, 1e30), st.sampled_from(["", "µm", "m/s^2", "N*m^2/C^2", "°C", "%", "/s", "J/(kg*K)", "ohm"]))
def test_what_is_shown_is_read_back(amount, unit):
    value = parse_quantity(f"{amount} {unit}")
    assert agrees(parse_quantity(shown(value)), value, 1e-5)


@given(
    st.lists(st.sampled_from([*"()^*/+-|!,%°", "2", "0", "1e200", "m", "°C", "dB", "sqrt(", "round(", " "])).map(
        "".join
    )
)
def test_any_text_gives_a_value_or_a_cause(text):
    with contextlib.suppress(CalculationError):
        assert shown(evaluate(text))
