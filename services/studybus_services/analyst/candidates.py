"""The material's lines, each with how well it would serve in a summary."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from statistics import fmean

from studybus.agents.lines import Line, terse_share
from studybus.contracts.library import Material, Passage
from studybus.contracts.parts import Sentence, Term
from studybus.text.words import terms, words

STRETCH_WORDS = 600
MOST_STEPS = 12
_DIGRESSES = re.compile(r"[“\"][^”\"]{40,}|!$")
"""A long quotation, or an exclamation."""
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
    pairs: frozenset[str]
    """Each pair of words that follow one another."""
    term: Term | None = None
    """What it defines better than any other line does."""
    run: list["Candidate"] = field(default_factory=list, repr=False)
    """Itself, with what must be quoted beside it. Empty where it cannot be quoted."""


def candidates_in(material: Material, lines: Sequence[Line]) -> list[Candidate]:
    depth, by_line, stretch = _branching_depth(material.passages), dict[Line, Candidate](), 0
    sections = Counter(document for document, _ in {(each.document, each.section) for each in material.passages})

    def place(line: Line) -> tuple[str, str | None]:
        """Plain notes have no sections but their own titles."""
        passage = line.passage
        return passage.document, line.heading if sections[passage.document] == 1 else passage.section

    for (document, section), run in groupby(lines, place):
        path, read = (section or "").split(" > "), STRETCH_WORDS
        for at, line in enumerate(run):
            if read >= STRETCH_WORDS and not (at and line.before):
                stretch, read = stretch + 1, 0
            read += line.words
            part, relevance = path[min(depth[document], len(path) - 1)], material.relevance.get(line.passage.id, 1)
            pairs = frozenset(map(" ".join, pairwise(words(line.text))))
            merit = relevance**1.5 * _fitness(line, at)
            by_line[line] = Candidate(line, len(by_line), (document, part), stretch, relevance, merit, pairs)
    for line, each in by_line.items():
        if line.teaches and not (lead := line.run()[0]).leans and lead.teaches:
            # Jotted steps come all together or not at all, as one may send the reader to another by its number.
            steps = line.steps if line.is_terse else []
            each.run = [by_line[member] for member in (steps if 0 < len(steps) <= MOST_STEPS else line.run())]
    # Document by document, so that the longest does not decide what matters in the others.
    for _, own in groupby(by_line.values(), lambda each: each.part[0]):
        _favour_the_central(list(own))
    return list(by_line.values())


def _fitness(line: Line, place_in_section: int) -> float:
    """Writers state a section's point early, in the words of its heading."""
    heading = set(terms(line.heading))
    factors = (
        (not line.teaches, 0.1),
        (not line.is_terse and line.words < 7, 0.3),
        (line.words > 45, 0.7),
        (line.goes_on and line.before and (line.before.is_particular or not line.before.teaches), 0.8),
        (not line.is_terse and _MEASUREMENT.search(line.text), 0.8),
        (line.is_particular or (not line.is_terse and _DIGRESSES.search(line.text)), 0.5),
    )
    early = 0.6 / (1 + (1 + place_in_section) / 3) + 0.35 * len(heading & line.terms) / max(len(heading), 1)
    return math.exp(early) * math.prod(factor for found, factor in factors if found)


def _favour_the_central(found: Sequence[Candidate]) -> None:
    """Those whose words and phrases the document comes back to, and those that define its terms."""
    held = {(idea, each.line.passage.id) for each in found for idea in each.pairs | each.line.terms}
    passages, defined = Counter(idea for idea, _ in held), set()
    # Amid prose, a jotted line is more often a step of an example than a point or a definition.
    are_notes = terse_share([each.line for each in found]) > 0.1
    # A short opening part only leads in.
    has_preface = not are_notes and 10 * sum(each.part == found[0].part for each in found) < len(found)
    for each in found:
        phrases, said = ([math.log(passages[idea]) for idea in own] or [0] for own in (each.pairs, each.line.terms))
        each.merit *= math.exp(
            0.65 * fmean(phrases) + 0.3 * fmean(said) - 0.5 * (has_preface and each.part == found[0].part)
        )
        if each.line.is_terse and not are_notes:
            each.merit *= 0 if _is_a_label(each.line) else 0.3
    defining = (each for each in found if each.run and (are_notes or not each.line.is_terse))
    definitions = [(term, each) for each in defining for term in each.line.defines]
    for term, each in sorted(definitions, key=lambda pair: -pair[0].importance):
        if not each.term and (name := tuple(terms(term.term))) not in defined:
            defined.add(name)
            each.term, each.merit = term, each.merit * (1 + term.importance)


def _is_a_label(line: Line) -> bool:
    """A few words on a line of their own, such as a cell of a table that lost its shape."""
    is_loose = isinstance(line.part, Sentence) and not line.is_item and not line.introduced
    return is_loose and line.words < 7 and not line.defines


def _branching_depth(passages: Sequence[Passage]) -> dict[str, int]:
    """For each document, the first level of heading under which no one heading holds nearly everything."""
    depths = {}
    for document, own in groupby(passages, lambda passage: passage.document):
        paths, depth = [(passage.section or "").split(" > ") for passage in own], 0
        while max(Counter(path[depth] for path in paths if path[depth:]).values(), default=0) > 0.8 * len(paths):
            depth += 1
        depths[document] = depth
    return depths
