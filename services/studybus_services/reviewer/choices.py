"""Which option a learner means."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from string import ascii_uppercase

from studybus.errors import Invalid
from studybus.text.quotes import fold
from studybus.text.typed import unhedged

_LETTER = re.compile(r"(?i:option |letter )?[(\[]?([A-Za-z])[)\].:]?")
LETTER_AND_TEXT = re.compile(r"[(\[]?([A-Za-z])[)\].:]\s+(.+)", re.DOTALL)
# The strictest first, since options may differ by case alone, as CO and Co do.
_LIKENESSES: tuple[Callable[[str], str], ...] = (
    str.strip,
    lambda text: " ".join(text.casefold().split()),
    fold,
    lambda text: fold(text).rstrip(".!。"),
    lambda text: re.sub(r"(?<=\d)\.0+\b| (?=%)", "", fold(text).rstrip(".!。")),
)


def chosen_index(choice: str, options: Sequence[str]) -> int:
    """A letter means a position, even where an option's text is that letter."""
    letters = ascii_uppercase[: len(options)]
    typed = unicodedata.normalize("NFKC", choice).strip()
    if (letter := _LETTER.fullmatch(typed)) and letter[1].upper() in letters:
        return letters.index(letter[1].upper())
    if len(matching := _matching(choice, options)) == 1:
        return matching[0]
    if (both := LETTER_AND_TEXT.fullmatch(typed)) and letters.find(both[1].upper()) in _matching(both[2], options):
        return letters.index(both[1].upper())
    if (letter := _LETTER.fullmatch(unhedged(typed))) and letter[1].upper() in letters:
        return letters.index(letter[1].upper())
    raise Invalid(
        f"“{choice[:80]}” is not one of the options. Give a letter from A to {letters[-1]}, or an option's text."
    )


def _matching(text: str, options: Sequence[str]) -> list[int]:
    for plain in _LIKENESSES:
        if matching := [index for index, option in enumerate(options) if plain(option) == plain(text)]:
            return matching
    return []
