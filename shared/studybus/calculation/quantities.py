"""A number with its unit: reading, comparing and showing one."""

import math
import re
from decimal import ROUND_HALF_UP, Context
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

from studybus.calculation.notation import NUMBER, plain_notation
from studybus.errors import Invalid

if TYPE_CHECKING:
    import pint

Quantity: TypeAlias = "pint.facets.plain.PlainQuantity[Any]"
_LONGEST = 200
_AMOUNT = re.compile(rf"([-+]?)\s*({NUMBER})(?:\s*(/|\^|\*\s*10\s*\^)\s*\(?([-+]?{NUMBER})\)?)?\s*(.*?)\.?", re.DOTALL)
# Pint would work out any arithmetic in a unit, such as m^9^9^9, so only names and small powers reach it.
_UNIT = re.compile(r"(?:(?:[^\W\d]|[°%])++|[ */()]|\^\s*+\(?-?\d(?:\.\d)?\)?+(?![\s)]*\^))+")


class CalculationError(Invalid):
    """The message says what cannot be read or worked out, in words for a learner or a model."""


@cache
def registry() -> "pint.UnitRegistry[Any]":
    import pint

    units: pint.UnitRegistry[Any] = pint.UnitRegistry(autoconvert_offset_to_baseunit=True)
    units.formatter.default_sort_func = None  # Sorted, Ω·m would read as milliohms.
    units.define("dollar = 1 = _ = USD = euro = EUR")
    return units


def quantity(amount: float, unit: str = "") -> Quantity:
    if not math.isfinite(amount):
        raise CalculationError("The result is too large.")
    return registry().Quantity(amount, _unit(unit))


def parse_quantity(text: str) -> Quantity:
    """One amount and perhaps its unit, such as `3/4`, `$1,200`, `37.5 nC` or `F = 7.0 × 10⁻³ N`."""
    return quantity(*split_amount(text))


def split_amount(text: str) -> tuple[float, str]:
    """The number, and what is written after it."""
    plain = plain_notation(re.split("[=≈]", text)[-1]) if len(text) <= _LONGEST else ""
    plain = re.sub(r"(?<=\d)\s*[xX*]\s*10(?=-\d)", "*10^", plain)  # In one amount, 10-4 can only be a power.
    plain = re.sub(r"^([-+]?\d+),(\d+)", r"\1.\2", plain)  # Thousands are gone, so this comma is a decimal one.
    if not (found := _AMOUNT.fullmatch(plain)):
        raise CalculationError(f"“{text[:60]}” is not a number, or a number with its unit.")
    sign, number, operator, operand, unit = found.groups()
    amount = float(number)
    try:
        if operator == "/":
            amount /= float(operand)
        elif operator:
            amount = math.pow(amount, float(operand)) if operator == "^" else amount * math.pow(10, float(operand))
    except (ArithmeticError, ValueError):
        raise CalculationError(f"“{text[:60]}” has no value.") from None
    return -amount if sign == "-" else amount, unit


def in_unit(value: Quantity, unit: str) -> Quantity:
    wanted = _unit(plain_notation(unit))
    try:
        return value.to(wanted)
    except (TypeError, ArithmeticError):  # Pint's errors of dimension are TypeErrors.
        raise CalculationError(f"{shown(value)} cannot be given in {unit or 'no unit'}.") from None


def is_a_reading(value: Quantity) -> bool:
    """A temperature on a scale that does not start at nothing."""
    return str(value.units) in ("degree_Celsius", "degree_Fahrenheit")


def agrees(given: Quantity, expected: Quantity, tolerance: float = 0.01) -> bool:
    """Whether they are of one kind, and `given` is within that share of `expected`."""
    try:
        amount = given.to(expected.units).magnitude
    except (TypeError, ArithmeticError):
        return False
    return bool(abs(amount - expected.magnitude) <= (tolerance + 1e-9) * abs(expected.magnitude))


def shown(value: Quantity, figures: int = 6) -> str:
    """Text that `parse_quantity` reads back."""
    # A half goes up, as it is taught, where Python would go to the even digit.
    amount = float(Context(prec=figures, rounding=ROUND_HALF_UP).create_decimal(f"{value.magnitude:.14g}"))
    number = f"{amount:.12g}" if 1e-4 <= abs(amount) < 1e9 else f"{amount:.{figures}g}"
    return f"{number} {format(value.units, '~P').removeprefix('1')}".strip()


@lru_cache(maxsize=2000)
def is_unit(name: str) -> bool:
    try:
        _unit(name)
    except CalculationError:
        return False
    return True


def _unit(text: str) -> "pint.Unit":
    text = text.strip().replace("1/", "/", text.strip().startswith("1/"))
    try:
        if not text or (len(text) <= _LONGEST and _UNIT.fullmatch(text)):
            unit = registry().parse_units(f"1{text}" if text.startswith("/") else text)
            registry().get_dimensionality(unit)  # It parses a product with decibels, and then fails on it.
            return unit
    except Exception:  # Pint's parser raises errors of many built-in kinds.
        pass
    raise CalculationError(f"“{text[:60]}” is not a unit that is known here.")
