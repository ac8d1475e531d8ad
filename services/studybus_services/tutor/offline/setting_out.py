"""The order in which the lines of an answer are shown, and those that complete them."""

import re
from collections.abc import Sequence

from studybus.agents.lines import Line, length
from studybus.text.numbers import SPELT
from studybus.text.words import stem, terms, words

ANSWER_WORDS = 80
_MOST_OF_A_SERIES, _A_TAIL = 170, 12
_IN_TURN = re.compile(r"(?i)\b(?:after|before|next|then)\b")
_COUNTED = re.compile(rf"\b{SPELT} (?:[\w-]+ )??([a-z]+s)\b")


def set_out(first: Line, chosen: Sequence[Line], question: str) -> list[Line]:
    """The answer with its neighbours, then the rest. A paragraph keeps its order, or its steps would change places."""
    if first.is_terse:
        return [*chosen, *(_steps_beside(first) if first.number and _IN_TURN.search(question) else ())]
    block = first.run()

    def completes(line: Line) -> bool:
        """It is in a series, fills a gap of one line, briefly leans on the last, or adds to a bare answer."""
        return (
            (_opens_a_series(block, question) and length(block) < _MOST_OF_A_SERIES)
            or line.after in chosen
            or (line.leans and line.words < _A_TAIL)
            or (line.before is first and line.teaches and length(chosen) < ANSWER_WORDS / 2)
        )

    while (before := block[0].before) and before in chosen and length([*before.run(), *block]) <= ANSWER_WORDS:
        block = [*before.run(), *block]
    while (following := block[-1].after) and (following in chosen or (following.goes_on and completes(following))):
        block.append(following)
    rest = [] if _opens_a_series(block[:-1], question) else [line for line in chosen if line not in block]
    paragraphs = [(line.passage.id, line.part.paragraph) for line in rest]
    return [*block, *sorted(rest, key=lambda x: (paragraphs.index((x.passage.id, x.part.paragraph)), x.part.start))]


def only_announces(line: Line, question: str) -> bool:
    """Such a sentence is no answer itself, so the reader would doubt it. The answer is what follows."""
    is_short = line.words < _A_TAIL and line.after is not None and line.after.goes_on
    fits = all(term in line.terms or term.isdigit() for term in terms(question))
    return is_short and fits and _opens_a_series([line], question)


def _steps_beside(step: Line) -> list[Line]:
    steps = [each for each in step.steps or [step] if each.number and each.outer == step.outer]
    return steps[max(0, steps.index(step) - 1) : steps.index(step) + 2]


def _opens_a_series(lines: Sequence[Line], question: str) -> bool:
    """As "It has four stages" does, where stages were asked for."""
    asked = set(map(stem, words(question)))
    return any(stem(noun) in asked for line in lines for noun in _COUNTED.findall(line.text))


def as_listed(items: Sequence[Line]) -> list[Line]:
    """Indented or numbered items keep their order, and come with those above them and the steps between."""
    if not any(line.outer or line.number for line in items):
        return list(items)
    listed = {each for line in items for each in (*line.outer, line)}
    if numbered := sorted((line for line in listed if line.number), key=lambda line: line.part.start):
        first, last = numbered[0], numbered[-1]
        listed.update(each for each in first.steps if first.part.start < each.part.start < last.part.start)
    return sorted(listed, key=lambda line: line.part.start)
