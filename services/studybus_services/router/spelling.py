"""Mending slips in the words that say what is wanted: "expalin", "sumarize", "quizz"."""

import re
from collections.abc import Collection, Iterable

_WORD = re.compile(r"[A-Za-z]{4,20}")
_BEFORE_TOPIC = re.compile(r"\b(?:on|about|of|the)\s+$", re.IGNORECASE)
_LONG = 7
"""A shorter word is one letter away from too many real ones: plan, plant; test, text."""


class Speller:
    def __init__(self, wanted: Iterable[str], known: Collection[str]) -> None:
        self._known = known
        self._slips = {slip: word for word in wanted if len(word) >= 4 for slip in _slips(word)}

    def mend(self, text: str) -> str:
        return _WORD.sub(self._mended, text)

    def _mended(self, match: re.Match[str]) -> str:
        word = match[0].lower()
        if word in self._known or _BEFORE_TOPIC.search(match.string[max(0, match.start() - 8) : match.start()]):
            return match[0]
        blurred = (f"{word[:at]}?{word[at + 1 :]}" for at in range(1, len(word) - 1))
        return next((self._slips[slip] for slip in (word, *blurred) if slip in self._slips), match[0])


def _slips(word: str) -> Iterable[str]:
    for at in range(1, len(word)):
        yield word[:at] + word[at] + word[at:]
        yield word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :]
        if len(word) >= _LONG and at < len(word) - 1:
            yield word[:at] + word[at + 1 :]
            yield f"{word[:at]}?{word[at + 1 :]}"
            yield f"{word[:at]}?{word[at:]}"
