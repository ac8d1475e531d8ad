"""Marking amounts as students really type them."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus.errors import Invalid
from studybus_services.reviewer.amounts import is_the_amount, remarks_on_amount
from tests.reviewer.forms import typed

RIGHT = {
    "389 J/(kg*K)": "389 J/kg°C; 389 J/kgC; 389 J/kg/C; 389 J/kg K; 389 J/kg ºC; 389 j/kg/k; 0.389 J/gC; "
    "389 J kg-1 K-1; 389 joules per kilogram per degree",
    "3 m/s^2": "3 ms^-2; 3 ms⁻²; 3 m/s2; 3 m s-2; 3 m/s/s",
    "12 N*m": "12 Nm; 12 N.m; 12 N-m",
    "4 kg*m/s": "4 kgm/s; 4 Ns",
    "20 degC": "20 C; 20 degrees; 20 degrees Celsius; 20 deg c; 20℃; 68 F; 293.15 K",
    "20 K": "20 °C; 20 C",
    "300 K": "26.85 °C; 27 °C; 301 K",
    "2.4 kg": "2.4 kilos; 2.4 kilo; 2400 g",
    "27 kJ": "27 kj; 27 KJ; 27000 j",
    "2 A": "2 amps; 2 a",
    "3 mol/L": "3 mol/dm3; 3 moldm^-3; 3 M",
    "18.6 W": "19 W",
    "2250 C": "2.3e3 coulombs; 2200 C",
    "2.24e-4 m/s": "2.24 x 10-4 m/s",
    "9.4e-7 ohm*m": "9.4e-7 Ωm; 9.4e-7 ohm m",
    "50 Hz": "50 1/s",
    "5 ms": "5 ms; 0.005 s",
    "117.5": "117.5; 118; 117; 117.4",
    "72000": "$72k; 72 grand; 72 thousand dollars; $0.072 million; 7200000 cents",
    "3.0476 dollar": "$3.05; 305 cents; 3.048",
    "12.5 %": "12.5; 12.5%; 0.125; 12.5 pc; 12.5pct; 12 and a half percent; 12.5ish %",
    "7.75 m/s": "7.75 metres a second; 7.75 meters a sec; 7 and three quarters m/s; 27.9 km an hour",
    "220 kcal": "220 Calories; 220 Cal; 220000 calories",
    "220 cal": "220 Calories; 220 calories",
}
IN_WORDS = {
    "8 dollar": "eight dollars; Eight; about eight bucks; I think it's eight; eight hundred cents",
    "3.05 dollar": "three dollars and five cents; 3 dollars 5 cents; three point oh five",
    "12 N": "twelve newtons; twelve N; twelve newtons to the left",
    "-4 m/s": "minus four metres per second; negative 4 m/s",
    "21 m/s^2": "twenty-one metres per second squared; twenty one m/s^2",
    "105": "a hundred and five; one hundred five",
    "1500": "fifteen hundred; one thousand, five hundred; one and a half thousand",
    "2350000": "two million three hundred and fifty thousand; two point three five million",
    "0.5 s": "half a second; one half second; point five seconds; zero point five s; nought point five s",
    "-0.5 s": "minus point five seconds; minus half a second",
    "500000 J": "half a million joules; 0.5 million J; five hundred kilojoules",
    "2.5 h": "two and a half hours",
    "12 %": "twelve percent; twelve per cent; twelve",
    "1 A": "one amp",
    "103.25 m/s": "a hundred and three and a quarter metres a second",
    "20.15 dollar": "20 bucks and 15 cents",
}
WRONG = {
    "389 J/(kg*K)": "389 J/kg; 389 J/gC; 389 kJ/kg K",
    "3 m/s^2": "3 ms^-1; 3 m/s",
    "12 N*m": "12 N; 12 N/m; twelve newtons; twenty Nm; minus twelve Nm",
    "300 K": "300 °C; 300 dBm; 304 K; 31 °C",
    "20 degC": "20 F; 20 K",
    "5 MJ": "5 mj; 5 mJ",
    "117.5": "118.5; 116; 120",
    "18.6 W": "18 W; 20 W",
    "7 m": "7 metres a second; 7 metres per second; 7 and a quarter metres",
    "220 kcal": "220 calories",
    "9.4e-7 ohm*m": "9.4e-7 mΩ",
    "128": "128 and a half",
    "640": "650; 640 cents; 640k; 640%",
    "3.0476 dollar": "$3.00; $3.04; $3.10; three point zero zero; three dollars and fifty cents",
}


def keyed(key):
    return typed("numeric", "How much?", key)


def pairs(table):
    return [(key, answer) for key, answers in table.items() for answer in answers.split("; ")]


@pytest.mark.parametrize(("key", "answer"), pairs(RIGHT))
def test_a_right_amount_is_right_however_it_is_typed(key, answer):
    assert (is_the_amount(keyed(key), answer), remarks_on_amount(keyed(key), answer)) == (True, "")


@pytest.mark.parametrize(("key", "answer"), pairs(IN_WORDS))
def test_a_right_amount_may_be_written_in_words(key, answer):
    assert is_the_amount(keyed(key), answer)


@pytest.mark.parametrize(
    ("key", "answer", "unread"),
    [
        ("8 dollar", "It costs eight dollars", "It costs"),
        ("8 dollar", "price per kilo: about $8", "price per kilo: about"),
        ("8 dollar", "she pays $8", "she pays"),
        ("2000 s", "he has to row for 33 mins", "he has to row for"),
        ("2000 s", "that takes 33 min 20 s", "that takes"),
        ("1.5 h", "it lasts one hour and thirty minutes", "it lasts"),
        ("63.9 %", "efficiency is 115/180 so 64%", "efficiency is"),
        ("3.5 %", "3.5% a year", "a year"),
        ("3.5 %", "three and a half per cent per annum", "per annum"),
        ("12 N", "the force is 12 N upwards", "the force is … upwards"),
    ],
)
def test_an_amount_may_end_a_sentence_whose_words_are_not_marked(key, answer, unread):
    assert is_the_amount(keyed(key), answer)
    assert f"not “{unread}”" in remarks_on_amount(keyed(key), answer)


@pytest.mark.parametrize(
    "answer",
    [
        *("two thirds", "two fortieths", "two dozen", "two fifty", "two or three", "a million and a half"),
        *("2 and a third", "2 and two fifths", "2 and a quarter of that"),
        *("not two", "half of four", "the price is not 2", "half the price is 2", "it isn't 2"),
        *("more than 2", "at least 2", "the square root of 2", "twice 2", "log 2", "it fell by 2"),
    ],
)
def test_words_that_are_no_plain_number_are_refused_and_not_guessed_at(answer):
    with pytest.raises(Invalid, match="Nothing was recorded"):
        is_the_amount(keyed("2"), answer)


@pytest.mark.parametrize(("key", "answer"), pairs(WRONG))
def test_no_reading_makes_a_wrong_amount_right(key, answer):
    assert not is_the_amount(keyed(key), answer)


@pytest.mark.parametrize(
    ("asked", "key", "is_right"),
    [("What is the profit?", "8", False), ("The profit?", "-8", True), ("The loss?", "8", True)],
)
def test_a_loss_is_not_a_profit(asked, key, is_right):
    assert {is_the_amount(typed("numeric", asked, key), each) for each in ("$8 loss", "a loss of 8?")} == {is_right}


@pytest.mark.parametrize(
    ("asked", "key", "answer", "is_right"),
    [
        ("How much mass does she lose?", "44 g", "she loses 44 grams", True),
        ("How much heat escapes each second?", "90 J", "90 joules a second", True),
        ("How much heat escapes each second?", "90 J", "90 joules an hour", False),
        ("How much heat escapes each second?", "90 W", "90 joules a second", True),
        ("What is the real return?", "-3.7 %", "you lose 3.7%", True),
        ("What is the real return?", "-3.7 %", "it went down by -3.7%", True),
        ("What is the real return?", "-3.7 %", "you gain 3.7%", False),
        ("What is the profit?", "8", "the loss is 8", False),
        ("How cold does it get?", "-5 degC", "it drops to 5 °C", False),
        ("How cold does it get?", "5 degC", "it cools down to 5 °C", True),
    ],
)
def test_a_fall_in_words_gives_the_sign(asked, key, answer, is_right):
    assert is_the_amount(typed("numeric", asked, key), answer) == is_right


def test_an_amount_that_is_only_near_is_said_to_be():
    assert is_the_amount(keyed("389 J"), "394 J")
    assert "near enough to 389 J" in remarks_on_amount(keyed("389 J"), "394 J")
    assert "further off than rounding" in remarks_on_amount(keyed("117.5"), "118.5")


@pytest.mark.parametrize(
    "answer", ["128", "128m", "128 million gallons", "128,000,000", "a surplus of 128", "128/week"]
)
def test_a_count_may_come_with_its_scale_and_with_what_it_counts(answer):
    assert is_the_amount(typed("numeric", "What is the surplus, in millions of gallons?", "128"), answer)


@pytest.mark.parametrize("answer", ["128 or 130", "not 128", "half of 128", "128 and a third", "128 times 2"])
def test_words_that_may_change_a_count_are_not_passed_over(answer):
    with pytest.raises(Invalid, match="Nothing was recorded"):
        is_the_amount(keyed("128"), answer)


@given(st.text("mskgJKCN°/^-12 ().", max_size=14))
def test_no_unit_makes_up_for_other_digits(unit):
    with contextlib.suppress(Invalid):
        assert not is_the_amount(keyed("389 J/(kg*K)"), f"7.31 J{unit}")


@pytest.mark.parametrize(
    ("asked", "key", "own", "other"),
    [
        ("What is the annual rate?", "4 %", "4% a year", "4% a month"),
        ("By how much does it grow each year?", "4 %", "4% p.a.", "4% monthly"),
        ("What does she save per week?", "40 dollar", "$40 a week", "$40 a day"),
        ("What is the daily wage?", "40", "40 per day", "each hour she gets 40"),
    ],
)
def test_an_amount_for_another_period_is_not_taken_for_the_key(asked, key, own, other):
    assert is_the_amount(typed("numeric", asked, key), own)
    with pytest.raises(Invalid, match="its own period"):
        is_the_amount(typed("numeric", asked, key), other)
