"""What a quiz is to be asked from, in either engine."""

import asyncio
import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from studybus.agents.context import Context
from studybus.agents.sections import read_sections
from studybus.contracts.artifacts import Form
from studybus.contracts.library import Material, Passage, Section
from studybus.contracts.parts import Exercise, Formula
from studybus.contracts.reviewing import READINESS, ReadinessQuery
from studybus.contracts.tasks import QuizTask
from studybus.errors import Declined, Failed, Unavailable
from studybus.text.back_matter import is_back_matter
from studybus.text.plain import heading_of
from studybus.text.questions import ANY_GAP
from studybus.text.syllabus import left_out as sections_left_out
from studybus_services.quiz import forms
from studybus_services.quiz.earlier import Earlier

RUNS = 8
"""A course that is too long to read is sampled in about this many runs of neighbouring sections."""
PAPER_WORDS = 3000
HITS_AN_EXERCISE = 3
REMARKS = 4
READINESS_SECONDS = 2
_PAST_PAPER = re.compile(
    r"(?i)(?:the |my |an? )?(\w+ )?(?:past|previous|last year.?s) (?:exam |test |(\w+) )?(?:paper|exam|test)s?"
)
_AMOUNT = re.compile(r"\d[\d.,]*\s?(?:[%°]|[^\W\d]{1,3}\b)|[$€£]\d")

Place = tuple[str, str]
"""A document's name and a section's path."""


@dataclass(frozen=True)
class Scope:
    passages: Sequence[Passage]
    earlier: Earlier
    mix: dict[Form, float]
    material: Material
    """As the library gave it, with its notices and each passage's relevance."""
    weak: frozenset[Place] = frozenset()
    syllabus: Sequence[Passage] = ()
    past_paper: Sequence[Passage] = ()
    exercises: Sequence[Exercise] = ()
    sets_past_paper: bool = False
    """The past paper's own questions are wanted. `passages` are then what the material says on them."""
    notices: list[str] = field(default_factory=list)

    def is_weak(self, passage: Passage) -> bool:
        return place_of(passage) in self.weak


async def load_scope(ctx: Context, task: QuizTask, max_words: int) -> Scope:
    scope = Scope([], await Earlier.load(ctx), forms.mix_of(task, [], has_formulas=False), Material(passages=[]))
    left_out: set[Place] = set()
    if task.minutes:
        scope = await _for_an_exam(ctx, scope)
        left_out = await _not_examined(ctx, scope.syllabus)
    material = await _material(ctx, task, scope, left_out, max_words)
    if material.passages and all(passage.role == "exam" for passage in material.passages):
        return await _for_the_paper(ctx, task, scope, material)
    usable = [each for each in material.passages if each.role == "material" and not is_back_matter(each.section)]
    passages = [each for each in usable if place_of(each) not in left_out] or usable
    if not passages and (task.document or task.sections):
        raise Declined("There is nothing to ask about in that part of your material. Choose another, or a topic.")
    scope = replace(scope, passages=passages, material=material, notices=[*material.notices, *_left_out(left_out)])
    if not task.minutes:
        return scope
    has_formulas = any(formula.is_general for formula in (await ctx.library.parts(passages)).of(Formula))
    return replace(scope, mix=forms.mix_of(task, [*map(form_of, scope.exercises)], has_formulas=has_formulas))


def place_of(part: Passage | Section) -> Place:
    return part.document, part.section or ""


def form_of(exercise: Exercise) -> Form:
    """A list of fewer than three, or of whole questions, is of sub-questions and not of options."""
    has_options = len(exercise.options) > 2 and not any(option.endswith("?") for option in exercise.options)
    if (has_options or "true or false" in exercise.stem.lower()) and (exercise.marks or 1) <= 2:
        return "choice"
    return "cloze" if ANY_GAP.search(exercise.stem) else "numeric" if _AMOUNT.search(exercise.stem) else "written"


