"""Written questions, which the learner marks against the material's own words."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from studybus.contracts.artifacts import Citation, MarkPoint, QuizQuestion
from studybus.contracts.library import Passage
from studybus.contracts.parts import Exercise, Formula, Sentence, Slice
from studybus.text.words import terms
from studybus_services.quiz import paper
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.glossary import Glossary
from studybus_services.quiz.offline.stems import Stem

MOST_POINTS = 3


def self_marked(stem: str, points: Sequence[tuple[str, Citation]], marks: int = 1) -> QuizQuestion:
    """`marks` is for each point."""
    scheme = [MarkPoint(point=point, marks=marks, quote=citation.quote) for point, citation in points]
    expected, citations = " ".join(point for point, _ in points), [citation for _, citation in points]
    return paper.typed("written", stem, expected, citations, scheme=scheme, marks=marks * len(scheme))


def formulas(glossary: Glossary) -> Iterator[Candidate]:
    """Only those that the material names: otherwise nothing says which formula is meant."""
    for formula in glossary.parts.of(Formula):
        if formula.is_general and formula.name:
            passage = glossary.passages[formula.passage]
            # In notes, a label such as "parallel" leans on the line above its list.
            above = formula.lead if formula.lead and not re.search(r"[.:,]$", formula.lead) else _heading(passage)
            within = f" ({above})" if above and not set(terms(above)) <= set(terms(formula.name)) else ""
            stem = f"Write down the formula for “{formula.name}”{within}."
            yield Candidate(self_marked(stem, [(formula.formula, passage.cite(formula.quote))]), formula, 0.85)


def explanations(glossary: Glossary, stems: Sequence[Stem]) -> Iterator[Candidate]:
    for stem in stems:
        if stem.entry.is_defined:
            asking = (
                f"Identify “{stem.entry.name}”." if stem.entry.is_proper else f"Explain what “{stem.entry.name}” means."
            )
            question = self_marked(asking, [(stem.explanation, stem.citation)], 2)
            yield Candidate(question, stem.part, stem.quality - 0.1, entry=stem.entry, clues=stem.clues)
    for exercise in glossary.parts.of(Exercise):
        if exercise.answer and not exercise.options:
            yield Candidate(self_marked(exercise.stem, [(exercise.answer, _cite(exercise, glossary))]), exercise, 0.9)
    yield from _main_points(glossary)


def _main_points(glossary: Glossary) -> Iterator[Candidate]:
    """For a section that defines nothing: its paragraphs' opening statements, or its first items."""
    statements = (each for each in glossary.parts.of(Sentence) if each.stands_alone)
    for heading, group in groupby(statements, lambda each: _heading(glossary.passages[each.passage]) or each.lead):
        paragraphs = groupby(group, lambda each: (each.passage, each.start if each.is_item else each.paragraph))
        openings = [next(sentences) for _, sentences in paragraphs][:MOST_POINTS]
        if heading:
            points = [(each.text, _cite(each, glossary)) for each in openings]
            yield Candidate(self_marked(f"Give the main points of “{heading}”.", points), openings[0], 0.5)


def _heading(passage: Passage) -> str:
    return (passage.section or "").rpartition(" > ")[2]


def _cite(part: Slice, glossary: Glossary) -> Citation:
    return glossary.passages[part.passage].cite(part.quote)
