"""What a capable model reads: the course, or the chapters in question, whole and the same through a thread."""

import asyncio
import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.agents.pictures import sent_pictures
from studybus.contracts.artifacts import Citation, Explanation
from studybus.contracts.figures import LIST_FIGURES, Figure, FigureQuery
from studybus.contracts.library import Passage, Section
from studybus.contracts.records import derived_id
from studybus.contracts.tasks import TutorTask
from studybus.errors import ModelUnavailable, Unavailable
from studybus.models.model import SOURCE_LABEL_TOKENS
from studybus.settings import SettingsGroup
from studybus.text.fitting import shortened
from studybus.text.sentences import sentences
from studybus_services.tutor import topics

_TOKENS_A_WORD = 1.8
"""With formulas and each passage's label."""
_HITS = 8
_LEADING_HITS = 3
_MOST_CLAIMS = 40
_SYLLABUS_WORDS = 2500
_CONTENTS_TOKENS = 2500
_LONGEST_COMPARISON = 160
_BETWEEN = re.compile(r"\s(?:and|or|vs\.?|versus|from|with)\s", re.IGNORECASE)
_CHOICE_TOKENS = 12_000
_QUERY_CHARACTERS = 1000


class TutorSettings(SettingsGroup):
    tutor_reading_tokens: int = Field(default=40_000, ge=2000)


class Choice(BaseModel):
    query: str
    chapters: list[int]


@dataclass(frozen=True)
class Chapter:
    """A document; or, where that is too long to show, the largest part of it that is not."""

    name: str
    sections: list[Section]

    @property
    def words(self) -> int:
        return sum(section.words for section in self.sections)

    def holds(self, place: Passage | Citation) -> bool:
        return any((place.document_id, place.section) == (each.document_id, each.section) for each in self.sections)


@dataclass(frozen=True)
class Reading:
    chapters: list[str]
    passages: list[Passage]
    whole: bool
    """They are all of the course."""
    found: list[Passage]
    """What a search finds for this turn, the best first, within `passages` or not."""
    on_topic: bool
    """The search is sure that the course treats the subject."""
    notices: list[str]


