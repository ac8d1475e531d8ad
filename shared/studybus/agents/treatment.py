"""Whether the material explains a subject, or only mentions it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from studybus.agents.lines import Line
from studybus.contracts.library import Material
from studybus.text.words import holds_name, name_key, query_terms, terms

_SURELY = 0.4
_NAME_DROPPED = 0.06
"""The parts keep every proper name as a term, even where nothing is said of it."""
_FRAMES = frozenset(map(name_key, ("in", "with", "during", "under", "by", "through", "according to")))
_LISTS = re.compile(r", | (?:and|[+&]) ")
_GLOSS_AFTER = re.compile(
    r"[”\"]?(?: \([^()]*\))?(?::| ?—|, (?:an?|the|or|which|meaning|(?:in|during) which)\b| \((?!Fig))"
)
_GLOSS_BEFORE = re.compile(r"(?:, or|[(—:]|\b(?:called|known as|termed|it is|this is)) ?(?:an? |the )?[“\"]?$")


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
        is_defined = any(sureness >= _SURELY or self.glosses(line) for line, sureness in self.definitions.items())
        return self.is_named and (shown or is_defined)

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
        if self.is_treated or (self.definitions and self.is_spoken_of) or len(self.mentions) > 3:
            return False
        if any(holds_name(line.passage.section or "", self.name) for line in self.lines):
            return True
        wanted = set(query_terms(self.name))
        titles = {f"{line.passage.document} {line.passage.section or ''}" for line in self.lines}
        has_title = any(2 * len(wanted.intersection(terms(title))) > len(wanted) for title in titles)
        return not has_title and any(holds_name(line.text, self.name) for line in self.mentions)

    def heads(self, line: Line) -> bool:
        """Whether the line stands under a heading for the subject."""
        return is_heading_for(self.name, f"{line.passage.section or ''} > {line.heading}")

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
                if key not in map(name_key, (term.term, *term.aliases, f"{term.term} {line.heading}")):
                    continue
                is_dropped = term.cue == "introduced" and not term.aliases and term.importance < _NAME_DROPPED
                if not is_dropped and not (term.cue == "apposed" and self._is_listed(line)):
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

    def glosses(self, line: Line) -> bool:
        """Whether its name is set off beside other words for it, as in "X, the ..." and "..., or X"."""
        before, after = self._around(line)
        return bool((_GLOSS_AFTER.match(after) and not self._is_listed(line)) or _GLOSS_BEFORE.search(before))

    def opens(self, line: Line) -> bool:
        """Whether a statement begins with it, as "X holds ..." and "According to X, ..." do."""
        before, after = self._around(line)
        clause = name_key(before.rpartition("; ")[2])
        return bool(after) and (not clause or (clause in _FRAMES and after[0] == ","))

    def _is_listed(self, line: Line) -> bool:
        """In "A and B, which ..." what follows is not said of B alone."""
        before, after = self._around(line)
        return bool(re.search(r"\w (?:and|or) $", before)) or (before.endswith(", ") and after.startswith(", or"))

    def _around(self, line: Line) -> tuple[str, str]:
        """The text before and after its name, or nothing. The wording of a row is ours, and shows nothing."""
        found = self._spelt.search(line.text) if line.role != "row" else None
        return (line.text[: found.start()], line.text[found.end() :]) if found else ("", "")

    @cached_property
    def _spelt(self) -> re.Pattern[str]:
        """Its name with any ending, so that a plural is found too."""
        stems = (re.escape(word[: max(3, len(word) - 2)]) for word in name_key(self.name).split())
        return re.compile(r"\b" + r"\w{0,5}(?:['’]s?)?\W+(?:the )?".join(stems) + r"\w{0,5}\b", re.IGNORECASE)

    def _is_about_it(self, line: Line) -> bool:
        """A note, a sentence that brings in a formula or a list, or one that opens with it or glosses it."""
        is_note = line.is_terse and line.role != "signpost"
        return is_note or bool(line.introduced) or (line.teaches and (self.opens(line) or self.glosses(line)))


@lru_cache(maxsize=2000)
def is_heading_for(name: str, headings: str) -> bool:
    """The name must open a heading or be half of it: "Europe on the eve of war" is not about the war."""
    wanted = set(query_terms(name))
    headings = re.sub(r"(?:^|(?<=> ))[\d.]+ ", "", headings) if name[:1].isalpha() else headings
    pieces = [terms(piece) for piece in (*headings.split(" > "), *re.split(r"[>:,]| and ", headings))]
    # "Destructive" under "Plate margins" is a heading for destructive margins.
    *_, parent, own = (set(terms(each)) for each in ("", *dict.fromkeys(headings.split(" > "))))
    return set() < own < wanted <= own | parent or (
        bool(wanted)
        and any(
            wanted <= set(piece) and (wanted <= set(piece[: len(wanted) + 1]) or 2 * len(wanted) > len(piece))
            for piece in pieces
        )
    )


def lists_others(name: str, heading: str) -> bool:
    """As "Cones and craters" does. Such a heading does not say which part of its section is on the name."""
    return len(_LISTS.findall(heading)) > len(_LISTS.findall(name))
