"""Wrong options that are of the key's kind, fit the sentence, and are surely wrong."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from studybus.text import grammar
from studybus.text.words import terms
from studybus_services.quiz.offline.gaps import GAP
from studybus_services.quiz.offline.giveaways import echoed, has_odd_meaning, has_odd_name
from studybus_services.quiz.offline.likeness import Likeness, sorts_of
from studybus_services.quiz.offline.meanings import option_for
from studybus_services.quiz.offline.relations import Relations
from studybus_services.quiz.offline.statements import capitalised
from studybus_services.quiz.offline.stems import Stem
from studybus_services.quiz.offline.terms import Term

SHORTLIST = 7
ODD_ONE_OUT = 0.3
LEAST_MEANING_APPEAL = 0.55
_ORDINALS = grammar.word_set("first second third")


@dataclass(frozen=True)
class Options:
    key: str
    wrong: tuple[str, ...]
    appeal: float
    """How tempting the wrong ones are, on average: about 1 for terms that the text sets side by side."""
    weakest: float
    """The appeal of the least tempting, which a learner rules out first."""
    odd: float
    """How many are not known to be of the key's kind, and at least 1 where one of the four stands out."""


@dataclass(frozen=True)
class _Rival:
    term: Term
    text: str
    appeal: float
    odd: float
    echoes: frozenset[str]


class OptionFinder:
    def __init__(self, likeness: Likeness, relations: Relations) -> None:
        self._likeness = likeness
        self._relations = relations
        self._meaning = cache(option_for)
        self._words = cache(lambda text: frozenset(terms(text)))
        self._echoes = cache(lambda stem, option: echoed(self._words(option), stem.clues))

    def find(self, stem: Stem, *, gentle: bool) -> Options | None:
        """`gentle` passes over the very closest rival, where there are enough."""
        if not (key := stem.meaning or _written(stem, stem.term)):
            return None
        rivals = sorted(itertools.islice(self._rivals(stem, key), 2 * SHORTLIST), key=_rank, reverse=True)
        rivals = rivals[gentle and sum(not rival.odd for rival in rivals) > 3 :][:SHORTLIST]
        # Among meanings, a second unlike option would only hide the first.
        evenness = ODD_ONE_OUT * (stem.form != "meaning")
        trios = sorted(
            itertools.combinations(rivals, 3),
            key=lambda trio: (
                _length_cue(key, trio) + evenness * _stands_out(stem, key, trio) - _blend([*map(_rank, trio)])
            ),
        )
        if not (best := next((trio for trio in trios if self._is_fair(stem, key, trio)), None)):
            return None
        appeals = [rival.appeal for rival in best]
        wrong, odd = (
            tuple(rival.text for rival in best),
            max(sum(rival.odd for rival in best), _stands_out(stem, key, best)),
        )
        return Options(key, wrong, _blend(appeals) - _length_cue(key, best), min(appeals), odd)

    def _rivals(self, stem: Stem, key: str) -> Iterator[_Rival]:
        key_echoes = self._echoes(stem, key)
        # What is said of a whole may be said of its part, but a part's meaning does not describe the whole.
        for term, appeal in self._likeness.rivals(stem.term, with_parts=stem.form == "meaning"):
            text = self._meaning(term) if stem.form == "meaning" else _written(stem, term)
            if text and not self._is_named(stem, term) and self._is_surely_wrong(stem, term):
                echoes = self._echoes(stem, text)
                odd = float(not self._likeness.are_of_a_kind(stem.term, term))
                if stem.form == "meaning" and len(stem.term.key) == 1 and appeal >= LEAST_MEANING_APPEAL:
                    # A single word seldom shows its kind, so a near term's meaning may still tempt.
                    odd /= 2
                appeal += 0.15 * bool(key_echoes and echoes) - _misfit(stem, key, text)
                yield _Rival(term, text, appeal, odd, echoes)

    def _is_named(self, stem: Stem, rival: Term) -> bool:
        """Whether the stem speaks of the rival, by any of its names, and so rules it out."""
        if stem.form == "meaning":
            return False
        own = self._words(stem.term.name)
        if self._words(rival.name) - own <= stem.clues - _ORDINALS:
            return True
        return any(
            other in self._relations.synonyms(rival) or (len(other.key) > 1 and self._relations.are_same(other, rival))
            for statement in stem.evidence
            for other in self._relations.named_in(statement)
            if self._words(other.name) <= stem.clues and not self._words(other.name) <= own
        )

    def _is_surely_wrong(self, stem: Stem, rival: Term) -> bool:
        key, contrasted = stem.term, self._relations.are_siblings(stem.term, rival)
        same_head = grammar.head_word(" ".join(key.key)) == grammar.head_word(" ".join(rival.key))
        # Two kinds of one thing that each have a definition are meant to be told apart.
        contrasted |= same_head and bool(key.definitions and rival.definitions)
        if stem.form == "meaning":
            theirs, ours = self._words(self._meaning(rival)), self._words(stem.meaning)
            says_the_same = len(theirs & ours) > (0.75 if contrasted else 0.6) * min(len(theirs), len(ours))
            return not stem.clues <= theirs and (same_head or not says_the_same)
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
        shared = (each for each in self._relations.said_of_both(key, rival) if each not in stem.evidence)
        if any(len(stem.clues & each.stems) >= 0.7 * len(stem.clues) for each in shared):
            return False
        if stem.defines and contrasted and not same_head:
            return all(
                len(stem.clues & where.stems) < enough for where, _ in rival.definitions if where not in stem.evidence
            )
        elsewhere = (mention.statement for mention in rival.in_text[:40] if mention.statement not in stem.evidence)
        return (stem.defines and contrasted) or all(len(stem.clues & other.stems) < enough for other in elsewhere)

    def _is_fair(self, stem: Stem, key: str, trio: Sequence[_Rival]) -> bool:
        texts = [rival.text for rival in trio]
        if len({self._words(text) for text in (key, *texts)}) < 4:
            return False
        if any(self._relations.are_same(one.term, other.term) for one, other in itertools.combinations(trio, 2)):
            return False
        # Some wrong option must repeat all that the key repeats of the stem, or matching words finds the key.
        if not any(self._echoes(stem, key) <= rival.echoes for rival in trio):
            return False
        longest = max(map(len, texts))
        return len(key) <= max(1.35 * longest, longest + 4)


