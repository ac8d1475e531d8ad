"""What a clause asks for, learnt from examples alone: kernel ridge regression on their words and their embeddings."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray

from studybus.contracts.catalogue import AgentCard
from studybus.text.words import STOP_WORDS, stem, words
from studybus_services.router.offline.grammar import command, is_question
from studybus_services.router.steps import CHAT, TUTOR

Matrix = NDArray[np.float32]

_INTENTS: dict[str, list[str]] = yaml.load(Path(__file__).with_name("intents.yaml").read_bytes(), yaml.BaseLoader)
_AGENT_OF = dict.fromkeys(_INTENTS, TUTOR) | {"leave": CHAT, "again": "", "aside": ""}
_RIDGE = 0.15
_MEANING_SHARE = 0.6
_MAX_EXAMPLES = 600
_FEW_EXAMPLES = 30


@dataclass(frozen=True)
class Match:
    """A score is near 1 for a clause like the examples, and near 0 for one unlike them."""

    agents: dict[str, float]
    intents: dict[str, float]
    intent: str | None
    """One of `intents.yaml`, where it outscores every agent's usual work."""

    @property
    def agent(self) -> str:
        return max(self.agents, key=self.agents.__getitem__)

    @property
    def score(self) -> float:
        return self.agents[self.agent]


class Matcher:
    def __init__(self, cards: Sequence[AgentCard], vectors: Matrix | None = None) -> None:
        """`vectors` has a row for each of `examples`. Without them, words alone decide."""
        self.cards, self._vectors = {card.name: card for card in cards}, vectors
        taught = {card.name: _examples(card) for card in cards} | {f"/{name}": _INTENTS[name] for name in _INTENTS}
        self.examples = [text for texts in taught.values() for text in texts]
        self.vocabulary = {label: _uses(texts) for label, texts in taught.items()}
        known = _uses(self.examples)
        few = {name: self.vocabulary[name] for name in self.cards if len(taught[name]) < _FEW_EXAMPLES}
        self.cues = {
            name: {stem(word) for word, n in own.items() if n >= 2 and known[word] <= 3 * n}
            for name, own in few.items()
        }
        """The stems that a card with few examples keeps using, and the others seldom do."""
        self._weights = self._fit([label for label, texts in taught.items() for _ in texts])

    def match(self, text: str, vector: Matrix | None = None) -> Match:
        likeness = self._likeness(_features(text), vector)
        scores = dict(zip(self.vocabulary, (likeness @ self._weights).tolist(), strict=True))
        stems = [stem(word) for word in words(command(text))]
        for name, cues in self.cues.items():
            # A card with three examples cannot outweigh one with hundreds, so its own words count for more.
            scores[name] += 0.4 * min(len(cues.intersection(stems)) + len(cues.intersection(stems[:1])), 2)
        best = max(scores, key=scores.__getitem__)
        intents = {name: scores.pop(f"/{name}") for name in _INTENTS}
        for name in scores:
            scores[name] += sum(score for intent, score in intents.items() if _AGENT_OF[intent] == name)
        return Match(scores, intents, None if best in self.cards else best[1:])

    def _fit(self, labels: Sequence[str]) -> Matrix:
        features = [_features(text) for text in self.examples]
        uses = Counter(feature for each in features for feature in each)
        by_label = Counter((feature, label) for each, label in zip(features, labels, strict=True) for feature in each)
        # A feature counts for more where many examples have it, and all with one label. The commonest comes last.
        self._worth = {name: 0.5 + (n / (uses[name] + 1.5)) ** 2 for (name, _), n in reversed(by_label.most_common())}
        holders = defaultdict[str, list[tuple[int, float]]](list)
        for row, each in enumerate(features):
            for feature, value in self._weighted(each):
                holders[feature].append((row, value))
        self._holders = {feature: np.array(held, "i4, f4") for feature, held in holders.items()}
        vectors = [None] * len(labels) if self._vectors is None else self._vectors
        kernel = np.fromiter(map(self._likeness, features, vectors), (np.float32, len(labels)), len(labels))
        np.fill_diagonal(kernel, 1 + _RIDGE)
        targets = np.array([[label == each for each in self.vocabulary] for label in labels], np.float32)
        return np.asarray(np.linalg.solve(kernel, targets), np.float32)

    def _likeness(self, features: dict[str, float], vector: Matrix | None) -> Matrix:
        """To each of the examples."""
        by_words = np.zeros(len(self.examples), np.float32)
        for feature, value in self._weighted(features):
            if (held := self._holders.get(feature)) is not None:
                by_words[held["f0"]] += value * held["f1"]
        if vector is None or self._vectors is None:
            return by_words
        by_meaning: Matrix = np.exp(1.5 * (self._vectors @ vector - 1))
        return (1 - _MEANING_SHARE) * by_words + _MEANING_SHARE * by_meaning

    def _weighted(self, features: dict[str, float]) -> list[tuple[str, float]]:
        values = {feature: value * self._worth.get(feature, 0.4) for feature, value in features.items()}
        length = math.hypot(*values.values())
        return [(feature, value / length) for feature, value in values.items()]


def _uses(texts: Sequence[str]) -> Counter[str]:
    """How many of the texts hold each word."""
    return Counter(word for text in texts for word in set(words(text)) - STOP_WORDS)


def _examples(card: AgentCard) -> list[str]:
    examples = [text[:300] for text in card.examples[:_MAX_EXAMPLES]]
    if len(examples) >= _FEW_EXAMPLES:
        return examples
    return [*examples, card.description[:300], re.sub(r"[-_]", " ", card.name)]


def _features(text: str) -> dict[str, float]:
    """What is wanted is said early, and what follows "on" or "about" is a topic, which says little about it."""
    said = ["0" if word.isdigit() else word for word in words(re.sub("['’]", "", command(text)))]
    stems = [stem(word) for word in said]
    features = {"": 0.5, f"^{stems[:1]}": 1.0, f"^^{stems[:2]}": 0.7}
    if is_question(text):
        # A question about a subject speaks of neither the learner nor the assistant.
        features[f"?{bool({'i', 'my', 'me'} & {*said})}{bool({'you', 'your', 'u'} & {*said})}"] = 1.0
    weight = 1.0
    for word, (first, second) in zip(said, pairwise([*stems, "$"]), strict=True):
        features.setdefault(first, weight / 2 if word in STOP_WORDS else weight)
        features.setdefault(f"{first} {second}", weight * 0.6)
        if len(word) > 3 and word not in STOP_WORDS:
            for at in range(len(word) - 1):  # Runs of four letters outlast a slip of spelling.
                features.setdefault("#" + f"<{word}>"[at : at + 4], weight / math.sqrt(len(word) - 1))
        weight = 0.5 if word in ("on", "about") else weight
    return features
