"""Wrong options that are of the key's kind, fit the sentence, and are surely wrong."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from studybus.text import grammar
from studybus.text.words import terms
from studybus_services.quiz.extraction.gaps import GAP
from studybus_services.quiz.extraction.likeness import Likeness, sorts_of
from studybus_services.quiz.extraction.relations import Relations
from studybus_services.quiz.extraction.statements import capitalised
from studybus_services.quiz.extraction.stems import Stem, description
from studybus_services.quiz.extraction.terms import Term

SHORTLIST = 7
_ORDINALS = grammar.word_set("first second third")


@dataclass(frozen=True)
class Options:
    key: str
    wrong: tuple[str, ...]
    appeal: float
    """How tempting the wrong ones are, on average: about 1 for terms that the text sets side by side."""
    weakest: float
    """The appeal of the least tempting, which a learner rules out first."""


@dataclass(frozen=True)
class _Rival:
    term: Term
    text: str
    appeal: float


class OptionFinder:
    def __init__(self, likeness: Likeness, relations: Relations) -> None:
        self._likeness = likeness
        self._relations = relations

    def find(self, stem: Stem, *, gentle: bool) -> Options | None:
        """`gentle` passes over the very closest rival, where there are enough."""
        if not (key := _written(stem, stem.term)):
            return None
        rivals: list[_Rival] = []
        for term, appeal in self._likeness.rivals(stem.term):
            text = _written(stem, term)
            if text and self._is_surely_wrong(stem, term):
                matches_echo = _echoes(stem, key) > 0 and _echoes(stem, text) > 0
                rivals.append(_Rival(term, text, appeal + 0.15 * matches_echo - _misfit(stem, key, text)))
            if len(rivals) == 2 * SHORTLIST:
                break
        rivals.sort(key=lambda rival: -rival.appeal)
        rivals = rivals[gentle and len(rivals) > SHORTLIST :][:SHORTLIST]
        trios = [trio for trio in itertools.combinations(rivals, 3) if self._is_fair(stem, key, trio)]
        if not trios:
            return None
        best = max(trios, key=lambda trio: _appeal(trio) - _length_cue(key, trio))
        return Options(
            key,
            tuple(rival.text for rival in best),
            _appeal(best) - _length_cue(key, best),
            min(rival.appeal for rival in best),
        )

    def _is_surely_wrong(self, stem: Stem, rival: Term) -> bool:
        key, contrasted = stem.term, self._relations.are_siblings(stem.term, rival)
        same_head = grammar.head_word(" ".join(key.key)) == grammar.head_word(" ".join(rival.key))
        # Two kinds of one thing that each have a definition are meant to be told apart.
        contrasted |= same_head and bool(key.definitions and rival.definitions)
        if stem.form == "meaning":
            return not stem.clues <= set(terms(_description(rival)))
        if _words_of(rival) - _words_of(key) <= stem.clues - _ORDINALS:
            return False
        if not key.english and rival.name[0].isupper() != key.name[0].isupper() and stem.mention.first:
            return False
        if not rival.in_text and stem.mention.statement.quote:
            return False
        if key.kind == "concept" and not contrasted:
            # A near term that the text never sets apart may be a loose name for the key, or cover it.
            apart = key.is_taught and rival.is_taught
            if self._likeness.closeness(key, rival) > (0.9 if apart else 0.8 if same_head else 0.55):
                return False
            if not rival.is_taught and same_head and len(rival.uses) > 15 and stem.defines:
                return False
            if not rival.is_taught and not same_head and rival.key[-1] in sorts_of(key) and len(rival.uses) > 5:
                return False
        # Nor may the text say much the same of the rival.
        enough = (0.7 if stem.defines else 0.45) * len(stem.clues)
        if stem.defines and contrasted and not same_head:
            return all(
                len(stem.clues & where.stems) < enough for where, _ in rival.definitions if where not in stem.evidence
            )
        elsewhere = (mention.statement for mention in rival.in_text[:40] if mention.statement not in stem.evidence)
        return (stem.defines and contrasted) or all(len(stem.clues & other.stems) < enough for other in elsewhere)

    def _is_fair(self, stem: Stem, key: str, trio: Sequence[_Rival]) -> bool:
        texts = [rival.text for rival in trio]
        if len({frozenset(terms(text)) for text in (key, *texts)}) < 4:
            return False
        if any(self._relations.are_same(one.term, other.term) for one, other in itertools.combinations(trio, 2)):
            return False
        if _echoes(stem, key) > max(_echoes(stem, text) for text in texts):
            return False
        longest = max(map(len, texts))
        return len(key) <= max(1.35 * longest, longest + 4)


def _words_of(term: Term) -> set[str]:
    return set(terms(term.name))


def _written(stem: Stem, term: Term) -> str:
    """The option as it would stand in this stem, or nothing where grammar would give it away."""
    if stem.form == "meaning":
        return capitalised(stem.meaning if term is stem.term else _description(term))
    name = _in_number(stem, term)
    if not name or stem.form == "term":
        return name
    text = f"{stem.article if term is stem.term else _article(stem, term, name)} {name}".strip()
    return capitalised(text) if stem.text.startswith(GAP) else text


def _in_number(stem: Stem, term: Term) -> str:
    plural = term.english and grammar.is_plural(stem.mention.text)
    if name := term.spellings.get(plural):
        return name
    is_countable = any(use.before() in ("a", "an", "each") for use in term.uses[:20])
    if plural and term.kind == "concept" and is_countable and re.fullmatch(r"[a-z -]+[^sxyhaim]", term.name):
        return "" if " of " in term.name else f"{term.name}s"
    must_agree = stem.mention.is_subject or (stem.defines and term.kind == "concept")
    return "" if must_agree and not stem.mention.statement.is_heading else term.name


def _article(stem: Stem, term: Term, name: str) -> str:
    if not term.english:
        seen = [use.before() for use in sorted(term.uses, key=lambda use: use.first)]
        known = [word for word in seen if word in grammar.FOREIGN_ARTICLES]
        return "" if not stem.article or not known else stem.article if stem.article in known else known[0]
    if term.kind != "concept":
        return "the" if term.takes_article else ""
    if grammar.is_plural(name):
        return "the" if stem.article == "the" else ""
    if not term.takes_article or (stem.mention.is_coined and not stem.article):
        return ""
    if stem.article in ("a", "an") and name.islower():
        return "an" if re.match("[aeio]|u(?!ni|s)", name) else "a"
    return "the"


def _misfit(stem: Stem, key: str, option: str) -> float:
    """How far an option looks unlike the key."""
    if stem.form == "meaning":
        return 0.4 * abs(len(key) - len(option)) / max(len(key), len(option))
    articles = grammar.ARTICLES | grammar.FOREIGN_ARTICLES
    one, other = (text.split(" ", 1)[0].casefold() in articles for text in (key, option))
    return 0.2 * (one != other) + 0.15 * (grammar.is_plural(key) != grammar.is_plural(option))


def _description(term: Term) -> str:
    defined = (where for where, found in term.definitions if found.cue != "apposed")
    meanings = (description(where, found) for where in defined if (found := term.is_defined_by(where)))
    return next(filter(None, meanings), "")


def _echoes(stem: Stem, option: str) -> int:
    """How many of an option's words the stem holds, or nearly holds."""
    openings = {clue[:6] for clue in stem.clues}
    return sum(word[:6] in openings for word in set(terms(option)))


def _appeal(trio: Sequence[_Rival]) -> float:
    return (sum(rival.appeal for rival in trio) + 2 * min(rival.appeal for rival in trio)) / 5


def _length_cue(key: str, trio: Sequence[_Rival]) -> float:
    lengths = [len(rival.text) for rival in trio]
    return 0.02 * (len(key) > max(lengths)) + 0.3 * max(
        0, len(key) / max(lengths) - 1.15, min(lengths) / len(key) - 1.8
    )
