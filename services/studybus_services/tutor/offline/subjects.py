"""Which lines define a subject, say the most about it, and illustrate it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from studybus.agents.context import Context
from studybus.contracts.library import Material
from studybus.contracts.parts import Term
from studybus.text.words import holds_name, name_key, query_terms, respell
from studybus_services.tutor.offline.lines import Line, length, read_lines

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
class Subject:
    name: str
    material: Material
    lines: list[Line]

    @property
    def is_named(self) -> bool:
        return bool(self.lines) and self.material.named

    @property
    def is_treated(self) -> bool:
        """Whether it is defined, has a heading, has notes of its own, or is a part of the course."""
        mentions = self.mentions()
        shown = self.material.is_part or any(map(self.heads, self.lines)) or any(line.is_terse for line in mentions)
        return self.is_named and (shown or bool(self.definitions()))

    def heads(self, line: Line) -> bool:
        """Whether the line stands under a heading for the subject."""
        return holds_name(f"{line.passage.section or ''} > {line.heading}", self.name)

    def mentions(self) -> list[Line]:
        wanted = set(query_terms(self.name))
        holding = [line for line in self.lines if wanted <= line.terms]
        return [line for line in holding if holds_name(line.text, self.name)] or holding

    def own_lines(self) -> list[Line]:
        """Those that name it, follow one that does or stand under its heading; all, for a part of the course."""
        named = set(self.mentions())
        own = [line for line in self.lines if line in named or line.before in named or self.heads(line)]
        return self.lines if self.material.is_part or not own else own

    def definitions(self) -> list[Line]:
        """The surest first."""
        key = name_key(self.name)

        def sureness(line: Line) -> float:
            def names(term: Term) -> set[str]:
                # "Retrograde" under the heading "Amnesia" is retrograde amnesia.
                return {*map(name_key, (term.term, *term.aliases, f"{term.term} {line.heading}"))}

            own = [term.importance + 0.3 * bool(term.meaning) for term in line.defines if key in names(term)]
            # A textbook's box gives a law under its name, and the statement itself does not repeat it.
            boxed = line.is_under_title and line.teaches and f"{name_key(line.heading)} of ".startswith(f"{key} of ")
            return max(own) + self.heads(line) / 10 if own else 0.3 * boxed

        return sorted(
            (line for line in self.lines if (line.defines or line.is_under_title) and sureness(line)),
            key=sureness,
            reverse=True,
        )

    def leads(self) -> list[Line]:
        return self.definitions()[:2] or self.introductions()[:3] or self.lines[:1]

    def introductions(self) -> list[Line]:
        """Where nothing defines it, the lines that may: a book says what a thing is where it first treats it."""
        key, mentions = name_key(self.name), self.mentions()
        under_heading = [line for line in self.lines if self.heads(line) and line.teaches][:1]
        worth = {
            line: 2 * line.teaches
            + self.material.relevance.get(line.passage.id, 1)
            + 1.0 * f"{name_key(line.text)} ".startswith(f"{key} ")
            + 1.0 * (name_key(line.heading) == key)
            + 1.5 / (1 + at)
            for at, line in enumerate(mentions)
        }
        if under_heading and not any(self.heads(line) for line in mentions):
            worth[under_heading[0]] = 4.5
        return sorted(worth, key=worth.__getitem__, reverse=True) or [line for line in self.lines if line.teaches]

    def main_points(self, said: Collection[Line], approach: str, budget: int) -> list[Line]:
        """About `budget` words that say the most, spread over the passages, in reading order."""
        named, style = set(self.mentions()), _STYLES.get(approach)

        def worth(line: Line) -> float:
            return (
                3 * self.material.relevance.get(line.passage.id, 1)
                + 1.5 * (line in named)
                + 2 * max((term.importance for term in line.defines), default=0)
                + 2 * bool(style and style.search(line.text))
                + 1.0 * any(each.role == "formula" and each.teaches for each in line.introduced)
                + 0.4 * (not line.before or line.before.part.paragraph != line.part.paragraph)
                - 1.0 * line.leans
                - 1.2 * bool(EXAMPLE.search(line.text) or re.search(r"\b(?:[Yy]our?|I|[Ww]e)\b", line.text))
                - max(0, line.words - (16 if approach == "simpler" else 35)) / (5 if approach == "simpler" else 20)
            )

        fresh = (line for line in self.own_lines() if line.teaches and not any(each in said for each in line.run()))
        waiting, chosen = (
            {line: worth(line) for line in fresh if not line.run()[0].leans or (style and style.search(line.text))},
            list[Line](),
        )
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
        named = set(self.mentions())
        fitting = [
            line
            for line in self.own_lines()
            if line.role in ("statement", "supposition") and line not in said and cue.search(line.text)
        ]
        if not fitting:
            return []
        best = max(fitting, key=lambda line: 2 * (line in named) + (line.before in named) + self.heads(line))
        run = [*(best.before.run() if best.before and best.text.startswith("For ") else []), *best.run()]
        while len(run) < 5 and (following := run[-1].after) and following.part.paragraph == best.part.paragraph:
            if following.role == "question" or not (following.leans or length(run) < 45):
                break
            run.append(following)
        return run


async def read_subject(ctx: Context, name: str) -> Subject:
    material = await ctx.library.gather(name or None, _TOPIC_WORDS, everywhere=True)
    lines = await read_lines(ctx, material.passages) if material.passages else []
    return Subject(respell(name, material.respelt), material, lines)


def opening(leads: Sequence[Line], budget: int) -> list[Line]:
    """The first lead, with what completes it: the sentence after, and then the other leads."""
    chosen = leads[0].run()
    following = chosen[-1].after
    goes_on = (
        following
        and following.teaches
        and not following.is_terse
        and following.part.paragraph == chosen[-1].part.paragraph
    )
    for line in [*leads[1:2], *([following] if following and goes_on else []), *leads[2:]]:
        if length(chosen) < budget:
            chosen += [each for each in line.run() if each not in chosen]
    return chosen
