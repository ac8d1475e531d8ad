"""The material's lines, each with how well it would serve in a summary."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from studybus.agents.lines import Line
from studybus.contracts.library import Material, Passage
from studybus.contracts.parts import Term
from studybus.text.words import STOP_WORDS, terms, words

STRETCH_WORDS = 600
USABLE = 0.35
_DIGRESSES = re.compile(r"\b(?:[Yy]our?|I|my|me|[Ff]or (?:example|instance))\b|[“\"][^”\"]{40,}|!$|\d ?[=×]|= ?\d")
"""An anecdote, an example, a long quotation or a step of working."""
_MEASUREMENT = re.compile(r"\b(?!(?:1\d|20)\d\ds?\b|\d\d?, \d{4})\d+\b")


@dataclass(eq=False)
class Candidate:
    line: Line
    place: int
    part: tuple[str, str]
    """The document, and the heading at the level where the material first branches."""
    stretch: int
    """Counts sections, and every few hundred words of a long one."""
    relevance: float
    merit: float
    ideas: frozenset[str]
    """Its words of meaning, and each pair of words that follow one another."""
    term: Term | None = None
    """What it defines better than any other line does."""
    run: list["Candidate"] = field(default_factory=list, repr=False)
    """Itself, with what must be quoted beside it. Empty where it cannot be quoted."""


def candidates_in(material: Material, lines: Sequence[Line]) -> list[Candidate]:
    by_line = {each.line: each for each in _placed(material, lines)}
    for line, each in by_line.items():
        if line.teaches and not (run := line.run())[0].leans and (run[0].teaches or run[0] is line):
            each.run = [by_line[member] for member in run]
    # Document by document, so that the longest does not decide what matters in the others.
    for _, own in groupby(by_line.values(), lambda each: each.line.passage.document_id):
        found = list(own)
        _favour_definitions(found)
        _favour_the_centre(found)
    return list(by_line.values())


def _placed(material: Material, lines: Sequence[Line]) -> Iterator[Candidate]:
    depth, in_part = _branching_depth(material.passages), Counter[tuple[str, str]]()
    paragraphs = Counter((line.passage.id, line.part.paragraph) for line in lines)
    digressions = Counter((line.passage.id, line.part.paragraph) for line in lines if _DIGRESSES.search(line.text))
    stretch = 0
    for (_, section), run in groupby(enumerate(lines), lambda at: (at[1].passage.document_id, at[1].passage.section)):
        path, read = (section or "").split(" > "), STRETCH_WORDS
        for in_section, (place, line) in enumerate(run):
            if read >= STRETCH_WORDS and not line.before:
                stretch, read = stretch + 1, 0
            read += line.words
            passage, heading = line.passage, set(terms(line.heading))
            part = (passage.document, path[min(depth[passage.document], len(path) - 1)])
            relevance, paragraph = material.relevance.get(passage.id, 1), (passage.id, line.part.paragraph)
            # Writers state a section's point early, at the head of a paragraph, in the words of its heading.
            early = (1 + 0.3 / (1 + in_section / 3) + 0.3 / (1 + in_part[part] / 5)) * (1 if line.goes_on else 1.2)
            on_heading = 1 + 0.5 * len(heading & line.terms) / max(len(heading), 1)
            on_course = 1 if line.is_terse else 1 - 0.6 * digressions[paragraph] / paragraphs[paragraph]
            in_part[part] += 1
            ideas = line.terms | {" ".join(pair) for pair in pairwise(words(line.text))}
            merit = relevance**1.5 * early * on_heading * on_course * _fitness(line)
            yield Candidate(line, place, part, stretch, relevance, merit, ideas)


def _fitness(line: Line) -> float:
    """1 for a plain statement; less for each thing that a reader of a summary would trip on."""
    if line.is_terse:
        return 0.3 if line.teaches else 0.05
    faults = (
        (not line.teaches, 0.1),
        (line.words < 7, 0.3),
        (line.words > 40, 0.6),
        (line.words > 60, 0.3),
        (_MEASUREMENT.search(line.text), 0.7),
        (_DIGRESSES.search(line.text), 0.4),
        (not {"we", "our", "us"}.isdisjoint(words(line.text)), 0.8),
    )
    return math.prod(factor for found, factor in faults if found)


def _favour_definitions(found: Sequence[Candidate]) -> None:
    defined = set()
    # Amid prose, a jotted line is more often a step of an example than a definition.
    are_notes = 4 * sum(each.line.is_terse for each in found) > len(found)
    for each in found:
        each.merit *= 0.4 if each.line.is_terse and not are_notes else 1
    defining = (each for each in found if each.run and (are_notes or not each.line.is_terse))
    definitions = [(term, each) for each in defining for term in each.line.defines]
    for term, each in sorted(definitions, key=lambda pair: -pair[0].importance):
        if not each.term and (name := tuple(terms(term.term))) not in defined:
            defined.add(name)
            each.term = term
            each.merit *= 1 + term.importance


def _favour_the_centre(found: Sequence[Candidate]) -> None:
    """By the cosine of each line's TF-IDF vector to the whole document's, and for bringing in a recurring phrase."""
    mentions = Counter(idea for each in found for idea in each.ideas)
    recurring = {idea for idea, n in mentions.items() if n > 3 and " " in idea and STOP_WORDS.isdisjoint(idea.split())}
    met: set[tuple[str, tuple[str, str]]] = set()

    def centrality(each: Candidate) -> float:
        rarity = {idea: math.log(len(found) / mentions[idea]) ** 2 for idea in sorted(each.line.terms)}
        return sum(mentions[idea] * rare for idea, rare in rarity.items()) / (math.sqrt(sum(rarity.values())) or 1)

    usable = {each: centrality(each) for each in found if each.merit > USABLE}
    if len(usable) > 1 and (deviation := statistics.pstdev(usable.values())) > 1e-6:
        mean = statistics.fmean(usable.values())
        for each in found:
            new = {(idea, each.part) for idea in each.ideas & recurring if each in usable and not each.line.leans} - met
            met |= new
            each.merit *= math.exp(0.45 * min(2.5, (centrality(each) - mean) / deviation) + 0.14 * min(2, len(new)))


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
