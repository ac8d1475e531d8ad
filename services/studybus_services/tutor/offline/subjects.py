"""Which lines define a subject, say the most about it, and illustrate it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from studybus.agents.context import Context
from studybus.agents.lines import Line, length, read_lines
from studybus.agents.treatment import Treatment, lists_others
from studybus.text.words import query_terms, respell
from studybus_services.tutor.offline.asking import without_namesakes

EXAMPLE = re.compile(
    r"(?i)\bfor (?:example|instance)\b|\bexamples? (?:of|is)\b|^(?:suppose|consider|imagine)\b|(?:^|\. )e\.?g\b"
)
COMPARISON = re.compile(r"(?i)\b(?:(?:is|are|acts?|works?|much) like an?|analog(?:y|ous)|think of .{3,50} as)\b")
_IN_TURN = re.compile(r"(?:First|Second|Third|Next|Then|Finally)\b")
_TOPIC_WORDS, _COMPARED, _MOST_NOTES = 8000, 24, 12
_LEADS = 0.4
"""A definition that is this sure comes first, whatever else is said."""


@dataclass(frozen=True)
class Subject(Treatment):
    closeness: dict[Line, float] = field(default_factory=dict)
    """How near its worthiest lines are to the question what it is. Empty without the embedding model."""

    @cached_property
    def named(self) -> set[Line]:
        return {*self.mentions, *self.definitions}

    @cached_property
    def worth(self) -> dict[Line, float]:
        """How much each line near it says of it, the most first. A book explains a thing where it first names it."""
        early = {line: 1 / at for at, line in enumerate((x for x in self.lines if x in self.named and x.teaches), 1)}
        brings_in = {line: 1.3 * self.definitions.get(line, 0) + 0.7 * early.get(line, 0) for line in self.named}

        def worth(line: Line) -> float:
            return (
                brings_in.get(line, 0)
                + brings_in.get(line.before or line, 0) * (0.3 * line.goes_on + 0.8 * line.leans)
                + (0.35 + line.is_terse) * (line in self.named and self.opens(line) + self.glosses(line))
                + 0.5 * self.material.relevance.get(line.passage.id, 1)
                + 0.3 * self.heads(line)
                - 0.7 * (line.is_terse or bool(EXAMPLE.search(line.text)))
            )

        own = [line for line in self.lines if self.material.is_part or self._is_on_it(line)] or self.lines
        return dict(sorted(((line, worth(line)) for line in own), key=lambda each: -each[1]))

    def _is_on_it(self, line: Line) -> bool:
        """It names it, stands under its heading, or stands close to one that names it and turns to no other term."""
        turns_away = any(term.meaning and line.text.find(term.term) < 5 for term in line.defines)
        before, after = line.before if line.goes_on else None, line.after
        follows = before in self.named or (before and before.before in self.named and self._is_on_it(before))
        is_beside = bool(follows or (after and after.goes_on and after in self.named))
        is_under = self.heads(line) and (line.is_terse or not lists_others(self.name, line.heading))
        return line in self.named or is_under or (is_beside and not turns_away and not line.is_under_plain_title)

    def opening(self, budget: int) -> list[Line]:
        """The lines likeliest to say what it is. Jottings under its heading read best in their own order."""
        notes = [line for line in self.lines if self.heads(line) and line.teaches]
        are_jotted = all(line.is_terse or line.is_under_plain_title for line in notes)
        if notes and are_jotted and self.definitions.keys() <= {*notes[:1]}:
            return notes[:_MOST_NOTES]
        ranked = sorted(self.worth, key=lambda line: -self.worth[line] - 3.4 * self.closeness.get(line, 0))
        # What does not name the subject can complete the opening, but cannot begin it.
        sure = (line for line, sureness in self.definitions.items() if sureness >= _LEADS)
        chosen = [*sure, *(line for line in ranked if line in self.named and line.teaches), *ranked][0].run()
        for best in (line for line in ranked if line.teaches and length(chosen) < budget):
            for line in (each for each in best.run() if each not in chosen):
                chosen.insert(chosen.index(line.before) + 1 if line.before in chosen else len(chosen), line)
        return chosen

    def main_points(self, said: Collection[Line], approach: str, budget: int) -> list[Line]:
        """About `budget` words that say the most, in reading order."""
        wanted, chosen = set(query_terms(self.name)), list[Line]()

        def worth(line: Line) -> float:
            suits = {"technical": bool(re.search(r"[=∝≈\d]", line.text)), "simpler": length(line.run()) <= 20}
            share = len(wanted & line.terms) / (len(wanted) or 1)
            weight = max((term.importance for term in line.defines), default=0)
            return self.worth[line] + share + weight + suits.get(approach, 0) - line.is_particular - line.leans

        fresh = (line for line in self.worth if line.teaches and line not in said and not line.run()[0].leans)
        for line in sorted(fresh, key=worth, reverse=True):
            chosen += line.run() if length(chosen) < budget else []
        return [line for line in self.lines if line in chosen]

    def steps(self) -> list[Line]:
        """From "First" to "Finally" in a paragraph that names it or stands under its heading, with none left out."""
        for named in [*self.mentions, *filter(self.heads, self.lines)]:
            lines = [x for x in self.lines if x.passage is named.passage and x.part.paragraph == named.part.paragraph]
            if len(marked := [at for at, line in enumerate(lines) if _IN_TURN.match(line.part.quote)]) > 1:
                return lines[marked[0] if lines[marked[0]].part.quote.startswith("First") else 0 : marked[-1] + 1]
        return []

    def illustration(self, cue: re.Pattern[str], said: Collection[Line]) -> list[Line]:
        """The example or comparison that is most about the subject, with what it illustrates or how it goes on."""
        fresh = (line for line in self.worth if line not in said and line.role in ("statement", "supposition"))
        own = (x for x in fresh if cue is EXAMPLE or not self.named.isdisjoint(x.run()))
        if not (best := next((line for line in own if cue.search(line.text)), None)):
            return []
        run = [*(best.before.run() if best.before and best.text.startswith("For ") else []), *best.run()]
        while (after := run[-1].after) and after.goes_on and length(run) < (90 if after.leans else 45):
            run.append(after)
        return run


async def read_subject(ctx: Context, name: str) -> Subject:
    material = await ctx.library.gather(name or None, _TOPIC_WORDS, everywhere=True)
    lines = await read_lines(ctx, material.passages) if material.passages else []
    subject = Subject(respell(name, material.respelt), material, without_namesakes(name, lines))
    if subject.is_named and not material.is_part and subject.name.isascii():
        telling = list(subject.worth)[:_COMPARED]
        vectors = await ctx.library.embed([f"What is {subject.name}?", *(line.text for line in telling)])
        subject.closeness.update(() if vectors is None else zip(telling, vectors[1:] @ vectors[0], strict=True))
    return subject