def _written(stem: Stem, term: Term) -> str:
    """The option as it would stand in this stem, or nothing where grammar would give it away."""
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
        unlike = key.startswith("When ") != option.startswith("When ")
        return 0.4 * abs(len(key) - len(option)) / max(len(key), len(option)) + 0.2 * unlike
    articles = grammar.ARTICLES | grammar.FOREIGN_ARTICLES
    one, other = (text.split(" ", 1)[0].casefold() in articles for text in (key, option))
    return 0.2 * (one != other) + 0.15 * (grammar.is_plural(key) != grammar.is_plural(option))


def _stands_out(stem: Stem, key: str, trio: Sequence[_Rival]) -> bool:
    texts = [key, *(rival.text for rival in trio)]
    return stem.term.english and (has_odd_meaning if stem.form == "meaning" else has_odd_name)(texts)


def _rank(rival: _Rival) -> float:
    return rival.appeal - ODD_ONE_OUT * rival.odd


def _blend(appeals: Sequence[float]) -> float:
    return (sum(appeals) + 2 * min(appeals)) / 5


def _length_cue(key: str, trio: Sequence[_Rival]) -> float:
    lengths = [len(rival.text) for rival in trio]
    return 0.02 * (len(key) > max(lengths)) + 0.3 * max(
        0, len(key) / max(lengths) - 1.15, min(lengths) / len(key) - 1.8
    )
