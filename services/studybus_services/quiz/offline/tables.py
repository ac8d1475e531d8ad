"""Questions on a table or a timeline. The wrong options are the other cells of the key's column."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from studybus.contracts.parts import Exercise, Row, Sentence, Slice, Term
from studybus.text.questions import fold_option
from studybus.text.words import count_words, terms
from studybus_services.quiz import paper
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.glossary import Glossary
from studybus_services.quiz.offline.recall import self_marked

MOST_CELL_WORDS = 25
_DATED = re.compile(r"(1\d{3}|20\d\d)(?: ?(?:[:=–—]|-+>|→| -)|(?= [A-Z])) ([^\W\d].{2,140})")
"""A line of a timeline, unlike "2000 mg a day"."""
_ON_TO_A_YEAR = re.compile(r"(?: ?-+>| ?→|[;,]| \()(?:(?!-+>)[^→;,(])*\d{4}.*")
"""Another year in a line of a timeline would point to its own."""

_Asked = tuple[Slice, str, str]
"""A row, its question and its answer."""


def choices(glossary: Glossary) -> Iterator[Candidate]:
    for column, quality in _columns(glossary):
        for place, (row, stem, key) in enumerate(column):
            if wrong := _wrong(key, [*column[place + 1 :], *column[:place]]):
                yield Candidate(paper.choice(stem, key, wrong, row.text, [glossary.cite(row)]), row, quality)


def written(glossary: Glossary) -> Iterator[Candidate]:
    """These need no other rows to choose among."""
    for row, stem, key in (asked for column, _ in _columns(glossary) for asked in column):
        if not isinstance(row, Exercise):
            yield Candidate(self_marked(stem, [(key, glossary.cite(row))]), row, 0.7)


def _columns(glossary: Glossary) -> Iterator[tuple[list[_Asked], float]]:
    parts, columns = glossary.parts, defaultdict[object, list[_Asked]](list)
    defining = {(term.passage, term.start) for term in parts.of(Term)}
    for row in parts.of(Row):
        section = glossary.passages[row.passage].section
        if (row.passage, row.start) not in defining and row.header and _is_wordy(row.cells[0]):
            for name, cell in zip(row.header[1:], row.cells[1:], strict=True):
                # Nobody is expected to learn a table of measurements.
                if _is_wordy(name) and _is_wordy(cell):
                    stem = f"{row.header[0]}: {row.cells[0]}. {name}?"
                    stem = stem if row.header[0] else f"What goes with “{row.cells[0]}” and “{name}”?"
                    columns[section, *row.header, name].append((row, stem, cell))
    for item in parts.of(Sentence):
        dated = (item.is_item or item.is_note) and _DATED.fullmatch(item.text)
        if dated and not re.search(r"\d{4}", event := _ON_TO_A_YEAR.sub("", dated[2]).rstrip(".")):
            columns[glossary.passages[item.passage].document_id].append((item, f"In which year: “{event}”?", dated[1]))
    yield from ((column, 0.6) for column in columns.values())
    answered = defaultdict[str, list[_Asked]](list)
    for each in parts.of(Exercise):
        if each.answer and not each.options and count_words(each.answer) <= MOST_CELL_WORDS:
            answered[glossary.passages[each.passage].document_id].append((each, each.stem, each.answer))
    yield from ((column, 0.7) for column in answered.values())


def _wrong(key: str, others: Sequence[_Asked]) -> list[str]:
    """Three cells that look most like the key, and say neither a part of it nor more than it."""
    own = set(terms(key))
    cells = {fold_option(cell): cell for _, _, cell in others}.values()
    apart = [cell for cell in cells if not (own <= (said := set(terms(cell))) or said <= own)]
    apart.sort(key=lambda cell: (cell[0].isdigit() != key[0].isdigit(), abs(len(cell) - len(key)) // 15))
    return apart[:3] if len(apart) >= 3 else []


def _is_wordy(cell: str) -> bool:
    return 2 * sum(map(str.isalpha, cell)) > len(cell) and count_words(cell) <= MOST_CELL_WORDS
