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
from studybus.text.plain import plain_sentence
from studybus.text.words import name_key, query_terms, terms
from studybus_services.researcher.notebook import Finding, Subtask, finding_in
from studybus_services.researcher.searching import from_web

_FINDINGS, _MOST_WORDS = 6, 62
_EXPLAINS = re.compile(r"\b(?:because|(?:leads?|led) to|result(?:s|ed)? in|depends? on|unlike|whereas|essential)\b")


async def find_offline(ctx: Context, task: ResearcherTask, subtask: Subtask, notices: list[str]) -> list[Finding]:
    own = await ctx.library.passages(subtask.passages) if subtask.passages else []
    lines = await read_lines(ctx, [*own, *await from_web(ctx, task, subtask.query, notices)])
    return await asyncio.to_thread(quote_findings, lines, subtask.query, task.topic, brief=task.form == "brief")


def quote_findings(lines: Sequence[Line], query: str, topic: str | None, *, brief: bool) -> list[Finding]:
    """The best first. A brief has few claims, so each is quoted at more length."""
    enough, asked = 48 if brief else 22, set(terms(query))
    spread = Counter(term for term, _ in {(term, line.passage.id) for line in lines for term in line.terms})

    def merit(run: Sequence[Line]) -> float:
        ideas = sorted({term for line in run for term in line.terms})
        said = sum(math.log(1.2 * spread[term]) + 2 * (term in asked) for term in ideas) / (len(ideas) + 12)
        defines = 2 if _defines(run[0], topic) else max((term.importance for term in run[0].defines), default=0)
        opens = 1 if run[0].passage.position == 0 and not run[0].before else 0.35 * (not run[0].goes_on)
        fullness = 0.4 if run[0].role == "row" else 0.8 if run[0].is_terse else min(1, length(run) / enough)
        return said * (1 + defines + opens) * fullness ** (1 + brief)

    # A row is quoted as one sentence, so its cells must not hold several.
    whole = (line for line in lines if line.role != "row" or not re.search(r"[.!?];? ", line.text))
    runs = (_run(line, enough) for line in whole if line.teaches and not line.introduced)
    waiting, chosen = {run: (not _is_weak(run, topic), merit(run)) for run in runs}, list[tuple[Line, ...]]()
    while waiting and len(chosen) < _FINDINGS:
        chosen.append(best := max(waiting, key=waiting.__getitem__))
        waiting = {
            run: (is_sound, worth * (0.6 if run[0].passage is best[0].passage else 1))
            for run, (is_sound, worth) in waiting.items()
            if {line.text for line in run}.isdisjoint(line.text for line in best)
        }
    return [_finding(run, topic) for run in chosen]


def _run(line: Line, enough: int) -> tuple[Line, ...]:
    """A line with the statements that carry it on."""
    run = [line]
    while (following := run[-1].after) and length(run) < enough and length([*run, following]) <= _MOST_WORDS:
        if not (following.goes_on and following.teaches) or following.introduced or run[-1].is_terse:
            break
        run.append(following)
    return tuple(run)


def _is_weak(run: Sequence[Line], topic: str | None) -> bool:
    """Under a heading on something else, only what names the topic is about it."""
    line, wanted = run[0], set(query_terms(topic or ""))
    on_topic = not wanted or wanted & {*line.terms, *terms(f"{line.passage.document} {line.passage.section or ''}")}
    return line.leans or not on_topic or any(each.is_particular for each in run)


def _finding(run: Sequence[Line], topic: str | None) -> Finding:
    # Only the first loses its "However,", as the others follow the sentences that they are tied to.
    first, text = run[0], " ".join([run[0].text, *(plain_sentence(line.part.quote) for line in run[1:])])
    labels = first.part.header if isinstance(first.part, Row) else [] if first.is_terse else None
    is_insight = bool(_EXPLAINS.search(first.text)) and (not topic or not {*terms(topic)}.isdisjoint(terms(text)))
    signs = {"weak": _is_weak(run, topic), "defines_topic": _defines(first, topic), "is_insight": is_insight}
    return finding_in(first.passage, first.part.start, run[-1].part.end, text=text, labels=labels, **signs)


def _defines(line: Line, topic: str | None) -> bool:
    return any(name_key(name) == name_key(topic or "") for term in line.defines for name in (term.term, *term.aliases))
