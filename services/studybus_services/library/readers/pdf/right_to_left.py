"""Arabic and Hebrew, which a PDF draws by place and not in the order that they are read."""

import re
from itertools import groupby

RIGHT_TO_LEFT = re.compile(r"[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LATIN = re.compile(r"[A-Za-z]")
_MIRRORED = str.maketrans("()[]", ")(][")


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and RIGHT_TO_LEFT.search(text) is not None


def is_right_to_left(text: str) -> bool:
    return len(RIGHT_TO_LEFT.findall(text)) > len(_LATIN.findall(text))


def in_reading_order(words: list[str]) -> list[str]:
    """Takes a line's words from right to left, and turns each left-to-right phrase among them back."""
    ordered: list[str] = []
    for is_latin, group in groupby(words, lambda word: bool(_LATIN.search(word)) and not RIGHT_TO_LEFT.search(word)):
        ordered += list(group)[:: -1 if is_latin else 1]
    return [_with_brackets_outside(word) for word in ordered]


def _with_brackets_outside(word: str) -> str:
    """Some writers store a bracket by its shape, which is the mirror of its meaning."""
    closes_first = word[0] in ")]" and any(character.isalnum() for character in word)
    opens_last = len(word) > 1 and word.rstrip(".,:;،")[-1:] in ("(", "[")
    return word.translate(_MIRRORED) if closes_first or opens_last else word
