"""The material's sentences, each with how well it would serve in a summary."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, groupby

from studybus.contracts.library import Material, Passage
from studybus.text.definitions import definitions_in
from studybus.text.sentences import is_block
from studybus.text.standalone import leans
from studybus.text.words import STOP_WORDS, count_words, stem, terms, words
from studybus_services.analyst.readability import fitness, placed, shown

STRETCH_WORDS = 600
USABLE = 0.35
_BACK_MATTER = re.compile(
    r"^\W*(?:[\d.]+ )?(?:references|bibliography|works cited|acknowledge?ments?|(?:table of )?contents|index|see also|"
    r"external links|further reading|citations|footnotes|imprint|colophon|(?:un)?copyright)$",
    re.IGNORECASE,
)


@dataclass
class Candidate:
    passage: Passage
    quote: str
    """The material's exact words."""
    text: str
    """The quote as it is shown."""
    place: int
    part: tuple[str, str]
    """The document, and the heading at the level where the material first branches."""
    stretch: int
    """Counts sections, and every few hundred words of a long one."""
    leans: bool
    relevance: float
    merit: float
    size: int
    ideas: frozenset[str]
    term: str | None = None
    """What it is the first to define."""

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(idea for idea in self.ideas if " " not in idea)


def candidates_in(material: Material) -> list[Candidate]:
    everything = list(_sentences(material))
    # Document by document, so that the longest does not decide what matters in the others.
    for _, run in groupby(everything, lambda each: each.passage.document_id):
        found = list(run)
        mentions = Counter(idea for each in found for idea in each.ideas)
        _favour_definitions(found, mentions)
        _favour_first_mentions(found, mentions)
        _favour_the_centre(found, mentions)
    return everything


def _favour_definitions(found: Sequence[Candidate], mentions: Counter[str]) -> None:
    """A term matters as much as the material goes on to use it, and its first definition most."""
    defined = set()
    for each in found:
        for definition in definitions_in(each.quote) if each.merit > 0.1 else ():
            ending = words(definition.term)[-2:]
            name = stem(ending[0]) if len(ending) == 1 else " ".join(ending)
            if mentions[name]:
                each.merit *= 1 + min(1, math.log(1 + mentions[name], 8)) * (0.2 if name in defined else 0.5)
                each.term = None if name in defined else definition.term
                defined.add(name)
                break


def _favour_first_mentions(found: Sequence[Candidate], mentions: Counter[str]) -> None:
    """The sentence that brings in a recurring name or phrase usually says what it is."""
    recurring = {idea for idea, n in mentions.items() if n > 3 and " " in idea and STOP_WORDS.isdisjoint(idea.split())}
    met: set[tuple[str, tuple[str, str]]] = set()
    for each in found:
        if each.merit > USABLE and not each.leans:
            new = {(idea, each.part) for idea in each.ideas & recurring} - met
            each.merit *= 1 + 0.15 * min(2, len(new))
            met |= new


def _favour_the_centre(found: Sequence[Candidate], mentions: Counter[str]) -> None:
    """By the cosine of each sentence's TF-IDF vector to the whole document's."""

    def centrality(each: Candidate) -> float:
        rarity = {idea: math.log(len(found) / mentions[idea]) ** 2 for idea in sorted(each.words)}
        return sum(mentions[idea] * rare for idea, rare in rarity.items()) / (math.sqrt(sum(rarity.values())) or 1)

    scores = [centrality(each) for each in found]
    usable = [score for score, each in zip(scores, found, strict=True) if each.merit > USABLE]
    if len(usable) > 1 and (deviation := statistics.pstdev(usable)) > 1e-6:
        mean = statistics.fmean(usable)
        for score, each in zip(scores, found, strict=True):
            each.merit *= math.exp(0.45 * min(2.5, (score - mean) / deviation))


def _sentences(material: Material) -> Iterator[Candidate]:
    depth, places = _branching_depth(material.passages), count()
    stretches, in_part = count(), Counter[tuple[str, str]]()
    for (_, section), run in groupby(material.passages, lambda each: (each.document_id, each.section)):
        path = section.split(" > ") if section else []
        heading, in_section, read = set(terms(path[-1] if path else "")), 0, STRETCH_WORDS
        for passage in run:
            if read >= STRETCH_WORDS:
                stretch, read = next(stretches), 0
            read += count_words(passage.text)
            part = (passage.document, path[min(depth[passage.document], len(path) - 1)] if path else "")
            relevance = material.relevance.get(passage.id, 1)
            weight = relevance**1.5 * (0.01 if any(map(_BACK_MATTER.match, path)) else 1)
            for quote, standing in placed(passage.text):
                text, place = shown(quote), next(places)
                if not any(character.isalpha() for character in text) or is_block(quote):
                    continue
                ideas = _ideas(text)
                # Writers state a section's point early, in the words of its heading.
                early = 1 + 0.3 / (1 + in_section / 3) + 0.3 / (1 + in_part[part] / 5)
                on_heading = 1 + 0.5 * len(heading & ideas) / max(len(heading), 1)
                merit = weight * standing * fitness(text) * early * on_heading
                in_section, in_part[part] = in_section + 1, in_part[part] + 1
                yield Candidate(
                    passage, quote, text, place, part, stretch, leans(text), relevance, merit, count_words(text), ideas
                )


def _ideas(text: str) -> frozenset[str]:
    """Its words of meaning, and each pair of words that follow one another."""
    found = words(text)
    pairs = (" ".join(found[at : at + 2]) for at in range(len(found) - 1))
    return frozenset([*(stem(word) for word in found if word not in STOP_WORDS), *pairs])


def _branching_depth(passages: Sequence[Passage]) -> dict[str, int]:
    """For each document, the first level of heading under which no one heading holds nearly everything."""
    paths: dict[str, list[list[str]]] = {}
    for passage in passages:
        paths.setdefault(passage.document, []).append((passage.section or "").split(" > "))
    depths = {}
    for document, own in paths.items():
        depth = 0
        while (names := Counter(path[depth] for path in own if path[depth:])) and max(names.values()) > 0.8 * len(own):
            depth += 1
        depths[document] = depth
    return depths
