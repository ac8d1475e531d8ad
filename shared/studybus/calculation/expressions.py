"""Working out an expression. It is parsed here, and never run as code."""

import math
import re
from collections.abc import Callable, Mapping

from studybus.calculation.notation import NUMBER, plain_notation
from studybus.calculation.quantities import CalculationError, Quantity, is_a_reading, is_unit, parse_quantity, quantity

_LONGEST = 1000
_MOST_FACTORIAL = 170
_NAME = r"(?:[^\W\d]|°)\w*|%"
_TOKEN = re.compile(rf"{NUMBER}|{_NAME}|\S")
_OF_NUMBERS: dict[str, Callable[..., float]] = {
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "exp": math.exp,
    "ln": math.log,
    "log": math.log10,
    "log10": math.log10,
    "log2": math.log2,
    "floor": math.floor,
    "ceil": math.ceil,
    "factorial": lambda n: math.factorial(_whole(n)),
    "comb": lambda n, k: math.comb(_whole(n), _whole(k)),
    "perm": lambda n, k: math.perm(_whole(n), _whole(k)),
}
_OF_QUANTITIES: dict[str, Callable[..., Quantity]] = {
    "sqrt": lambda value: value**0.5,
    "abs": abs,
    "min": min,
    "max": max,
    "round": lambda value, places=None: round(value, 0 if places is None else int(_pure(places))),
    "asin": lambda value: quantity(math.asin(_pure(value)), "radian"),
    "acos": lambda value: quantity(math.acos(_pure(value)), "radian"),
    "atan": lambda value: quantity(math.atan(_pure(value)), "radian"),
}
FUNCTIONS = (*_OF_QUANTITIES, *_OF_NUMBERS)


def evaluate(expression: str, inputs: Mapping[str, "str | Quantity"] | None = None) -> Quantity:
    """The value of, say, `8.99e9 N*m^2/C^2 * (37.5 nC)^2 / r^2`, with `{"r": "4.25 cm"}` as `inputs`.

    A unit counts only after a number or a bracket, and an input's name is never a unit. Raises CalculationError.
    """
    if len(expression) > _LONGEST:
        raise CalculationError(f"An expression may have at most {_LONGEST} characters.")
    named = {
        plain_notation(name): parse_quantity(value) if isinstance(value, str) else value
        for name, value in (inputs or {}).items()
    }
    try:
        result = _Parser(_TOKEN.findall(plain_notation(expression)), named).whole().to_reduced_units()
        if not isinstance(result.magnitude, int | float) or not math.isfinite(result.magnitude):
            raise ValueError
    except ZeroDivisionError:
        raise CalculationError("It divides by zero.") from None
    except TypeError as error:  # Pint's errors of dimension are TypeErrors, as is a wrong number of arguments.
        raise CalculationError(f"Its parts do not fit together: {str(error)[:200]}.") from None
    except (ArithmeticError, ValueError, RecursionError):
        raise CalculationError("It has no finite, real value.") from None
    return result


class _Parser:
    def __init__(self, tokens: list[str], inputs: Mapping[str, Quantity]) -> None:
        self._tokens, self._at = tokens, 0
        self._inputs = {"pi": quantity(math.pi), **inputs}

    def whole(self) -> Quantity:
        value = self._sum()
        self._expect("")
        return value

    def _sum(self) -> Quantity:
        value = self._product()
        while sign := self._take("+", "-"):
            other = self._product()
            # Pint adds to a reading only the bare difference of two others, and no other change.
            if is_a_reading(value) != is_a_reading(other) and not str(other.units).startswith("delta_"):
                value, other = (each.to("K") if is_a_reading(each) else each for each in (value, other))
            value = value + other if sign == "+" else value - other
        return value

    def _product(self) -> Quantity:
        value = self._signed()
        while (sign := self._take("*", "/")) or self._peek() == "(" or re.fullmatch(_NAME, self._peek()):
            value = value / self._signed() if sign == "/" else value * self._signed()
        return value

    def _signed(self) -> Quantity:
        """With its unit, so that `10 m / 2 m/s` divides by a speed."""
        sign = self._take("+", "-")
        value = -self._signed() if sign == "-" and self._peek() in ("+", "-") else self._power(negative=sign == "-")
        if unit := self._unit():
            return quantity(_pure(value), unit) if value.unitless else value * quantity(1, unit)
        return value

    def _power(self, *, negative: bool) -> Quantity:
        value = self._atom()
        if self._take("!"):
            value = quantity(float(_OF_NUMBERS["factorial"](_pure(value))))
        if self._take("^"):
            value = value ** _pure(self._power(negative=self._take("+", "-") == "-"))
        return -value if negative else value

    def _atom(self) -> Quantity:
        token = self._peek()
        self._at += 1
        if re.fullmatch(NUMBER, token):
            return quantity(float(token))
        if token in self._inputs:
            return self._inputs[token]
        if token in ("(", "|"):
            value = self._sum()
            self._expect(")" if token == "(" else "|")
            return value if token == "(" else abs(value)
        if token in FUNCTIONS and self._take("("):
            return self._call(token)
        if re.fullmatch(_NAME, token):
            raise CalculationError(f"“{token[:40]}” has no value. Put its number and unit in its place.")
        raise CalculationError(f"A number is missing {f'before “{token}”' if token else 'at the end'}.")

    def _call(self, name: str) -> Quantity:
        arguments = [self._sum()]
        while self._take(","):
            arguments.append(self._sum())
        self._expect(")")
        if name in _OF_QUANTITIES:
            return _OF_QUANTITIES[name](*arguments)
        return quantity(float(_OF_NUMBERS[name](*map(_pure, arguments))))

    def _unit(self) -> str:
        """The longest run of units from here, such as `J/(kg*K)`. It is read ahead in a shorthand, a letter a token."""
        shape = "".join(self._kind(at) for at in range(self._at, min(len(self._tokens), self._at + 40)))
        power = r"(?:\^(?:-?n|\(-?n\)))?"
        run = rf"u{power}(?:[*/]?u{power})*"
        found = re.match(rf"(?:{run})(?:[*/]\({run}\){power}|[*/]?u{power})*", shape)
        start, self._at = self._at, self._at + (found.end() if found else 0)
        return " ".join(self._tokens[start : self._at]).replace("^ - ", "^-").replace("( - ", "(-").replace(" )", ")")

    def _kind(self, at: int) -> str:
        token = self._tokens[at]
        if re.fullmatch(NUMBER, token):
            return "n"
        if not re.fullmatch(_NAME, token):
            return token
        is_call = token in FUNCTIONS and self._tokens[at + 1 : at + 2] == ["("]
        return "u" if token not in self._inputs and not is_call and is_unit(token) else "?"

    def _peek(self) -> str:
        return self._tokens[self._at] if self._at < len(self._tokens) else ""

    def _take(self, *wanted: str) -> str | None:
        if (token := self._peek()) not in wanted:
            return None
        self._at += 1
        return token

    def _expect(self, wanted: str) -> None:
        if self._take(wanted) is None:
            raise CalculationError(f"“{self._peek()[:40]}” is out of place." if self._peek() else "A bracket is open.")


def _pure(value: Quantity) -> float:
    return float(value.to("").magnitude)


def _whole(number: float) -> int:
    if number != int(number) or not 0 <= number <= _MOST_FACTORIAL:
        raise ValueError
    return int(number)
