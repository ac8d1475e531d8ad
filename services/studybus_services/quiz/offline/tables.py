"""Questions on a column: of a table, a timeline, cards or named formulas. Its other cells are the wrong options."""

import re
from collections import defaultdict
from collections.abc import Iterator

from studybus.contracts.parts import Exercise, Formula, Part, Row, Sentence, Term
from studybus.text.plain import heading_of
from studybus.text.questions import fold_option
from studybus.text.words import count_words, terms
from studybus_services.quiz import paper
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.glossary import Glossary

MOST_CELL_WORDS = 25
_DATED = re.compile(r"(1\d{3}|20\d\d)(?: ?(?:[:=–—]|-+>|→| -)|(?= [A-Z])) ([^\W\d].{2,140})")
"""A line of a timeline, unlike "2000 mg a day"."""
_ON_TO_A_YEAR = re.compile(r"(?: ?-+>| ?→|[;,]| \()(?:(?!-+>)[^→;,(])*\d{4}.*")
"""Another year in a line of a timeline would point to its own."""


def choices(glossary: Glossary) -> Iterator[Candidate]:
    for column in columns(glossary):
        for place, (part, stem, key) in enumerate(column):
            others = (cell for _, asked, cell in (*column[place:], *column[:place]) if asked != stem)
            # Those that look most like the key, and say neither a part of it nor more than it.
            own, cells = set(terms(key)), {fold_option(cell): cell for cell in others}.values()
            apart = [x for x in cells if part.kind == "formula" or not (own <= (said := set(terms(x))) or said <= own)]
            apart.sort(key=lambda cell: (cell[0].isdigit() != key[0].isdigit(), abs(len(cell) - len(key)) // 15))
            if count_words(key) <= MOST_CELL_WORDS:
                yield Candidate(paper.choice(stem, key, apart[:3], part.text, [glossary.cite(part)]), part, 0.6)


def columns(glossary: Glossary) -> list[list[tuple[Part, str, str]]]:
    """Each cell with its part and its question."""
    found = defaultdict[object, list[tuple[Part, str, str]]](list)
    defining = {(term.passage, term.start) for term in glossary.parts.of(Term)}
    for part in glossary.parts.parts:
        home = glossary.passages[part.passage]
        if isinstance(part, Row) and part.header and (part.passage, part.start) not in defining:
            for name, cell in zip(part.header[1:], part.cells[1:], strict=True):
                # Nobody is expected to learn a table of measurements.
                if all(2 * sum(map(str.isalpha, each)) > len(each) for each in (part.cells[0], name, cell)):
                    stem = f"{part.header[0]}: {part.cells[0]}. {name}?".removeprefix(": ")
                    found[home.section, *part.header, name].append((part, stem, cell))
        elif isinstance(part, Sentence) and (part.is_item or part.is_note) and (dated := _DATED.fullmatch(part.text)):
            if not re.search(r"\d{4}", event := _ON_TO_A_YEAR.sub("", dated[2]).rstrip(".")):
                found[home.document_id, "years"].append((part, f"In which year: “{event}”?", dated[1]))
        elif isinstance(part, Exercise) and part.answer and not part.options:
            found[home.document_id, "cards"].append((part, part.stem, part.answer))
        elif isinstance(part, Formula) and part.is_general and part.name:
            # In notes, a label such as "parallel" leans on the line above its list.
            above = part.lead if part.lead and part.lead[-1] not in ".:," else heading_of(home.section)
            within = "" if set(terms(above)) <= set(terms(part.name)) else f" ({above})"
            found["formulas"].append((part, f"What is the formula for “{part.name}”{within}?", part.formula))
    return list(found.values())
