"""Whether a written number is another one, rounded."""

import math
import re
from decimal import Decimal

from studybus.calculation.notation import NUMBER, plain_notation

_COARSEST = 0.05
"""How far a whole number that ends in zeros may be taken as rounded."""
_PLAIN_NUMBER = re.compile(rf"(?<![\d.^/])({NUMBER})(?![\d.]*\s*[/^]\s*[-(]?\d)")
"""A fraction or a power shows no rounding."""


def is_rounded(stated: float, exact: float, written: str, *, fewest_figures: int = 1) -> bool:
    """Whether `stated` is `exact` to the last digit that `written` shows. A half may be rounded either way.

    `written` may be in another scale, as "72k" and "305 cents" are.
    """
    if not exact or not (digits := digits_of(stated, written)):
        return False
    last, last_not_zero = (10.0 ** (math.floor(math.log10(abs(stated))) + 1 - n) for n in _figures(digits))
    room = max(last / 2, 0 if "." in digits else min(last_not_zero / 2, _COARSEST * abs(exact)))
    if fewest_figures > 1:
        room = min(room, 10.0 ** (math.floor(math.log10(abs(exact))) + 1 - fewest_figures) / 2)
    return abs(exact - stated) <= room * (1 + 1e-9)


def digits_of(stated: float, written: str) -> str:
    """The number in `written` that gives `stated`, or nothing."""
    plain = re.sub(r"(?<=\d),(?=\d)", ".", plain_notation(re.split("[=≈]", written)[-1]))
    wanted = f"{abs(stated):.11e}".partition("e")[0]
    found = (each for each in _PLAIN_NUMBER.findall(plain) if f"{float(each):.11e}".partition("e")[0] == wanted)
    return next(found, "") if stated and math.isfinite(stated) else ""


def _figures(digits: str) -> tuple[int, int]:
    """How many significant figures it shows, with and without the zeros at its end."""
    number = Decimal(digits)
    return len(number.as_tuple().digits), len(number.normalize().as_tuple().digits)
