"""Finding a quotation in its source, whatever became of its case, spacing, emphasis and quotation marks."""

import re
import unicodedata

_ALIKE = str.maketrans("“”„«»‘’‚–—−‐‑", '"""""\'\'\'-----', "*_`\\\u00ad\u200b")
MARKER = re.compile(r" ?\[(\d{1,3}(?:, ?\d{1,3})*)\](?!\()")
"""A citation marker: [2] or [1, 3]."""


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_ALIKE).casefold().split())


def find_quote(quote: str, source: str) -> str | None:
    """The source's own words for `quote`, or None where it does not say that."""
    wanted = _letters(quote.strip())
    if not wanted:
        return None
    if quote.strip() in source:
        return quote.strip()
    pieces = [_letters(character) for character in source]
    at = "".join(pieces).find(wanted)
    if at < 0:
        return None
    places = [place for place, piece in enumerate(pieces) for _ in piece]
    return source[places[at] : places[at + len(wanted) - 1] + 1]


def _letters(text: str) -> str:
    return "".join(unicodedata.normalize("NFKD", text).translate(_ALIKE).casefold().split())
