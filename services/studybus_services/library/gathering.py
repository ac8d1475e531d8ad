"""Which passages a topic means, how relevant each is, and which to keep when they are too many."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from studybus.contracts.library import Passage, Section
from studybus.text.sentences import sentences
from studybus.text.words import query_terms, terms, words
from studybus_services.library.embedding import is_latin
from studybus_services.library.encoder import Vectors
from studybus_services.library.index import Index, Scores
from studybus_services.library.naming import Mask, named_part, subject_terms, titled
from studybus_services.library.ranking import Ranking, rank

ENOUGH_WORDS = 700
"""A narrow topic is filled up to this from what is nearest, which is enough for a short quiz or a summary."""
_RELATED = 0.3
"""The most relevance that such filling gets."""
_SAME_SUBJECT = 0.5
_NEARLY_AS_CLOSE = 0.85
_BY_MEANING = 0.6
_CLAUSE = re.compile(r"\W*(?:how|why|what|when|where)\b", re.IGNORECASE)
_AND = re.compile(r"[,;&]|\s(?:and|or|vs\.?|versus)\s", re.IGNORECASE)


def phrases(topic: str) -> list[str]:
    """The topic, and the subjects that it lists if it lists a few."""
    parts = [part.strip() for part in _AND.split(topic) if subject_terms(part)]
    return [topic, *parts] if 1 < len(parts) <= 8 and len(words(topic)) <= 5 * len(parts) else [topic]


def relevance(index: Index, topic: str | None, vectors: Mapping[str, Vectors], *, fill: bool) -> Scores:
    """From 0, for a passage that is not meant, to 1."""
    within = np.ones(len(index), np.bool_)
    if topic and (named := named_part(index, topic)):
        within, topic = named
        vectors = {}
    if not topic or not subject_terms(topic) or not within.any():
        return within.astype(np.float32)
    ranking = rank(index, topic, vectors.get(topic))
    found = _on_subject(index, topic, ranking)
    if not titled(index, subject_terms(topic), exactly=False).any():
        for part in phrases(topic)[1:]:
            found = np.maximum(found, 0.9 * _on_subject(index, part, rank(index, part, vectors.get(part))))
    found = found * within
    if not found.any():
        # In "chapter 3, cell division" the number already says which.
        return found if within.all() else within.astype(np.float32)
    return _filled(index, found, ranking, within) if fill else found


def is_loose_pair(index: Index, topic: str, vector: Vectors | None) -> bool:
    """Whether the topic is two words that no part of the material is named for, or clearly means."""
    if len(query_terms(topic)) != 2 or len(phrases(topic)) > 1 or named_part(index, topic):
        return False
    if _CLAUSE.match(topic):
        return False  # "How cancer develops" names nothing, so its words need not stand together.
    if titled(index, subject_terms(topic), exactly=False).any() or not is_latin(topic):
        return False
    if vector is None or index.vectors is None:
        return True
    return bool(np.einsum("ij,j->i", index.vectors, vector).max() < _SAME_SUBJECT)


def stand_together(topic: str, passages: Iterable[Passage]) -> bool:
    """A chapter on the French war and the American revolution does not treat the "French revolution"."""
    wanted = {term[:5] for term in query_terms(topic)}  # Only the opening letters, to allow for a misspelling.
    return any(
        wanted <= {term[:5] for term in terms(f"{passage.section or ''} {sentence}")}
        for passage in passages
        for sentence in sentences(passage.text)
    )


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


def _on_subject(index: Index, subject: str, ranking: Ranking) -> Scores:
    wanted = subject_terms(subject)
    if (own := titled(index, wanted, exactly=True)).any():
        return own.astype(np.float32)
    share = _shares(index, ranking)
    close = (share >= 0.7) | ((share >= 0.4) & (ranking.coverage >= 0.99))
    found = np.where(close & ranking.on_topic, share, 0)
    headed = titled(index, wanted, exactly=False)
    if found.any() and not headed.any() and ranking.coverage.max() < 0.99:
        found = np.maximum(found, _BY_MEANING * _alike(index, ranking, int(found.argmax())))
    return np.where(headed, 0.6 + 0.4 * share, found * (0.7 if headed.any() else 1)).astype(np.float32)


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


def _filled(index: Index, found: Scores, ranking: Ranking, within: Mask) -> Scores:
    meant = found > 0
    missing = ENOUGH_WORDS - index.words[meant].sum()
    if missing <= 0:
        return found
    top = int(found.argmax())
    same_document = index.document_of == index.document_of[top]
    share = _shares(index, ranking)
    nearness = same_document / (1 + np.abs(np.arange(len(index)) - top) / 3)
    closeness = share + 0.5 * nearness + 0.3 * np.isin(index.place_of, index.place_of[meant])
    spare = np.flatnonzero(within & ~meant & (same_document | (ranking.coverage >= 0.99)))
    spare = spare[np.argsort(-closeness[spare], kind="stable")]
    taken = spare[: np.searchsorted(np.cumsum(index.words[spare]), missing) + 1]
    filled = found.copy()
    filled[taken] = _RELATED * (closeness[taken] / 1.8).clip(0.05, 1)
    return filled


def _spread(numbers: NDArray[np.intp]) -> NDArray[np.float64]:
    """Keys from 0 to 1 such that the numbers below any key are evenly spaced."""
    return np.asarray(numbers * 0.6180339887498949 % 1, np.float64)