async def read(ctx: Context, task: TutorTask, subject: str, before: Explanation | None) -> Reading:
    tokens = min(ctx.settings.group(TutorSettings).tutor_reading_tokens, ctx.model.context_tokens // 2)
    words = int(tokens / _TOKENS_A_WORD)
    outline = await ctx.library.outline()
    found, clear, notices = await _search(ctx, subject) if outline and subject else ([], False, [])
    chapters = list(_chapters(outline, words))
    whole = sum(section.words for section in outline) <= words
    chosen = [] if whole else _choose(chapters, found, before, clear=clear and not task.follow_up)
    if not (whole or clear or (before and before.reading)) and (subject or ctx.request.images):
        with contextlib.suppress(ModelUnavailable):
            chosen, found = await _ask_which(ctx, chapters, subject)
    chosen = _affordable(chapters, chosen, words)
    if chosen:
        parts = await asyncio.gather(*(_passages(ctx, chapter, words) for chapter in chosen))
        passages = [passage for part in parts for passage in part]
    else:
        all_of_it = outline and (whole or not (subject or ctx.request.images or task.approach == "feedback"))
        passages = (await ctx.library.read(max_words=words)).passages if all_of_it else []
    syllabus = (await ctx.library.read(max_words=_SYLLABUS_WORDS, roles=["syllabus"])).passages
    fitting = _within(ctx, passages, tokens)
    whole = whole and len(fitting) == len(passages)
    if outline and not whole:
        found = list({each.id: each for each in (*found, *await _each_side(ctx, task, subject))}.values())
    return Reading([chapter.name for chapter in chosen], [*fitting, *syllabus], whole, found, clear, notices)


async def contents(ctx: Context) -> str:
    """The course's documents and headings, as deep as fits."""
    outline, listed = await ctx.library.outline(), ""
    for depth in (4, 3, 2, 1, 0):
        paths = dict.fromkeys((each.document, *_headings(each)[:depth]) for each in outline)
        lines = dict.fromkeys(path[:end] for path in paths for end in range(1, len(path) + 1))
        listed = "\n".join(f"{' ' * (len(path) - 1)}{path[-1]}" for path in lines)
        if ctx.model.tokens(listed) <= _CONTENTS_TOKENS:
            break
    return shortened(listed, _CONTENTS_TOKENS)


async def figures_on(ctx: Context, passages: Sequence[str]) -> list[Figure]:
    if passages:
        with contextlib.suppress(Unavailable):
            return (await ctx.call(LIST_FIGURES, FigureQuery(passages=list(passages)), wait_seconds=10)).figures
    return []


async def _search(ctx: Context, subject: str) -> tuple[list[Passage], bool, list[str]]:
    """The passages, whether they are clearly the ones meant, and the search's notices."""
    if topics.names_a_part(subject) and (named := await ctx.library.gather(subject, 2000)).passages:
        return named.passages[:_HITS], True, named.notices
    found = await ctx.library.search(subject[:_QUERY_CHARACTERS], _HITS)
    return [hit.passage for hit in found.hits], found.on_topic, found.notices


async def _each_side(ctx: Context, task: TutorTask, subject: str) -> list[Passage]:
    """One search for all of a comparison, or of an essay, would find only its loudest part."""
    claims = sentences(task.work or "")[:_MOST_CLAIMS] if task.approach == "feedback" else []
    sides = _BETWEEN.split(subject) if len(subject) < _LONGEST_COMPARISON else []
    asked = [*((side, 2) for side in sides[:4] if len(sides) > 1), *((claim, 1) for claim in claims)]
    found = [await ctx.library.search(query[:_QUERY_CHARACTERS], limit) for query, limit in asked]
    return [hit.passage for each in found for hit in each.hits]


def _chapters(sections: Sequence[Section], words: int, depth: int = 0) -> Iterator[Chapter]:
    for path, run in groupby(sections, lambda section: (section.document_id, *_headings(section)[:depth])):
        chapter = Chapter(derived_id(*path), list(run))
        if chapter.words <= words:
            yield chapter
        elif any(len(_headings(section)) > depth for section in chapter.sections):
            yield from _chapters(chapter.sections, words, depth + 1)


def _choose(
    chapters: Sequence[Chapter], found: Sequence[Passage], before: Explanation | None, *, clear: bool
) -> list[Chapter]:
    """Those of the turn before, which are cached, unless the thread has moved on from them."""

    def holding(places: Sequence[Passage | Citation]) -> list[Chapter]:
        return [chapter for place in places for chapter in chapters if chapter.holds(place)]

    kept = [chapter for chapter in chapters if before and chapter.name in before.reading]
    cited = holding(before.citations if before else [])

    def leaves(wanted: Sequence[Chapter]) -> bool:
        return bool(wanted) and not any(chapter in kept for chapter in wanted)

    if clear and leaves(holding(found)):
        return holding(found[:_LEADING_HITS])
    return cited if leaves(cited) else kept or holding(found[:_LEADING_HITS])


async def _ask_which(ctx: Context, chapters: Sequence[Chapter], subject: str) -> tuple[list[Chapter], list[Passage]]:
    """Where a search is in doubt, as for another language, the quick model knows better what is meant."""
    share = _CHOICE_TOKENS // max(len(chapters), 1)
    lines = []
    for number, chapter in enumerate(chapters, 1):
        headings = dict.fromkeys(heading for section in chapter.sections for heading in _headings(section))
        lines.append(shortened(f"{number}. {chapter.sections[0].document}: {'; '.join(headings)}", max(share, 12)))
    prompt = ctx.prompt("choose", contents="\n".join(lines), message=subject[:_QUERY_CHARACTERS])
    prompt = replace(prompt, pictures=tuple(sent_pictures(ctx.request.images)))
    choice = await ctx.model.structured(prompt, Choice, role="route", max_tokens=300)
    hits = (await ctx.library.search(choice.query[:_QUERY_CHARACTERS], _HITS)).hits if choice.query.strip() else []
    return [chapters[n - 1] for n in choice.chapters if 1 <= n <= len(chapters)], [hit.passage for hit in hits]


def _affordable(chapters: Sequence[Chapter], wanted: Sequence[Chapter], words: int) -> list[Chapter]:
    """The first of `wanted` that fit, in the course's order."""
    names = set()
    for chapter in wanted:
        if chapter.name not in names and chapter.words <= words:
            names.add(chapter.name)
            words -= chapter.words
    return [chapter for chapter in chapters if chapter.name in names]


async def _passages(ctx: Context, chapter: Chapter, words: int) -> list[Passage]:
    paths = [section.section or "" for section in chapter.sections]
    return (await ctx.library.read(chapter.sections[0].document_id, paths, words)).passages


def _within(ctx: Context, passages: Sequence[Passage], tokens: int) -> list[Passage]:
    """Words are a poor measure of some scripts."""
    for count, passage in enumerate(passages):
        tokens -= ctx.model.tokens(passage.text) + SOURCE_LABEL_TOKENS // 2
        if tokens < 0:
            return list(passages[:count])
    return list(passages)


def _headings(section: Section) -> list[str]:
    return section.section.split(" > ") if section.section else []
