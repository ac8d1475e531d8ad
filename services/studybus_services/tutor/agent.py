"""The tutor. A capable model reads the course and has tools; a small one gets a fitted prompt; with none, it quotes."""

from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.agents.outcomes import Continue, Outcome, Reply
from studybus.agents.writer import Submitted, Writer, affordable_calls
from studybus.contracts.artifacts import Artifact, Explanation, Lesson
from studybus.contracts.checking import Draft, Review
from studybus.contracts.library import Passage
from studybus.contracts.tasks import TutorTask
from studybus.errors import UnusableReply
from studybus.models.engine import Message, Prompt
from studybus.text.quotes import find_quote
from studybus.tools.delegates import LEAST_CONTEXT_TOKENS
from studybus.tools.loop import Answer, ToolUser
from studybus.tools.tool import Tool
from studybus.tools.transcript import Transcript
from studybus_services.tutor import homework, numbered
from studybus_services.tutor.model import fitted, hints, learner, notes, reading, replies, sitting, tools
from studybus_services.tutor.model.sitting import Sitting
from studybus_services.tutor.offline import explanation
from studybus_services.tutor.offline.homework import on_numbered, only_hints

_REPLY_TOKENS = 2500
_TOOL_CALLS = 6
_FIGURES_SHOWN = 4


