"""Writes more questions than were asked for, and hands the learner the first that survive the critic."""

from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.agents.outcomes import Outcome, Reply
from studybus.agents.writer import Writer
from studybus.contracts.artifacts import Artifact, Quiz, QuizQuestion
from studybus.contracts.checking import Draft, Review
from studybus.contracts.library import Passage
from studybus.contracts.tasks import QuizTask
from studybus.errors import Declined
from studybus.text.questions import question_fault
from studybus_services.quiz import paper
from studybus_services.quiz.earlier import Earlier
from studybus_services.quiz.model.questions import QuestionWriter
from studybus_services.quiz.offline.questions import draft_offline

UNSOURCED = "Your material does not cover this, so the questions come from the model's general knowledge."
NONE_PASSED = "The model wrote no question that passed the checks."


class QuizWriter(Writer[QuizTask]):
    name = "quiz"
    description = (
        "Writes a new multiple-choice quiz or practice test on a topic or the whole course. "
        "Choose it when the learner wants to be quizzed, tested or given practice questions."
    )
    examples = ("Quiz me on photosynthesis", "Give me ten hard questions on chapter 3")
    task = QuizTask

    async def write(self, ctx: Context, task: QuizTask) -> Draft:
        material = await ctx.library.gather(task.topic, _words_to_read(task))
        if not material.passages and task.topic is None:
            raise ctx.library.lacks(None, empty=True)
        writer = QuestionWriter(ctx, task, material.passages, await Earlier.load(ctx))
        questions = await writer.write(paper.with_spares(task.count))
        notices = material.notices if material.passages else [UNSOURCED]
        return _draft(writer, questions, list(writer.shown.values()), notices)

    async def write_offline(self, ctx: Context, task: QuizTask) -> Draft:
        return await draft_offline(ctx, task)

    async def revise(self, ctx: Context, task: QuizTask, draft: Draft, review: Review) -> Draft | None:
        kept = _questions(review.artifact)
        if len(kept) >= task.count:
            return None
        writer = QuestionWriter(ctx, task, draft.sources, await Earlier.load(ctx), kept, review.faults)
        replacements = await writer.write(paper.with_spares(task.count - len(kept)))
        return _draft(writer, [*kept, *replacements], draft.sources, draft.artifact.notices) if replacements else None

    async def finish(self, ctx: Context, task: QuizTask, artifact: Artifact) -> Outcome:
        by_model = artifact.engine != "offline"
        # Where the critic could not be reached, nothing has been dropped yet.
        needs_source = UNSOURCED not in artifact.notices
        fit = [
            question
            for question in _questions(artifact)
            if not question_fault(question, by_model=by_model) and (question.citations or not needs_source)
        ]
        if not fit:
            return await self._instead(ctx, task, by_model)
        questions = paper.shuffled(fit[: task.count], ctx.artifact_id)
        notices = [*artifact.notices, *_shortfall(len(questions), task.count, by_model)]
        return Reply(
            artifact.model_copy(update={"questions": questions, "notices": notices, "text": paper.printed(questions)})
        )

    async def _instead(self, ctx: Context, task: QuizTask, by_model: bool) -> Outcome:
        if not by_model:
            raise Declined("No question from your material passed the checks. Add more, or choose a wider topic.")
        try:
            draft = await draft_offline(ctx, task)
        except Declined:
            raise Declined(f"{NONE_PASSED} Ask again, or add material on this topic.") from None
        notices = [*draft.artifact.notices, f"{NONE_PASSED} These were made offline, from your material alone."]
        return self.submit(
            draft.model_copy(update={"artifact": draft.artifact.model_copy(update={"notices": notices})})
        )


def _words_to_read(task: QuizTask) -> int:
    return 4000 + 400 * task.count


def _draft(
    writer: QuestionWriter, written: Sequence[QuizQuestion], sources: list[Passage], notices: Sequence[str]
) -> Draft:
    ctx, task = writer.ctx, writer.task
    questions, repeated = paper.new_first(written, writer.earlier, task.count)
    quiz = Quiz(
        title=paper.title_for(task, ctx.request.course),
        engine=ctx.engine,
        questions=paper.shuffled(questions, ctx.artifact_id),
        notices=list(dict.fromkeys([*notices, *repeated])),
    )
    return Draft(artifact=quiz, sources=sources)


def _questions(artifact: Artifact) -> list[QuizQuestion]:
    return artifact.questions if isinstance(artifact, Quiz) else []


def _shortfall(made: int, wanted: int, by_model: bool) -> list[str]:
    if made >= wanted:
        return []
    reason = "the model wrote no more that passed the checks" if by_model else "your material supports no more"
    return [f"This quiz has {made} of the {wanted} questions that you asked for: {reason}."]
