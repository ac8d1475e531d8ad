"""Whether the material explains a subject, or only mentions it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from studybus.agents.lines import Line
from studybus.contracts.library import Material
from studybus.text.words import holds_name, name_key, query_terms, terms

_SURELY = 0.4


@dataclass(frozen=True)
class Treatment:
    name: str
    material: Material
    lines: list[Line]

    @property
    def is_named(self) -> bool:
        return bool(self.lines) and self.material.named

    @property
    def is_treated(self) -> bool:
        """Whether it is defined, has a heading, has lines of its own, or is a part of the course."""
        shown = self.material.is_part or any(map(self.heads, self.lines)) or any(map(self._is_about_it, self.mentions))
        return self.is_named and (shown or any(sureness >= _SURELY for sureness in self.definitions.values()))

    @property
    def is_spoken_of(self) -> bool:
        """Whether it is named again or early, or the next sentence takes it up. A passing mention ends the matter."""
        if any(line.after and line.after.goes_on and line.after.leans for line in self.mentions):
            return True
        halves = (line.text[: len(line.text) // 2 + len(self.name)] for line in self.mentions)
        return len(self.mentions) > 1 or any(holds_name(half, self.name) for half in halves)

    @property
    def is_only_mentioned(self) -> bool:
        """Whether it is named a few times at most, and neither it nor the greater part of its name is treated."""
        if self.is_treated or self.definitions or not 0 < len(self.mentions) <= 3:
            return False
        wanted = set(query_terms(self.name))
        titles = {f"{line.passage.document} {line.passage.section or ''}" for line in self.lines}
        has_title = any(2 * len(wanted.intersection(terms(title))) > len(wanted) for title in titles)
        return not has_title and holds_name(self.mentions[0].text, self.name)

    def heads(self, line: Line) -> bool:
        """Whether the line stands under a heading for the subject."""
        return _is_heading_for(self.name, f"{line.passage.section or ''} > {line.heading}")

    @cached_property
    def definitions(self) -> dict[Line, float]:
        """How surely each defines it, the surest first."""
        key, found = name_key(self.name), {}
        for line in self.lines:
            # A textbook's box gives a law under its name, and the statement itself does not repeat it.
            if line.is_under_title and line.teaches and f"{name_key(line.heading)} of ".startswith(f"{key} of "):
                found[line] = 1.0
            for term in line.defines:
                # "Retrograde" under the heading "Amnesia" is retrograde amnesia.
                if key in map(name_key, (term.term, *term.aliases, f"{term.term} {line.heading}")):
                    found[line] = term.importance + 0.55 * bool(term.meaning)
        return dict(sorted(found.items(), key=lambda entry: -entry[1]))

    @cached_property
    def mentions(self) -> list[Line]:
        wanted = set(query_terms(self.name))
        holding = [line for line in self.lines if wanted <= line.terms]
        named = [line for line in holding if holds_name(line.text, self.name)]
        # Someone who was once named in full goes by their surname from then on.
        if " " in self.name and any(self.name.title() in line.text for line in named):
            surname = re.compile(rf"(?:^|, |\b(?!the )[a-z]+ ){re.escape(self.name.title().split()[-1])}\b")
            return [line for line in self.lines if line in named or surname.search(line.text)]
        return named or holding

    def _is_about_it(self, line: Line) -> bool:
        """A note, a sentence that brings in a formula or a list, or one that opens with it, as "During X, ..." does."""
        opens = holds_name(" ".join(line.text.split()[: len(self.name.split()) + 1]), self.name)
        return line.is_terse or bool(line.introduced) or (opens and line.teaches and len(self.mentions) > 1)


@lru_cache(maxsize=2000)
def _is_heading_for(name: str, headings: str) -> bool:
    """The name must open a heading or be half of it: "Europe on the eve of war" is not about the war."""
    wanted = set(query_terms(name))
    pieces = [terms(piece) for piece in (*headings.split(" > "), *re.split(r"[>:,]| and ", headings))]
    return bool(wanted) and any(
        wanted <= set(piece) and (wanted <= set(piece[: len(wanted) + 1]) or 2 * len(wanted) > len(piece))
        for piece in pieces
    )
