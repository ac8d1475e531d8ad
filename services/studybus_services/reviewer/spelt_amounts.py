"""An amount that is written in words, put into figures."""

import math
import re

from studybus.text.numbers import CARDINALS, ORDINALS, SCALES, SPELT

_DIGITS = {word: str(value) for word, value in CARDINALS.items() if value < 10} | {"oh": "0", "nought": "0"}
_SCALE = rf"(?:{'|'.join(SCALES)})\b"
_WHOLE = re.compile(rf"(?ai)\b(?:{SPELT}|(?<!half )a(?= {_SCALE}))(?:[ -]{_SCALE}(?:,? (?:and )?{SPELT})?)*")
_DECIMALS = re.compile(rf"(?ai)\b(?:oh |nought )?point((?: (?:{'|'.join(_DIGITS)})\b)+)")
FRACTIONS = ["quarter", *(word for word, value in ORDINALS.items() if value > 2)] + [
    f"{word.replace('ty', 'tie')}th" for word in (*CARDINALS, *SCALES)
]
_NOT_READ = re.compile(rf"(?i)(?<![a-z^\d-])-?\d|\b(?:{'|'.join(FRACTIONS)}|halve|dozen)s?\b")
"""Beside figures, other than a unit's power, a word is not the amount. And "two thirds" must not be marked as two."""
_HALF = re.compile(r"(?i)\b(?:1[ -]|a )?half(?: an?)?\b")
_PARTS = {"a half": "five", "a quarter": "two five", "three quarters": "seven five"}
_MIXED = re.compile(rf"(?ai)\b({SPELT}|(?<![.,/^])\d+) and ({'|'.join(_PARTS)})\b(?! of)")
_MINUS = re.compile(r"(?i)\b(?:minus|negative) (?=[$€£]?\.?\d)")
_SCALED = re.compile(rf"(?ai)(?<=\d) ({_SCALE})")
_WITH_CENTS = re.compile(r"(?i)(\d+) (dollar|buck|euro|pound)s?,? (?:and )?(\d\d?)(?: cents?| pence|\W*$)")


def in_figures(text: str) -> str:
    """Words that it cannot read stay as they are."""
    text = _MIXED.sub(_mixed, re.sub(r"(?<=\d)-?ish\b", "", text))
    if not _NOT_READ.search(text):
        text = _DECIMALS.sub(lambda found: "." + "".join(_DIGITS[each] for each in found[1].lower().split()), text)
        text = _HALF.sub(".5", re.sub(r"(?<=\d) (?=\.\d)", "", _WHOLE.sub(_whole, text)))
    text = _SCALED.sub(lambda found: f"e{math.log10(SCALES[found[1].lower()]):.0f}", _MINUS.sub("-", text))
    return _WITH_CENTS.sub(lambda found: f"{found[1]}.{found[3]:0>2} {found[2]}s", text)


def _mixed(found: re.Match[str]) -> str:
    """Words stay words, as more of the number may stand before them."""
    decimals = _PARTS[found[2].lower()]
    if found[1].isdigit():
        return f"{found[1]}.{''.join(map(_DIGITS.__getitem__, decimals.split()))}"
    return f"{found[1]} point {decimals}"


def _whole(spelt: re.Match[str]) -> str:
    """A scale multiplies all that stands before it and is smaller."""
    parts: list[int] = []
    for word in re.findall(r"\w+", spelt[0].lower()):
        if scale := SCALES.get(word):
            parts = [*(each for each in parts if each > scale), scale * sum(each for each in parts if each < scale)]
        elif word != "and":
            parts.append(CARDINALS.get(word, 1))
    return str(sum(parts))
