"""Whether a claim's numbers stand in its evidence, however they are written."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from studybus.contracts.artifacts import Issue
from studybus.text.numbers import CARDINALS, ORDINALS, SCALES
from studybus.text.words import words

_NUMBER = re.compile(r"\d{1,3}(?:[ ,.]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)?")
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹]+")
_SHORT_FRACTION = re.compile(r"\\[dt]?frac ?(\d) ?(\d)")
_BRACED_POINT = re.compile(r"(?<=\d)(?:[{}]|\\text)*\.(?:[{}]|\\text)*(?=\d)")
"""LaTeX that was converted from MathML has braces anywhere, as in 1.{72}."""
_EXPONENT = re.compile(r"(?<=\d)[eE]([-+−]?\d{1,3})\b")
_LABEL = re.compile(r"^\W*[^\W\d]+ \d{1,2}[*_]*(?::|\.[*_]| [–—-] )")
# Subscripts, and the powers of a symbol or a unit, name things. They are no amounts.
_INDEX = re.compile(r"_\{[^{}]{1,12}\}|(?<=[^\W\d_])_?\d(?![\d.,]\d|\d)|[₀-₉]+|(?<=[^\d\s])\^\{?-?\d\}?(?!\d)")


def has_figures(text: str) -> bool:
    return bool(_written(text))


def missing_figures(claim: str, evidence: str) -> list[str]:
    """The numbers of `claim` that `evidence` lacks. A label such as "Step 2:" counts nothing."""
    amounts, counts = _amounts(claim), _counted(claim)
    if not amounts and not counts:
        return []
    known = _values(evidence) | _spelled(evidence)
    known |= {Decimal(part) for figure in _written(evidence) if " " in figure for part in re.findall(r"\d+", figure)}
    missing = [figure for figure in amounts if not any(_is_known(each, known) for each in _readings(figure))]
    # A count in words may be the writer's own tally of a list, so it fails only against another count of that thing.
    counted = {thing for _, thing in _counted(evidence)}
    missing += [count for count, thing in counts if thing in counted and CARDINALS[count] not in known]
    return list(dict.fromkeys(missing))


def changed_figures(claim: str, evidence: str, given: str) -> list[str]:
    """As `missing_figures`, but a number that the writer was `given` may stand beside the evidence's own.

    It may not stand in their place, as when a reply agrees with the learner's wrong date.
    """
    missing = missing_figures(claim, evidence)
    if not missing or (set(_amounts(claim)) <= set(missing) and _amounts(evidence)):
        return missing
    ungiven = missing_figures(claim, f"{evidence}\n{given}")
    return [figure for figure in missing if figure in ungiven]


def shows_arithmetic(claim: str) -> bool:
    """Whether two numbers or more are said to equal another."""
    sides = [len(_amounts(re.sub(r"\b10\^\{?-?\d+", "", side))) for side in re.split(r"[=≈]|\\approx", claim)]
    return any(left > 1 and right for left, right in pairwise(sides))


def _is_known(value: Decimal, known: set[Decimal]) -> bool:
    """A decimal may be rounded."""
    if value in known:
        return True
    half = Decimal(5).scaleb(int(value.as_tuple().exponent) - 1)
    return any(each % 1 and abs(each - value) <= min(half, value / 20) for each in known if each < 10**9)


def _values(text: str) -> set[Decimal]:
    return {value for figure in _written(text) for value in _readings(figure)}


def _amounts(text: str) -> list[str]:
    return _written(_INDEX.sub("", _spelt_out(_LABEL.sub("", text))))


def _spelt_out(text: str) -> str:
    """Powers of ten and fractions in one notation, so that each holds the same numbers."""
    text = _SHORT_FRACTION.sub(r"\1/\2 ", _SUPERSCRIPT.sub(_raised, text))
    return _EXPONENT.sub(r" × 10^\1", _BRACED_POINT.sub(".", text))


def _raised(power: re.Match[str]) -> str:
    return f"^{unicodedata.normalize('NFKC', power[0])}"


def _written(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", _spelt_out(text))
    return _NUMBER.findall(plain.replace("{,}", ",").replace("\\,", " "))


def _readings(figure: str) -> set[Decimal]:
    """A comma or a point may group thousands or begin the decimals, depending on the language."""
    readings = set()
    for grouping, point in (",.", ".,"):
        if re.fullmatch(rf"(?:\d+|[1-9]\d{{0,2}}(?:[ {grouping}]\d{{3}})+)(?:[{point}]\d+)?", figure):
            readings.add(Decimal(figure.replace(" ", "").replace(grouping, "").replace(point, ".")))
    return readings or {Decimal(part) for part in re.findall(r"\d+", figure)}


def _spelled(text: str) -> set[Decimal]:
    """Each number in words, and each leading part of one: "two hundred and six" gives 2, 200 and 206."""
    values, whole, group = set[Decimal](), Decimal(0), Decimal(0)
    for word in re.findall(r"\d{1,9}(?:\.\d{1,9})?|[^\W\d]+|[^\s-]", text.casefold()):
        if (scale := SCALES.get(word)) and group < 10**9:
            values.add(Decimal(scale))
            group = (group or Decimal(1)) * scale
            if scale > 100:
                whole, group = whole + group, Decimal(0)
        elif word[0].isdecimal():
            whole, group = Decimal(0), Decimal(word)
        elif (value := CARDINALS.get(word, ORDINALS.get(word))) is not None:
            values.add(Decimal(value))
            group = group + value if group % (10 if value < 10 else 100) == 0 else Decimal(value)
        else:
            whole, group = (whole, group) if word == "and" else (Decimal(0), Decimal(0))
            continue
        values.add(whole + group)
    return values


def _counted(text: str) -> list[tuple[str, str]]:
    found = words(text)
    pairs = zip(found, found[1:], strict=False)  # noqa: RUF007
    return [(count, thing) for count, thing in pairs if CARDINALS.get(count, 0) > 1 and len(thing) > 3]


def number_fault(missing: Sequence[str], quote: str) -> Issue:
    message = f"The source does not give this number: {', '.join(missing[:5])}."
    return Issue(type="wrong_number", message=message, quote=quote)
