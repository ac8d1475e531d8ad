"""Other agents, offered to a model as tools, and their answers as tool results."""

from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.contracts.artifacts import Artifact, Citation
from studybus.contracts.library import Passage
from studybus.contracts.records import derived_id
from studybus.models.engine import ToolSpec
from studybus.text.quotes import without_markers
from studybus.tools.calling import MOST_SOURCES, Called, shortened
from studybus.tools.settings import ToolSettings

LEAST_CONTEXT_TOKENS = 32_000
"""A smaller model has no room for a second agent's answer, and chooses badly when to ask."""
CALLS_TO_DELEGATE = 24
"""Model calls that must be left: for the delegate, the caller's answer, and the checks of both."""


def tool_name(agent: str) -> str:
    return f"ask_{agent}"[:64]


def has_room(ctx: Context) -> bool:
    return (
        ctx.depth < ctx.limits.depth
        and ctx.model.context_tokens >= LEAST_CONTEXT_TOKENS
        and ctx.model.calls_left >= CALLS_TO_DELEGATE
    )


async def offers(ctx: Context, agents: Sequence[str]) -> list[ToolSpec]:
    """A tool for each of `agents` that has published its card."""
    if not (agents and has_room(ctx)):
        return []
    cards, withheld = await ctx.catalogue(), ctx.settings.group(ToolSettings).never_offer
    return [
        ToolSpec(
            name=tool_name(agent),
            description=f"Hands a task to another agent, and returns its answer. It is slow. {card.description}",
            parameters=card.task_schema,
        )
        for agent in agents
        if (card := cards.get(agent)) and withheld.isdisjoint((agent, tool_name(agent)))
    ]


async def returned(ctx: Context) -> Called:
    result = ctx.result
    if result.error:
        return Called(state="denied" if result.error.code == "approval_denied" else "failed", text=result.error.message)
    if result.artifact is None:
        return Called(state="done", text=shortened(ctx, result.model_dump_json(include={"data"})))
    made = result.artifact
    text = f"{made.title} (its check: {made.verdict.status})\n\n{without_markers(made.text)}"
    return Called(state="done", text=shortened(ctx, text), sources=await _sources(ctx, made))


async def _sources(ctx: Context, artifact: Artifact) -> list[Passage]:
    """What it cited, never what it wrote: a claim is checked against a source, not against another model."""
    ids = list(dict.fromkeys(each.passage for each in artifact.citations if each.passage and not each.url))
    own = await ctx.library.passages(ids[:MOST_SOURCES]) if ids else []
    checked = artifact.verdict.status in ("verified", "flagged")
    pages = [_quoted(each) for each in artifact.citations if each.url and checked]
    return [*own, *pages][:MOST_SOURCES]


def _quoted(citation: Citation) -> Passage:
    place = citation.model_dump(include={"document", "document_id", "section", "url"})
    return Passage(id=derived_id(citation.url, citation.quote), text=citation.quote, **place)
