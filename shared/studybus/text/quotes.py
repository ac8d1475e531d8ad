"""Finding a quotation in its source, whatever became of its case, spacing, emphasis and quotation marks."""

import re
import unicodedata
from collections.abc import Callable

from studybus.text.sentences import verbatim_spans

_ALIKE = str.maketrans("“”„«»‘’‚–—−‐‑", '"""""\'\'\'-----', "*_`\\\u00ad\u200b")
MARKER = re.compile(r" ?\[(\d{1,3}(?:, ?\d{1,3})*)\](?!\()")
"""A citation marker: [2] or [1, 3]."""
UNSUPPORTED_MARK = "[⚠ unsupported]"
"""The critic puts this after each sentence that failed its check."""
ANALOGY_MARK = "[analogy]"
EXAMPLE_MARK = "[invented example]"
GENERAL_MARK = "[general knowledge]"


def replace_markers(text: str, replacement: Callable[[list[int]], str | None]) -> str:
    """Swaps each marker, with the space before it, for `replacement` of its numbers; None keeps it.

    An index in code or maths is no marker, and neither is an interval such as [0, 1].
    """
    verbatim = verbatim_spans(text)

    def swap(marker: re.Match[str]) -> str:
        numbers = [int(number) for number in marker[1].split(",")]
        if 0 in numbers or any(start <= marker.start(1) < end for start, end in verbatim):
            return marker[0]
        swapped = replacement(numbers)
        return marker[0] if swapped is None else swapped

    return MARKER.sub(swap, text)


def without_markers(text: str) -> str:
    return replace_markers(text, lambda _numbers: "")


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_ALIKE).casefold().split())


def find_quote(quote: str, source: str) -> str | None:
    """The source's own words for `quote`, or None where it does not say that."""
    wanted = letters_of(quote.strip())
    if not wanted:
        return None
    if quote.strip() in source:
        return quote.strip()
    if wanted not in letters_of(source):
        return None
    pieces = [letters_of(character) for character in source]
    at = "".join(pieces).find(wanted)
    if at < 0:
        return None
    places = [place for place, piece in enumerate(pieces) for _ in piece]
    return source[places[at] : places[at + len(wanted) - 1] + 1]


def letters_of(text: str) -> str:
    return "".join(unicodedata.normalize("NFKD", text).translate(_ALIKE).casefold().split())
