"""Which lines define a subject, say the most about it, and illustrate it."""

import math
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from studybus.agents.context import Context
from studybus.agents.lines import Line, length, read_lines
from studybus.agents.treatment import Treatment
from studybus.text.words import name_key, query_terms, respell

EXAMPLE = re.compile(
    r"\b[Ff]or (?:example|instance)\b|\b[Ee]xamples? (?:of|is|are)\b|^(?:Suppose|Consider|Imagine)\b|\be\.g\."
)
COMPARISON = re.compile(
    r"\b(?:(?:is|are|acts?|works?|behaves?|much|just|rather|bit) like an?|analog(?:y|ous)|think of .{3,50} as|"
    r"compared? (?:it|this|them) to|likened to|thought of as|similar to an?|metaphor)\b|^(?:Like an?|Just as)\b",
    re.IGNORECASE,
)
STEP = re.compile(r"^(?:First|Second|Third|Next|Then|Finally|Once|After|During)\b|\b(?:begin|step|stage)s?\b")
_STYLES = {"step-by-step": STEP, "technical": re.compile(r"[=∝≈]|\d ?(?:%|percent|[a-zA-Z]{1,3}\b)")}
_TOPIC_WORDS = 8000


@dataclass(frozen=True)
class Subject(Treatment):
    @cached_property
    def own_lines(self) -> list[Line]:
        """Those that name it, follow one that does or stand under its heading; all, for a part of the course."""
        named = {*self.mentions, *self.definitions}
        own = [
            line for line in self.lines if line in named or (line.goes_on and line.before in named) or self.heads(line)
        ]
        return self.lines if self.material.is_part or not own else own

    def opening(self, budget: int) -> list[Line]:
        """The lines likeliest to say what it is. A book does that where it first treats it, and in the lines around."""
        key, wanted, top = name_key(self.name), set(query_terms(self.name)), next(iter(self.definitions), None)
        named = {*self.mentions, *self.definitions}
        prose = [line for line in self.lines if line in named and line.role == "statement"]
        early: dict[Line | None, float] = {line: 1 / (1 + at) for at, line in enumerate(prose or self.own_lines[:3])}
        company = Counter(term for line in named for term in line.terms - wanted)
        glossed = re.compile(rf"{re.escape(self.name[-4:])}s?\s*[,(—:]", re.IGNORECASE)

        def worth(line: Line) -> float:
            typical = sum(company[term] > (line in named) for term in line.terms - wanted) / (len(line.terms) + 3)
            return (
                (0.6 + 1.1 * self.definitions[line] if line in self.definitions else 0)
                + early.get(line, 0)
                + 0.6 * early.get(line.before, 0)
                + 0.4 * early.get(line.before and line.before.before, 0)
                + (0.5 * (line.before is top) + 0.8 * (line.after is top) if top else 0)
                + 0.8 * (f" {key} " in f" {' '.join(name_key(line.text).split()[: key.count(' ') + 2])} ")
                + 0.5 * (line in named and bool(glossed.search(line.text)))
                + 2.2 * typical
                + 1.1 * self.material.relevance.get(line.passage.id, 1)
                + (1.3 * math.log(1 + min(line.words, 25)) - 0.7 * math.log(max(1, length(line.run()))))
                - 0.5 * bool(EXAMPLE.search(line.text))
                - 0.3 * bool(re.search(r"\d", line.text))
                - 0.6 * (not line.teaches)
            )

        near = [line for line in self.lines if line.after in named or (line.before and line.before.before in named)]
        ranked = sorted({*self.own_lines, *(x for x in near if not x.is_terse)}, key=self.lines.index)
        ranked.sort(key=worth, reverse=True)
        # What does not name the subject can complete the opening, but cannot begin it.
        lead = (
            top
            if top and self.definitions[top] >= 1
            else next((x for x in ranked if x in named and x.teaches), ranked[0])
        )
        chosen = lead.run()
        for line in ranked:
            if length(chosen) < budget and (line.teaches or line.role == "figure") and not EXAMPLE.search(line.text):
                chosen += [each for each in line.run() if each not in chosen]
        return _in_runs(chosen)

    def main_points(self, said: Collection[Line], approach: str, budget: int) -> list[Line]:
        """About `budget` words that say the most, spread over the passages, in reading order."""
        named, style = set(self.mentions), _STYLES.get(approach)

        def worth(line: Line) -> float:
            return (
                3 * self.material.relevance.get(line.passage.id, 1)
                + (3.5 if approach == "simpler" else 1.5) * (line in named)
                + 2 * max((term.importance for term in line.defines), default=0)
                + 2 * bool(style and style.search(line.part.quote))
                + 1.0 * any(each.role == "formula" and each.teaches for each in line.introduced)
                + 0.4 * (not line.goes_on)
                - 1.0 * line.leans
                - 1.2 * bool(EXAMPLE.search(line.text) or re.search(r"\b(?:[Yy]our?|I|[Ww]e)\b", line.text))
                - max(0, line.words - (20 if approach == "simpler" else 35)) / (5 if approach == "simpler" else 20)
            )

        fresh = (line for line in self.own_lines if line.teaches and line not in said)
        # A step may lean on a step that leans in turn, since they are shown in order.
        whole = (line for line in fresh if not line.run()[0].leans or (style and style.search(line.part.quote)))
        waiting, chosen = {line: worth(line) for line in whole}, list[Line]()
        floor = max(waiting.values(), default=0) - 3.5
        while waiting and length(chosen) < budget and waiting[best := max(waiting, key=waiting.__getitem__)] > floor:
            chosen += best.run()
            for line in waiting:
                repeats = len(line.terms & best.terms) > 0.7 * min(len(line.terms), len(best.terms))
                waiting[line] -= 2 * (repeats and not line.is_terse) + 0.2 * (
                    line.passage.section == best.passage.section
                )
            del waiting[best]
        return [line for line in self.lines if line in chosen]

    def illustration(self, cue: re.Pattern[str], said: Collection[Line]) -> list[Line]:
        """The example or comparison that is most about the subject, with what it illustrates or how it goes on."""
        named = set(self.mentions)
        fitting = [
            line
            for line in self.own_lines
            if line.role in ("statement", "supposition") and line not in said and cue.search(line.text)
        ]
        if not fitting:
            return []
        best = max(fitting, key=lambda line: 2 * (line in named) + (line.before in named) + self.heads(line))
        run = [*(best.before.run() if best.before and best.text.startswith("For ") else []), *best.run()]
        while len(run) < 5 and (following := run[-1].after) and following.goes_on:
            if following.role == "question" or not (following.leans or length(run) < 45):
                break
            run.append(following)
        return run


async def read_subject(ctx: Context, name: str) -> Subject:
    material = await ctx.library.gather(name or None, _TOPIC_WORDS, everywhere=True)
    lines = await read_lines(ctx, material.passages) if material.passages else []
    return Subject(respell(name, material.respelt), material, lines)


def _in_runs(lines: list[Line]) -> list[Line]:
    """Lines that follow one another in the material stay together, and the first keeps its place."""
    ordered = lines[:1]
    for line in lines[1:]:
        at = ordered.index(line.after) if line.after in ordered[1:] else len(ordered)
        ordered.insert(ordered.index(line.before) + 1 if line.before and line.before in ordered else at, line)
    return ordered
