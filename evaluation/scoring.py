"""Comparing texts. Nothing here comes from the product, so a change there cannot move the yardstick."""

import re
import unicodedata
from collections import Counter
from collections.abc import Set
from itertools import pairwise

OPENING_WORDS = 80
_DEFINITION_WORDS = 5
_EMPHASIS = str.maketrans("", "", "*_`\\")


def folded(text: str) -> str:
    """Case, spacing and Markdown's emphasis make no difference."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_EMPHASIS).casefold().split())


def opening(reply: str, words: int) -> str:
    return " ".join(folded(reply).split(" ")[:words])


def opens_with_answer(reply: str, answers: list[str]) -> bool:
    return any(folded(answer) in opening(reply, OPENING_WORDS) for answer in answers)


def headword(term: str) -> str:
    """A term without its parentheses, article and plural s."""
    bare = folded(re.sub(r"\([^)]*\)", "", term)).strip(". ")
    first, _, rest = bare.partition(" ")
    return (rest if rest and first in ("a", "an", "the") else bare).removesuffix("s")


def term_tested(stem: str, key: str, headwords: Set[str]) -> str | None:
    """The key itself or, where the key is long enough to be a definition, the longest term in the stem."""
    if headword(key) in headwords:
        return headword(key)
    if len(key.split()) < _DEFINITION_WORDS:
        return None
    return max((term for term in sorted(headwords) if term in folded(stem)), key=len, default=None)


def rouge_2(text: str, reference: str) -> float:
    """F1 over pairs of adjacent words, lower-cased, with no stemming."""
    ours, theirs = (Counter(pairwise(re.findall(r"\w+", each.lower()))) for each in (text, reference))
    shared = (ours & theirs).total()
    return shared and 2 * shared / (ours.total() + theirs.total())
