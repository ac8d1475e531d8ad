"""A quiz with no language model, in the material's own words."""

import asyncio
from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.agents.sections import read_sections
from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.checking import Draft
from studybus.contracts.library import Passage, Section
from studybus.contracts.tasks import QuizTask
from studybus.errors import Declined
from studybus.text.words import count_words
from studybus_services.quiz import paper
from studybus_services.quiz.offline import titles
from studybus_services.quiz.offline.bank import Banks
from studybus_services.quiz.offline.past_paper import LEFT_OUT, NO_KEYS, set_past_paper
from studybus_services.quiz.offline.selection import Selection
from studybus_services.quiz.scope import Scope, load_scope, place_of

MOST_WORDS = 24_000
"""Read for one quiz, so that a course of any size takes about as long as a long chapter."""
LEAST_WORDS = 600
WEAK = "Little was found to ask about this, so the question may be a weak one. Try a wider topic."
SOME_WEAK = "Your material defines few terms, so weak questions make up {} of these."
NO_CALCULATIONS = "Calculations need a language model. Only where your material names a formula is that asked instead."


async def draft_offline(ctx: Context, task: QuizTask, banks: Banks) -> Draft:
    scope = await load_scope(ctx, task, MOST_WORDS)
    if not scope.passages:
        raise ctx.library.lacks(task.topic, empty=scope.material.empty)
    passages = scope.passages
    if scope.sets_past_paper:
        questions, notices = await set_past_paper(ctx, scope), [paper.PAST_PAPER, NO_KEYS]
        if left_out := len(scope.exercises) - len(questions):
            notices.append(LEFT_OUT.format(left_out, len(scope.exercises)))
    else:
        if task.topic or task.sections or task.document:
            passages = await _with_surroundings(ctx, passages)
        questions, notices = await _select(ctx, task, scope, passages, banks)
    if not questions:
        raise _too_thin(task)
    quiz = Quiz(
        title=paper.title_for(task, ctx.request.course),
        questions=questions,
        minutes=task.minutes,
        notices=[*scope.notices, *notices],
    )
    cited = {citation.passage for question in questions for citation in question.citations}
    return Draft(artifact=quiz, sources=[passage for passage in passages if passage.id in cited])


async def _select(
    ctx: Context, task: QuizTask, scope: Scope, passages: Sequence[Passage], banks: Banks
) -> tuple[list[QuizQuestion], list[str]]:
    bank = await banks.of(ctx, passages)
    selection = await asyncio.to_thread(Selection, bank, scope, task)
    subject = selection.topic.subject
    if bank.reading.kinds and selection.topic.is_one_thing and not (subject and subject.is_defined):
        bank = await banks.of(ctx, passages, about=selection.topic.name)
        selection = await asyncio.to_thread(Selection, bank, scope, task)
    sound, last_resorts = await asyncio.to_thread(selection.questions)
    questions, notices = paper.new_first([*sound, *last_resorts], scope.earlier, task)
    weak = sum(each in last_resorts for each in questions)
    notices += [] if not weak else [WEAK if weak == len(questions) else SOME_WEAK.format(weak)]
    notices += [titles.NOTICE] * any(titles.ASKS in each.question for each in questions)
    notices += [NO_CALCULATIONS] if "numeric" in scope.mix and (task.forms or scope.exercises) else []
    return paper.shuffled(questions, ctx.artifact_id), [*bank.reading.notices, *notices]


async def _with_surroundings(ctx: Context, own: Sequence[Passage]) -> list[Passage]:
    """A topic's own passages hold too few terms for good wrong options, so the sections around them are read too."""
    outline, places = await ctx.library.outline(), set(map(place_of, own))
    documents = {passage.document_id for passage in own}
    courses = {passage.course for passage in own}
    outline = [section for section in outline if section.course in courses]
    if sum(section.words for section in outline if section.document_id in documents) >= LEAST_WORDS:
        outline = [section for section in outline if section.document_id in documents]
    homes = [at for at, section in enumerate(outline) if place_of(section) in places] or [0]
    near: list[Section] = []
    words = sum(count_words(passage.text) for passage in own)
    for at in sorted(range(len(outline)), key=lambda at: min(abs(at - home) for home in homes)):
        if (words := words + outline[at].words) > MOST_WORDS:
            break
        near.append(outline[at])
    unique = {passage.id: passage for passage in (*own, *(await read_sections(ctx, near, MOST_WORDS)).passages)}
    return sorted(unique.values(), key=lambda passage: (passage.document_id, passage.position))


def _too_thin(task: QuizTask) -> Declined:
    about = f" on “{task.topic[:120]}”" if task.topic else " there" if task.sections or task.document else ""
    if task.forms == ["numeric"]:
        return Declined(f"Calculations need a language model, and your material{about} names no formula to ask for.")
    written = "" if task.minutes or "written" in task.forms else "Ask for written questions, "
    advice = f"{written}add more material, choose a wider topic, or set up a language model."
    return Declined(f"Your material{about} defines too few terms for sound questions. {advice[0].upper()}{advice[1:]}")
