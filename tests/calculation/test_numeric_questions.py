import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus.calculation import parse_quantity
from studybus.calculation.questions import with_fresh_numbers, worked
from studybus.contracts.artifacts import Calculation, Given, QuizQuestion

BLANK = QuizQuestion(id="q", form="numeric", question="", options=[], answer_index=-1, explanation="")


def setting(template, formula, unit, *givens):
    named = [Given(**dict(zip(("name", "value", "low", "high"), each, strict=False))) for each in givens]
    return worked(BLANK, Calculation(template=template, formula=formula, unit=unit, givens=named))


@given(st.text(max_size=6))
def test_fresh_numbers_stay_in_range_keep_the_sign_and_give_their_own_key(seed):
    first = setting(
        "[[a]] less [[b]]", "k*(a-b)", "cm", ("a", "5.0 m", 2, 9), ("b", "300 cm", 100, 600), ("k", "1", 1, 9)
    )
    fresh = with_fresh_numbers(first, seed)
    a, b = (parse_quantity(each).magnitude for each in fresh.question.split(" less "))
    assert (fresh.id, fresh.question != first.question, 2 <= a <= 9, 100 <= b <= 600) == ("q", True, True, True)
    assert 0 < parse_quantity(fresh.expected).magnitude == pytest.approx(100 * a - b, rel=0.005)


def test_a_question_whose_numbers_must_stay_is_unchanged():
    fixed = setting("[[g]]", "2*g", "m/s^2", ("g", "9.8 m/s^2"))
    assert with_fresh_numbers(fixed, "seed") == fixed


def test_a_measurement_is_rounded_and_a_price_is_not():
    assert setting("[[q]]", "q/3", "C", ("q", "2e-9 C")).expected == "6.67 × 10⁻¹⁰ C"
    assert setting("[[p]]", "3*p", "", ("p", "$1,204.25")).expected == "3612.75"


@pytest.mark.parametrize(
    ("formula", "unit", "givens", "working"),
    [
        ("m*v^2/2", "J", [("m", "2 kg"), ("v", "3 m/s")], "m × v² / 2 = (2 kg) × (3 m/s)² / 2 = 9 J."),
        ("(b-a)/a", "%", [("a", "$80"), ("b", "$90")], "(b − a) / a = ($90 − $80) / $80 = 12.5 %."),
        ("-a*1e-3", "", [("a", "-20")], "-a × 1 × 10⁻³ = -(-20) × 1 × 10⁻³ = 0.02."),
        ("I*t", "C", [("I", "2 A"), ("t", "5 min")], "I × t = (2 A) × (300 s) = 600 C."),
        ("q/t", "A", [("q", "6 mC"), ("t", "2 s")], "q / t = (0.006 C) / (2 s) = 0.003 A."),
        ("E/2", "J", [("E", "2 kWh")], "E / 2 = (2 kWh) / 2 = 3600000 J."),
        ("p*n", "dollar", [("p", "£0.333"), ("n", "4000")], "p × n = £0.333 × 4000 = £1,332."),
        ("v*t", "km", [("v", "4 km/h"), ("t", "2 h")], "v × t = (4 km/h) × (2 h) = 8 km."),
        ("rho*2", "ohm*m", [("rho", "3 Ω*m")], "ρ × 2 = (3 Ω·m) × 2 = 6 Ω·m."),
        ("F*cos(t)", "N", [("F", "4 N"), ("t", "60°")], "F × cos(t) = (4 N) × cos(60°) = 2 N."),
        ("sqrt(A/pi)", "m", [("A", "3.14 m^2")], "√(A / π) = √((3.14 m²) / π) = 1 m."),
    ],
)
def test_the_explanation_shows_the_values_put_in(formula, unit, givens, working):
    assert setting("?", formula, unit, *givens).explanation.endswith(f". So {working}")


@pytest.mark.parametrize(
    ("formula", "unit", "working"),
    [
        ("(a/b)^4", "", "((373.15 K) / (293.15 K))⁴ = 2.625."),
        ("a-b", "K", "(100 °C) − (20 °C) = 80 K."),
        ("b+(a-b)/4", "°C", "(20 °C) + ((100 °C) − (20 °C)) / 4 = 40 °C."),
    ],
)
def test_the_working_has_kelvins_only_where_the_formula_needs_them(formula, unit, working):
    assert setting("?", formula, unit, ("a", "100 °C"), ("b", "20 °C")).explanation.endswith(working)


def test_the_working_says_what_each_symbol_stands_for_before_it_uses_it():
    question = setting("[[rho]], [[V]]", "rho*V*g", "N", ("rho", "900 kg/m^3"), ("V", "2 L"), ("g", "10 m/s^2"))
    assert question.explanation.startswith("Let ρ = 900 kg/m³; V = 2 L = 0.002 m³; g = 10 m/s². So ρ × V × g = ")
    assert setting("?", "2*3", "").explanation == "2 × 3 = 6."


@pytest.mark.parametrize(("force", "key"), [("76.5 N", "383 J"), ("225 N", "1130 J"), ("-76.5 N", "-383 J")])
def test_a_half_in_a_key_is_rounded_up_as_at_school(force, key):
    assert setting("[[F]] over [[d]]", "F*d", "J", ("F", force), ("d", "5 m")).key == key


def test_working_in_si_units_gives_its_result_in_those_before_the_keys():
    question = setting("?", "m / M / V", "mol/dm^3", ("m", "6 g"), ("M", "40 g/mol"), ("V", "250 cm^3"))
    assert question.explanation.endswith("(0.00025 m³) = 600 mol/m³ = 0.6 mol/dm³.")
