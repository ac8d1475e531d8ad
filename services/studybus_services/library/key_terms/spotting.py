"""A head on the reader's states says which phrases are key terms. The reader says which sentences define them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from studybus.contracts.parts import CloseQuery, Part, Parts, Sentence, Term
from studybus.text.grammar import Key, is_plural, key_of
from studybus_services.library.answering.model import ReaderModel
from studybus_services.library.key_terms.phrases import PLACES, Phrase, Phrases, phrases_in, words_of

WEIGHTS = Path(__file__).with_name("weights.npz")
"""Written by evaluation/fit_key_terms.py."""
LEAST_IMPORTANCE = 0.04
MOST_READ = 3
"""Of a minor term's sentences."""
SURE = 0.85
_LEAST_SCORE = -10
_LIKELY_TERMS, _WORDS_A_LIKELY_TERM, _LIKELY_ODDS, _MOST_LIFT = 4, 800, 0.4, 8
_SINGLED_OUT = 4
"""Added to the log odds of a phrase that the learner asks about, or that the writer has set in bold."""
_EVEN_MARGIN = 10
"""The reader finds some answer in nearly any sentence that names a term. Only far above that is it a definition."""
_KEPT_SENTENCES = 6_000


class Spotted(NamedTuple):
    uses: list[Term]
    """In the sentences likeliest to bring it in."""
    kind: NDArray[np.float32]


@lru_cache(maxsize=_KEPT_SENTENCES)
def weigh_words(reader: ReaderModel, text: str) -> NDArray[np.float16]:
    """What each word adds to a phrase: to its score in each of the PLACES, and then to its kind."""
    weights = _weights()
    return np.asarray(np.einsum("wk,kp->wp", states_of(reader, text) - weights["centre"], weights["states"]), np.half)


def states_of(reader: ReaderModel, text: str) -> NDArray[np.float32]:
    return reader.states([" " * text[: word.start()].endswith(" ") + word[0] for word in words_of(text)])


def spotted(
    parts: Parts, prose: Sequence[Sentence], wanted: CloseQuery, weighed: Sequence[NDArray[np.float16]]
) -> list[Spotted]:
    """`weighed` is `weigh_words` of each sentence of `prose`."""
    if not (every := phrases_in(parts, prose, wanted.passages)).phrases:
        return []
    by_rule = {(each.passage, each.end, key_of(each.term)): each for each in parts.of(Term)}
    by_word, about = np.concatenate(weighed, dtype=np.float32), key_of(wanted.about)
    scores = every.scores(by_word[:, :PLACES], _weights()["signs"])
    scores += _SINGLED_OUT * np.array([x.key == about or x.name in x.sentence.marked for x in every.phrases])
    rated = sorted(((float(np.exp(scores[at]).sum()), at) for at in _uses(every, scores)), reverse=True)
    # Every text has some terms worth asking. A story has few that a glossary would list, so its names must do.
    last_likely = rated[: _LIKELY_TERMS + len(by_word) // _WORDS_A_LIKELY_TERM][-1:]
    lift, found = min(max([1, *(_LIKELY_ODDS / odds for odds, _ in last_likely)]), _MOST_LIFT), []
    for odds, places in rated:
        uses = [every.phrases[at] for at in places]
        importance, is_asked_for = 1 - 1 / (1 + lift * odds), uses[0].key == about
        stated = {(each.sentence.passage, each.sentence.end): each for each in uses if _asserts(each.sentence)}
        if stated and (importance >= LEAST_IMPORTANCE or is_asked_for):
            terms = [by_rule.get((*place, each.key)) or _plain_term(each) for place, each in stated.items()]
            most = MOST_READ * (4 if is_asked_for else 2 if importance > 0.3 else 1)
            terms = [each for at, each in enumerate(terms) if at < most or each.aliases]
            kind = np.mean([_kind(by_word[first : last + 1]) for first, last, _, _ in every.words[places]], axis=0)
            found.append(
                Spotted([each.model_copy(update={"importance": round(importance, 3)}) for each in terms], kind)
            )
    return found


def judged(reader: ReaderModel, uses: Sequence[Term]) -> list[Term]:
    """With their sureness, as far as the first that plainly says what the term is."""
    read: list[Term] = []
    for use in uses:
        if use.meaning or use.aliases or not any((each.sureness or 0) >= SURE for each in read):
            read.append(use.model_copy(update={"sureness": _sureness(reader, use.term, use.text)}))
    return read


def with_terms(parts: Parts, prose: Sequence[Sentence], terms: Sequence[Term]) -> Parts:
    """These in place of the terms that the rules found in prose, but for those that join two names of one thing."""
    found: dict[tuple[str, int], list[Part]] = {(each.passage, each.end): [] for each in prose}
    for term in terms:
        found[term.passage, term.end].append(term)
    kept, names = list[Part](), {key_of(each.term) for each in terms}
    for part in parts.parts:
        if isinstance(part, Sentence):
            kept += [part, *found.get((part.passage, part.end), [])]
        elif not isinstance(part, Term) or (part.passage, part.end) not in found:
            kept.append(part)
        elif part.aliases and key_of(part.term) not in names:
            kept.append(part.model_copy(update={"importance": 0}))
    return Parts(parts=kept)


def forget() -> None:
    weigh_words.cache_clear()
    _sureness.cache_clear()


def _uses(every: Phrases, scores: NDArray[np.float32]) -> Iterable[list[int]]:
    """The places of each phrase's uses, the best first. Of phrases that overlap, only the likeliest counts."""
    uses, taken = defaultdict[Key, list[int]](list), set[int]()
    for at in np.argsort(-scores)[: np.count_nonzero(scores > _LEAST_SCORE)].tolist():
        if taken.isdisjoint(words := range(every.words[at, 0], every.words[at, 1] + 1)):
            taken.update(words)
            uses[every.phrases[at].key].append(at)
    return uses.values()


def _kind(by_word: NDArray[np.float32]) -> NDArray[np.float32]:
    """Of one use of a phrase. Its last word is mostly its noun, and counts as much again as all together."""
    return np.asarray(by_word[:, PLACES:].mean(axis=0) + by_word[-1, PLACES:], np.float32)


def _asserts(sentence: Sentence) -> bool:
    """A signpost may define a term on the way."""
    return sentence.role in ("statement", "signpost")


def _plain_term(phrase: Phrase) -> Term:
    place = phrase.sentence.model_dump(include={"passage", "start", "quote", "text", "paragraph"})
    return Term(**place, term=phrase.name, meaning="", cue="introduced", stands_alone=not phrase.sentence.leans)


@lru_cache(maxsize=_KEPT_SENTENCES)
def _sureness(reader: ReaderModel, term: str, text: str) -> float:
    span = reader.find(f"What {'are' if is_plural(term) else 'is'} {term}?", [text])
    # One word is mostly its initials or another name.
    margin = span.margin - 4 * (" " not in span.text)
    return round(1 / (1 + math.exp(min(50, (_EVEN_MARGIN - margin) / 2))), 3)


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    with np.load(WEIGHTS) as saved:
        return dict(saved)
