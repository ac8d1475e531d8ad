"""Findings with no model: the statements that carry most of what a part of the material dwells on."""

import asyncio
import math
import re
from collections import Counter
from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.agents.lines import Line, length, read_lines
from studybus.contracts.parts import Row
from studybus.contracts.tasks import ResearcherTask
from studybus.text.words import name_key, query_terms, terms
from studybus_services.researcher.notebook import Finding, Subtask, finding_in
from studybus_services.researcher.searching import from_web

_FINDINGS = 6
_POOR = 0.3
_EXPLAINS = re.compile(
    r"\b(?:because|leads? to|led to|result(?:s|ed)? in|consequences?|suggests?|means that|explains?|impl(?:y|ies)|"
    r"essential|crucial|critical|most (?:important|significant)|unlike|whereas|depends? on|concluded?)\b",
    re.IGNORECASE,
)


async def find_offline(ctx: Context, task: ResearcherTask, subtask: Subtask, notices: list[str]) -> list[Finding]:
    own = await ctx.library.passages(subtask.passages) if subtask.passages else []
    lines = await read_lines(ctx, [*own, *await from_web(ctx, task, subtask.query, notices)])
    return await asyncio.to_thread(quote_findings, lines, subtask.query, task.topic, brief=task.form == "brief")


def quote_findings(lines: Sequence[Line], query: str, topic: str | None, *, brief: bool) -> list[Finding]:
    """The best first. A brief has few claims, so each is quoted at more length."""
    runs = {line: _run(line, brief) for line in lines if _can_open(line)}
    ideas = {line: frozenset[str]().union(*(each.terms for each in run)) for line, run in runs.items()}
    standing = {line: _standing(run, topic, brief) for line, run in runs.items()}
    spread = Counter(term for term, _ in {(term, line.passage.id) for line in lines for term in line.terms})
    weights = {term: math.log(1.2 * count) for term, count in spread.items()}
    weights |= {term: 1 + 1.5 * weights.get(term, 0) for term in terms(query)}
    waiting, chosen = list(runs), list[Line]()

    def worth(line: Line) -> tuple[bool, float]:
        crowding = 0.6 ** sum(other.passage is line.passage for other in chosen)
        said = sum(weights[term] for term in sorted(ideas[line])) / (len(ideas[line]) + 12)
        return standing[line] >= _POOR, standing[line] * crowding * said

    while waiting and len(chosen) < _FINDINGS:
        chosen.append(best := max(waiting, key=worth))
        waiting = [line for line in waiting if set(runs[line]).isdisjoint(runs[best]) and line.text != best.text]
        weights |= {term: weights[term] * 0.5 for term in ideas[best]}
    return [_finding(runs[line], topic, weak=standing[line] < _POOR) for line in chosen]


def _can_open(line: Line) -> bool:
    """A row is quoted as one sentence, so its cells must not hold several."""
    return line.teaches and not line.introduced and (line.role != "row" or not re.search(r"[.!?];? ", line.text))


def _run(line: Line, brief: bool) -> list[Line]:
    """A line with the statements that carry it on."""
    run, (enough, most) = [line], (48, 62) if brief else (22, 60)
    while (following := run[-1].after) and length(run) < enough and length([*run, following]) <= most:
        if not (following.goes_on and following.teaches) or following.introduced or run[-1].is_terse:
            break
        run.append(following)
    return run


def _standing(run: Sequence[Line], topic: str | None, brief: bool) -> float:
    """How well a run serves as a finding. Poor ones are kept, as scant notes may hold nothing else."""
    line, wanted = run[0], set(query_terms(topic or ""))
    # Under a heading on something else, only what names the topic is about it.
    on_topic = not wanted or wanted & {*line.terms, *terms(f"{line.passage.document} {line.passage.section or ''}")}
    factors = (
        (line.leans, 0.15),
        (not on_topic, 0.2),
        (any(each.is_particular for each in run), 0.25),
        (line.role == "row" or length(run) > 62, 0.4),
        (not line.goes_on or _is_insight(run, topic), 1.35),
        (line.passage.position == 0 and not line.before, 2),
        (line.defines, 1.8 if _defines(line, topic) else 1 + max((t.importance for t in line.defines), default=0)),
    )
    fullness = 0.8 if line.is_terse else min(1, length(run) / 42) ** 3 if brief else min(1, length(run) / 12)
    return fullness * math.prod(factor for found, factor in factors if found)


def _finding(run: Sequence[Line], topic: str | None, *, weak: bool) -> Finding:
    first = run[0]
    labels = first.part.header if isinstance(first.part, Row) else [] if first.is_terse else None
    signs = {"weak": weak, "defines_topic": _defines(first, topic), "is_insight": _is_insight(run, topic)}
    text = " ".join(line.text for line in run)
    return finding_in(first.passage, first.part.start, run[-1].part.end, text=text, labels=labels, **signs)


def _defines(line: Line, topic: str | None) -> bool:
    return any(name_key(name) == name_key(topic or "") for term in line.defines for name in (term.term, *term.aliases))


def _is_insight(run: Sequence[Line], topic: str | None) -> bool:
    """Whether it opens with a statement of cause, contrast or weight about the topic."""
    return bool(_EXPLAINS.search(run[0].text)) and (not topic or any(each.terms & {*terms(topic)} for each in run))
