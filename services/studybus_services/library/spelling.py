"""Which word of the material a misspelt or shortened word means."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from itertools import islice

from rapidfuzz.distance import OSA

from studybus.contracts.library import Passage
from studybus.text.grammar import is_past, is_verb
from studybus.text.plain import heading_of
from studybus.text.words import STOP_WORDS, query_terms, stem, terms, words
from studybus_services.library.index import Index

_MOST_WORDS, _MOST_SAID, _MOST_USES = 8, 30, 4
_JOTTED = 100
_SHORTEST, _LONG = 4, 9
_A_WORD = re.compile(r"(?=.*[aeiouy]).{3,}")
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
    known = (term for term in index.terms_from(word[0]) if len(term) >= (3 if word.startswith(term) else shortest))
    near = [(slips(term), term) for term in known]
    best = sorted((2 * count - min(len(term), len(word)), term) for count, term in near if count <= 2)[:5]
    return [at for _, term in best for at in index.postings(term)[0][:4].tolist()]


def meant(word: str, passages: Collection[Passage], *, is_english: Callable[[str], bool]) -> str | None:
    """An English word was meant as it stands, unless the material clips it or spells it the other country's way."""
    known = Counter(each for passage in passages for each in words(f"{passage.section or ''} {passage.text}"))
    if word in known:
        return None
    is_word = is_english(word) or is_english(word.removesuffix("s"))
    fitting = [
        each
        for each, _ in known.most_common()
        if (len(word) > _SHORTEST and _BRITISH.sub("", each) == _BRITISH.sub("", word))
        or (not is_word and (_is_slip(word, each) or _is_slip(word, f"{each}s") or each.startswith(word)))
        or (
            2 < len(each) < len(word) - 1
            and word.startswith(each)
            and _is_clipped(each, passages)
            and not is_english(each)
        )
    ]
    return min(
        (each for each in fitting if each not in STOP_WORDS), key=lambda each: OSA.distance(word, each), default=None
    )


def initials(index: Index, text: str) -> dict[str, list[int]]:
    """Phrases of `text` that the material may have only as initials, each with a few passages to look in."""
    found, said = {}, words(text)[:_MOST_SAID]
    for run in (said[at : at + size] for size in (4, 3, 2, 1) for at in range(len(said) - size + 1)):
        # Initials are not shortened again: "RL circuit" is not "RC".
        own = [run[0], *(word for word in run[1:-1] if word != "of"), run[-1]]
        is_spelt_out = "".join(run).isalpha() and (len(run) == 1 or all(map(_A_WORD.fullmatch, own)))
        is_a_name = STOP_WORDS.isdisjoint(own) and (len(run) == 1 or not (is_verb(run[-1]) or is_past(run[-1])))
        if is_spelt_out and is_a_name and len(letters := _letters(run)) < 5:
            # "H.M." is indexed letter by letter.
            wanted = terms(letters if run[1:] else " ".join(letters))
            if wanted and (holders := index.holding(wanted)).any() and not index.holding(terms(" ".join(run))).any():
                found[" ".join(run)] = holders.nonzero()[0][:4].tolist()
    return dict(islice(found.items(), _MOST_WORDS))


def abbreviated(phrase: str, passages: Collection[Passage]) -> str | None:
    """As "EEG" stands for a phrase, or "E.E.G." for "eeg"."""
    letters = _letters(run := phrase.split())
    spelt = re.compile(rf"(?i)\b{letters}\b" if run[1:] else rf"(?i)(?<![\w.]){'[.] ?'.join(letters)}\b[.]?")
    # Where the material spells the initials out itself, they stand for nothing else.
    given = re.compile(rf"(?i)\b{letters} ?[(=:] ?({letters[0]}[a-z]+)")
    others = {x.lower() for passage in passages for x in given.findall(passage.text)} - STOP_WORDS
    if run[1:] and any(x[:3] != run[0][:3] for x in others):
        return None
    # Neither a Roman numeral nor a phrase that holds initials is a name and its short form.
    capitals = re.compile(rf"\b(?:{'|'.join(map(str.upper, run))})\b")
    if run[1:] and (set(letters) <= set("ivx") or any(capitals.search(passage.text) for passage in passages)):
        return None
    found = (each for passage in passages for each in spelt.findall(f"{passage.section or ''} {passage.text}"))
    return next((str(each) for each in found if (each[-1] if len(run) > 2 else each).isupper()), None)


def uses_of(short: str, passages: Collection[Passage]) -> list[str]:
    """A few lines that hold it, each after its heading."""
    lines = (f"{heading_of(x.section)}. {line}" for x in passages for line in x.text.splitlines())
    return list(islice((line for line in lines if short.casefold() in words(line)), _MOST_USES))


def fits(typed: str, short: str, passages: Collection[Passage], cosines: Collection[float] | None) -> bool:
    """Letters fit by chance, and two most often. `cosines` are from what was typed to the `uses_of` the short form."""
    if cosines is not None:
        return max(cosines, default=0) >= (0.3 if len(short) < 3 else 0.2)
    is_near = any(not set(terms(typed)).isdisjoint(terms(passage.text)) for passage in passages)
    return is_near or (len(short) > 2 and _is_clipped(short.casefold(), passages))


def _letters(run: list[str]) -> str:
    return "".join(word[0] for word in run) if run[1:] else run[0]


def _is_clipped(word: str, passages: Collection[Passage]) -> bool:
    """Words are cut short in jotted lines, which end with no full stop but their own. In prose they are other words."""
    lines = (line.strip() for passage in passages for line in passage.text.splitlines() if word in words(line))
    ends = re.compile(rf"(?<!\b{re.escape(word)})\.$|[?!]$|(?:\w+\W+){{4}}\w+\.$", re.IGNORECASE)
    return any(len(line) < _JOTTED and not ends.search(line) for line in lines)


def _is_slip(word: str, known: str) -> bool:
    """The opening must agree, since a prefix turns a term into its opposite: micro and macro, hypo and hyper."""
    slips = OSA.distance(word, known, score_cutoff=2)
    if slips == 1:
        return len(known) > _SHORTEST and (
            word[:2] == known[:2] or sorted(word) == sorted(known) or len(word) != len(known)
        )
    return slips == 2 and len(word) >= _LONG and word[:4] == known[:4] and word[-2:] == known[-2:]
