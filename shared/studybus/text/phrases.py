"""What the grammars of learners' messages share: patterns, amounts and clauses."""

import re
from collections.abc import Iterator, Sequence

from studybus.text.numbers import SPELT, whole_number

Span = tuple[int, int]
NUMBER = rf"(?:\d{{1,6}}(?:[.,]\d\d?)?|{SPELT}|(?:a )?couple(?: of)?\b)"
_BREAK = re.compile(r"(?i)[.:;!?](?=\s|$)|\n|,(?!\d)|\b(?:and|but|so|because)\b|(?=\b(?:except|apart from)\b)")


def phrase(source: str) -> re.Pattern[str]:
    """Ignores case. An apostrophe is of either kind or none, and a space is a short run, so that no search is slow."""
    spaced = source.replace("[- ]", r"[-\s]").replace(" ?", r"\s?").replace(" ", r"\s{1,3}")
    return re.compile(spaced.replace("'", r"[\x27’]?"), re.IGNORECASE)


def number(typed: str) -> float:
    """The value of a match of NUMBER, or of "a" or "an"."""
    value = float(typed.replace(",", ".")) if typed[0].isdigit() else whole_number(typed)
    return value if value is not None else 2 if "couple" in typed.lower() else 1


def clauses(text: str, whole: Sequence[Span] = ()) -> Iterator[Span]:
    """No clause ends within a span of `whole`, nor at a colon beside one, as in "Biology: 3 May"."""
    start = 0
    for gap in _BREAK.finditer(text):
        reach = 3 if gap[0] == ":" else 0
        if not any(first - reach < gap.start() < last + reach for first, last in whole):
            yield start, gap.start()
            start = gap.end()
    yield start, len(text)


def blanked(text: str, *spans: Span) -> str:
    """With # for what has been read, so that the rest keeps its place."""
    for start, end in spans:
        text = f"{text[:start]}{'#' * (end - start)}{text[end:]}"
    return text
