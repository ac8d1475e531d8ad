"""Whether a claim's numbers stand in its evidence, however they are written."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from studybus.contracts.artifacts import Issue
from studybus.text.words import words

_NUMBER = re.compile(r"\d{1,3}(?:[ ,.]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)?")
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹]+")
_LABEL = re.compile(r"^\W*[^\W\d]+ \d{1,2}[*_]*(?::|\.[*_]| [–—-] )")
_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_COUNTS = {word: value for value, word in enumerate(_UNITS.split())} | {
    word: value * 10 for value, word in enumerate(_TENS.split(), 2)
}
_SPELLED = _COUNTS | {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"hundred": 100}


def has_figures(text: str) -> bool:
    return bool(_written(text))


def missing_figures(claim: str, evidence: str) -> list[str]:
    """The numbers of `claim` that `evidence` lacks. A label such as "Step 2:" counts nothing."""
    known = {value for figure in _written(evidence) for value in _readings(figure)} | _spelled(evidence)
    known |= {Decimal(part) for figure in _written(evidence) if " " in figure for part in re.findall(r"\d+", figure)}
    missing = [figure for figure in _written(_LABEL.sub("", claim)) if not _readings(figure) & known]
    # A count in words may be the writer's own tally of a list, so it fails only against another count of that thing.
    counted = {thing for _, thing in _counted(evidence)}
    missing += [count for count, thing in _counted(claim) if thing in counted and _COUNTS[count] not in known]
    return list(dict.fromkeys(missing))


def _written(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", _SUPERSCRIPT.sub(r"^\g<0>", text))
    return _NUMBER.findall(plain.replace("{,}", ",").replace("\\,", " "))


def _readings(figure: str) -> set[Decimal]:
    """A comma or a point may group thousands or begin the decimals, depending on the language."""
    readings = set()
    for grouping, point in (",.", ".,"):
        if re.fullmatch(rf"(?:\d+|[1-9]\d{{0,2}}(?:[ {grouping}]\d{{3}})+)(?:[{point}]\d+)?", figure):
            readings.add(Decimal(figure.replace(" ", "").replace(grouping, "").replace(point, ".")))
    return readings or {Decimal(part) for part in re.findall(r"\d+", figure)}


def _spelled(text: str) -> set[Decimal]:
    values, before = set(), 0
    for word in words(text):
        value = _SPELLED.get(word)
        if value is not None:
            values.add(Decimal(value))
            if before >= 20 and value < 10:
                values.add(Decimal(before + value))
        before = value or 0
    return values


def _counted(text: str) -> list[tuple[str, str]]:
    found = words(text)
    pairs = zip(found, found[1:], strict=False)  # noqa: RUF007
    return [(count, thing) for count, thing in pairs if _COUNTS.get(count, 0) > 1 and len(thing) > 3]


def number_fault(missing: Sequence[str], quote: str) -> Issue:
    message = f"The source does not give this number: {', '.join(missing[:5])}."
    return Issue(type="wrong_number", message=message, quote=quote)
