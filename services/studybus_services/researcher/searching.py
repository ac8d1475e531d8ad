"""The second stage: every subtask is researched at once, and gives findings that code has confirmed."""

import asyncio
from collections.abc import Awaitable, Callable

from studybus.agents.context import Context
from studybus.contracts.library import Passage
from studybus.contracts.tasks import ResearcherTask
from studybus.errors import Failed
from studybus.telemetry import span
from studybus.tools.web_search import search_web, web_search_enabled
from studybus_services.researcher.notebook import Finding, Notebook, Subtask, distinct

FROM_WEB = 5
_ENOUGH_FINDINGS = 5
Find = Callable[[Context, ResearcherTask, Subtask, list[str]], Awaitable[list[Finding]]]


async def research(ctx: Context, task: ResearcherTask, notebook: Notebook, find: Find) -> Notebook:
    """A subtask that fails is named in a notice. Raises ModelUnavailable only if the model failed them all."""
    notices: list[list[str]] = [[] for _ in notebook.subtasks]

    async def attempt(number: int, subtask: Subtask) -> list[Finding] | Failed:
        try:
            with span("research subtask", {"studybus.subtask": number + 1}):
                found = await find(ctx, task, subtask, notices[number])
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
            pages = await search_web(ctx.settings, query[:400], FROM_WEB)
    except Failed as error:
        await ctx.tool_used("web_search", {"query": query[:400]}, "failed", error.message)
        notices.append(f"A web search failed. {error.message}")
        return []
    await ctx.tool_used("web_search", {"query": query[:400]}, "done", f"Found {len(pages)} pages.")
    return pages
