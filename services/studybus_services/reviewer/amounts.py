"""Marking a typed amount, by code."""

import re
from dataclasses import dataclass

from studybus.calculation.quantities import CalculationError, Quantity, agrees, parse_quantity, quantity, registry
from studybus.calculation.questions import is_exact, is_money, result_of
from studybus.calculation.rounding import is_rounded
from studybus.contracts.artifacts import QuizQuestion
from studybus.errors import Invalid
from studybus_services.reviewer.spelt_amounts import in_figures
from studybus_services.reviewer.typed_amounts import read_amount

TOLERANCE = 0.02
_OF_AN_EXACT_KEY = 0.002
"""No constant or measurement goes into a price or a count, so only rounding can excuse a difference."""
_COLDEST_READING = 200
"""A key of fewer kelvins is mostly a change of temperature, which is the same in °C."""


def amount_in(question: QuizQuestion, answer: str) -> Quantity:
    """Raises Invalid for what is no amount, and for a bare number where the question leaves the unit open."""
    key = _key_amount(question)
    given, _ = read_amount(answer, key, question.question)
    if (str(given.units), str(key.units)) == ("degree_Celsius", "kelvin") and key.magnitude < _COLDEST_READING:
        return min(given, quantity(given.magnitude, "K"), key=lambda each: abs(each.to("K").magnitude - key.magnitude))
    if str(given.units) != "dimensionless" or key.dimensionless:
        return given
    names = "|".join(re.escape(name) for name in (f"{key.units:~P}", f"{key.units:P}", _unit_of(question)) if name)
    if not re.search(rf"\b(?:[Ii]n|many) (?:{names})s?(?!\w)", question.question):
        raise Invalid("Give the unit too, after the number.")
    return quantity(given.magnitude) * key.units  # type: ignore[no-any-return]


def is_the_amount(question: QuizQuestion, answer: str) -> bool:
    return _Comparison.of(question, answer).is_right()


def remarks_on_amount(question: QuizQuestion, answer: str) -> str:
    compared = _Comparison.of(question, answer)
    given, key, tolerance = compared.given, compared.key, compared.tolerance
    if compared.is_right():
        unread = read_amount(answer, key, question.question)[1]
        remarks = [f"Only the amount was marked, and not “{unread[:60]}”."] * bool(unread)
        if not compared.is_near(TOLERANCE / 4):
            remarks.append(f"Yours is near enough to {question.key}, but not the same. Check where you rounded.")
        return " ".join(remarks)
    if compared.is_within(tolerance):
        return "Yours is close, but further off than rounding would make it."
    if given.dimensionality != key.dimensionality:
        return "That is a unit of another kind of quantity."
    if agrees(registry().Quantity(-given.magnitude, given.units), key, tolerance):
        return "The size is right, but not the sign."
    shifted = (registry().Quantity(given.magnitude * 10.0**power, given.units) for power in range(-12, 13))
    is_shifted = any(agrees(each, key, tolerance) for each in shifted)
    return "The digits are right, but not the power of ten. Check each unit's prefix." if is_shifted else ""


@dataclass(frozen=True)
class _Comparison:
    given: Quantity
    written: str
    key: Quantity
    tolerance: float

    @classmethod
    def of(cls, question: QuizQuestion, answer: str) -> "_Comparison":
        tolerance = question.calculation.tolerance if question.calculation else TOLERANCE
        return cls(amount_in(question, answer), in_figures(answer), _key_amount(question), tolerance)

    def is_right(self) -> bool:
        if self.tolerance != TOLERANCE:
            return self.is_within(self.tolerance)
        if is_exact(self.key) or is_money(self.key):
            return self.is_within(TOLERANCE) and self.is_near(_OF_AN_EXACT_KEY)
        # Two in a hundred of a reading in kelvins would be six degrees.
        is_absolute = str(self.key.units) == "kelvin" and self.key.magnitude >= _COLDEST_READING
        return self.is_near(TOLERANCE / 4 if is_absolute else TOLERANCE)

    def is_within(self, tolerance: float) -> bool:
        return any(agrees(self.given, key, tolerance) for key in self._keys())

    def is_near(self, tolerance: float) -> bool:
        """Whether it is the key to two figures or more, or within `tolerance` of it."""
        alike = (key for key in self._keys() if key.dimensionality == self.given.dimensionality)
        keys = (key.to(self.given.units).magnitude for key in alike)
        rounded = (is_rounded(self.given.magnitude, key, self.written, fewest_figures=2) for key in keys)
        return any(rounded) or self.is_within(tolerance)

    def _keys(self) -> list[Quantity]:
        """A bare 25 will do for 25%, and 30 for 30°."""
        return [self.key, quantity(self.key.magnitude)] if str(self.given.units) == "dimensionless" else [self.key]


def _key_amount(question: QuizQuestion) -> Quantity:
    try:
        return result_of(question.calculation) if question.calculation else parse_quantity(question.key)
    except CalculationError:
        return parse_quantity(question.key)


def _unit_of(question: QuizQuestion) -> str:
    return question.calculation.unit if question.calculation else ""
