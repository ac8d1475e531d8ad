"""Wrong options that are of the key's kind, fit the sentence, and are surely wrong."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from studybus.text import grammar
from studybus.text.words import terms
from studybus_services.quiz.extraction.glossary import Term
from studybus_services.quiz.extraction.relations import Relations
from studybus_services.quiz.extraction.statements import capitalised
from studybus_services.quiz.extraction.stems import GAP, Stem, description

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SHORTLIST = 7


@dataclass(frozen=True)
class Options:
    key: str
    wrong: tuple[str, ...]
    appeal: float
    """How tempting the wrong ones are, on average: about 1 for terms that the text sets side by side."""


@dataclass(frozen=True)
class _Rival:
    term: Term
    text: str
    appeal: float


class OptionFinder:
    def __init__(self, pool: Sequence[Term], vectors: "NDArray[np.float32] | None", relations: Relations) -> None:
        self._pool = {term: row for row, term in enumerate(pool)}
        self._similarity = None if vectors is None else vectors @ vectors.T
        self._relations = relations
        self._rivals = cache(self._rank_rivals)

    def find(self, stem: Stem, *, gentle: bool) -> Options | None:
        """`gentle` passes over the very closest rival, where there are enough."""
        key = _written(stem, stem.term)
        rivals: list[_Rival] = []
        for term, appeal in self._rivals(stem.term):
            text = _written(stem, term)
            if text and _is_surely_wrong(stem, term, self._relations):
                rivals.append(_Rival(term, text, appeal + 0.3 * (_echoes(stem, key) and _echoes(stem, text))))
            if len(rivals) == 2 * SHORTLIST:
                break
        rivals.sort(key=lambda rival: -rival.appeal)
        rivals = rivals[gentle and len(rivals) > SHORTLIST :][:SHORTLIST]
        trios = [trio for trio in itertools.combinations(rivals, 3) if self._is_fair(stem, key, trio)] if key else []
        if not trios:
            return None
        best = max(trios, key=lambda trio: _appeal(trio) - _length_cue(key, trio))
        return Options(key, tuple(rival.text for rival in best), _appeal(best) - _length_cue(key, best))

    def _rank_rivals(self, key: Term) -> list[tuple[Term, float]]:
        alike = [term for term in self._pool if term.kind == key.kind and term.english == key.english]
        ranked = sorted(((term, self._likeness(key, term)) for term in alike), key=lambda pair: -pair[1])
        return [(term, appeal) for term, appeal in ranked[:60] if not self._relations.overlap(key, term)]

    def _likeness(self, key: Term, other: Term) -> float:
        if self._similarity is not None and key.english:
            meaning = min(float(self._similarity[self._pool[key], self._pool[other]]), 0.65)
        else:
            meaning = 0.2 + 0.2 * (key.name[-3:] == other.name[-3:])
        here, there = _home(key), _home(other)
        nearness = 1 / (1 + abs(here[1] - there[1]) / 3) if here[0] == there[0] else -0.5
        return (
            meaning
            + 0.35 * self._relations.are_siblings(key, other)
            + 0.2 * (grammar.head_word(" ".join(key.key)) == grammar.head_word(" ".join(other.key)))
            + 0.25 * (_is_event(key) == _is_event(other))
            + 0.15 * (key.takes_article == other.takes_article)
            + 0.15 * nearness
            + 0.1 * min(other.weight, 3.5)
            + 0.05 * ((len(key.key) == 1) == (len(other.key) == 1))
            - 0.4 * (_is_symbol(key) != _is_symbol(other))
            - 0.55
        )

    def _is_fair(self, stem: Stem, key: str, trio: Sequence[_Rival]) -> bool:
        texts = [rival.text for rival in trio]
        if len({frozenset(terms(text)) for text in (key, *texts)}) < 4:
            return False
        if any(one.term in self._relations.synonyms(other.term) for one, other in itertools.combinations(trio, 2)):
            return False
        if _echoes(stem, key) > max(_echoes(stem, text) for text in texts):
            return False
        longest = max(map(len, texts))
        return len(key) <= max(1.35 * longest, longest + 4)


def _written(stem: Stem, term: Term) -> str:
    """The option as it would stand in this stem, or nothing where grammar would give it away."""
    if stem.form == "meaning":
        return capitalised(stem.meaning if term is stem.term else _description(term))
    if not term.english:
        name = stem.mention.text if term is stem.term else term.name
        return (
            name if stem.mention.before() in ("", *(use.before() for use in term.uses)) or not _inflects(stem) else ""
        )
    plural = grammar.is_plural(stem.mention.text)
    agrees = stem.form == "term" or stem.mention.is_subject or stem.defines
    name = term.spellings.get(plural, "") or ("" if agrees and term.kind != "person" else term.name)
    if not name and plural and term.takes_article and term.kind == "concept" and re.search(r"[^sxyhaim\d]$", term.name):
        name = f"{term.name}s" if term.name.islower() and " of " not in term.name else ""
    if not name or stem.form == "term":
        return name
    if grammar.is_plural(name):
        article = "the" if stem.article == "the" or (term.kind == "name" and term.takes_article) else ""
    elif term is stem.term:
        article = stem.article
    elif not term.takes_article:
        article = ""
    else:
        indefinite = stem.article in ("a", "an") and term.kind == "concept" and name.islower()
        article = ("an" if re.match("[aeio]|u(?!ni|s)", name) else "a") if indefinite else "the"
    text = f"{stem.article if term is stem.term else article} {name}".strip()
    return capitalised(text) if stem.text.startswith(GAP) else text


def _inflects(stem: Stem) -> bool:
    """Whether the word before the gap may show the key's gender."""
    return stem.mention.before() in grammar.FOREIGN_FUNCTION_WORDS