class Tutor(Writer[TutorTask], ToolUser[TutorTask]):
    name = "tutor"
    task = TutorTask
    description = (
        "Explains a concept, answers a question or solves a problem, with examples, analogies and citations. "
        "Can go step by step, be technical, give only hints, teach a lesson by asking, or mark the learner's own work."
    )
    may_delegate_to = ("researcher",)

    def own_tools(self, ctx: Context) -> Sequence[Tool]:
        return tools.TOOLS

    async def handle(self, ctx: Context, task: TutorTask) -> Outcome:
        if not homework.of_step(ctx) and not numbered.of_step(ctx):
            pointed = await numbered.find(ctx, task)
            if assigned := await homework.find(ctx, task, pointed):
                ctx.notice(homework.NOTICE)
                return Continue(self.handle, updates=[assigned])
            if pointed:
                return Continue(self.handle, updates=[pointed])
        return await super().handle(ctx, task)

    async def write(self, ctx: Context, task: TutorTask) -> Draft | Outcome:
        task = homework.as_allowed(ctx, task)
        if ctx.model.context_tokens < LEAST_CONTEXT_TOKENS:
            # No code holds a small model's reply back, so it does not speak on assigned work.
            return await (self.write_offline(ctx, task) if homework.of_step(ctx) else fitted.write(ctx, task))
        earlier = await learner.conversation(ctx)
        turn, passages = await sitting.prepare(ctx, task, self.host.blobs, earlier)
        return await self._ask(ctx, task, turn, earlier, passages, "teach")

    async def taught(self, ctx: Context, task: TutorTask, answer: Answer) -> Outcome:
        task = homework.as_allowed(ctx, task)
        if not answer.has_saved:  # The request began under a release that saved nothing here.
            return self.submit(fitted.first_draft(ctx, task, answer.text, answer.sources, answer.notices))
        turn = answer.saved(Sitting)
        if fitted.declines(answer.text) and not turn.secret:  # A user's own prompt may ask for those words.
            return self.submit(await fitted.from_knowledge(ctx, task, answer.notices))
        turn = _heard(ctx, task, turn, answer)
        if turn.solved and turn.notes.new_problem and not turn.solved_now:
            turn = await sitting.with_solution(ctx, task, self.host.blobs, turn, turn.more)
        if turn.secret and (telling := turn.secret.sentences_in(turn.text)):
            if not turn.held_back and affordable_calls(ctx) >= 2:
                faults = "\n".join(f"- “{sentence}”: {ctx.snippet('gives_away')}" for sentence in telling)
                return await self._ask_again(ctx, task, turn.model_copy(update={"held_back": True}), faults)
            turn = turn.model_copy(update={"text": hints.without(turn.text, telling)})
        return self.submit(replies.draft_of(ctx, task, turn, answer.sources), turn.revisions)

    async def revise(self, ctx: Context, task: TutorTask, draft: Draft, review: Review) -> Draft | Outcome | None:
        task = homework.as_allowed(ctx, task)
        if not draft.kept:
            return await fitted.revise(ctx, task, draft, review.faults)
        turn = Sitting.model_validate(draft.kept)
        turn = turn.model_copy(update={"revisions": turn.revisions + 1, "passed": review.passed})
        return await self._ask_again(ctx, task, turn, fitted.listed(review.faults))

    async def write_offline(self, ctx: Context, task: TutorTask) -> Draft:
        if homework.of_step(ctx):
            return await only_hints(ctx, homework.as_allowed(ctx, task))
        if pointed := numbered.of_step(ctx):
            return await on_numbered(ctx, pointed)
        return await explanation.quote(ctx, task)

    async def finish(self, ctx: Context, task: TutorTask, artifact: Artifact) -> Outcome:
        if not isinstance(artifact, Explanation):
            return Reply(artifact)
        task = homework.as_allowed(ctx, task)
        used = [citation.passage for citation in artifact.citations if citation.passage]
        if kept := ctx.saved(Submitted).draft.kept:
            turn = Sitting.model_validate(kept)
            artifact, used = await replies.concluded(ctx, task, turn, artifact), [*turn.cited, *used]
        if assigned := homework.of_step(ctx):
            lesson = artifact.lesson or Lesson(approach="hints", subject=task.topic)
            lesson = lesson.model_copy(update={"assigned": assigned.name, "finished": False})
            artifact = artifact.model_copy(update={"lesson": lesson})
        # A figure may show what a hint keeps back.
        if task.approach != "hints" and artifact.answered and not artifact.figures:
            figures = await reading.figures_on(ctx, list(dict.fromkeys(used)))
            artifact = artifact.model_copy(update={"figures": figures[:_FIGURES_SHOWN]})
        return Reply(artifact)

    async def with_material(self, ctx: Context, transcript: Transcript, passages: Sequence[Passage]) -> Prompt:
        return await sitting.with_material(ctx, Sitting.model_validate(transcript.saved), transcript.prompt, passages)

    async def _ask_again(self, ctx: Context, task: TutorTask, turn: Sitting, faults: str) -> Outcome:
        earlier, passages = await learner.conversation(ctx), await self.shelved(ctx, turn.shelved)
        return await self._ask(ctx, task, turn, earlier, passages, "teach_again", draft=turn.text, faults=faults)

    async def _ask(
        self,
        ctx: Context,
        task: TutorTask,
        turn: Sitting,
        earlier: Sequence[Message],
        passages: Sequence[Passage],
        name: str,
        **more: str,
    ) -> Outcome:
        return await self.use_tools(
            ctx,
            task,
            sitting.prompt_for(ctx, task, turn, earlier, name, **more),
            then=self.taught,
            earlier=earlier,
            shelved=passages,
            sources=turn.more,
            notices=turn.notices,
            saved=turn,
            max_tokens=_REPLY_TOKENS,
            max_calls=_TOOL_CALLS,
            max_delegations=0 if turn.text or turn.lesson else 1,
            private=turn.lesson is not None,
        )


def _heard(ctx: Context, task: TutorTask, turn: Sitting, answer: Answer) -> Sitting:
    """With the model's reply, and what its tools brought. A revision that leaves its notes out keeps the first."""
    text, noted = notes.split(answer.text) if turn.lesson else (answer.text.strip(), None)
    if not text:
        raise UnusableReply("The model gave no answer.")
    noted = noted or turn.notes
    latest = ctx.request.text or task.work or task.topic or ""
    papers = answer.results.get(tools.read_past_papers.spec.name, [])
    return turn.model_copy(
        update={
            "text": text,
            "notes": noted,
            "told": turn.told or bool(noted.asked_for_result and find_quote(noted.asked_for_result, latest)),
            "more": answer.sources[len(turn.shelved) :],
            "exercise": "\n\n".join(filter(None, (turn.exercise, *papers))),
            "notices": answer.notices,
        }
    )
