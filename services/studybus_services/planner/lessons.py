"""Cutting an outline into lessons: one sitting's reading each, long sections split and short ones merged."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from studybus.contracts.library import Section
from studybus.contracts.records import derived_id

_LONGEST_NAME = 90


@dataclass(frozen=True)
class Span:
    """A section, or one of its equal parts."""

    key: str
    section: Section
    part: int = 1
    parts: int = 1

    @property
    def mark(self) -> str:
        """How a task records that it covers this span."""
        return self.key if self.parts == 1 else f"{self.key}:{self.part}:{self.parts}"

    @property
    def heading(self) -> str | None:
        return shorten(self.section.section.rsplit(" > ", 1)[-1]) if self.section.section else None

    @property
    def depth(self) -> int:
        return (self.section.section or "").count(" > ")

    @property
    def pages(self) -> tuple[int, ...]:
        first, last = self.section.first_page, self.section.last_page
        if first is None:
            return ()
        share = (max(last or first, first) - first + 1) / self.parts
        return first + int(share * (self.part - 1) + 1e-9), first + math.ceil(share * self.part - 1e-9) - 1


@dataclass(frozen=True)
class Lesson:
    """Neighbouring spans of one document."""

    spans: tuple[Span, ...]

    @property
    def key(self) -> str:
        return self.spans[0].mark

    @property
    def document(self) -> str:
        """Empty for a part of a model's syllabus."""
        return self.spans[0].section.document

    @property
    def source(self) -> tuple[str | None, str]:
        return self.spans[0].section.course, self.document

    @property
    def words(self) -> float:
        return sum(span.section.words / span.parts for span in self.spans)

    @property
    def sections(self) -> list[str]:
        return list(dict.fromkeys(span.section.section for span in self.spans if span.section.section))

    @property
    def pages(self) -> str:
        numbers = [page for span in self.spans for page in span.pages]
        if not numbers:
            return ""
        return f"page {numbers[0]}" if min(numbers) == max(numbers) else f"pages {min(numbers)}–{max(numbers)}"

    @property
    def name(self) -> str:
        """Such as: “Encoding” to “Retrieval”."""
        headings = [f"“{span.heading}”" for span in self.spans if span.heading]
        if not headings and self.pages:
            return self.pages
        first, last = self.spans[0], self.spans[-1]
        start, end = (headings[0], headings[-1]) if headings else ("the text", "the text")
        if first.key != last.key and len(headings) > 1:
            return f"{start}{_part(first)} {'and' if len(self.spans) == 2 else 'to'} {end}{_part(last)}"
        return start + (_part(first) if first is last else f" (parts {first.part}–{last.part})" * (first.parts > 1))

    @property
    def place(self) -> str:
        """The name, and where to find it."""
        pages = f", {self.pages}" if self.pages and self.pages != self.name else ""
        return f"{self.name} in {shorten(self.document)}{pages}" if self.document else self.name


def shorten(text: str, limit: int = _LONGEST_NAME) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def _part(span: Span) -> str:
    return f" (part {span.part} of {span.parts})" if span.parts > 1 else ""


def keyed(sections: Iterable[Section]) -> list[Span]:
    """Keys come from names, not from content or ids, so they outlive a replaced document."""
    seen: Counter[tuple[str | None, ...]] = Counter()
    spans = []
    for section in sections:
        name = (section.course, section.document, section.section)
        seen[name] += 1
        spans.append(Span(derived_id(*name, seen[name])[:10], section))
    return spans


def cut(sections: Sequence[Section], longest: int, read: Iterable[str] = ()) -> list[tuple[Lesson, bool]]:
    """Lessons of at most `longest` words in reading order, each with whether the marks in `read` cover it."""
    covered: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for mark in set(read):
        key, part, parts = [*mark.split(":"), "1", "1"][:3]
        covered[key].append(((int(part) - 1) / int(parts), int(part) / int(parts)))

    def run(span: Span) -> tuple[str | None, str, bool]:
        reached = (span.part - 1) / span.parts
        for start, end in sorted(covered.get(span.key, ())):
            reached = max(reached, end) if start <= reached + 1e-9 else reached
        return span.section.course, span.section.document, reached >= span.part / span.parts - 1e-9

    spans = [part for span in keyed(sections) for part in _split(span, longest)]
    return [(lesson, done) for (*_, done), same in groupby(spans, run) for lesson in _merge(same, longest)]


def _split(span: Span, longest: int) -> list[Span]:
    parts = max(1, math.ceil(span.section.words / longest))
    return [Span(span.key, span.section, part, parts) for part in range(1, parts + 1)]


def _merge(spans: Iterable[Span], longest: int) -> Iterator[Lesson]:
    held: list[Span] = []
    words = 0.0
    for span in spans:
        size = span.section.words / span.parts
        # A bare heading goes with what follows it, even where that makes a lesson a little long.
        too_long = words + size > longest and words > longest / 8
        new_subject = bool(held) and words >= longest / 3 and span.depth <= max(1, held[0].depth)
        if held and (too_long or new_subject or not span.section.document):
            yield Lesson(tuple(held))
            held, words = [], 0
        held.append(span)
        words += size
    if held:
        yield Lesson(tuple(held))


def joined(lessons: Iterable[Lesson], among: Sequence[Lesson]) -> list[Lesson]:
    """`lessons` in reading order, with those that are neighbours in `among` made one, so as to name them briefly."""
    wanted = {lesson.key for lesson in lessons}
    runs = groupby(among, lambda lesson: (lesson.key in wanted, lesson.source if lesson.document else lesson.key))
    return [Lesson(tuple(span for lesson in run for span in lesson.spans)) for (chosen, _), run in runs if chosen]
