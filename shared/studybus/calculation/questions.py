"""A numeric question, set from its calculation: code puts in the numbers and works out the key."""

import math
import random
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress

from studybus.calculation.expressions import evaluate
from studybus.calculation.notation import NUMBER, plain_notation
from studybus.calculation.quantities import CalculationError, Quantity, in_unit, parse_quantity, quantity, shown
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


def worked(question: QuizQuestion, calculation: Calculation) -> QuizQuestion:
    """The question with the wording, key and explanation that follow from `calculation`. Raises CalculationError."""
    values = {given.name: _typeset(given.value) for given in calculation.givens}
    if missing := [name for name in _PLACE.findall(calculation.template) if name not in values]:
        raise CalculationError(f"“{missing[0][:40]}” stands in the question, and has no value.")
    result = result_of(calculation)
    expected = _typeset(shown(result, 9 if is_exact(result) else 4 if result.dimensionless else 3))
    working = " = ".join((_written_out(calculation.formula, {}), _written_out(calculation.formula, values), expected))
    return question.model_copy(
        update={
            "question": _PLACE.sub(lambda place: values[place[1]], calculation.template),
            "expected": expected,
            "explanation": f"{calculation.method} {_conversions(calculation, result)}{working}.".strip(),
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


def _conversions(calculation: Calculation, result: Quantity) -> str:
    """The givens in SI units, where their numbers as they stand would not give the result's."""
    amounts = {each.name: parse_quantity(each.value) for each in calculation.givens}
    with suppress(CalculationError):
        bare = evaluate(calculation.formula, {name: quantity(each.magnitude) for name, each in amounts.items()})
        if math.isclose(bare.magnitude, result.magnitude):
            return ""
    converted = []
    for given in calculation.givens:
        own, base = amounts[given.name], amounts[given.name].to_base_units()
        if not (own.dimensionless or own.check("[temperature]") or math.isclose(own.magnitude, base.magnitude)):
            named = own.to_unprefixed()
            plain = named if math.isclose(named.magnitude, base.magnitude) else base
            converted.append(_typeset(f"{given.value} = {shown(plain, 4)}"))
    return f"In SI units, {' and '.join(converted)}. " if converted else ""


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
