"""The material's formulas, each with the words that name it and explain its symbols."""

import re
from collections.abc import Sequence

from studybus.agents.lines import Line
from studybus.contracts.parts import Formula, Parts, Row

_LAYOUT = re.compile(r"\\(?:text|mathrm|mathbf)|[\s${}.,;\\]")


def formulas_in(parts: Parts, lines: Sequence[Line]) -> list[list[Line]]:
    """In reading order, and each once, where most is said of it. Steps of working are left out."""
    displaying = {(line.passage.document_id, line.passage.section) for line in lines if line.role == "formula"}
    best: dict[str, tuple[int, list[Line]]] = {}
    for at, line in enumerate(lines):
        # Where a section sets its formulas apart, those within its sentences only repeat or rearrange them.
        is_apart = line.is_terse or (line.passage.document_id, line.passage.section) not in displaying
        if (is_apart or line.defines) and not line.introduced:
            for formula in _written(parts, line):
                key, entry = _LAYOUT.sub("", formula), _entry(line, lines[at + 1 : at + 2])
                if key not in best or len(entry) > len(best[key][1]):
                    best[key] = at, entry
    beside = {line for _, entry in best.values() if len(entry) > 1 for line in entry}
    return [entry for _, entry in sorted(dict(best.values()).items()) if len(entry) > 1 or entry[0] not in beside]


def _written(parts: Parts, line: Line) -> list[str]:
    if isinstance(line.part, Row):
        return [cell for cell in line.part.cells if "=" in cell]
    own = (each for each in parts.of(Formula, line.passage) if line.part.start <= each.start < line.part.end)
    return [each.formula for each in own if each.is_general]


def _entry(line: Line, following: Sequence[Line]) -> list[Line]:
    if not isinstance(line.part, Formula):
        return [line]
    before = line.before if line.leans else None
    lead = [before] if before and before.words > 2 and before.role != "fragment" else []
    # A legend that was cut off into the next passage is known there only as a fragment.
    has_legend = line.part.legend and line.part.legend not in line.part.quote
    legend = [each for each in following if has_legend or (each.role == "fragment" and not each.before)]
    return [*lead, line, *(each for each in legend if each.role != "row")]
