"""Arithmetic with units, so that no sum rests on a model's word. Pint is loaded on first use."""

from studybus.calculation.expressions import evaluate
from studybus.calculation.quantities import CalculationError, Quantity, agrees, in_unit, parse_quantity, shown

__all__ = ["CalculationError", "Quantity", "agrees", "evaluate", "in_unit", "parse_quantity", "shown"]
