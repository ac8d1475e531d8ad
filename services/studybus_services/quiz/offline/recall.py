"""Written questions, which the learner marks against the material's own words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from studybus.contracts.artifacts import Citation, MarkPoint, QuizQuestion
from studybus.contracts.parts import Exercise, Sentence, Term
from studybus.text.plain import heading_of
from studybus_services.quiz import paper
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.glossary import Glossary, says_what_it_is
from studybus_services.quiz.offline.stems import Stem

MOST_ITEMS = 10


def self_marked(
    stem: str, points: Sequence[tuple[str, Citation]], marks: int = 1, explanation: str = ""
) -> QuizQuestion:
    """`marks` is for each point."""
    scheme = [MarkPoint(point=point, marks=marks, quote=citation.quote) for point, citation in points]
    *others, last = (point for point, _ in points)
    expected = " ".join([*(point if point.endswith((".", "!", "。")) else f"{point};" for point in others), last])
    citations = [citation for _, citation in points]
    return paper.typed("written", stem, expected, citations, explanation, scheme=scheme, marks=marks * len(scheme))


def explanations(glossary: Glossary, stems: Sequence[Stem]) -> Iterator[Candidate]:
    for stem in stems:
        if isinstance(stem.part, Term) and says_what_it_is(stem.part):
            asking = (
                f"Identify “{stem.entry.name}”." if stem.entry.is_proper else f"Explain what “{stem.entry.name}” means."
            )
            question = self_marked(asking, [(stem.explanation, stem.citation)], 2)
            yield Candidate(question, stem.part, stem.quality - 0.1, entry=stem.entry, clues=stem.clues)
    for exercise in glossary.parts.of(Exercise):
        if exercise.answer and not exercise.options:
            yield Candidate(self_marked(exercise.stem, [(exercise.answer, glossary.cite(exercise))]), exercise, 0.9)
    for label, title in glossary.labels:
        if label.meaning:
            question = self_marked(
                f"{title.partition(': ')[0].rstrip(':')}: {label.term}?", [(label.meaning, glossary.cite(label))]
            )
            yield Candidate(question, label, 0.9)
    yield from _lists(glossary)


def _lists(glossary: Glossary) -> Iterator[Candidate]:
    """The items under a title, with none left out. Of prose, nothing shows which sentences are its main points."""
    items = (each for each in glossary.parts.of(Sentence) if each.is_item and each.role == "statement")
    lists = defaultdict[tuple[str, str], list[Sentence]](list)
    for each in items:
        lists[each.passage, each.lead or heading_of(glossary.passages[each.passage].section)].append(each)
    for (_, title), listed in lists.items():
        if title and len(listed) > 1:
            which = "the main points" if len(listed) <= MOST_ITEMS else f"the first {MOST_ITEMS} points"
            points = [(each.text, glossary.cite(each)) for each in listed[:MOST_ITEMS]]
            yield Candidate(self_marked(f"Give {which} of “{title.rstrip(':')}”.", points), listed[0], 0.5)
