"""A numeric question, set from its calculation: code puts in the numbers and works out the key."""

import math
import random
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress

from studybus.calculation.expressions import evaluate
from studybus.calculation.notation import NUMBER, plain_notation
from studybus.calculation.quantities import (
    CalculationError,
    Quantity,
    agrees,
    in_unit,
    is_a_reading,
    parse_quantity,
    quantity,
    shown,
)
from studybus.contracts.artifacts import Calculation, Given, QuizQuestion

_PLACE = re.compile(r"\[\[\s*([^\[\]]+?)\s*\]\]")
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "+")
_SIGNS = {"*": "×", "-": "−"}
_GREEK = {unicodedata.name(letter).split()[-1].lower(): letter for letter in "αβγδεηθκμπρστφω"} | {"lambda": "λ"}
_TRIES = 20


def result_of(calculation: Calculation) -> Quantity:
    """Unrounded, in the calculation's unit. Raises CalculationError."""
    inputs = {given.name: given.value for given in calculation.givens}
    return in_unit(evaluate(calculation.formula, inputs), calculation.unit)


def is_exact(result: Quantity) -> bool:
    """As prices, counts and index numbers are. They are no measurements, so three figures would be too few."""
    return bool(
        result.dimensionless
        and abs(result.magnitude) < 1e9
        and abs(round(result.magnitude, 2) - result.magnitude) < 1e-9
    )


def is_money(result: Quantity) -> bool:
    return str(result.units) == "dollar"


def worked(question: QuizQuestion, calculation: Calculation) -> QuizQuestion:
    """The question with the wording, key and explanation that follow from `calculation`. Raises CalculationError."""
    values = {given.name: _typeset(given.value) for given in calculation.givens}
    if missing := [name for name in _PLACE.findall(calculation.template) if name not in values]:
        raise CalculationError(f"“{missing[0][:40]}” stands in the question, and has no value.")
    result = result_of(calculation)
    expected = _key(result, calculation)
    amounts = {given.name: parse_quantity(given.value) for given in calculation.givens}
    needed = _in_si_units(calculation.formula, amounts, result) | _in_kelvins(calculation.formula, amounts, result)
    converted = {name: _typeset(value) for name, value in needed.items()}
    steps = [_written_out(calculation.formula, each) for each in ({}, values | converted)]
    # Numbers in SI units give the result in those, which a calculator would show before the key's.
    if converted and _is_off_si(result) and (in_si := _in_plain_si(result)) is not None:
        steps.append(_typeset(shown(in_si, 3)))
    # The question shows values alone, so the symbols are new to the learner.
    symbols = "; ".join(
        " = ".join(filter(None, (_GREEK.get(name, name), value, converted.get(name)))) for name, value in values.items()
    )
    working = f"Let {symbols}. So " * bool(symbols) + " = ".join((*dict.fromkeys(steps), expected))
    return question.model_copy(
        update={
            "question": _PLACE.sub(lambda place: values[place[1]], calculation.template),
            "expected": expected,
            "explanation": f"{calculation.method} {working}.".strip(),
            "calculation": calculation,
        }
    )


def with_fresh_numbers(question: QuizQuestion, seed: str) -> QuizQuestion:
    """The same problem under the same id, with other numbers. Unchanged where none of its numbers may vary."""
    if (calculation := question.calculation) is None:
        return question
    chance, stated = random.Random(seed), set(_PLACE.findall(calculation.template))
    for _ in range(_TRIES):
        givens = [_varied(given, chance) if given.name in stated else given for given in calculation.givens]
        fresh = calculation.model_copy(update={"givens": givens})
        try:
            # The wording may count on the result's sign, as in "how much heat is lost".
            if givens != calculation.givens and result_of(fresh).magnitude * result_of(calculation).magnitude > 0:
                return worked(question, fresh)
        except CalculationError:
            continue
    return question


