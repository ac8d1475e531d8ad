"""Fits the library's head for key terms: python -m evaluation.fit_key_terms FOLDER

It is a logistic regression on the reader's middle layer, and learns which phrases a chapter's authors list as key
terms. Nobody marked where a term is brought in, so a phrase's odds are the sum of those of all its uses.
"""

import asyncio
import re
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evaluation.data import Chapter, Folder
from evaluation.session import open_session
from studybus.contracts.library import GATHER, Gather, Passages
from studybus.contracts.parts import READ_PARTS
from studybus.text.grammar import key_of
from studybus_services.library.answering.model import load_reader
from studybus_services.library.key_terms import spotting
from studybus_services.library.key_terms.phrases import PLACES, Phrases, phrases_in, prose_in

Floats = NDArray[np.float32]
COMPONENTS = 256
"""Of the layer's 768. With these and the decay, the head cannot learn the chapters by heart."""
KINDS = 64
"""The directions in which terms differ most. They are kept to tell what kind of thing a term names."""
A_NAME = -5.8
"""The score down to which a phrase is mostly still the name of something."""
DECAY = 2000
STEPS = 50


@dataclass(frozen=True)
class Example:
    """A chapter."""

    phrases: Phrases
    states: Floats
    names: NDArray[np.int64]
    """For each phrase, a number that all uses of that phrase share."""
    is_key: Floats
    """By that number."""


def example(phrases: Phrases, states: Floats, key_terms: Sequence[str]) -> Example:
    keys = {key_of(re.sub(r"(?i)\([^)]*\)|^(?:the|an?) ", "", each)) for each in key_terms}
    numbers = {key: at for at, key in enumerate(dict.fromkeys(each.key for each in phrases.phrases))}
    names = np.array([numbers[each.key] for each in phrases.phrases])
    return Example(phrases, states, names, np.array([key in keys for key in numbers], np.float32))


async def read(chapters: Sequence[Chapter]) -> list[Example]:
    reader, examples = load_reader(None), []
    async with open_session({"STUDYBUS_ENGINE": "offline"}) as session:
        for chapter in chapters:
            learner = await session.shelve(chapter.path)
            passages = (await session.harness.call(GATHER, learner, Gather(topic=None, max_words=60_000))).passages
            parts = await session.harness.call(READ_PARTS, learner, Passages(passages=passages))
            prose = prose_in(parts)
            with ThreadPoolExecutor() as pool:
                states = list(pool.map(lambda each: spotting.states_of(reader, each.text), prose))
            key_terms = [each.term for each in chapter.gold.key_terms]
            examples.append(example(phrases_in(parts, prose, passages), np.concatenate(states), key_terms))
    return examples


def fit(examples: Sequence[Example]) -> dict[str, Floats]:
    sample = np.concatenate([each.states[::5] for each in examples])
    centre, spread = sample.mean(axis=0), sample.std(axis=0)
    reduced = np.linalg.eigh(np.corrcoef(sample.T))[1][:, -COMPONENTS:].astype(np.float32) / spread[:, None]
    of_states, of_signs = _descend([replace(each, states=(each.states - centre) @ reduced) for each in examples])
    head = reduced @ of_states
    likely = [
        each.states[each.phrases.words[each.phrases.scores((each.states - centre) @ head, of_signs) > A_NAME, 1]]
        for each in examples
    ]
    nouns = (np.concatenate(likely) - centre) / spread
    of_kinds = np.linalg.eigh(nouns.T @ nouns)[1][:, -KINDS:] / spread[:, None]
    return {"centre": centre, "states": np.hstack([head, of_kinds], dtype=np.float32), "signs": of_signs}


def _descend(examples: Sequence[Example]) -> tuple[Floats, Floats]:
    """By Adam. The first sign is always 1, and starts below the odds of any phrase."""
    width = examples[0].states.shape[1] * PLACES
    weights = np.zeros(width + examples[0].phrases.signs.shape[1], np.float32)
    weights[width] = np.log(np.concatenate([each.is_key for each in examples]).mean()) - 1
    of_states, mean, square = np.arange(len(weights)) < width, np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, STEPS + 1):
        slope = np.sum([_slope(each, weights[:width].reshape(-1, PLACES), weights[width:]) for each in examples], 0)
        slope += DECAY * weights * of_states
        mean, square = 0.7 * mean + 0.3 * slope, 0.95 * square + 0.05 * slope**2
        stride = mean / (1 - 0.7**step) / (np.sqrt(square / (1 - 0.95**step)) + 1e-8)
        weights -= np.where(of_states, 0.005, 0.25) * (1 - step / STEPS) * stride
    return weights[:width].reshape(-1, PLACES), weights[width:]


def _slope(each: Example, of_states: Floats, of_signs: Floats) -> Floats:
    odds = np.exp(each.phrases.scores(each.states @ of_states, of_signs).astype(np.float64))
    sums = np.bincount(each.names, odds)
    by_phrase = ((sums / (1 + sums) - each.is_key) / sums)[each.names] * odds
    words, size = each.phrases.words, len(each.states) + 1
    by_word = [np.bincount(place % size, by_phrase, size) for place in words.T]
    share = by_phrase / (words[:, 1] + 1 - words[:, 0])
    by_word.append(np.cumsum(np.bincount(words[:, 0], share, size) - np.bincount(words[:, 1] + 1, share, size)))
    by_state = each.states.T @ np.array(by_word, np.float32).T[:-1]
    return np.concatenate([by_state.ravel(), by_phrase @ each.phrases.signs]).astype(np.float32)


if __name__ == "__main__":
    np.savez(spotting.WEIGHTS, allow_pickle=False, **fit(asyncio.run(read(Folder(Path(sys.argv[1])).chapters()))))
