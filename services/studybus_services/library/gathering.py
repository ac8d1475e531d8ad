"""Which passages a topic means, how relevant each is, and which to keep when they are too many."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from studybus.contracts.library import Passage, Section
from studybus.text.words import STOP_WORDS, holds_name, name_key, query_terms, terms, words
from studybus_services.library.encoder import Vectors
from studybus_services.library.index import Index, Mask, Scores
from studybus_services.library.naming import in_file_named, subject_terms, titled
from studybus_services.library.ranking import Ranking, rank

_IN_PASSING = 0.35
_SAME_SUBJECT = 0.5
_NEARLY_AS_CLOSE = 0.85
_ANOTHER_DOCUMENT = 0.75
_BY_MEANING = 0.6
_NEARBY_TERMS = 5
_CLAUSE = re.compile(r"\W*(?:how|why|what|when|where)\b", re.IGNORECASE)
_AND = re.compile(r"[,;&]|\s(?:and|or|vs\.?|versus)\s", re.IGNORECASE)


@dataclass(frozen=True)
class Subject:
    text: str
    vector: Vectors | None
    holders: Mapping[int, Passage]
    """By number, the passages that hold all its words, wherever in them those stand."""


def phrases(topic: str) -> list[str]:
    """The topic, and the subjects that it lists if it lists a few."""
    parts = [part.strip() for part in _AND.split(topic) if subject_terms(part)]
    return [topic, *parts] if 1 < len(parts) <= 8 and len(words(topic)) <= 5 * len(parts) else [topic]


def relevance(index: Index, subjects: list[Subject], within: Mask, *, everywhere: bool) -> tuple[Scores, bool]:
    """From 0, for a passage that is not meant, to 1; and whether those that are meant name the topic.

    `subjects` are the topic's `phrases`.
    """
    whole, *listed = subjects
    found, named = _on_subject(index, whole, within, everywhere)
    if not listed or (titled(index, subject_terms(whole.text), exactly=False) & within).any():
        return found, named
    parts = [_on_subject(index, part, within, everywhere) for part in listed]
    if all(is_named for _, is_named in parts) and not named:
        found = np.zeros_like(found)
    found = np.maximum.reduce([found, *(0.9 * scores for scores, _ in parts)])
    return found, named or any(is_named for _, is_named in parts)


def within_words(index: Index, found: Scores, max_words: int) -> NDArray[np.intp]:
    """The passages to keep, in reading order. There is at least one, if any is relevant."""
    meant = np.flatnonzero(found)
    if index.words[meant].sum() <= max_words:
        return meant
    # Among equals every section gives a passage before any gives more than its share, all through the material.
    places = index.place_of[meant]
    first = np.searchsorted(places, places)
    nth = np.arange(len(meant)) - first
    turn = np.where(nth == 0, _spread(np.cumsum(nth == 0) - 1) - 1, _spread(nth))
    order = meant[np.lexsort((turn, -found[meant]))]
    return np.sort(order[: max(1, int(np.searchsorted(np.cumsum(index.words[order]), max_words, "right")))])


def sections(index: Index, found: Scores) -> list[Section]:
    outline = []
    for number, run in groupby(np.flatnonzero(found).tolist(), index.place_of.__getitem__):
        members = list(run)
        pages = [page for page in index.pages[members].tolist() if page]
        outline.append(
            Section(
                **index.places[number]._asdict(),
                first_page=min(pages, default=None),
                last_page=max(pages, default=None),
                words=int(index.words[members].sum()),
            )
        )
    return outline


def _on_subject(index: Index, subject: Subject, within: Mask, everywhere: bool) -> tuple[Scores, bool]:
    wanted = subject_terms(subject.text)
    own = titled(index, wanted, exactly=True) & within
    if own.any() and not everywhere:
        return own.astype(np.float32), True
    ranking = rank(index, subject.text, subject.vector, within)
    share, headed = _shares(index, ranking), titled(index, wanted, exactly=False) & within
    naming = _naming(index, subject)
    if not headed.any() and not naming.any():
        return _by_meaning(index, subject, ranking, share), False
    mentions = share * naming
    mentions[mentions < _IN_PASSING * mentions.max()] = 0
    if not everywhere and (files := in_file_named(index, wanted) & within).any():
        mentions *= files  # A plan for psychology leaves out the psychology of a stock market.
    found = np.where(headed, 0.6 + 0.4 * share, mentions * (0.7 if headed.any() else 1))
    return np.where(own, 1, found).astype(np.float32), True


def _naming(index: Index, subject: Subject) -> Mask:
    """The passages that hold the subject as it is written, or else its words side by side in another form."""
    found, holders = np.zeros(len(index), np.bool_), subject.holders
    wanted = query_terms(subject.text)
    naming = [at for at in holders if holds_name(holders[at].text, subject.text)]
    # A small word can be half of a name, as in "free will", and its other half alone is then no match.
    if not naming and (len(wanted) > 1 or not STOP_WORDS.intersection(name_key(subject.text).split()[-1:])):
        naming = [at for at in holders if _within_reach(wanted, [holders[at]], len(wanted))]
    found[naming] = True
    return found


def _by_meaning(index: Index, subject: Subject, ranking: Ranking, share: Scores) -> Scores:
    wanted = query_terms(subject.text)
    # A chapter on the French war and the American revolution does not treat the "French revolution".
    is_loose_pair = (
        len(wanted) == 2
        and not _CLAUSE.match(subject.text)
        and (ranking.similarity is None or ranking.similarity.max() < _SAME_SUBJECT)
        and not _within_reach(wanted, subject.holders.values(), _NEARBY_TERMS)
    )
    if is_loose_pair or not ranking.on_topic:
        return np.zeros_like(share)
    found = np.where((share >= 0.7) | ((share >= 0.4) & (ranking.coverage >= 0.99)), share, 0)
    best = int(found.argmax())
    if ranking.coverage.max() < 0.99:
        found = np.maximum(found, _BY_MEANING * _alike(index, ranking, best))
    return (found * _of_one_subject(index, ranking, best)).astype(np.float32)


def _of_one_subject(index: Index, ranking: Ranking, best: int) -> Mask:
    """A word or two is not enough to bring muscles that contract into contract law."""
    course = index.places[index.place_of[best]].course
    same = index.where(lambda place: place.course == course)
    if ranking.similarity is None:
        return same
    is_close = (ranking.similarity >= _ANOTHER_DOCUMENT * ranking.similarity[best]) | ~index.has_vector
    return np.asarray(same & (is_close | (index.document_of == index.document_of[best])), np.bool_)


def _within_reach(wanted: list[str], passages: Iterable[Passage], reach: int) -> bool:
    """Whether `reach` terms in a row, in one sentence, hold all that are wanted."""
    runs = (terms(sentence) for passage in passages for sentence in re.split(r"[.!?]\s|\n", passage.text))
    return any(set(wanted) <= set(run[at : at + reach]) for run in runs for at in range(len(run)) if run[at] in wanted)


def _alike(index: Index, ranking: Ranking, best: int) -> Mask:
    """A chapter on colonial protest is about "the causes of the revolution", though it hardly uses those words."""
    if ranking.similarity is None:
        return np.zeros(len(index), np.bool_)
    similarity = np.where(index.document_of == index.document_of[best], ranking.similarity, 0)
    return np.asarray(similarity > _NEARLY_AS_CLOSE * similarity.max(), np.bool_)


def _shares(index: Index, ranking: Ranking) -> Scores:
    """Scores up to 1. A passing mention counts for less than one in a document that keeps to the subject."""
    support = np.bincount(index.document_of, ranking.coverage**2)[index.document_of]
    score = (ranking.score + 0.5 * ranking.coverage) * (0.5 + 0.5 * support / (support.max() or 1))
    return np.asarray(score / (score.max() or 1), np.float32)


def _spread(numbers: NDArray[np.intp]) -> NDArray[np.float64]:
    """Keys from 0 to 1 such that the numbers below any key are evenly spaced."""
    return np.asarray(numbers * 0.6180339887498949 % 1, np.float64)
