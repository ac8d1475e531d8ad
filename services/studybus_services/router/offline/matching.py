"""What a clause asks for, learnt from examples alone: kernel ridge regression on their words and their embeddings."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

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

    @property
    def agent(self) -> str:
        return max(self.agents, key=self.agents.__getitem__)

    @property
    def score(self) -> float:
        return self.agents[self.agent]

    @property
    def intent(self) -> str | None:
        """One of `intents.yaml`, where it outscores every agent's usual work."""
        usual = Counter(self.agents)
        for name, score in self.intents.items():
            usual[_AGENT_OF[name]] -= score  # type: ignore[assignment]
        best = max(self.intents, key=self.intents.__getitem__)
        return best if self.intents[best] > max(usual[name] for name in self.agents) else None


class Matcher:
    def __init__(self, cards: Sequence[AgentCard], vectors: Matrix | None = None) -> None:
        """`vectors` has a row for each of `examples`. Without them, words alone decide."""
        self.cards, self._vectors = {card.name: card for card in cards}, vectors
        self._labels = [*self.cards, *(f"/{name}" for name in _INTENTS)]
        taught = [(text, card.name) for card in cards for text in _examples(card)]
        taught += [(text, f"/{name}") for name, texts in _INTENTS.items() for text in texts]
        self.examples = [text for text, _ in taught]
        self._sizes = Counter(label for _, label in taught)
        self.vocabulary = {label: Counter[str]() for label in self._labels}
        """How many of each label's examples hold a word."""
        for text, label in taught:
            self.vocabulary[label].update(set(words(text)) - STOP_WORDS)
        self._known = sum(self.vocabulary.values(), Counter[str]())
        self._common = [word for word, count in self._known.most_common() if count >= 6 and len(word) >= 4]
        self.cues = {name: self._cues(name) for name in self.cards}
        self._words_share = 1 if vectors is None else 1 - _MEANING_SHARE
        self._weights = self._fit([label for _, label in taught])

    def match(self, text: str, vector: Matrix | None = None) -> Match:
        asked = np.zeros(len(self._columns), np.float32)
        for feature, value in self._weighted(_features(text)).items():
            asked[self._columns.get(feature, slice(0))] = value
        likeness = self._words_share * np.bincount(self._rows, self._values * asked[self._held])
        if vector is not None and self._vectors is not None:
            likeness += _closeness(self._vectors @ vector)
        scores = dict(zip(self._labels, (likeness @ self._weights).tolist(), strict=True))
        intents = {name: scores.pop(f"/{name}") for name in _INTENTS}
        stems = [stem(word) for word in words(command(text))]
        for name, cues in self.cues.items():
            scores[name] += sum(score for intent, score in intents.items() if _AGENT_OF[intent] == name)
            # A card with three examples cannot outweigh one with hundreds, so its own words count for more.
            scores[name] += 0.4 * min(len(cues.intersection(stems)) + len(cues.intersection(stems[:1])), 2)
        return Match(scores, intents)

    def mend(self, text: str) -> str:
        """With slips put right in the words that requests keep using: "expalin", "sumarise"."""

        def mended(word: re.Match[str]) -> str:
            typed = word[0].lower()
            near = self._known[typed] < 3 and process.extractOne(
                typed, self._common, scorer=OSA.distance, score_cutoff=1
            )
            meant = near[0] if near else ""
            # A short word is one letter away from too many real ones: plan, plant; test, text.
            is_fumbled = sorted(meant) == sorted(typed) if len(meant) == len(typed) else set(meant) == set(typed)
            is_slip = meant[-1:] == typed[-1] if len(meant) >= 7 else is_fumbled
            return meant if is_slip and meant[0] == typed[0] and meant != typed else word[0]

        return re.sub(r"(?<!\bon )(?<!\bof )(?<!\bthe )(?<!\babout )\b[A-Za-z]{4,20}\b", mended, text)

    def _cues(self, name: str) -> set[str]:
        """The stems that a card with few examples keeps using, and the others seldom do."""
        own = self.vocabulary[name] if self._sizes[name] < _FEW_EXAMPLES else {}
        return {stem(word) for word, count in own.items() if count >= 2 and self._known[word] <= 3 * count}

    def _fit(self, labels: Sequence[str]) -> Matrix:
        features = [_features(text) for text in self.examples]
        uses = Counter(feature for each in features for feature in each)
        by_label = Counter((feature, label) for each, label in zip(features, labels, strict=True) for feature in each)
        # A feature counts for more where many examples have it, and all with one label. The commonest comes last.
        self._worth = {name: 0.5 + (n / (uses[name] + 1.5)) ** 2 for (name, _), n in reversed(by_label.most_common())}
        self._columns = {feature: at for at, feature in enumerate(uses)}
        # The examples' features as a sparse matrix: the row, the column and the value of each.
        self._rows = np.repeat(np.arange(len(features)), [len(each) for each in features])
        self._held = np.array([self._columns[feature] for each in features for feature in each])
        self._values = np.array([value for each in features for value in self._weighted(each).values()], np.float32)
        kernel = (
            np.zeros((len(labels),) * 2, np.float32)
            if self._vectors is None
            else _closeness(self._vectors @ self._vectors.T)
        )
        for at in np.split(np.argsort(self._held), np.bincount(self._held).cumsum()):
            if len(at) > 1:
                kernel[np.ix_(self._rows[at], self._rows[at])] += self._words_share * np.outer(
                    self._values[at], self._values[at]
                )
        np.fill_diagonal(kernel, 1 + _RIDGE)
        targets = np.array([[label == each for each in self._labels] for label in labels], np.float32)
        return np.asarray(np.linalg.solve(kernel, targets), np.float32)

    def _weighted(self, features: dict[str, float]) -> dict[str, float]:
        values = {feature: value * self._worth.get(feature, 0.4) for feature, value in features.items()}
        length = math.hypot(*values.values())
        return {feature: value / length for feature, value in values.items()}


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


def _closeness(cosines: Matrix) -> Matrix:
    return np.asarray(_MEANING_SHARE * np.exp(1.5 * (cosines - 1)), np.float32)
