"""Teaching with a small model: one short prompt, with the passages that fit its context."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from studybus.agents.context import Context
from studybus.agents.exercises import find_exercise
from studybus.agents.pictures import sent_pictures
from studybus.contracts.artifacts import Explanation, Issue
from studybus.contracts.checking import Draft
from studybus.contracts.library import Material, Passage
from studybus.contracts.tasks import TutorTask
from studybus.errors import ContextTooSmall
from studybus.models.engine import Message, Prompt
from studybus.text.fitting import shortened
from studybus.text.quotes import without_markers
from studybus.text.words import estimate_tokens
from studybus_services.tutor import topics

REPLY_TOKENS = 1500
_QUESTION_PASSAGES = 8
_TOPIC_WORDS = 3500
_NOT_TREATED = "[not in the material]"
_FROM_KNOWLEDGE = "Your material does not cover this, so the answer comes from the model's general knowledge."
FROM_WEB = "The researcher was asked, so some sources are web pages and not your material."


@dataclass(frozen=True)
class _Fitted:
    prompt: Prompt
    earlier: list[Message]
    sources: list[Passage]


async def write(ctx: Context, task: TutorTask) -> Draft:
    task = await _posed(ctx, task)
    material = await _find_material(ctx, task)
    if material.passages:
        fitted = _fitted(ctx, task, "explain", material.passages)
        if not declines(text := await _write(ctx, fitted)):
            return first_draft(ctx, task, text, fitted.sources, material.notices)
    return await from_knowledge(ctx, task, material.notices)


async def _posed(ctx: Context, task: TutorTask) -> TutorTask:
    """With the exercise itself, where the topic only points to one."""
    exercise = await find_exercise(ctx, task.topic) if task.topic else None
    return task.model_copy(update={"topic": f"{task.topic}: {exercise[0].quote}"}) if exercise else task


async def _find_material(ctx: Context, task: TutorTask) -> Material:
    """The passages to teach from, the most relevant first, so that a small context loses the least."""
    asked = topics.without_request(task.topic or task.work or "")[:1000]
    is_question = topics.is_question(asked) and not topics.names_a_part(asked)
    words = min(_TOPIC_WORDS, ctx.model.context_tokens // 4)
    material = Material(passages=[]) if is_question else await ctx.library.gather(asked or None, words)
    if asked and not material.passages:
        found = await ctx.library.search(asked, _QUESTION_PASSAGES)
        return Material(passages=[hit.passage for hit in found.hits], notices=found.notices)
    if not (material.passages or ctx.request.images or task.approach == "feedback"):
        raise ctx.library.lacks(None, empty=True)
    ranked = sorted(material.passages, key=lambda passage: -material.relevance.get(passage.id, 1))
    return material.model_copy(update={"passages": ranked})


async def from_knowledge(ctx: Context, task: TutorTask, notices: list[str]) -> Draft:
    return first_draft(ctx, task, await _write(ctx, _fitted(ctx, task, "explain_from_knowledge", [])), [], notices)


def first_draft(ctx: Context, task: TutorTask, text: str, sources: list[Passage], notices: list[str]) -> Draft:
    """With a notice wherever the sources are not the learner's own."""
    from_web = any(source.url for source in sources)
    origin = [FROM_WEB] if from_web else [] if sources else [_FROM_KNOWLEDGE]
    return _draft(ctx, task, text, sources, [*origin, *notices])


async def revise(ctx: Context, task: TutorTask, draft: Draft, faults: Sequence[Issue]) -> Draft | None:
    name = "revise" if draft.sources else "revise_from_knowledge"
    faults_shown = shortened(listed(faults), ctx.model.context_tokens // 8)
    fitted = _fitted(ctx, task, name, draft.sources, draft=draft.artifact.text, faults=faults_shown)
    text = await _write(ctx, fitted)
    return None if declines(text) else _draft(ctx, task, text, fitted.sources, draft.artifact.notices)


def listed(faults: Sequence[Issue]) -> str:
    return "\n".join(f"- “{fault.quote}”: {fault.message}" if fault.quote else f"- {fault.message}" for fault in faults)


async def _write(ctx: Context, fitted: _Fitted) -> str:
    return await ctx.model.text(fitted.prompt, earlier=fitted.earlier, max_tokens=REPLY_TOKENS)


def _fitted(ctx: Context, task: TutorTask, name: str, passages: Sequence[Passage], **more: str) -> _Fitted:
    share = ctx.model.context_tokens // 16
    follow_up = [f"follow_up_{task.follow_up}"] if task.follow_up else []
    values = {
        "topic": shortened(task.topic or ctx.snippet("overview"), 3 * share),
        "request": shortened(ctx.request.text or "", share),
        "learner": shortened("\n".join(fact.text for fact in ctx.memory), share // 2),
        "approach": " ".join(map(ctx.snippet, [task.approach, *follow_up])),
        "background": ctx.prompt("told_work", text=shortened(task.work, 3 * share)).user if task.work else "",
        **more,
    }

    def prompt(sources: Sequence[Passage]) -> Prompt:
        return replace(ctx.prompt(name, sources=sources, **values), pictures=tuple(sent_pictures(ctx.request.images)))

    bare = prompt([])
    earlier = _latest(ctx.conversation, ctx.model.room(bare, REPLY_TOKENS) // 4)
    with_earlier = replace(bare, user=bare.user + "".join(turn.text for turn in earlier))
    sources = ctx.model.fit(passages, with_earlier, REPLY_TOKENS)
    if passages and not sources:
        raise ContextTooSmall("The model's context is too small to hold even one passage.")
    return _Fitted(prompt(sources), earlier, sources)


def _draft(ctx: Context, task: TutorTask, text: str, sources: list[Passage], notices: list[str]) -> Draft:
    artifact = Explanation(title=topics.title_for(task.topic), text=text.strip(), engine=ctx.engine, notices=notices)
    return Draft(artifact=artifact, sources=sources)


def declines(text: str) -> bool:
    """Whether the model says that its sources do not treat the topic."""
    return _NOT_TREATED in text[:80].casefold()


def _latest(conversation: list[Message], tokens: int) -> list[Message]:
    """The newest exchanges that fit. Their markers go, since they number other sources."""
    kept: list[Message] = []
    for at in range(len(conversation) - 2, -1, -2):
        pair = [
            Message(role=turn.role, text=shortened(without_markers(turn.text), max(tokens // 2, 0)))
            for turn in conversation[at : at + 2]
        ]
        if sum(estimate_tokens(turn.text) for turn in (*pair, *kept)) > tokens:
            break
        kept[:0] = pair
    return kept
