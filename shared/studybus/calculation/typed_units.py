"""Units as students type them. `ms^-1`, `Nm` and `J/kg K` mean other things to Pint, so the wanted kind decides."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from studybus.calculation.quantities import CalculationError, Quantity, is_unit, quantity, split_amount

_DEGREES = re.compile(r"(?i)(?:°|\bdeg(?:ree)?s?)\s*(c|f)(?:elsius|entigrade|ahrenheit)?\b")
_FACTOR = re.compile(r"[\s(*.-]*((?:[^\W\d_]|°){1,12})(?:\^?\(?(-?\d)\)?)?[\s)]*")
_PER = re.compile(r"(?<=\S) (?:an?|each|every) (?=[a-z]{3})")
"""To Pint, the "a" of "metres a second" is a year."""
_FOOD_CALORIES = re.compile(r"\bCal(?:orie)?s?\b")
_KILOS = re.compile(r"(?i)\bkilos\b|\bkilo$")
"""To Pint, kiloseconds."""
_MOST_FACTORS, _MOST_JOINED, _MOST_READINGS = 5, 3, 300


def parse_like(text: str, wanted: Quantity) -> Quantity:
    """As `parse_quantity`, but a unit that is unknown or of another kind is read as one of that kind, if it can be."""
    amount, unit = split_amount(text)
    unit = _DEGREES.sub(lambda found: f"°{found[1].upper()}", re.sub(r"(?i)^per ?cent\b", "%", unit))
    unit = _PER.sub(" per ", unit if str(wanted.units) == "calorie" else _FOOD_CALORIES.sub("kcal", unit))
    unit = _KILOS.sub("kg", unit)
    for reading in islice(_readings(unit), 0 if wanted.dimensionless else _MOST_READINGS):
        with suppress(CalculationError):
            if (found := quantity(amount, reading)).dimensionality == wanted.dimensionality:
                return found
    return quantity(amount, unit)


def _readings(unit: str) -> Iterator[str]:
    """As it is written, and then with all that follows a stroke under it."""
    yield unit
    sides = re.split(r"/|\bper\b", unit)
    factors = [
        (name, int(power or 1), -1 if at else 1)
        for at, side in enumerate(sides)
        for name, power in _FACTOR.findall(side)
    ]
    if len(factors) > _MOST_FACTORS or not sides[-1].strip() or any(_FACTOR.sub("", side) for side in sides):
        return
    if re.fullmatch(r"m\w", unit) and is_unit(unit):
        return  # Alone, mΩ is milliohms and no metre ohm.
    ways = ([_raised(units, power, sign) for units in _units_in(name)] for name, power, sign in factors)
    yield from map("*".join, product(*ways))


def _raised(units: list[str], power: int, sign: int) -> str:
    """Of units that are run together, the power is the last one's."""
    powers = [*[sign] * (len(units) - 1), sign * power]
    return "*".join(unit if each == 1 else f"{unit}^{each}" for unit, each in zip(units, powers, strict=True))


def _units_in(name: str, most: int = _MOST_JOINED) -> Iterator[list[str]]:
    may_be_several = most > 1 and not (len(name) > 3 and is_unit(name))  # "Metres" is no metre second.
    for cut in range(len(name), 0 if may_be_several else len(name) - 1, -1):
        for first in _spellings(name[:cut]):
            yield from ([first, *rest] for rest in (_units_in(name[cut:], most - 1) if name[cut:] else [[]]))


def _spellings(name: str) -> list[str]:
    """A prefix keeps its case, as mJ is not MJ. Only K is never one."""
    symbol = name[:-1].replace("K", "k") + name[-1].upper()
    word = name.lower().removesuffix("s") if len(name) > 3 else name
    degrees = "°C" if word in ("°", "deg", "degree") else f"°{name.upper()}"
    return [each for each in dict.fromkeys((name, symbol, word, degrees)) if is_unit(each)]
