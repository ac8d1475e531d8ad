"""Cutting an outline into lessons: one sitting's reading each, long sections split and short ones merged."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby

from studybus.contracts.library import Section
from studybus.contracts.pages import page_unit
from studybus.contracts.records import derived_id
from studybus.text.fitting import clipped
from studybus.text.plain import heading_of

_LONGEST_NAME = 90
_LETTER = re.compile(r"[^\W\d]")
"""A recording's sections are times, which name no subject."""
_STRETCH = 1.2
"""How far past its length a lesson may run to keep a subject together."""


@dataclass(frozen=True)
class Span:
    """A section, or one of its equal parts."""

    key: str
    section: Section
    part: int = 1
    parts: int = 1
    of: int = 0
    """How many spans its document has, or 0 where the plan takes only a topic from it."""
    has_namesake: bool = False
    """As "Summary" has in a book, where only its chapter tells it from the others."""
    gaps: int = 0
    """How many sections before it are left out, so that no "A to C" takes in a skipped B."""

    @property
    def mark(self) -> str:
        """How a task records that it covers this span."""
        return self.key if self.parts == 1 else f"{self.key}:{self.part}:{self.parts}"

    @property
    def heading(self) -> str | None:
        path = (self.section.section or "").split(" > ")
        return ": ".join(map(shorten, path[-2 if self.has_namesake else -1 :])) or None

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

    @cached_property
    def key(self) -> str:
        return self.spans[0].mark

    @property
    def document(self) -> str:
        """Empty for a part of a model's syllabus."""
        return self.spans[0].section.document

    @cached_property
    def source(self) -> tuple[str | None, str]:
        return self.spans[0].section.course, self.document

    @cached_property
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
        unit, first, last = page_unit(self.document), min(numbers), max(numbers)
        return f"{unit} {first}" if first == last else f"{unit}s {first}–{last}"

    @property
    def name(self) -> str:
        """Such as: “Encoding” to “Retrieval”."""
        if self._is_whole:
            return shorten(self.document)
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
        where = f" in {shorten(self.document)}" if self.document and not self._is_whole else ""
        return f"{self.name}{where}{pages}"

    @property
    def subjects(self) -> list[str]:
        """The highest headings that divide it, less those over only a few lines."""
        paths = [((span.section.section or "").split(" > "), span.section.words / span.parts) for span in self.spans]
        least, names = self.words / 12, []
        for depth in range(max(len(path) for path, _ in paths)):
            sizes: defaultdict[str, float] = defaultdict(float)
            for path, words in paths:
                sizes[path[min(depth, len(path) - 1)]] += words
            names = [
                shorten(name) for name, words in sizes.items() if _LETTER.search(name) and words >= min(least, 400)
            ]
            if len(names) > 1:
                break
        return names

    @property
    def _is_whole(self) -> bool:
        return len(self.spans) == self.spans[0].of


def shorten(text: str, limit: int = _LONGEST_NAME) -> str:
    line = " ".join(text.split())
    return clipped(line, limit)


def _part(span: Span) -> str:
    return f" (part {span.part} of {span.parts})" if span.parts > 1 else ""


def keyed(sections: Sequence[Section]) -> list[Span]:
    """Keys come from names, not from content or ids, so they outlive a replaced document."""
    seen: Counter[tuple[str | None, ...]] = Counter()
    headings = Counter(map(_heading_in_document, sections))
    spans = []
    for section in sections:
        name = (section.course, section.document, section.section)
        seen[name] += 1
        has_namesake = headings[_heading_in_document(section)] > 1
        spans.append(Span(section_key(*name, seen[name]), section, has_namesake=has_namesake))
    return spans


def section_key(course: str | None, document: str, section: str | None, occurrence: int) -> str:
    return derived_id(course, document, section, occurrence)[:10]


def _heading_in_document(section: Section) -> tuple[str, str]:
    return section.document_id, heading_of(section.section)


def cut(
    sections: Sequence[Section], longest: int, read: Iterable[str], left_out: Collection[str], *, whole: bool
) -> list[tuple[Lesson, bool]]:
    """Lessons of up to about `longest` words in reading order, each with whether the marks in `read` cover it."""
    covered: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for mark in set(read):
        key, part, parts = [*mark.split(":"), "1", "1"][:3]
        covered[key].append(((int(part) - 1) / int(parts), int(part) / int(parts)))

    def run(span: Span) -> tuple[str | None, str, int, bool]:
        reached = (span.part - 1) / span.parts
        for start, end in sorted(covered.get(span.key, ())):
            reached = max(reached, end) if start <= reached + 1e-9 else reached
        return span.section.course, span.section.document, span.gaps, reached >= span.part / span.parts - 1e-9

    spans = [part for span in keyed(sections) for part in _split(span, longest)]
    if whole:
        counts = Counter(span.section.document_id for span in spans)
        spans = [replace(span, of=counts[span.section.document_id]) for span in spans]
    gaps = accumulate(span.key in left_out for span in spans)
    spans = [replace(span, gaps=count) for span, count in zip(spans, gaps, strict=True) if span.key not in left_out]
    return [(lesson, done) for (*_, done), same in groupby(spans, run) for lesson in _merge(list(same), longest)]


def _split(span: Span, longest: int) -> list[Span]:
    parts = max(1, math.ceil(span.section.words / (longest * 1.1)))
    return [replace(span, part=part, parts=parts) for part in range(1, parts + 1)]


def _merge(spans: Sequence[Span], longest: int) -> list[Lesson]:
    """The cuts that best give lessons of an even length which begin at a high heading and stay under it."""
    if not spans[0].section.document:
        return [Lesson((span,)) for span in spans]
    depths, sizes = [span.depth for span in spans], [span.section.words / span.parts / longest for span in spans]
    best = [(0.0, 0)]  # For each number of spans: the least cost, and where the last lesson starts.
    for end in range(1, len(spans) + 1):
        choices, size, highest = [], 0.0, depths[end - 1]
        for start in range(end - 1, max(-1, end - 500), -1):
            size, highest = size + sizes[start], min(highest, depths[start])
            if size > _STRETCH:
                break
            leaves_its_heading = start > 0 and depths[start] > depths[start - 1]
            cost = (size - 0.7) ** 2 + 0.08 * depths[start] + 0.4 * (highest < depths[start]) + 0.2 * leaves_its_heading
            choices.append((round(best[start][0] + cost, 9), start))
        best.append(min(choices))
    lessons, end = [], len(spans)
    while end:
        lessons.append(Lesson(tuple(spans[best[end][1] : end])))
        end = best[end][1]
    return lessons[::-1]


def joined(lessons: Iterable[Lesson], among: Sequence[Lesson]) -> list[Lesson]:
    """`lessons` in reading order, with those that are neighbours in `among` made one, so as to name them briefly."""
    wanted = {lesson.key for lesson in lessons}
    runs = groupby(
        among, lambda each: (each.key in wanted, (each.source, each.spans[0].gaps) if each.document else each.key)
    )
    return [Lesson(tuple(span for lesson in run for span in lesson.spans)) for (chosen, _), run in runs if chosen]
