"""Questions on the formulas that the material names. Of any other, nothing says which is meant."""

import re
from collections.abc import Iterator

from studybus.contracts.parts import Formula
from studybus.text.plain import heading_of
from studybus.text.words import terms
from studybus_services.quiz import paper
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.glossary import Glossary
from studybus_services.quiz.offline.recall import self_marked

_IN_WORDS = re.compile(r"([^\W\d][a-z-]{3,}[^=$\\]{0,40}) = ")
"""Such a formula names itself. It would give a choice away, so it is only asked in writing."""


def written(glossary: Glossary) -> Iterator[Candidate]:
    in_words = ((each, _IN_WORDS.match(each.formula)) for each in glossary.parts.of(Formula) if each.is_general)
    by_left_side = [(each, f"“{side[1]}”") for each, side in in_words if side and not each.name]
    for formula, label in (*_named(glossary), *by_left_side):
        question = self_marked(f"Write down the formula for {label}.", [(formula.formula, glossary.cite(formula))])
        yield Candidate(question, formula, 0.85)


def choices(glossary: Glossary) -> Iterator[Candidate]:
    """The wrong options are the formulas of other things that share most symbols with the key."""
    named = list(_named(glossary))
    for formula, label in named:
        right = {each.formula for each, _ in named if each.name == formula.name}
        others = dict.fromkeys(each.formula for each, _ in named if each.formula not in right)
        wrong = sorted(others, key=lambda each: len(set(each) ^ set(formula.formula)))[:3]
        stem = f"Which is the formula for {label}?"
        yield Candidate(
            paper.choice(stem, formula.formula, wrong, formula.text, [glossary.cite(formula)]), formula, 0.6
        )


def _named(glossary: Glossary) -> Iterator[tuple[Formula, str]]:
    for formula in glossary.parts.of(Formula):
        if formula.is_general and formula.name:
            # In notes, a label such as "parallel" leans on the line above its list.
            is_a_title = formula.lead and not re.search(r"[.:,]$", formula.lead)
            above = formula.lead if is_a_title else heading_of(glossary.passages[formula.passage].section)
            within = f" ({above})" if above and not set(terms(above)) <= set(terms(formula.name)) else ""
            yield formula, f"“{formula.name}”{within}"
