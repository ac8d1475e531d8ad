"""Written questions, which the learner marks against the material's own words."""

import re
from collections.abc import Iterator, Sequence

from studybus.contracts.artifacts import Citation, Form, MarkPoint, QuizQuestion
from studybus.contracts.parts import Formula, Part, Term
from studybus_services.quiz import paper
from studybus_services.quiz.offline import tables
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.glossary import Glossary, says_what_it_is
from studybus_services.quiz.offline.stems import Stem

MOST_ITEMS = 10
_IN_WORDS = re.compile(r"([^\W\d][a-z-]{3,}[^=$\\]{0,40}) = ")
"""Such a formula names itself. It would give a choice away, so it is only asked in writing."""


def self_marked(
    stem: str, points: Sequence[tuple[str, Citation]], marks: int = 1, explanation: str = ""
) -> QuizQuestion:
    """`marks` is for each point."""
    scheme = [MarkPoint(point=point, marks=marks, quote=citation.quote) for point, citation in points]
    *others, last = (point for point, _ in points)
    expected = " ".join([*(point if point.endswith((".", "!", "。")) else f"{point};" for point in others), last])
    citations = [citation for _, citation in points]
    return paper.typed("written", stem, expected, citations, explanation, scheme=scheme, marks=marks * len(scheme))


def questions(glossary: Glossary, stems: Sequence[Stem], form: Form) -> Iterator[Candidate]:
    """In place of a calculation there is the recall of a formula."""
    for part, asking, key in _short_answers(glossary):
        if form == "written" or (form == "numeric" and part.kind == "formula"):
            yield Candidate(self_marked(asking, [(key, glossary.cite(part))]), part, 0.8)
    if form != "written":
        return
    for stem in (each for each in stems if isinstance(each.part, Term) and says_what_it_is(each.part)):
        # Under a title, "money" may be a cause and no term.
        explain = "Explain “{}”." if stem.title else "Explain what “{}” means."
        asking = ("Identify “{}”." if stem.entry.is_proper else explain).format(stem.entry.name)
        yield Candidate(
            self_marked(stem.title + asking, [(stem.explanation, stem.citation)], 2),
            stem.part,
            stem.quality - 0.1,
            stem,
        )
    # Of prose, nothing shows which sentences are its main points.
    for (_, title), items in glossary.lists.items():
        if title and len(items) > 1:
            which = "the main points" if len(items) <= MOST_ITEMS else f"the first {MOST_ITEMS} points"
            points = [(each.text, glossary.cite(each)) for each in items[:MOST_ITEMS]]
            yield Candidate(self_marked(f"Give {which} of “{title}”.", points), items[0], 0.5)


def _short_answers(glossary: Glossary) -> Iterator[tuple[Part, str, str]]:
    yield from (cell for column in tables.columns(glossary) for cell in column)
    yield from ((x, f"{title.partition(': ')[0]}: {x.term}?", x.meaning) for x, title in glossary.labels if x.meaning)
    for each in glossary.parts.of(Formula):
        if each.is_general and not each.name and (side := _IN_WORDS.match(each.formula)):
            yield each, f"What is the formula for “{side[1]}”?", each.formula
