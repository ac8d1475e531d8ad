"""What the model is shown."""

import contextlib

from studybus.agents.context import Context
from studybus.contracts.library import SEARCH, Passage, Search
from studybus.errors import Declined, Unavailable
from studybus.models.engine import Message, Prompt
from studybus.text.quotes import without_markers
from studybus_services.chat.situation import Situation

REASONED_TOKENS = 4000
_PASSAGES = 6
_WAIT_SECONDS = 5


def to_chat(ctx: Context, message: str, situation: Situation) -> Prompt:
    documents = "not known just now" if situation.documents is None else situation.named_documents or "none yet"
    agents = "\n".join(f"- {card.name}: {card.description[:400]}" for card in situation.agents)
    engine = ctx.snippet(f"on_{ctx.engine}") if ctx.engine in ("claude", "openai") else ""
    return _fitting(ctx, ctx.prompt("chat", agents=agents, documents=documents, engine=engine, **_values(ctx, message)))


async def to_reason(ctx: Context, message: str) -> tuple[Prompt, list[Passage]]:
    """With the learner's own passages, where their material treats the question."""
    values, sources = _values(ctx, message), list[Passage]()
    bare = _fitting(ctx, ctx.prompt("reason", sources=[], **values))
    with contextlib.suppress(Unavailable):
        search = Search(query=message[:1000], course=ctx.request.course, limit=_PASSAGES)
        if (found := await ctx.call(SEARCH, search, wait_seconds=_WAIT_SECONDS)).on_topic:
            sources = ctx.model.fit([hit.passage for hit in found.hits], bare, REASONED_TOKENS)
    return ctx.prompt("reason", sources=sources, **values), sources


def thread(ctx: Context) -> list[Message]:
    """Without its markers, which number other sources. An engine drops the oldest turns if they do not fit."""
    return [Message(role=turn.role, text=without_markers(turn.text)) for turn in ctx.conversation]


def _values(ctx: Context, message: str) -> dict[str, str]:
    facts = "\n".join(fact.text for fact in ctx.memory)[: ctx.model.context_tokens // 4]
    return {"message": message, "learner": facts, "now": f"{ctx.now:%A %Y-%m-%d %H:%M} ({ctx.request.timezone})"}


def _fitting(ctx: Context, prompt: Prompt) -> Prompt:
    if ctx.model.room(prompt, 500) < 0:
        raise Declined(
            "That is more than the model can read at once. Add it as a document, then ask about it.", code="needs_input"
        )
    return prompt
