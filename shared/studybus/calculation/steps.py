"""A worked solution as a model sets it out and code computes it, and how a written result is held against one."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

from studybus.calculation.expressions import evaluate
from studybus.calculation.notation import plain_notation
from studybus.calculation.quantities import CalculationError, Quantity, in_unit, is_unit, parse_quantity, quantity
from studybus.calculation.rounding import digits_of, is_rounded
from studybus.calculation.typed_units import parse_like

MOST_STEPS = 40


class Step(BaseModel):
    name: str = Field(description="For later steps to use, in words joined by _, such as net_force")
    expression: str = Field(
        description="Numbers, each followed by its unit, and earlier steps' names, with + - * / ^, brackets, pi, sqrt, "
        "ln, log, exp and sin(30 deg): 0.5 * 80 g * (12 km/h)^2. Counts and money take no unit. "
        "Write a difference of temperature in K"
    )
    unit: str = Field(default="", description="The unit to give it in, such as J. Empty for a plain number")


def worked_out(steps: Sequence[Step]) -> dict[str, Quantity]:
    """Each step's value, by its name. Raises CalculationError, which names the step."""
    if len(steps) > MOST_STEPS:
        raise CalculationError(f"There may be at most {MOST_STEPS} steps.")
    values: dict[str, Quantity] = {}
    for step in steps:
        try:
            value = evaluate(step.expression, _unambiguous(values, step.expression))
            values[step.name] = _given_in(value, step.unit)
        except CalculationError as error:
            raise CalculationError(f"Step {step.name[:40]}: {error.message}") from None
    return values


def written_amount(text: str, like: "Quantity | None" = None) -> Quantity:
    """As `parse_like`, but what is counted, as in "20 sticks", is left out."""
    try:
        return parse_quantity(text) if like is None else parse_like(text, like)
    except CalculationError:
        counted = re.fullmatch(r"(.*\d)\s+[^\W\d]{3,}(?:[ /][^\W\d]+)*", text.strip())
        if counted is None:
            raise
        return parse_quantity(counted[1])


def rounds_to(computed: Quantity, written: str, tolerance: float) -> bool:
    """Whether `written` gives `computed`, to the digits that it shows or within `tolerance`. Whole numbers are exact.

    Where only one of the two has a unit, their numbers are compared.
    """
    stated = written_amount(written, computed)
    try:
        amounts = [computed.to(stated.units).magnitude]
    except (TypeError, ArithmeticError):  # Pint's errors of dimension are TypeErrors.
        amounts = []
    if not str(stated.units).removeprefix("dimensionless") or not str(computed.units).removeprefix("dimensionless"):
        amounts.append(computed.magnitude)
    return any(_is_near(amount, stated.magnitude, written, tolerance) for amount in amounts)


def _is_near(amount: float, stated: float, written: str, tolerance: float) -> bool:
    error, rounded = abs(amount - stated), is_rounded(stated, amount, written)
    if digits_of(stated, written).isdecimal() and abs(amount - round(amount)) < 1e-9:
        return error <= 0.5 or (rounded and stated % 100 == 0)
    return rounded or error <= max(tolerance * abs(amount) * (1 + 1e-9), 0 if stated else 1e-12)


def _unambiguous(values: dict[str, Quantity], expression: str) -> dict[str, Quantity]:
    """After a step called m, "4 m" could be four metres or four times that step."""
    for name in values:
        if re.search(rf"\d\s*{re.escape(name)}\b", expression) and is_unit(name):
            raise CalculationError(f"“{name}” is both a unit and an earlier step's name. Give that step a longer name.")
    return values


def _given_in(value: Quantity, unit: str) -> Quantity:
    unit = plain_notation(unit)
    if not unit or not is_unit(unit):
        return value
    try:
        return in_unit(value, unit)
    except CalculationError:
        if not value.unitless:
            raise
        return quantity(value.magnitude, unit)
