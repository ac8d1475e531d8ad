"""The parts that can be quoted, each with its passage and what must be quoted beside it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from studybus.agents.context import Context
from studybus.contracts.library import Passage
from studybus.contracts.parts import Exercise, Figure, Formula, Heading, Parts, Row, Sentence, Slice, Term
from studybus.text.plain import heading_of
from studybus.text.words import count_words, text_terms

_NUMBERED = re.compile(r"(\d{1,2})[.)]\s")
_A_HEADER = re.compile(r"^\||[\t\n]")
_MOST_OF_A_CHAIN = 60
"""In words, of three sentences that lean on one another."""


@dataclass(eq=False)
class Line:
    part: Sentence | Row | Formula | Figure | Exercise
    passage: Passage
    heading: str
    before: "Line | None" = field(default=None, repr=False)
    after: "Line | None" = field(default=None, repr=False)
    outer: list["Line"] = field(default_factory=list, repr=False)
    """The items that it is indented under, the outermost first."""
    is_under_title: bool = False
    """Whether it is the first line after a title within its passage."""
    introduced: list["Line"] = field(default_factory=list, repr=False)
    defines: list[Term] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.part.text

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(text_terms(self.text))

    @property
    def lead(self) -> str:
        """The title or the line that its list or formula stands under."""
        return (self.part.lead or "") if isinstance(self.part, Sentence | Formula) else ""

    @cached_property
    def context(self) -> frozenset[str]:
        """The terms of its headings, and of the lines that its list or formula stands under."""
        path = (self.passage.section or "").split(" > ")
        above = (*path[-1 - self.is_terse :], self.heading, *(each.text for each in self.outer), self.lead)
        return frozenset(text_terms(" ".join(above)))

    @property
    def in_context(self) -> list[str]:
        """Its heading, what it stands under or follows from, and last its own text."""
        above = [each.text for each in self.outer] or [self.lead if self.is_terse else ""]
        follows = self.before and (self.leans or self.before.role == "question")
        before = self.before.text if self.before and follows else ""
        return [each for each in dict.fromkeys((self.heading, *above, before, self.text)) if each]

    @cached_property
    def words(self) -> int:
        return count_words(self.text)

    @property
    def role(self) -> str:
        return self.part.role if isinstance(self.part, Sentence) else self.part.kind

    @property
    def leans(self) -> bool:
        if isinstance(self.part, Sentence):
            # The first of some notes leans on their title, which is shown over it.
            is_first = self.is_under_title or (self.heading and not self.before)
            if is_first and (self.is_terse or self.is_under_plain_title):
                return False
            return self.part.leans or any(term.start < self.part.start for term in self.defines)
        is_introduced = self.before is not None and self in self.before.introduced
        return isinstance(self.part, Formula) and is_introduced and not self.outer

    @property
    def number(self) -> str:
        """That of an item in a numbered list."""
        numbered = _NUMBERED.match(self.part.quote) if self.role != "exercise" else None
        return numbered[1] if numbered else ""

    @property
    def steps(self) -> list["Line"]:
        """The whole numbered list that it stands in, with the items under its steps. Empty outside one."""
        step = line = next((each for each in (*self.outer, self) if each.number), None)
        while line and line.before and (line.before.number or line.before.outer) and line.number != "1":
            line = line.before
            step = line if line.number else step
        found: list[Line] = []
        while step and (step.number or not set(found).isdisjoint(step.outer)):
            found.append(step)
            step = step.after
        return found if self in found else []

    @property
    def is_item(self) -> bool:
        return isinstance(self.part, Sentence) and self.part.is_item

    @property
    def is_under_plain_title(self) -> bool:
        """As in typed notes, whose sentences leave their subject to the title."""
        return isinstance(self.part, Sentence) and self.part.lead == self.heading

    @property
    def is_particular(self) -> bool:
        """Of prose. Notes are all jotted for oneself."""
        return isinstance(self.part, Sentence) and self.part.is_particular and not self.is_terse

    @property
    def is_terse(self) -> bool:
        return self.part.is_note if isinstance(self.part, Sentence) else self.role in ("row", "formula", "exercise")

    @property
    def goes_on(self) -> bool:
        """Whether it continues a paragraph of prose."""
        if self.before is None or self.is_terse:
            return False
        return self.before.part.paragraph == self.part.paragraph and self.before.part.depth <= self.part.depth

    @property
    def teaches(self) -> bool:
        """Whether it states something, and all that it needs can be quoted with it."""
        if isinstance(self.part, Formula):
            return self.part.is_general
        dangles = isinstance(self.part, Sentence) and self.part.introduces and not self.introduced
        return self.role in ("statement", "row") and not dangles and not (self.leans and not self.before)

    def run(self) -> list["Line"]:
        """With what it stands under or leans on, as far back as a name is likely to be, and what it introduces."""
        lead = [self.before] if self.before and self.leans else []
        if lead and (first := lead[0].before) and lead[0].leans and length([first, *lead, self]) <= _MOST_OF_A_CHAIN:
            lead.insert(0, first)
        return list(dict.fromkeys([*self.outer, *lead, self, *self.introduced[:12]]))


async def read_lines(ctx: Context, passages: Sequence[Passage]) -> list[Line]:
    return lines_in(await ctx.library.parts(passages), passages)


def lines_in(parts: Parts, passages: Sequence[Passage]) -> list[Line]:
    found: list[Line] = []
    for passage in passages:
        heading = title = heading_of(passage.section)
        lines, title_end = dict[int, Line](), -9
        last: Line | None = None
        for part in parts.within(passage.id):
            if isinstance(part, Heading) and not _A_HEADER.search(part.quote):
                heading, title_end = part.text, part.end
                title = heading if part.quote.startswith(("#", "**")) else title
            elif isinstance(part, Term) and last:
                last.defines.append(part)
            elif isinstance(part, Sentence | Row | Formula | Figure | Exercise) and part.text:
                if (isinstance(part, Formula) and part.is_inline) or (isinstance(part, Exercise) and not part.answer):
                    continue
                # A few plain words over a list are the title of that list alone.
                if last and last.part.start > title_end and part.paragraph > last.part.paragraph and _is_loose(part):
                    heading = title
                outer = [each for each in (*last.outer, last) if each.part.depth < part.depth] if last else []
                line = Line(part, passage, heading, last, outer=outer, is_under_title=part.start <= title_end + 2)
                lines[part.start] = line
                for each in outer:
                    each.introduced.append(line)
                if last:
                    last.after = line
                last = line
        for line in lines.values():
            if isinstance(line.part, Sentence) and line.part.introduces and not line.introduced:
                line.introduced = [lines[each.start] for each in parts.introduced(line.part) if each.start in lines]
        found += lines.values()
    return found


def _is_loose(part: Slice) -> bool:
    return isinstance(part, Sentence) and not part.is_item


def length(lines: Sequence[Line]) -> int:
    return sum(line.words for line in lines)


def terse_share(lines: Sequence[Line]) -> float:
    """By words, since a table that has lost its columns leaves a line for every cell."""
    return length([line for line in lines if line.is_terse]) / (length(lines) or 1)