def _varied(given: Given, chance: random.Random) -> Given:
    """Another value in its range, as precise as the first."""
    found = re.fullmatch(rf"([-+]?{NUMBER})(\s*[^\d\s/^*].*|)", plain_notation(given.value))
    if not found or given.low is None or given.high is None or not given.low <= float(found[1]) <= given.high:
        return given
    digits, _, power = found[1].lower().partition("e")
    places = len(digits.partition(".")[2])
    amount = chance.uniform(given.low, given.high)
    if power:
        number = f"{amount:.{max(1, places)}e}"
    else:
        number = f"{amount:.{places}f}" if places else str(round(float(f"{amount:.3g}")))
    if not given.low <= float(number) <= given.high or float(number) in (0, float(found[1])):
        return given
    currency = re.match("[$€£¥]?", given.value.strip())
    return given.model_copy(update={"value": f"{currency[0] if currency else ''}{number}{found[2]}"})


def _key(result: Quantity, calculation: Calculation) -> str:
    signs = [sign for each in calculation.givens for sign in re.findall("[$€£¥]", each.value)]
    if is_money(result) and signs and 0.1 <= result.magnitude < 1e12:
        return f"{signs[0]}{result.magnitude:,.2f}".removesuffix(".00")
    return _typeset(shown(result, 9 if is_exact(result) else 4 if result.dimensionless else 3))


def _in_si_units(formula: str, amounts: Mapping[str, Quantity], result: Quantity) -> dict[str, str]:
    """The givens that must be converted, if their numbers as they stand would not give the result's."""
    with suppress(CalculationError):
        bare = evaluate(formula, {name: quantity(each.magnitude) for name, each in amounts.items()})
        if math.isclose(bare.magnitude, result.magnitude):
            return {}
    converted = {}
    for name, own in amounts.items():
        if _is_off_si(own):
            if (plain := _in_plain_si(own)) is None:
                return {}
            converted[name] = shown(plain, 4)
    return converted


def _is_off_si(amount: Quantity) -> bool:
    is_exempt = amount.dimensionless or amount.check("[temperature]")
    return not is_exempt and not math.isclose(amount.magnitude, amount.to_base_units().magnitude)


def _in_plain_si(amount: Quantity) -> "Quantity | None":
    """None for such as a kWh, which nobody writes in kg·m²/s²."""
    base, named = amount.to_base_units(), amount.to_unprefixed()
    if math.isclose(named.magnitude, base.magnitude):
        return named
    return base if len(base.dimensionality) <= 2 else None


def _in_kelvins(formula: str, amounts: Mapping[str, Quantity], result: Quantity) -> dict[str, str]:
    """The temperatures, if the formula needs them from absolute zero, as a ratio or a power does."""

    def as_written(value: Quantity) -> Quantity:
        return quantity(value.magnitude, "K") if is_a_reading(value) else value

    if not (readings := {name: each for name, each in amounts.items() if is_a_reading(each)}):
        return {}
    with suppress(CalculationError):
        naive = evaluate(formula, {name: as_written(each) for name, each in amounts.items()})
        if agrees(naive, as_written(result), 1e-6):
            return {}
    return {name: shown(each.to("K"), 5) for name, each in readings.items()}


def _written_out(formula: str, values: Mapping[str, str]) -> str:
    """As on a blackboard, with these values in place of their names."""

    def put_in(name: re.Match[str]) -> str:
        value = values.get(name[0], _GREEK.get(name[0], name[0]))
        is_alone = formula[: name.start()].endswith("(") and formula[name.end() :].startswith(")")
        return value if is_alone or re.fullmatch(r"[$€£¥]?[\w.,]+", value) else f"({value})"

    formula = re.sub(r"\s*(\^|\*\*)\s*", "^", formula)
    formula = re.sub(r"(?<=[\w)])(?<!\de)\s*([-+*/])\s*", lambda sign: f" {_SIGNS.get(sign[1], sign[1])} ", formula)
    return _typeset(re.sub(r"(?<![\w.])[^\W\d]\w*", put_in, formula)).replace("sqrt(", "√(")


def _typeset(value: str) -> str:
    """As a textbook prints it, and as `parse_quantity` reads it back."""
    value = re.sub(r"(?<=\d)[eE]([-+]?\d+)", lambda power: f" × 10^{int(power[1])}", value.strip())
    value = re.sub(r"\^(-?\d+)(?![.\d])", lambda power: power[1].translate(_RAISED), value)
    return value.replace("*", "·")
