"""A quiz with no language model: gap and definition questions in the material's own words."""

import asyncio
import itertools
import math
from collections import Counter

from studybus.agents.context import Context
from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.checking import Draft
from studybus.contracts.library import Material, Passage
from studybus.contracts.tasks import QuizTask
from studybus.errors import Declined
from studybus.text.words import count_words, terms
from studybus_services.quiz import paper
from studybus_services.quiz.earlier import Earlier
from studybus_services.quiz.offline.selection import Selection

MOST_WORDS = 30_000
"""Read for one quiz, so that a course of any size takes about as long as a long chapter."""
SURROUNDING_WORDS = 7000
LEAST_WORDS = 600
NEIGHBOURS = 2
SHORTEST_QUIZ = 5
FURTHER = "Your material says little on this topic, so the last questions come from the pages around it."


async def draft_offline(ctx: Context, task: QuizTask) -> Draft:
    material = await ctx.library.gather(task.topic, MOST_WORDS // 2 if task.topic else MOST_WORDS)
    if not material.passages:
        raise ctx.library.lacks(task.topic, empty=material.empty)
    passages = await _with_surroundings(ctx, material) if task.topic else material.passages
    earlier = await Earlier.load(ctx)
    relevance = _relevance(material, passages, task.topic)
    found, remarks = await _select(ctx, task, passages, relevance, earlier)
    if len(found) < min(task.count, SHORTEST_QUIZ) and (further := _further(passages, relevance)):
        missing = task.model_copy(update={"count": min(task.count, SHORTEST_QUIZ) - len(found)})
        if more := (await _select(ctx, missing, passages, further, earlier))[0]:
            found, remarks = [*found, *more], [*remarks, FURTHER]
    questions, notices = paper.new_first(found, earlier, task.count)
    if not questions:
        about = f" on “{task.topic[:120]}”" if task.topic else ""
        raise Declined(
            f"Your material{about} has too few terms and self-contained statements for a four-option quiz. "
            "Add more material, choose a wider topic, or set up a language model."
        )
    quiz = Quiz(
        title=paper.title_for(task, ctx.request.course),
        questions=paper.shuffled(questions, ctx.artifact_id),
        notices=[*material.notices, *notices, *remarks],
    )
    cited = {citation.passage for question in questions for citation in question.citations}
    return Draft(artifact=quiz, sources=[passage for passage in passages if passage.id in cited])


async def _select(
    ctx: Context, task: QuizTask, passages: list[Passage], relevance: dict[str, float], earlier: Earlier
) -> tuple[list[QuizQuestion], list[str]]:
    selection = await asyncio.to_thread(Selection, passages, relevance, task, earlier, ctx.artifact_id)
    vectors = await ctx.library.embed(selection.to_embed)
    return await asyncio.to_thread(selection.questions, vectors)


def _further(passages: list[Passage], relevance: dict[str, float]) -> dict[str, float]:
    """The rest of the topic's documents, the nearest first."""
    own = [passage for passage in passages if relevance.get(passage.id, 0) > 0]
    distances = {passage.id: _distance(passage, own) for passage in passages if passage.id not in relevance}
    return {passage: -distance / 10 for passage, distance in distances.items() if distance < math.inf}


async def _with_surroundings(ctx: Context, material: Material) -> list[Passage]:
    """A topic's own passages hold too few terms for good wrong options, so the rest of its document is read too."""
    ((document, _),) = Counter(passage.document for passage in material.passages).most_common(1)
    around = (await ctx.library.gather(document, MOST_WORDS // 2)).passages
    if sum(count_words(passage.text) for passage in around) < LEAST_WORDS:
        around = (await ctx.library.gather(None, MOST_WORDS // 2)).passages
    unique = {passage.id: passage for passage in (*_nearest(around, material.passages), *material.passages)}
    return sorted(unique.values(), key=lambda passage: (passage.document_id, passage.position))


def _distance(passage: Passage, own: list[Passage]) -> float:
    steps = (abs(each.position - passage.position) for each in own if each.document_id == passage.document_id)
    return min(steps, default=math.inf)


def _nearest(around: list[Passage], own: list[Passage]) -> list[Passage]:
    ranked = sorted(around, key=lambda passage: _distance(passage, own))
    totals = itertools.accumulate(count_words(passage.text) for passage in ranked)
    return [passage for passage, total in zip(ranked, totals, strict=True) if total <= SURROUNDING_WORDS]


def _relevance(material: Material, passages: list[Passage], topic: str | None) -> dict[str, float]:
    """The topic's passages, and behind them their neighbours and others that name it, for when they run short."""
    places = {(passage.document_id, passage.position) for passage in material.passages}
    steps = range(-NEIGHBOURS, NEIGHBOURS + 1)
    near = [each for each in passages if any((each.document_id, each.position + step) in places for step in steps)]
    if wanted := set(terms(topic or "")):
        near += [each for each in passages if wanted <= set(terms(each.text))]
    own = {passage.id: material.relevance.get(passage.id, 1.0) for passage in material.passages}
    return {passage.id: -1.0 for passage in near} | own
