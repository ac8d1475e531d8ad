"""Words as search compares them, in any script."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[{_UNSPACED}]+|(?:(?![{_UNSPACED}])[^\W_]|[\u0900-\u0963\u0966-\u0dff])+")
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670]")

STOP_WORDS = frozenset(
    """a about above after again all also am an and any are as at be because been before being below between both but
    by can could did do does doing down during each few for from further had has have having he her here hers him his
    how i if in into is it its itself just may me might more most must my no nor not of off on once only or other our
    out over own s same shall she should so some such t than that the their them then there these they this those
    through to too under until up upon us very was we were what when where which while who whom whose why will with
    would you your""".split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    """Words without case or accents. A script written without spaces gives overlapping pairs of characters."""
    folded = text.casefold()
    if not folded.isascii():
        folded = unicodedata.normalize("NFKC", _ACCENTS.sub("", unicodedata.normalize("NFKD", folded)))
    found = []
    for token in _TOKEN.findall(folded):
        if len(token) > 1 and _UNSPACED_CHARACTER.match(token):
            found += [token[at : at + 2] for at in range(len(token) - 1)]
        else:
            found.append(token)
    return found


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    # A stemmer is not safe across threads, and the cache makes a new one rare.
    language = "arabic" if "\u0600" <= word[0] <= "\u06ff" else "russian" if "а" <= word[0] <= "я" else "english"
    return str(Stemmer.Stemmer(language, 0).stemWord(word))


def count_words(text: str) -> int:
    """Length as a reader feels it: two characters of an unspaced script count as a word."""
    return len(text.split()) + (0 if text.isascii() else len(_UNSPACED_CHARACTER.findall(text)) // 2)


def estimate_tokens(text: str) -> int:
    """On the high side for the usual tokenizers, so that a prompt fitted with it does fit."""
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return (len(text) - beyond_ascii) * 3 // 10 + beyond_ascii * 3 // 2 + 1
