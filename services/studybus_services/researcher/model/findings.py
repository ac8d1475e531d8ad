"""A subtask's findings: the model picks quotations, and code confirms them."""

import asyncio
from itertools import zip_longest

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.contracts.library import Passage
from studybus.contracts.tasks import ResearcherTask
from studybus.errors import UnusableReply
from studybus.text.quotes import find_quote
from studybus.text.sentences import sentence_spans
from studybus.text.words import count_words
from studybus_services.researcher.notebook import Finding, Subtask, distinct, finding_in
from studybus_services.researcher.searching import FROM_WEB, from_web

_FROM_LIBRARY = 10
_MOST_FINDINGS = 6
_QUOTE_WORDS = (4, 150)
_REPLY_TOKENS = 1500


class Quotation(BaseModel):
    source: int = Field(description="The number of the source")
    quote: str = Field(description="Its exact words")


class Quotations(BaseModel):
    findings: list[Quotation] = Field(json_schema_extra={"maxItems": _MOST_FINDINGS})


async def find_with_model(ctx: Context, task: ResearcherTask, subtask: Subtask, notices: list[str]) -> list[Finding]:
    own = await ctx.library.passages(subtask.passages) if subtask.passages else []
    own = own or [hit.passage for hit in (await ctx.library.search(subtask.query, _FROM_LIBRARY)).hits]
    pages = await from_web(ctx, task, subtask.query, notices)
    # In turns, so that a small context has room for both.
    sources = [each for pair in zip_longest(own, pages) for each in pair if each][: _FROM_LIBRARY + FROM_WEB]
    return await _extract(ctx, task, subtask, sources) if sources else []


async def _extract(ctx: Context, task: ResearcherTask, subtask: Subtask, sources: list[Passage]) -> list[Finding]:
    values = {"question": task.topic or ctx.snippet("whole_course"), "subtask": subtask.title}
    sources = ctx.model.fit(sources, ctx.prompt("research", sources=[], **values), _REPLY_TOKENS)
    prompt = ctx.prompt("research", sources=sources, **values)
    quoted = (await ctx.model.structured(prompt, Quotations, max_tokens=_REPLY_TOKENS)).findings[: 2 * _MOST_FINDINGS]
    findings = await asyncio.to_thread(lambda: [found for each in quoted if (found := _confirmed(each, sources))])
    if quoted and not findings:
        raise UnusableReply("None of the model's quotations was in its sources.")
    return distinct(findings)[:_MOST_FINDINGS]


def _confirmed(quotation: Quotation, sources: list[Passage]) -> Finding | None:
    """Widened to whole sentences, so that no "not" or "some say" can be cut away."""
    named = sources[quotation.source - 1 : quotation.source]
    for source in [*named, *sources]:
        words = find_quote(quotation.quote[:2000], source.text)
        if words and _QUOTE_WORDS[0] <= count_words(words) <= _QUOTE_WORDS[1]:
            start = source.text.index(words)
            held = [(a, b) for a, b in sentence_spans(source.text) if a < start + len(words) and start < b]
            return finding_in(source, held[0][0], held[-1][1])
    return None
