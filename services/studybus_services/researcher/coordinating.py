"""The first stage: splitting the question into subtasks."""

import asyncio

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.contracts.library import Material, Passage
from studybus.contracts.tasks import ResearcherTask
from studybus.errors import ModelUnavailable
from studybus.text.quotes import fold
from studybus_services.researcher.notebook import MOST_SUBTASKS, Notebook, Subtask
from studybus_services.researcher.page import one_line
from studybus_services.researcher.searching import from_web, may_use_web
from studybus_services.researcher.themes import find_themes

_MOST_WORDS = 30_000
_GLIMPSES = 24
_REPLY_TOKENS = 500


class Part(BaseModel):
    title: str
    query: str


class Division(BaseModel):
    subtasks: list[Part] = Field(json_schema_extra={"maxItems": MOST_SUBTASKS})


async def coordinate(ctx: Context, task: ResearcherTask) -> Notebook:
    material = await ctx.library.gather(task.topic, _MOST_WORDS)
    if not material.passages and not may_use_web(ctx, task):
        if task.topic is None:
            raise ctx.library.lacks(None, empty=True)
        return Notebook(notices=material.notices)
    step = max(1, -(-len(material.passages) // _GLIMPSES))
    glimpses = [each.model_copy(update={"text": one_line(each.text, 240)}) for each in material.passages[::step]]
    values = {
        "question": task.topic or ctx.snippet("whole_course"),
        "reach": ctx.snippet("library_and_web" if may_use_web(ctx, task) else "library_only"),
    }
    fitting = ctx.model.fit(glimpses, ctx.prompt("coordinate", sources=[], **values), _REPLY_TOKENS)
    prompt = ctx.prompt("coordinate", sources=fitting, **values)
    division = await ctx.model.structured(prompt, Division, earlier=ctx.conversation[-2:], max_tokens=_REPLY_TOKENS)
    parts = {fold(part.title): part for part in division.subtasks if part.title.strip()}.values()
    subtasks = [
        Subtask(title=one_line(each.title, 100), query=one_line(each.query or each.title, 300)) for each in parts
    ]
    if len(subtasks) < 2 and material.passages:
        subtasks, _ = await asyncio.to_thread(find_themes, material, task.topic)
    if not subtasks:
        raise ModelUnavailable("The model could not split the question into subtasks.")
    return Notebook(subtasks=subtasks[:MOST_SUBTASKS], notices=material.notices)


async def coordinate_offline(ctx: Context, task: ResearcherTask) -> Notebook:
    material = await ctx.library.gather(task.topic, _MOST_WORDS)
    notices = list(material.notices)
    if not material.passages:
        found: list[Passage] = await from_web(ctx, task, task.topic or "", notices)
        if not found:
            error = ctx.library.lacks(task.topic, empty=material.empty)
            raise type(error)(" ".join([error.message, *notices[len(material.notices) :]]))
        material = Material(passages=found)
    subtasks, left_out = await asyncio.to_thread(find_themes, material, task.topic)
    if material.passages[0].url:
        subtasks = [subtask.model_copy(update={"passages": []}) for subtask in subtasks]
    if left_out:
        notices.append(f"A report has room for {MOST_SUBTASKS} parts. Left out: {one_line('; '.join(left_out), 300)}.")
    return Notebook(offline=True, subtasks=subtasks, notices=notices)
