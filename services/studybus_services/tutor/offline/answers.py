"""Offline: which sentences answer a question."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

from studybus.contracts.library import Found, Hit
from studybus.text.words import stem, words
from studybus_services.tutor.offline.lines import Line
from studybus_services.tutor.topics import has_answer_shape

Scored = dict[Line, float]
OPENING_WORDS = 80
_SCRAP_WORDS = 6
# A score is a sum of log-odds. docs/quality.md says how the weights were set.
_PASSAGE, _MEANING, _WORDS, _CONTEXT, _PHRASES, _SHAPE = 5.5, 11.0, 3.0, 2.0, 3.0, 1.5
_FAR_BELOW = 0.3
_SAYS_THE_SAME = 0.58
_UNLIKELY = 5
"""A sentence this far below the best is padding."""


def contenders(hits: Sequence[Hit]) -> list[Hit]:
    """Reading a passage closely takes the model some time, and one far below the best seldom holds the answer."""
    return [hit for hit in hits if hit.score >= hits[0].score - _FAR_BELOW]


def is_answered(found: Found, closeness: Sequence[Sequence[float]] | None) -> bool:
    """One sentence may answer though its passage, as a whole, is about something else."""
    return found.on_topic or any(score >= _SAYS_THE_SAME for passage in closeness or () for score in passage)


def score_lines(
    question: str, found: Found, passages: Sequence[Sequence[Line]], closeness: Sequence[Sequence[float]] | None
) -> Scored:
    lines = [line for passage in passages for line in passage]
    # A word that stands in every one of these sentences does not tell them apart.
    local = {
        term: weight * math.log(1 + len(lines) / (1 + sum(term in line.terms for line in lines)))
        for term, weight in found.weights.items()
    }
    pairs, scores = _pairs(question), Scored()
    # With no model to judge meaning, the words count for more.
    trust = 1 if closeness else 2
    for place, (hit, passage) in enumerate(zip(found.hits, passages, strict=True)):
        for at, line in enumerate(passage):
            context = (line.before.terms if line.before else frozenset()) | line.heading_terms
            scores[line] = (
                _PASSAGE * hit.score
                + (_MEANING * closeness[place][at] if closeness else 0)
                + trust * _WORDS * _share(local, line.terms)
                + trust * _CONTEXT * (1 + line.leans_back) * _share(found.weights, context - line.terms)
                + _PHRASES * len(pairs & _pairs(line.text)) / max(len(pairs), 1)
                + _SHAPE * has_answer_shape(question, line.text)
                - _unfitness(line, found.weights)
            )
    return scores


def opening(scores: Scored, budget: int) -> list[Line]:
    """The best sentence first, then those likeliest for their length, each with what it needs to be understood."""
    best = max(scores, key=scores.__getitem__)
    chosen = _within_opening(best)
    # Where the material itself asks the question, as a FAQ does, the answer follows.
    if best.is_question and best.after:
        chosen += [best.after, *best.after.introduced()]
    others = [line for line in scores if scores[line] > scores[best] - _UNLIKELY and not line.is_question]

    def needed(line: Line) -> list[Line]:
        return [each for each in line.with_context() if each not in chosen]

    def worth(line: Line) -> float:
        length = max(1, _length(needed(line)))
        shown = min(1, (budget - _length(chosen)) / length)
        return scores[line] - math.log(length) + 2 * math.log(shown)

    while _length(chosen) < budget - _SCRAP_WORDS:
        others = [line for line in others if not any(line is each or _repeats(line, each) for each in chosen)]
        if not others:
            break
        _insert(chosen, needed(max(others, key=worth)))
    while _length(chosen) < budget / 2 and (following := chosen[-1].after) and following.teaches:
        if following in chosen or following.opens_paragraph:
            break
        chosen += [following, *following.introduced()]
    return chosen


def _within_opening(best: Line) -> list[Line]:
    run = best.with_context()
    return run[1:] if run[0] is not best and run[0].words + best.words > OPENING_WORDS * 3 // 4 else run


def _insert(chosen: list[Line], run: list[Line]) -> None:
    """Beside a neighbour where that pushes nothing out of the opening, and else at the end."""
    at = len(chosen)
    if _length(chosen) + _length(run) <= OPENING_WORDS - 2 or _length(chosen) >= OPENING_WORDS:
        if run[0].before in chosen:
            at = chosen.index(run[0].before) + 1
        elif run[-1].after in chosen[1:]:
            at = chosen.index(run[-1].after)
    chosen[at:at] = run


def _unfitness(line: Line, asked: Mapping[str, float]) -> float:
    adds_nothing = line.terms <= asked.keys() and not line.introduced()
    return 3 * (adds_nothing and not line.is_question) + 2 * (line.is_question or line.is_caption or line.is_signpost)


def _repeats(line: Line, earlier: Line) -> bool:
    return not line.is_row and len(line.terms & earlier.terms) > 0.8 * len(line.terms | earlier.terms)


def _length(lines: Sequence[Line]) -> int:
    return sum(line.words for line in lines)


def _share(weights: Mapping[str, float], held: frozenset[str]) -> float:
    return sum(weight for term, weight in weights.items() if term in held) / (sum(weights.values()) or 1)


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(map(stem, words(text))))
