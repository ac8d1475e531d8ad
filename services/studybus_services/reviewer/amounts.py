"""Marking a typed amount, by code."""

import re
from contextlib import suppress

from studybus.calculation.quantities import CalculationError, Quantity, agrees, parse_quantity, quantity, registry
from studybus.calculation.questions import is_exact, result_of
from studybus.calculation.typed_units import parse_like
from studybus.contracts.artifacts import QuizQuestion
from studybus.errors import Invalid
from studybus.text.numbers import CARDINALS, SCALES
from studybus.text.typed import PAUSE, unhedged
from studybus.text.words import words

TOLERANCE = 0.02
_OF_AN_EXACT_KEY = 0.002
"""No constant or measurement goes into a price or a count, so only rounding can excuse a difference."""
_COLDEST_READING = 200
"""A key of fewer kelvins is mostly a change of temperature, which is the same in °C."""
_ROUGHLY = re.compile(rf"^(?:(?:about|approx\w*|around|roughly)\b{PAUSE})+", re.IGNORECASE)
_MOST_WORDS_AFTER = 8
_PLAIN_WORDS = re.compile(r"(?:[^\W\d]|[\s,.'’()?!-])+")
_CHANGES_AN_AMOUNT = frozenset(
    {*SCALES, *CARDINALS, "per", "or", "not", "squared", "cubed", "times", "over", "pi", "half"}
) - {"one"}


def amount_in(question: QuizQuestion, answer: str) -> Quantity:
    """Raises Invalid for what is no amount, and for a bare number where the question leaves the unit open."""
    key = _key_amount(question)
    given, _ = _among_words(answer, key)
    if (str(given.units), str(key.units)) == ("degree_Celsius", "kelvin") and key.magnitude < _COLDEST_READING:
        return min(given, quantity(given.magnitude, "K"), key=lambda each: abs(each.to("K").magnitude - key.magnitude))
    if str(given.units) != "dimensionless" or key.dimensionless:
        return given
    names = "|".join(re.escape(name) for name in (f"{key.units:~P}", f"{key.units:P}", _unit_of(question)) if name)
    if not re.search(rf"\b(?:[Ii]n|many) (?:{names})s?(?!\w)", question.question):
        raise Invalid("Give the unit too, after the number.")
    return quantity(given.magnitude) * key.units  # type: ignore[no-any-return]


def is_the_amount(question: QuizQuestion, answer: str) -> bool:
    tolerance, is_near = _tolerance(question), _is_within(question, answer, _tolerance(question))
    if tolerance != TOLERANCE:
        return is_near
    if is_exact(_key_amount(question)):
        return is_near and _is_rounded(question, answer, _OF_AN_EXACT_KEY)
    return _is_rounded(question, answer, TOLERANCE)


def remarks_on_amount(question: QuizQuestion, answer: str) -> str:
    key = _key_amount(question)
    if is_the_amount(question, answer):
        unread = _among_words(answer, key)[1]
        remarks = [f"Only the amount was marked, and not “{unread[:60]}”."] * bool(unread)
        if not _is_rounded(question, answer, TOLERANCE / 4):
            remarks.append(f"Yours is near enough to {question.key}, but not the same. Check where you rounded.")
        return " ".join(remarks)
    if _is_within(question, answer, _tolerance(question)):
        return "Yours is close, but this one comes out exactly."
    given = amount_in(question, answer)
    if given.dimensionality != key.dimensionality:
        return "That is a unit of another kind of quantity."
    if agrees(registry().Quantity(-given.magnitude, given.units), key, _tolerance(question)):
        return "The size is right, but not the sign."
    shifted = (registry().Quantity(given.magnitude * 10.0**power, given.units) for power in range(-12, 13))
    is_shifted = any(agrees(each, key, _tolerance(question)) for each in shifted)
    return "The digits are right, but not the power of ten. Check each unit's prefix." if is_shifted else ""


def _is_within(question: QuizQuestion, answer: str, tolerance: float) -> bool:
    given = amount_in(question, answer)
    return any(agrees(given, key, tolerance) for key in _keys_for(given, _key_amount(question)))


def _is_rounded(question: QuizQuestion, answer: str, tolerance: float) -> bool:
    """Whether it is the key to two figures or more, or within `tolerance` of it."""
    given = amount_in(question, answer)
    alike = (key for key in _keys_for(given, _key_amount(question)) if key.dimensionality == given.dimensionality)
    keys = (key.to(given.units).magnitude for key in alike)
    # A half may be rounded either way.
    rounded = {float(f"{key * nudge:.{n}g}") for key in keys for n in range(2, 10) for nudge in (1 - 1e-9, 1 + 1e-9)}
    return given.magnitude in rounded or _is_within(question, answer, tolerance)


def _keys_for(given: Quantity, key: Quantity) -> list[Quantity]:
    """A bare 25 will do for 25%, and 30 for 30°."""
    return [key, quantity(key.magnitude)] if str(given.units) == "dimensionless" else [key]


def _among_words(answer: str, key: Quantity) -> tuple[Quantity, str]:
    """The amount in "about 16 µC on each", and the words after it. Some are units too, as "in" and "at" are."""
    said = _ROUGHLY.sub("", unhedged(answer)).split()
    try:
        return parse_like(" ".join(said), key), ""
    except CalculationError as error:
        readings = []
        for cut in range(max(1, len(said) - _MOST_WORDS_AFTER), len(said)):
            rest = " ".join(said[cut:])
            if _PLAIN_WORDS.fullmatch(rest) and not {*words(rest)} & _CHANGES_AN_AMOUNT:
                with suppress(CalculationError):
                    readings.append((parse_like(" ".join(said[:cut]).rstrip(","), key), rest))
        fitting = [each for each in readings if each[0].dimensionality == key.dimensionality]
        # Without a unit that is known, the first of the words may be one that is misspelt.
        if not (readings := fitting or [each for each in readings if not each[0].unitless]):
            raise Invalid(f"{error.message} Nothing was recorded.") from None
        return readings[0]


def _key_amount(question: QuizQuestion) -> Quantity:
    try:
        return result_of(question.calculation) if question.calculation else parse_quantity(question.key)
    except CalculationError:
        return parse_quantity(question.key)


def _unit_of(question: QuizQuestion) -> str:
    return question.calculation.unit if question.calculation else ""


def _tolerance(question: QuizQuestion) -> float:
    return question.calculation.tolerance if question.calculation else TOLERANCE
