"""What lets a learner pick or drop an option without knowing the subject."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from studybus.text import grammar
from studybus.text.words import terms

ROOT_LETTERS = 6
_OPENING_ENDS = re.compile(r",| (?:of|that|which|who|in|for|by|with|to|at|during|about|we) ")


def echoed(words: frozenset[str], clues: frozenset[str]) -> frozenset[str]:
    """The clues that an option's words repeat, with another ending or behind a prefix."""
    return frozenset(clue for clue in clues for word in words if _echoes(word, clue))


def has_odd_name(options: Sequence[str]) -> bool:
    """Whether they differ in number, or all but one share a word, so that the one looks like filler or the key."""
    shared = Counter(word for option in options for word in _words(option))
    return len(set(map(grammar.is_plural, options))) > 1 or len(options) - 1 in shared.values()


def has_odd_meaning(options: Sequence[str]) -> bool:
    """Whether all but one describe the same sort of thing."""
    return len(options) - 1 in Counter(map(_sort, options)).values()


def _echoes(word: str, clue: str) -> bool:
    return word[:ROOT_LETTERS] == clue[:ROOT_LETTERS] or (len(clue) >= ROOT_LETTERS and word.endswith(clue))


@lru_cache(maxsize=2000)
def _words(option: str) -> frozenset[str]:
    return frozenset(terms(option)) - grammar.FOREIGN_ARTICLES


@lru_cache(maxsize=2000)
def _sort(meaning: str) -> str:
    return grammar.singular(grammar.head_word(_OPENING_ENDS.split(meaning)[0]).lower())
