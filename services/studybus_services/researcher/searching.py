"""The second stage: every subtask is researched at once, and gives findings that code has confirmed."""

import asyncio
from itertools import zip_longest

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.contracts.library import Passage
from studybus.contracts.tasks import ResearcherTask
from studybus.errors import Failed, ModelUnavailable
from studybus.telemetry import span
from studybus.text.quotes import find_quote
from studybus.text.sentences import sentence_spans
from studybus.text.words import count_words
from studybus.tools.web_search import search_web, web_search_enabled
from studybus_services.researcher.notebook import Finding, Notebook, Subtask, distinct, finding_in
from studybus_services.researcher.quoting import quote_findings

_FROM_LIBRARY = 10
_FROM_WEB = 5
_MOST_FINDINGS = 6
_ENOUGH_FINDINGS = 5
_QUOTE_WORDS = (4, 150)
_REPLY_TOKENS = 1500


class Quotation(BaseModel):
    source: int = Field(description="The number of the source")
    quote: str = Field(description="Its exact words")


class Quotations(BaseModel):
    findings: list[Quotation] = Field(json_schema_extra={"maxItems": _MOST_FINDINGS})


async def research(ctx: Context, task: ResearcherTask, notebook: Notebook) -> Notebook:
    """A subtask that fails is named in a notice. Raises ModelUnavailable only if the model failed them all."""
    notices: list[list[str]] = [[] for _ in notebook.subtasks]

    async def attempt(number: int, subtask: Subtask) -> list[Finding] | Failed:
        try:
            with span("research subtask", {"studybus.subtask": number + 1}):
                found = await _look_into(ctx, task, subtask, notebook.offline, notices[number])
        except Failed as error:
            notices[number].append(f"The part “{subtask.title}” could not be researched. {error.message}")
            return error
        if not found:
            notices[number].append(f"Nothing was found for the part “{subtask.title}”.")
        return [finding.model_copy(update={"subtask": number}) for finding in found]

    async with asyncio.TaskGroup() as group:
        attempts = [group.create_task(attempt(*numbered)) for numbered in enumerate(notebook.subtasks)]
    results = [each.result() for each in attempts]
    findings = distinct([*notebook.findings, *(each for found in results if isinstance(found, list) for each in found)])
    if len(sound := [each for each in findings if not each.weak]) >= _ENOUGH_FINDINGS:
        findings = sound
    if not findings and (error := next((each for each in results if isinstance(each, Failed)), None)):
        raise error
    return notebook.noting((notice for own in notices for notice in own), findings=findings)


def may_use_web(ctx: Context, task: ResearcherTask) -> bool:
    """With no topic, the report is on the learner's material alone."""
    return task.topic is not None and web_search_enabled(ctx.settings)


async def from_web(ctx: Context, task: ResearcherTask, query: str, notices: list[str]) -> list[Passage]:
    if not may_use_web(ctx, task):
        return []
    try:
        with span("execute_tool web_search", {"gen_ai.tool.name": "web_search"}):
            pages = await search_web(ctx.settings, query[:400], _FROM_WEB)
    except Failed as error:
        await ctx.tool_used("web_search", {"query": query[:400]}, "failed", error.message)
        notices.append(f"A web search failed. {error.message}")
        return []
    await ctx.tool_used("web_search", {"query": query[:400]}, "done", f"Found {len(pages)} pages.")
    return pages


async def _look_into(
    ctx: Context, task: ResearcherTask, subtask: Subtask, offline: bool, notices: list[str]
) -> list[Finding]:
    own = await ctx.library.passages(subtask.passages) if subtask.passages else []
    if not own and not offline:
        found = await ctx.library.search(subtask.query, _FROM_LIBRARY)
        own = [hit.passage for hit in found.hits]
    pages = await from_web(ctx, task, subtask.query, notices)
    if offline:
        brief = task.form == "brief"
        return await asyncio.to_thread(quote_findings, [*own, *pages], subtask.query, task.topic, brief=brief)
    # In turns, so that a small context has room for both.
    sources = [each for pair in zip_longest(own, pages) for each in pair if each][: _FROM_LIBRARY + _FROM_WEB]
    return await _extract(ctx, task, subtask, sources) if sources else []


async def _extract(ctx: Context, task: ResearcherTask, subtask: Subtask, sources: list[Passage]) -> list[Finding]:
    values = {"question": task.topic or ctx.snippet("whole_course"), "subtask": subtask.title}
    sources = ctx.model.fit(sources, ctx.prompt("research", sources=[], **values), _REPLY_TOKENS)
    prompt = ctx.prompt("research", sources=sources, **values)
    quoted = (await ctx.model.structured(prompt, Quotations, max_tokens=_REPLY_TOKENS)).findings[: 2 * _MOST_FINDINGS]
    findings = await asyncio.to_thread(lambda: [found for each in quoted if (found := _confirmed(each, sources))])
    if quoted and not findings:
        raise ModelUnavailable("None of the model's quotations was in its sources.")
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
