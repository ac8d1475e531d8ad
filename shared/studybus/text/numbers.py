"""English numbers in words."""

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"

CARDINALS = {word: value for value, word in enumerate(_UNITS.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SPELT = rf"(?:(?:{'|'.join(_TENS.split())})(?:[- ](?:{'|'.join(_UNITS.split()[1:10])}))?|{'|'.join(_UNITS.split())})\b"
"""A pattern, without groups, for zero to ninety-nine in words."""


def whole_number(text: str) -> int | None:
    """The value of "12", "twelve", "twenty-one" or "third"."""
    if text.isdecimal():
        return int(text) if len(text) < 20 else None
    match [CARDINALS.get(word, ORDINALS.get(word)) for word in text.casefold().replace("-", " ").split()]:
        case [value]:
            return value
        case [int(tens), int(units)] if tens >= 20 and 0 < units < 10:
            return tens + units
    return None
