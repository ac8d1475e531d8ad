"""Teaching with a model: what it is shown, within whatever context it has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from studybus.agents.context import Context
from studybus.contracts.artifacts import Explanation, Issue
from studybus.contracts.checking import Draft
from studybus.contracts.library import Material, Passage
from studybus.contracts.tasks import TutorTask
from studybus.errors import ContextTooSmall
from studybus.models.engine import Message, Prompt
from studybus.text.quotes import without_markers
from studybus.text.words import estimate_tokens
from studybus_services.tutor import topics

REPLY_TOKENS = 1500
_QUESTION_PASSAGES = 8
_TOPIC_WORDS = 3500
_NOT_TREATED = "[not in the material]"
_FROM_KNOWLEDGE = "Your material does not cover this, so the answer comes from the model's general knowledge."
_FROM_WEB = "The researcher was asked, so some sources are web pages and not your material."


@dataclass(frozen=True)
class Lesson:
    prompt: Prompt
    earlier: list[Message]
    sources: list[Passage]


async def find_material(ctx: Context, task: TutorTask) -> Material:
    """The passages to teach from, the most relevant first, so that a small context loses the least."""
    asked = topics.without_request(task.topic or "")
    if topics.is_question(asked) and not topics.names_a_part(asked):
        found = await ctx.library.search(asked, _QUESTION_PASSAGES)
        if found.on_topic:
            return Material(passages=[hit.passage for hit in found.hits], notices=found.notices)
    material = await ctx.library.gather(asked or None, min(_TOPIC_WORDS, ctx.model.context_tokens // 4))
    if not asked and not material.passages:
        raise ctx.library.lacks(None, empty=True)
    ranked = sorted(material.passages, key=lambda passage: -material.relevance.get(passage.id, 1))
    return material.model_copy(update={"passages": ranked})


def prepare(ctx: Context, task: TutorTask, passages: Sequence[Passage]) -> Lesson:
    return _lesson(ctx, task, "explain" if passages else "explain_from_knowledge", passages)


async def from_knowledge(ctx: Context, task: TutorTask) -> str:
    return await _write(ctx, prepare(ctx, task, []))


def first_draft(ctx: Context, task: TutorTask, text: str, sources: list[Passage], notices: list[str]) -> Draft:
    """With a notice wherever the sources are not the learner's own."""
    from_web = any(source.url for source in sources)
    origin = [_FROM_WEB] if from_web else [] if sources else [_FROM_KNOWLEDGE]
    return _draft(ctx, task, text, sources, [*origin, *notices])


async def revise(ctx: Context, task: TutorTask, draft: Draft, faults: Sequence[Issue]) -> Draft | None:
    listed = "\n".join(
        f"- “{fault.quote}”: {fault.message}" if fault.quote else f"- {fault.message}" for fault in faults
    )
    name = "revise" if draft.sources else "revise_from_knowledge"
    faults_shown = _shortened(listed, ctx.model.context_tokens // 8)
    lesson = _lesson(ctx, task, name, draft.sources, draft=draft.artifact.text, faults=faults_shown)
    text = await _write(ctx, lesson)
    return None if declines(text) else _draft(ctx, task, text, lesson.sources, draft.artifact.notices)


async def _write(ctx: Context, lesson: Lesson) -> str:
    return await ctx.model.text(lesson.prompt, earlier=lesson.earlier, max_tokens=REPLY_TOKENS)


def _lesson(ctx: Context, task: TutorTask, name: str, passages: Sequence[Passage], **more: str) -> Lesson:
    share = ctx.model.context_tokens // 16
    values = {
        "topic": _shortened(task.topic or ctx.snippet("overview"), 3 * share),
        "request": _shortened(ctx.request.text or "", share),
        "learner": _shortened(" ".join(fact.text for fact in ctx.memory), share // 2),
        "approach": ctx.snippet(task.approach),
        **more,
    }

    def prompt(sources: Sequence[Passage]) -> Prompt:
        return ctx.prompt(name, sources=sources, **values)

    bare = prompt([])
    earlier = _latest(ctx.conversation, ctx.model.room(bare, REPLY_TOKENS) // 4)
    with_earlier = replace(bare, user=bare.user + "".join(turn.text for turn in earlier))
    sources = ctx.model.fit(passages, with_earlier, REPLY_TOKENS)
    if passages and not sources:
        raise ContextTooSmall("The model's context is too small to hold even one passage.")
    return Lesson(prompt(sources), earlier, sources)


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
            Message(role=turn.role, text=_shortened(without_markers(turn.text), max(tokens // 2, 0)))
            for turn in conversation[at : at + 2]
        ]
        if sum(estimate_tokens(turn.text) for turn in (*pair, *kept)) > tokens:
            break
        kept[:0] = pair
    return kept


def _shortened(text: str, tokens: int) -> str:
    while text and (size := estimate_tokens(text)) > tokens:
        text = text[: len(text) * tokens // (size + 1)]
    return text
