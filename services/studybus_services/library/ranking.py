"""How well each passage matches a query, by its words (BM25) and its meaning, and whether any does well enough."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from studybus.text.words import query_terms
from studybus_services.library.encoder import Vectors
from studybus_services.library.index import Index, Mask, Scores

_MAX_TERMS = 200
# What the best passage must reach for the query to count as treated.
_TREATED = 0.78
_TREATED_BY_KEYWORDS = 0.42
_SAME_MEANING = 0.6


@dataclass(frozen=True)
class Ranking:
    score: Scores
    coverage: Scores
    similarity: Scores | None
    weights: dict[str, float]
    on_topic: bool

    def best(self, limit: int) -> NDArray[np.intp]:
        matching = np.flatnonzero(self.score > 0)
        if len(matching) > limit:
            matching = np.sort(matching[np.argpartition(-self.score[matching], limit)[:limit]])
        return matching[np.argsort(-self.score[matching], kind="stable")]


def rank(index: Index, query: str, vector: Vectors | None, within: Mask) -> Ranking:
    """Passages that are not `within` score nothing."""
    bm25, held = np.zeros(len(index), np.float32), np.zeros(len(index), np.float32)
    weights, total, unknown = dict[str, float](), 0.0, False
    for term in query_terms(query)[:_MAX_TERMS]:
        holders, strengths = index.postings(term)
        holders, strengths = holders[within[holders]], strengths[within[holders]]
        # As if there were twenty passages more, so that rarity means something in a short note too.
        rarity = math.log((np.count_nonzero(within) + 21) / (len(holders) + 0.5))
        total, unknown = total + rarity, unknown or not len(holders)
        weights[term] = rarity
        bm25[holders] += rarity * strengths
        held[holders] += rarity
    coverage = held / (total or 1)
    keywords = bm25 / (bm25.max(initial=0) or 1)
    if vector is None or index.vectors is None:
        return Ranking(keywords, coverage, None, weights, bool(coverage.max(initial=0) >= _TREATED_BY_KEYWORDS))
    similarity = np.einsum("ij,j->i", index.vectors, vector) * within
    # A passage without a vector is judged by its words twice over, so that it is not buried.
    meaning = np.where(index.has_vector, similarity.clip(0), coverage * 0.8).astype(np.float32)
    score = (0.5 * keywords + meaning).astype(np.float32)
    # Material on the cell cycle holds half of "Krebs cycle", and does not treat it.
    half_known = unknown and len(weights) <= 2 and meaning.max() < _SAME_MEANING
    treated = (coverage + meaning).max() >= _TREATED or meaning.max() >= _SAME_MEANING
    return Ranking(score, coverage, similarity, weights, bool(treated and not half_known))
