"""Which agent a clause is for, learnt from the cards alone: kernel ridge regression on their examples."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from studybus.contracts.catalogue import AgentCard
from studybus.text.words import STOP_WORDS, stem, words
from studybus_services.router.grammar import EXAM, NUMBER, command, is_question, pattern
from studybus_services.router.spelling import Speller

Scores = dict[str, float]
"""By agent: near 1 for a clause like its examples, near 0 for one unlike them."""
Matrix = NDArray[np.float32]

_RIDGE = 0.15
_SHARPNESS = 1.5
_UNSEEN = 0.4
_PURITY = 0.5
_MEANING_SHARE = 0.6
_MAX_EXAMPLES = 400
_FEW_EXAMPLES = 30
_ALIKE = {
    "you": "u ya",
    "are": "r",
    "your": "ur",
    "what": "wat wut",
    "what is": "whats wats",
    "give me": "gimme",
    "i am": "im",
    "want to": "wanna",
    "question": "qs",
    "hour": "hr hrs",
    "minute": "min mins",
    "summarise": "summarize",
    "analyse": "analyze",
    "practice": "practise practised",
    "0": "two three four five six seven eight nine ten twelve fifteen twenty thirty",
    "monday": "tuesday wednesday thursday friday saturday sunday",
    "june": "january february march april july august september october november december jan feb aug sept oct nov dec",
}
_PRESSED = pattern(
    rf"\b{EXAM}(?:'s| is)? (?:on|in|next|this) (?:the |an? )?(?:{NUMBER}|\w+day|week|month|[a-z]+ \d)|"
    r"(?:hours?|hrs?|min\w*) (?:a|per|each|every) (?:day|night|evening)"
)
_PERSONS = {"i": 1, "my": 1, "me": 1, "you": 2, "your": 2}
_SAME = {word: usual for usual, alike in _ALIKE.items() for word in alike.split()}


class Matcher:
    def __init__(self, cards: Sequence[AgentCard]) -> None:
        self.cards = {card.name: card for card in cards}
        taught = [(text, card.name) for card in cards for text in _lessons(card)]
        self.examples = [text for text, _ in taught]
        self._labels = [name for _, name in taught]
        self._sizes = Counter(self._labels)
        self._targets = np.array([[name == each for each in self.cards] for name in self._labels], np.float32)
        features = [_features(text) for text in self.examples]
        self._worth = _worth(features, self._labels)
        self._weights = self._fit_words(features)
        self._meaning: tuple[Matrix, Matrix] | None = None
        self.cues = self._find_cues()
        self._openers = {(name, _first_word(text)) for text, name in taught}
        known = {word for text in self.examples for word in words(text)}
        telling = {cue for cues in self.cues.values() for cue in cues}
        self.speller = Speller(sorted(word for word in known if stem(word) in telling), known)

    @property
    def knows_meaning(self) -> bool:
        return self._meaning is not None

    def learn_meaning(self, vectors: Matrix) -> None:
        """Takes a unit vector for each of `examples`."""
        self._meaning = vectors, self._solve(_closeness(vectors @ vectors.T))

    def scores(self, text: str, vector: Matrix | None = None) -> Scores:
        total: Matrix = np.zeros(len(self.cards), np.float32)
        for feature, value in self._weighted(_features(text)).items():
            if feature in self._weights:
                total += value * self._weights[feature]
        if vector is not None and self._meaning is not None:
            vectors, weights = self._meaning
            total += _MEANING_SHARE * (_closeness(vectors @ vector) @ weights - total)
        scores = dict(zip(self.cards, total.tolist(), strict=True))
        # A card with three examples cannot outweigh one with a hundred, so its own words count for more.
        stems = [stem(word) for word in words(command(text))]
        for name in scores:
            if self._sizes[name] < _FEW_EXAMPLES:
                opens = bool(stems) and stems[0] in self.cues[name]
                scores[name] = scores[name] * 1.5 + 0.3 * min(len(self.cues[name].intersection(stems)) + opens, 2)
        return scores

    def best(self, text: str) -> tuple[str, float]:
        return max(self.scores(text).items(), key=lambda scored: scored[1])

    def has_cue(self, text: str, agent: str) -> bool:
        return any(stem(word) in self.cues[agent] for word in words(text))

    def opens_like(self, text: str, agent: str) -> bool:
        first = _first_word(text)
        return first not in STOP_WORDS and (agent, first) in self._openers

    def _weighted(self, features: dict[str, float]) -> dict[str, float]:
        values = {feature: value * self._worth.get(feature, _UNSEEN) for feature, value in features.items()}
        length = math.hypot(*values.values())
        return {feature: value / length for feature, value in values.items()}

    def _fit_words(self, features: Sequence[dict[str, float]]) -> dict[str, Matrix]:
        postings: dict[str, dict[int, float]] = defaultdict(dict)
        for row, each in enumerate(features):
            for feature, value in self._weighted(each).items():
                postings[feature][row] = value
        columns = {name: (list(rows), np.array(list(rows.values()), np.float32)) for name, rows in postings.items()}
        kernel = np.zeros((len(features), len(features)), np.float32)
        for rows, values in columns.values():
            if len(rows) > 1:
                kernel[np.ix_(rows, rows)] += np.outer(values, values)
        np.fill_diagonal(kernel, 1)
        solved = self._solve(kernel)
        return {feature: values @ solved[rows] for feature, (rows, values) in columns.items()}

    def _solve(self, kernel: Matrix) -> Matrix:
        kernel[np.diag_indices_from(kernel)] += _RIDGE
        return np.linalg.solve(kernel, self._targets).astype(np.float32)

    def _find_cues(self) -> dict[str, set[str]]:
        """The words that one agent's examples keep using, and the others' seldom do."""
        users: dict[str, Counter[str]] = defaultdict(Counter)
        for text, name in zip(self.examples, self._labels, strict=True):
            for each in {stem(word) for word in words(text) if word not in STOP_WORDS and not word.isdigit()}:
                users[each][name] += 1
        cues: dict[str, set[str]] = {name: set() for name in self.cards}
        for each, counts in users.items():
            shares = {name: count / self._sizes[name] for name, count in counts.items()}
            name = max(shares, key=shares.__getitem__)
            few = self._sizes[name] < _FEW_EXAMPLES
            if counts[name] >= (2 if few else 3) and shares[name] >= (0.9 if few else 0.6) * sum(shares.values()):
                cues[name].add(each)
        return cues


def _lessons(card: AgentCard) -> list[str]:
    examples = [text[:300] for text in card.examples[:_MAX_EXAMPLES]]
    if len(examples) >= _FEW_EXAMPLES:
        return examples
    return [*examples, card.description[:300], re.sub(r"[-_]", " ", card.name)]


def _tokens(text: str) -> list[str]:
    plain = words(re.sub(r"(?<=\w)['’](?=\w)", "", text))
    return ["0" if word.isdigit() else stem(word) for each in plain for word in _SAME.get(each, each).split()]


def _first_word(text: str) -> str:
    first = next(iter(words(command(text))), "")
    return first if first in STOP_WORDS else stem(first)


def _features(text: str) -> dict[str, float]:
    """What is wanted is said early, and what follows "on" or "about" is a topic, which says little about it."""
    tokens = _tokens(command(text))
    features = {"": 0.5, f"^{' '.join(tokens[:1])}": 1.0, f"^{' '.join(tokens[:2])} ": 0.7}
    if is_question(text):
        # A question about a subject speaks of neither the learner nor the assistant.
        persons = {_PERSONS[token] for token in tokens if token in _PERSONS}
        features[f"?{sorted(persons)}"] = 1.0
    if _PRESSED.search(text):
        features["#pressed"] = 1.5
    weight = 1.0
    for place, (token, following) in enumerate(pairwise([*tokens, "$"])):
        value = weight * (0.5 if token in STOP_WORDS else 1.0)
        features.setdefault(token, value)
        features.setdefault(f"{token} {following}", weight * 0.6)
        if len(token) > 5:
            features.setdefault(f"{token[:5]}~", value * 0.6)
        if place and token in ("on", "about"):
            weight = 0.5
    return features


def _worth(features: Sequence[dict[str, float]], labels: Sequence[str]) -> dict[str, float]:
    """A feature counts for more where many examples have it, and all of one agent."""
    users: dict[str, Counter[str]] = defaultdict(Counter)
    for each, label in zip(features, labels, strict=True):
        for feature in each:
            users[feature][label] += 1
    return {name: 0.5 + _PURITY * (max(by.values()) / (by.total() + 1.5)) ** 2 for name, by in users.items()}


def _closeness(cosines: Matrix) -> Matrix:
    return np.asarray(np.exp(_SHARPNESS * (cosines - 1)), np.float32)
