"""Marking a typed amount, by code."""

import re
from contextlib import suppress

from studybus.calculation.quantities import CalculationError, Quantity, agrees, parse_quantity, quantity, registry
from studybus.calculation.questions import result_of
from studybus.contracts.artifacts import QuizQuestion
from studybus.errors import Invalid
from studybus.text.numbers import CARDINALS, SCALES
from studybus.text.typed import PAUSE, unhedged
from studybus.text.words import words

TOLERANCE = 0.02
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
    if str(given.units) != "dimensionless" or key.dimensionless:
        return given
    names = "|".join(re.escape(name) for name in (f"{key.units:~P}", f"{key.units:P}", _unit_of(question)) if name)
    if not re.search(rf"\b(?:[Ii]n|many) (?:{names})s?(?!\w)", question.question):
        raise Invalid("Give the unit too, after the number.")
    return quantity(given.magnitude) * key.units  # type: ignore[no-any-return]


def is_the_amount(question: QuizQuestion, answer: str) -> bool:
    given, key, tolerance = amount_in(question, answer), _key_amount(question), _tolerance(question)
    if str(given.units) == "dimensionless" and agrees(given, quantity(key.magnitude), tolerance):
        return True  # 25 for 25%, or 30 for 30°.
    return agrees(given, key, tolerance)


def remarks_on_amount(question: QuizQuestion, answer: str) -> str:
    key = _key_amount(question)
    if is_the_amount(question, answer):
        unread = _among_words(answer, key)[1]
        return f"Only the amount was marked, and not “{unread[:60]}”." if unread else ""
    given = amount_in(question, answer)
    shifted = (registry().Quantity(given.magnitude * 10.0**power, given.units) for power in range(-12, 13))
    is_shifted = any(agrees(each, key, _tolerance(question)) for each in shifted)
    return "The digits are right, but not the power of ten. Check each unit's prefix." if is_shifted else ""


def _among_words(answer: str, key: Quantity) -> tuple[Quantity, str]:
    """The amount in "about 16 µC on each", and the words after it. Some are units too, as "in" and "at" are."""
    said = _ROUGHLY.sub("", unhedged(answer)).split()
    try:
        return parse_quantity(" ".join(said)), ""
    except CalculationError as error:
        readings = []
        for cut in range(max(1, len(said) - _MOST_WORDS_AFTER), len(said)):
            rest = " ".join(said[cut:])
            if _PLAIN_WORDS.fullmatch(rest) and not {*words(rest)} & _CHANGES_AN_AMOUNT:
                with suppress(CalculationError):
                    readings.append((parse_quantity(" ".join(said[:cut]).rstrip(",")), rest))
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
