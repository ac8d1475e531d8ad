"""Which word of the material a misspelt or shortened word means."""

import re
from collections import Counter
from collections.abc import Callable, Collection

from rapidfuzz.distance import OSA

from studybus.contracts.library import Passage
from studybus.text.words import query_terms, stem, words
from studybus_services.library.index import Index

_MOST_WORDS = 8
_JOTTED = 100
_SHORTEST, _LONG = 4, 9
_BRITISH = re.compile(r"(?<=\w\wo)u(?=r)|[ao](?=e)|(?<=\w{3}[iy])[sz](?=e|ing|ation)|(?<=[bt])(?:re|er)(?=s?$)")


def unknown_words(index: Index, text: str) -> list[str]:
    lacking = {term for term in query_terms(text) if not len(index.postings(term)[0])}
    # A stem drops "-er" and keeps "-or", so it hides the one written for the other.
    endings = ((word, re.sub(r"(?<=\w{4})er(s?)$", r"or\1", word)) for word in words(text))
    lacking |= {stem(word) for word, other in endings if other != word and len(index.postings(stem(other))[0])}
    unknown = (word for word in words(text) if len(word) >= _SHORTEST and word.isalpha() and stem(word) in lacking)
    return list(dict.fromkeys(unknown))[:_MOST_WORDS]


def likely_holders(index: Index, word: str) -> list[int]:
    """A few passages in which to look for the word that was meant. The index has only stems."""

    def slips(term: str) -> int:
        return min(OSA.distance(term[: len(word)], word[: len(term) + more], score_cutoff=2) for more in (-1, 0, 1))

    shortest = min(max(3, len(word) // 2), _SHORTEST + 1)
    near = [(slips(term), term) for term in index.terms_from(word[0]) if len(term) >= shortest]
    best = sorted((2 * count - min(len(term), len(word)), term) for count, term in near if count <= 2)[:5]
    return [at for _, term in best for at in index.postings(term)[0][:4].tolist()]


def meant(word: str, passages: Collection[Passage], *, is_english: Callable[[str], bool]) -> str | None:
    """An English word was meant as it stands, unless the material clips it or spells it the other country's way."""
    known = Counter(each for passage in passages for each in words(f"{passage.section or ''} {passage.text}"))
    if word in known:
        return None
    fitting = [
        each
        for each, _ in known.most_common()
        if (len(word) > _SHORTEST and _BRITISH.sub("", each) == _BRITISH.sub("", word))
        or (not is_english(word) and (_is_slip(word, each) or _is_slip(word, f"{each}s") or each.startswith(word)))
        or (len(each) > _SHORTEST and word.startswith(each) and _is_clipped(each, passages) and not is_english(each))
    ]
    return min(fitting, key=lambda each: OSA.distance(word, each), default=None)


def _is_clipped(word: str, passages: Collection[Passage]) -> bool:
    """Words are cut short in jotted lines, which end with no full stop. In prose a shorter word is another word."""
    lines = (line.strip() for passage in passages for line in passage.text.splitlines() if word in words(line))
    return any(len(line) < _JOTTED and not line.endswith((".", "?", "!")) for line in lines)


def _is_slip(word: str, known: str) -> bool:
    """The opening must agree, since a prefix turns a term into its opposite: micro and macro, hypo and hyper."""
    slips = OSA.distance(word, known, score_cutoff=2)
    if slips == 1:
        return len(known) > _SHORTEST and (
            word[:2] == known[:2] or sorted(word) == sorted(known) or len(word) != len(known)
        )
    return slips == 2 and len(word) >= _LONG and word[:4] == known[:4] and word[-2:] == known[-2:]
