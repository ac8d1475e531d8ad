"""Which lines define a subject, say the most about it, and illustrate it."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from studybus.agents.context import Context
from studybus.agents.lines import Line, length, read_lines
from studybus.agents.treatment import Treatment, lists_others
from studybus.text.words import query_terms, respell, terms

EXAMPLE = re.compile(
    r"\b[Ff]or (?:example|instance)\b|\b[Ee]xamples? (?:of|is|are)\b|^(?:Suppose|Consider|Imagine)\b|\be\.g\."
)
COMPARISON = re.compile(
    r"\b(?:(?:is|are|acts?|works?|behaves?|much|just|rather|bit) like an?|analog(?:y|ous)|think of .{3,50} as|"
    r"compared? (?:it|this|them) to|likened to|thought of as|similar to an?|metaphor)\b|^(?:Like an?|Just as)\b",
    re.IGNORECASE,
)
_IN_TURN = re.compile(r"(?:First|Second|Third|Next|Then|Finally)\b")
STEP = re.compile(rf"^{_IN_TURN.pattern}|^(?:Once|After|During)\b|\b(?:begin|step|stage)s?\b")
_STYLES = {"step-by-step": STEP, "technical": re.compile(r"[=∝≈]|\d ?(?:%|percent|[a-zA-Z]{1,3}\b)")}
_TAKES_UP = re.compile(r"(?:It|They|Its|Their|This|These|That|In other words)\b")
_ITSELF = re.compile(r"(?:It|They|Th(?:is|ese) (?:is|are)|Like|Just as|(?:You can t|T)hink of (?:it|them))\b")
_PRONOUN = re.compile(
    r"(?i)(?:[\w-]+,? ){0,3}(?:its?|they|their|this|these|that|those|such|s?he|his|her)\b|(?:[\w-]+ ){4,5}it\b"
)
_TOPIC_WORDS, _COMPARED, _MOST_NOTES = 8000, 24, 12
_LEADS = 0.4
"""A definition that is this sure comes first, whatever else is said."""


@dataclass(frozen=True)
class Subject(Treatment):
    closeness: dict[Line, float] = field(default_factory=dict)
    """How near each telling line is to the question what it is. Empty without the embedding model."""

    @cached_property
    def own_lines(self) -> list[Line]:
        """Those that name it, follow one that does or stand under its heading; all, for a part of the course."""
        named = self._named
        paragraphs = {(line.passage.id, line.part.paragraph) for line in named}

        def is_own(line: Line) -> bool:
            turns_away = any(term.meaning and line.text.find(term.term) < 5 for term in line.defines)
            is_apart = lists_others(self.name, line.heading) and not line.is_terse
            is_under = self.heads(line) and (not is_apart or (line.passage.id, line.part.paragraph) in paragraphs)
            return line in named or (line.goes_on and line.before in named and not turns_away) or is_under

        own = list(filter(is_own, self.lines))
        return self.lines if self.material.is_part or not own else own

    def is_spoken_of_in(self, line: Line) -> bool:
        """Unlike a sentence that only follows, which among things of one kind is mostly on the next of them."""
        return line.is_terse or not self._named.isdisjoint(line.run())

    @property
    def steps(self) -> list[Line]:
        """From "First" to "Finally" in a paragraph that names it, with none left out."""
        for named in self.mentions:
            paragraph = [
                x for x in self.lines if x.passage is named.passage and x.part.paragraph == named.part.paragraph
            ]
            marked = [at for at, line in enumerate(paragraph) if _IN_TURN.match(line.part.quote)]
            if len(marked) > 1:
                opens = marked[0] if paragraph[marked[0]].part.quote.startswith("First") else max(marked[0] - 1, 0)
                return paragraph[opens : marked[-1] + 1]
        return []

    @property
    def notes(self) -> list[Line]:
        """What stands under its heading, if that is all jottings. They read best in their own order."""
        own = [line for line in self.lines if self.heads(line) and line.teaches]
        return own[:_MOST_NOTES] if all(line.is_terse for line in own) else []

    @property
    def is_defined(self) -> bool:
        """A note or a formula that opens with it will do."""
        given = (line for line in self.mentions if line.is_terse or line.introduced)
        return bool(self.definitions) or any(terms(line.text)[:1] == query_terms(self.name)[:1] for line in given)

    def opening(self, budget: int) -> list[Line]:
        """The lines likeliest to say what it is, with as few words as they need and none that repeat another."""
        odds = {line: self.telling[line] + 3.4 * near for line, near in self.closeness.items()} or self.telling
        chosen: list[Line] = []

        def gain(line: Line) -> float:
            repeated = len(line.terms & {term for each in chosen for term in each.terms}) / (len(line.terms) + 1)
            words = length([each for each in self._run(line) if each not in chosen])
            return odds[line] - 1.5 * repeated - (1 if chosen else 0.3) * math.log(max(8, words))

        # What does not name the subject can complete the opening, but cannot begin it.
        leads = [line for line in odds if line in self._named and self._states(line)]
        leads = [line for line in leads if self.heads(line) or line in self.definitions] or leads
        sure = [line for line in list(self.definitions)[:1] if self.definitions[line] >= _LEADS]
        chosen += self._run(sure[0] if sure else max(leads or odds, key=gain))
        fitting = [x for x in odds if self._states(x) and not EXAMPLE.search(x.text)]
        while length(chosen) < budget and (fitting := [line for line in fitting if line not in chosen]):
            for line in (each for each in self._run(max(fitting, key=gain)) if each not in chosen):
                place = chosen.index(line.after) if line.after and line.after in chosen[1:] else len(chosen)
                chosen.insert(chosen.index(line.before) + 1 if line.before in chosen else place, line)
        return chosen

    @cached_property
    def _named(self) -> set[Line]:
        return {*self.mentions, *self.definitions}

    @cached_property
    def telling(self) -> dict[Line, float]:
        """The lines likeliest to say what it is, with their log-odds. A book says it around its first mentions."""
        named, own = self._named, set(self.own_lines)
        prose = [line for line in self.lines if line in named and self._states(line)]
        early = {line: 1 / (1 + at) for at, line in enumerate(prose or self.own_lines[:3])}
        # A section on the subject brings it in afresh, however often it was named before.
        afresh = next((line for line in prose if self.heads(line)), None)
        brings_in: dict[Line | None, float] = {
            line: max(
                min(1, self.definitions.get(line, -0.3) + 0.3),
                0.6 * early.get(line, 0) + 0.4 * (self.opens(line) or self.glosses(line)),
            )
            for line in named
        }

        def worth(line: Line) -> float:
            return (
                1.3 * self.definitions.get(line, 0)
                + 0.7 * early.get(line, 0)
                + 1.3 * (line is afresh and self.opens(line))
                + 0.5 * (line in named) * (self.opens(line) + self.glosses(line))
                + brings_in.get(line.before, 0) * (0.7 * line.goes_on + 1.2 * bool(_TAKES_UP.match(line.part.quote)))
                + 0.5 * brings_in.get(line.after, 0)
                + 0.6 * self.material.relevance.get(line.passage.id, 1)
                + 0.9 * math.log(1 + line.words)
                + 1.0 * (line.is_terse and self.opens(line))
                - 0.3 * bool(re.search(r"\d", line.text))
                - 2.0 * (line.role == "row")
            )

        def is_near(line: Line) -> bool:
            is_before = line.after in named and line.after is not None and line.after.goes_on
            return is_before or (line.goes_on and line.before is not None and line.before.before in named)

        near = (line for line in self.lines if line in own or is_near(line))
        return dict(sorted(((line, worth(line)) for line in near), key=lambda each: -each[1])[:_COMPARED])

    def _states(self, line: Line) -> bool:
        """A signpost counts where it defines the subject on the way."""
        return line.teaches or (
            line.role == "signpost" and (self.definitions.get(line, 0) >= _LEADS or self.opens(line))
        )

    def _run(self, line: Line) -> list[Line]:
        """A sentence that names the subject needs the one before only for a pronoun, or for the meaning itself."""
        needs_before = (
            _PRONOUN.match(line.text) or line.outer or any(term.start < line.part.start for term in line.defines)
        )
        return line.run() if needs_before or line not in self._named else line.run()[line.run().index(line) :]

    def main_points(self, said: Collection[Line], approach: str, budget: int) -> list[Line]:
        """About `budget` words that say the most, spread over the passages, in reading order."""
        named, style = set(self.mentions), _STYLES.get(approach)

        def worth(line: Line) -> float:
            return (
                3 * self.material.relevance.get(line.passage.id, 1)
                + (3.5 if approach == "simpler" else 1.5) * (line in named)
                + 2 * max((term.importance for term in line.defines), default=0)
                + 2 * bool(style and style.search(line.part.quote))
                + (1.0 if all(each.teaches for each in line.introduced) else -2.0) * bool(line.introduced)
                - 1.0 * line.leans
                - 1.2 * bool(line.is_particular or EXAMPLE.search(line.text))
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
                waiting[line] -= 2 * (repeats and not line.is_terse) + 0.2 * (line.heading == best.heading)
            del waiting[best]
        return [line for line in self.lines if line in chosen]

    def illustration(self, cue: re.Pattern[str], said: Collection[Line]) -> list[Line]:
        """The example or comparison that is most about the subject, with what it illustrates or how it goes on."""
        named, fresh = self._named, (line for line in self.own_lines if line not in said)
        if cue is COMPARISON and self.name and not self.material.is_part:
            fresh = (x for x in fresh if x in named or (x.before in named and _ITSELF.match(x.text)))
        if not (fitting := [x for x in fresh if x.role in ("statement", "supposition") and cue.search(x.text)]):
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
    subject = Subject(respell(name, material.respelt), material, lines)
    if subject.is_named and not material.is_part and subject.name.isascii():
        vectors = await ctx.library.embed([f"What is {subject.name}?", *(line.text for line in subject.telling)])
        subject.closeness.update(() if vectors is None else zip(subject.telling, vectors[1:] @ vectors[0], strict=True))
    return subject