async def _material(ctx: Context, task: QuizTask, scope: Scope, left_out: set[Place], max_words: int) -> Material:
    if named := _PAST_PAPER.fullmatch(task.topic or ""):
        subject = named[1] or named[2]
        on_it = await ctx.library.search(subject, 1, roles=["exam"]) if subject and not task.document else None
        document = on_it.hits[0].passage.document_id if on_it and on_it.hits else task.document
        papers = await ctx.library.read(document, max_words=PAPER_WORDS, roles=["exam"])
        if not papers.passages:
            raise Declined("Your library has no past paper. Add one, then ask again.")
        return papers
    material = await ctx.library.gather(
        task.topic, max_words, document=task.document, sections=task.sections, everywhere=not task.minutes
    )
    if material.complete or task.topic or task.sections or not material.passages:
        return material
    documents = {passage.document_id for passage in material.passages}
    outline = [
        section
        for section in await ctx.library.outline()
        if (not task.document or section.document_id in documents)
        and place_of(section) not in left_out
        and not is_back_matter(section.section)
    ]
    sample = _sample(outline, scope, max_words, ctx.artifact_id)
    # The last run may overshoot, and only a section that is far too long should be thinned.
    return await read_sections(ctx, sample, max_words * 3 // 2) if sample else material


def _sample(outline: Sequence[Section], scope: Scope, max_words: int, seed: str) -> list[Section]:
    """Runs of sections: weak ones for half the words, and then the least asked, so that quizzes go round the course."""
    runs: list[list[Section]] = []
    for section in outline:
        if not runs or runs[-1][0].document_id != section.document_id or _words(runs[-1]) >= max_words / RUNS:
            runs.append([])
        runs[-1].append(section)
    asked = Counter((each.document, each.section or "") for each in scope.earlier.citations)
    # Steps of the golden ratio spread the equally asked runs over the course, from a start that varies.
    start, counts = random.Random(seed).random(), [sum(asked[place_of(each)] for each in run) for run in runs]
    ranked = [runs[at] for at in sorted(range(len(runs)), key=lambda at: (counts[at], (start + at * 0.618034) % 1))]
    weak = [run for run in ranked if any(place_of(section) in scope.weak for section in run)][: RUNS // 2]
    taken: list[Section] = []
    for run in [*weak, *(run for run in ranked if run not in weak)]:
        if _words(taken) < max_words:
            taken += run
    return [section for section in outline if section in taken]


def _words(sections: Sequence[Section]) -> int:
    return sum(section.words for section in sections)


async def _for_an_exam(ctx: Context, scope: Scope) -> Scope:
    syllabus, papers, weak = await asyncio.gather(
        ctx.library.read(max_words=PAPER_WORDS, roles=["syllabus"]),
        ctx.library.read(max_words=PAPER_WORDS, roles=["exam"]),
        _weak_places(ctx),
    )
    exercises = (await ctx.library.parts(papers.passages)).of(Exercise)
    return replace(scope, weak=weak, syllabus=syllabus.passages, past_paper=papers.passages, exercises=exercises)


async def _weak_places(ctx: Context) -> frozenset[Place]:
    try:
        query = ReadinessQuery(course=ctx.request.course)
        readiness = await ctx.call(READINESS, query, wait_seconds=READINESS_SECONDS)
    except (Unavailable, Failed):
        return frozenset()  # An exam that leans on nothing is better than none.
    return frozenset((each.document, each.section or "") for each in readiness.weakest)


async def _not_examined(ctx: Context, syllabus: Sequence[Passage]) -> set[Place]:
    """Notes, too, may say what the exam leaves out."""
    outline, remarks = await asyncio.gather(ctx.library.outline(), ctx.library.search("not on the exam", REMARKS))
    return set(map(place_of, sections_left_out([*syllabus, *(hit.passage for hit in remarks.hits)], outline)))


def _left_out(places: set[Place]) -> list[str]:
    paths = sorted({path or document for document, path in places})
    tops = [path for path in paths if not any(path.startswith(f"{other} > ") for other in paths)]
    names = "; ".join(heading_of(path) for path in tops[:8])
    return [f"Left out, as your syllabus or notes say that it is not examined: {names}."] if places else []


async def _for_the_paper(ctx: Context, task: QuizTask, scope: Scope, papers: Material) -> Scope:
    exercises = (await ctx.library.parts(papers.passages)).of(Exercise)
    exercises = [each for each in exercises if not task.forms or form_of(each) in task.forms]
    if not exercises:
        raise Declined("No such questions were found in that past paper.")
    exercises = exercises[: task.count if forms.has_count(task) else forms.MOST_QUESTIONS]
    found = await asyncio.gather(*(ctx.library.search(each.text, HITS_AN_EXERCISE) for each in exercises))
    passages = {hit.passage.id: hit.passage for each in found for hit in each.hits}
    if not passages:
        raise Declined("A past paper has no answers. Add your notes or a chapter, so that they can be found there.")
    return replace(
        scope,
        passages=sorted(passages.values(), key=lambda passage: (passage.document_id, passage.position)),
        mix=dict.fromkeys(forms.MINUTES, 1),
        past_paper=papers.passages,
        exercises=exercises,
        sets_past_paper=True,
    )
