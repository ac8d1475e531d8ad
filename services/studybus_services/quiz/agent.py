"""Writes questions from the material, and hands the learner those that survive the critic."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from studybus.agents.context import Context
from studybus.agents.outcomes import Outcome, Reply
from studybus.agents.writer import Writer
from studybus.contracts.artifacts import Artifact, Quiz, QuizQuestion
from studybus.contracts.checking import Draft, Review
from studybus.contracts.library import Passage
from studybus.contracts.reviewing import SEAL, Sealed
from studybus.contracts.tasks import QuizTask
from studybus.errors import Declined
from studybus.exports.markdown import printed
from studybus.text.questions import question_fault
from studybus_services.quiz import forms, paper
from studybus_services.quiz.model.questions import QuestionWriter, widened, words_to_read
from studybus_services.quiz.offline.bank import Banks
from studybus_services.quiz.offline.questions import draft_offline
from studybus_services.quiz.scope import load_scope, place_of

UNSOURCED = "Your material does not cover this, so the questions come from the model's general knowledge."
NONE_PASSED = "The model wrote no question that passed the checks."
WORKED_KEYS = "Its keys were worked out from your material."


class QuizWriter(Writer[QuizTask]):
    name = "quiz"
    description = (
        "Writes a new quiz, a timed mock exam or a past paper's questions, on a topic or the whole course. "
        "Choose it when the learner wants to be quizzed, tested or given practice questions or problems."
    )
    examples = ("Quiz me on photosynthesis", "Give me ten hard questions on chapter 3")
    task = QuizTask

    def __init__(self) -> None:
        super().__init__()
        self._banks = Banks()

    async def write(self, ctx: Context, task: QuizTask) -> Draft:
        scope = await load_scope(ctx, task, words_to_read(task))
        if not scope.passages and task.topic is None:
            raise ctx.library.lacks(None, empty=True)
        found = scope.passages
        writer = QuestionWriter(ctx, task, scope, await widened(ctx, task, scope))
        questions = await writer.write()
        notices = [paper.PAST_PAPER, WORKED_KEYS] if scope.sets_past_paper else scope.notices
        # The critic reads its sources twice, so it is spared those that only stood around the topic.
        needed = {*(each.id for each in found), *_cited_and_beside(questions, writer.shown)}
        sources = [passage for passage in writer.shown.values() if passage.id in needed]
        return _draft(writer, questions, sources, notices if found else [UNSOURCED])

    async def write_offline(self, ctx: Context, task: QuizTask) -> Draft:
        return await draft_offline(ctx, task, self._banks)

    async def revise(self, ctx: Context, task: QuizTask, draft: Draft, review: Review) -> Draft | None:
        kept = _questions(review.artifact)
        if forms.is_enough(task, kept) or paper.PAST_PAPER in draft.artifact.notices:
            return None
        scope = replace(await load_scope(ctx, task, words_to_read(task)), passages=draft.sources)
        writer = QuestionWriter(ctx, task, scope, draft.sources, kept, review.faults)
        replacements = await writer.write()
        return _draft(writer, [*kept, *replacements], draft.sources, draft.artifact.notices) if replacements else None

    async def finish(self, ctx: Context, task: QuizTask, artifact: Artifact) -> Outcome:
        by_model, notices = artifact.engine != "offline", artifact.notices
        # Where the critic could not be reached, nothing has been dropped yet.
        questions = [
            question
            for question in _questions(artifact)
            if not question_fault(question) and (question.citations or UNSOURCED in notices)
        ]
        if not questions:
            return await self._instead(ctx, task, by_model)
        if paper.PAST_PAPER not in notices:
            questions = forms.in_exam_order(task, forms.without_spares(task, questions))
            lacking = paper.shortfall(task, questions, by_model=by_model) or forms.stood_in_for(task, questions)
            notices = [*notices, *lacking]
        elif by_model:
            exercises = (await load_scope(ctx, task, words_to_read(task))).exercises
            notices = [*notices, *paper.unset(exercises, questions)]
        questions = paper.shuffled(questions, ctx.artifact_id)
        quiz = artifact.model_copy(update={"questions": questions, "notices": notices, "text": printed(questions)})
        return Reply(await _sealed(ctx, quiz) if isinstance(quiz, Quiz) and quiz.minutes else quiz)

    async def _instead(self, ctx: Context, task: QuizTask, by_model: bool) -> Outcome:
        if not by_model:
            raise Declined("No question from your material passed the checks. Add more, or choose a wider topic.")
        try:
            draft = await self.write_offline(ctx, task)
        except Declined:
            raise Declined(f"{NONE_PASSED} Ask again, or add material on this topic.") from None
        notices = [*draft.artifact.notices, f"{NONE_PASSED} These were made offline, from your material alone."]
        return self.submit(
            draft.model_copy(update={"artifact": draft.artifact.model_copy(update={"notices": notices})})
        )


async def _sealed(ctx: Context, exam: Quiz) -> Quiz:
    """The reviewer alone keeps a timed exam's keys, so that no view of the artifact can show them."""
    await ctx.call(SEAL, Sealed(quiz=exam.model_copy(update={"id": ctx.artifact_id}), course=ctx.request.course))
    verdict = exam.verdict.model_copy(update={"issues": [each for each in exam.verdict.issues if not each.quote]})
    questions = [question.without_key() for question in exam.questions]
    return exam.model_copy(update={"questions": questions, "citations": [], "verdict": verdict})


def _cited_and_beside(questions: Sequence[QuizQuestion], shown: Mapping[str, Passage]) -> list[str]:
    """What a question rests on may run on into the next passage of its section."""
    cited = {each.passage for question in questions for each in question.citations}
    places = {(place_of(x), x.position + step) for x in shown.values() if x.id in cited for step in (-1, 0, 1)}
    return [each.id for each in shown.values() if (place_of(each), each.position) in places]


def _draft(
    writer: QuestionWriter, written: Sequence[QuizQuestion], sources: list[Passage], notices: Sequence[str]
) -> Draft:
    ctx, task, scope = writer.ctx, writer.task, writer.scope
    questions, repeated = (written, []) if scope.sets_past_paper else paper.new_first(written, scope.earlier, task)
    quiz = Quiz(
        title=paper.title_for(task, ctx.request.course),
        engine=ctx.engine,
        questions=paper.shuffled(questions, ctx.artifact_id),
        minutes=task.minutes,
        notices=list(dict.fromkeys([*notices, *repeated])),
    )
    return Draft(artifact=quiz, sources=sources)


def _questions(artifact: Artifact) -> list[QuizQuestion]:
    return artifact.questions if isinstance(artifact, Quiz) else []
