"""Every short phrase of some sentences, with the signs that a trained head scores it by."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from studybus.contracts.library import Passage
from studybus.contracts.parts import Parts, Sentence, Term
from studybus.text import grammar
from studybus.text.grammar import Key, key_of
from studybus.text.sentences import verbatim_spans

MOST_WORDS = 5
PLACES = 5
"""A phrase is scored by its first word, its last, the one before, the one after and the mean of its own."""
_READ_WORDS = 120
_JOINING = ("of", "and", "in", "to", "for")
_NO_RULE = 0.02


class Phrase(NamedTuple):
    sentence: Sentence
    start: int
    end: int
    key: Key

    @property
    def name(self) -> str:
        return self.sentence.text[self.start : self.end]


@dataclass(frozen=True)
class Phrases:
    """In reading order."""

    phrases: list[Phrase]
    words: NDArray[np.int64]
    """For each, its first word, its last, the one before and the one after, counted through all the sentences."""
    signs: NDArray[np.float32]

    def scores(self, by_word: NDArray[np.float32], weights: NDArray[np.float32]) -> NDArray[np.float32]:
        """Log odds. `by_word` has what each word adds in each of the PLACES, and `weights` what each sign does."""
        padded = np.vstack([by_word, np.zeros(PLACES, np.float32)])  # For the -1 beyond a sentence's ends.
        first, last = self.words[:, 0], self.words[:, 1]
        sums = np.concatenate([[0], np.cumsum(by_word[:, -1], dtype=np.float64)])
        inside = (sums[last + 1] - sums[first]) / (last + 1 - first)
        edges = padded[self.words, np.arange(PLACES - 1)].sum(axis=1)
        return np.asarray(edges + inside + (self.signs * weights).sum(axis=1), np.float32)


def prose_in(parts: Parts) -> list[Sentence]:
    """The model knows only English prose. A line that lists a term with its meaning needs no model."""
    listed = {(each.passage, each.end) for each in parts.of(Term) if each.cue == "listed" and each.importance > 0.5}
    prose = [
        each
        for each in parts.of(Sentence)
        if each.text.strip() and not each.is_note and each.role != "code" and (each.passage, each.end) not in listed
    ]
    by_passage = (list(sentences) for _, sentences in groupby(prose, lambda each: each.passage))
    return [each for said in by_passage if grammar.is_english(" ".join(x.text for x in said)) for each in said]


def words_of(text: str) -> list[re.Match[str]]:
    return list(grammar.TOKEN.finditer(text))[:_READ_WORDS]


def phrases_in(parts: Parts, prose: Sequence[Sentence], passages: Sequence[Passage]) -> Phrases:
    phrases, words, offset = list[Phrase](), list[tuple[int, int, int, int]](), 0
    for sentence in prose:
        found = words_of(sentence.text)
        for first, last in _runs(sentence.text, found):
            start, end = found[first].start(), found[last].end()
            phrases.append(Phrase(sentence, start, end, key_of(sentence.text[start:end])))
            before, after = offset + first - 1 if first else -1, offset + last + 1 if last + 1 < len(found) else -1
            words.append((offset + first, offset + last, before, after))
        offset += len(found)
    signs = np.array(list(_signs(phrases, parts, passages)), np.float32)
    return Phrases(phrases, np.array(words, np.int64).reshape(-1, PLACES - 1), signs)


def _runs(text: str, words: Sequence[re.Match[str]]) -> Iterator[tuple[int, int]]:
    """Runs of words that neither open nor close with a small one."""
    maths = verbatim_spans(text)
    is_full = [
        word[0][0].isalpha()
        and not any(start <= word.start() < end for start, end in maths)
        and (word[0].casefold() not in grammar.FUNCTION_WORDS or (word[0].isupper() and len(word[0]) > 1))
        for word in words
    ]
    for first in (at for at, full in enumerate(is_full) if full):
        for last in range(first, min(first + MOST_WORDS, len(words))):
            if is_full[last]:
                yield first, last
            elif words[last][0] not in _JOINING:
                break


def _signs(phrases: Sequence[Phrase], parts: Parts, passages: Sequence[Passage]) -> Iterator[list[float]]:
    """What one sentence cannot show: how the rest of the text uses the phrase, and what the rules made of it."""
    by_rule = {(each.passage, each.end, key_of(each.term)): each.importance for each in parts.of(Term)}
    anywhere, with_noun = defaultdict[Key, float](float), defaultdict[str, float](float)
    for (_, _, key), importance in by_rule.items():
        anywhere[key] = max(anywhere[key], importance)
    for key, importance in anywhere.items():
        with_noun[key[-1]] += importance
    paths = {each.id: (each.section or "").split(" > ") for each in passages}
    titles = {key_of(title.removeprefix("The ")) for path in paths.values() for title in path}
    headings = {name: f" {' '.join(key_of(path[-1]))} " for name, path in paths.items()}
    earlier, uses, within = Counter[Key](), Counter(each.key for each in phrases), Counter[Key]()
    for key, count in uses.items():
        for shorter in (key[1:], key[:-1]):
            within[shorter] = max(within[shorter], count)
    for phrase in phrases:
        sentence, key = phrase.sentence, phrase.key
        yield [
            1,
            *(min(len(key), MOST_WORDS) == size for size in range(2, MOST_WORDS + 1)),
            math.log(len(phrase.name) / 10),
            grammar.is_plural(phrase.name),
            not earlier[key],
            math.log1p(earlier[key]),
            uses[key] == 1,
            within[key] / uses[key] * (uses[key] > 1),  # How far it is only a part of one longer phrase.
            key in titles,
            f" {' '.join(key)} " in headings[sentence.passage],
            sentence.role == "statement",
            sentence.is_particular,
            sentence.leans,
            sentence.is_item,
            math.log(max(by_rule.get((sentence.passage, sentence.end, key), 0) / _NO_RULE, 1)),
            math.log(max(anywhere[key] / _NO_RULE, 1)),
            math.log1p(with_noun[key[-1]] - anywhere[key]) * (len(key) > 1),
        ]
        earlier[key] += 1