def _description(term: Term) -> str:
    meanings = (description(where, found) for where, found in term.definitions if found.cue != "apposed")
    return next(filter(None, meanings), "")


def _is_surely_wrong(stem: Stem, rival: Term, relations: Relations) -> bool:
    if stem.form == "meaning":
        return not set(terms(stem.term.name)) <= set(terms(_description(rival)))
    statement = stem.mention.statement
    if set(terms(rival.name)) <= stem.clues:
        return False
    for mention in rival.mentions[:40]:
        other = mention.statement
        if other is statement:
            continue
        # The text says much the same of the rival.
        shared = len(stem.clues & other.stems) / max(len(stem.clues), 1)
        if shared >= (0.7 if stem.defines else 0.5) and not (stem.defines and relations.are_siblings(stem.term, rival)):
            return False
    return True


def _echoes(stem: Stem, option: str) -> int:
    """How many of an option's words the stem holds, or nearly holds."""
    clues = frozenset(terms(stem.term.name)) if stem.form == "meaning" else stem.clues
    openings = {clue[:6] for clue in clues}
    return sum(word[:6] in openings for word in set(terms(option)))


def _home(term: Term) -> tuple[str, int]:
    passage = (term.definitions[0][0] if term.definitions else term.uses[0].statement).passage
    return passage.document_id, passage.position


def _is_event(term: Term) -> bool:
    """Processes and stages, as against things: told by their endings, or by "during"."""
    ends_so = re.search(r"(?:[st]ion|ing|sis|phase|ism|ment|[ae]nce|ity|cycle)$", grammar.head_word(" ".join(term.key)))
    return bool(ends_so) or any(use.before() == "during" for use in term.uses[:10])


def _is_symbol(term: Term) -> bool:
    return len(term.key) == 1 and not term.name[1:].islower() or bool(re.fullmatch(r"\w*\d\w*", term.name))


def _appeal(trio: Sequence[_Rival]) -> float:
    return (sum(rival.appeal for rival in trio) + min(rival.appeal for rival in trio)) / 4


def _length_cue(key: str, trio: Sequence[_Rival]) -> float:
    lengths = [len(rival.text) for rival in trio]
    return 0.02 * (len(key) > max(lengths)) + 0.3 * max(
        0, len(key) / max(lengths) - 1.15, min(lengths) / len(key) - 1.8
    )
