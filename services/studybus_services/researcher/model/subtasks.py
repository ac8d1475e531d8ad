"""The first stage: splitting the question into subtasks."""

import asyncio

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.agents.lines import read_lines
from studybus.contracts.tasks import ResearcherTask
from studybus.errors import UnusableReply
from studybus.text.quotes import fold
from studybus_services.researcher.markdown import one_line
from studybus_services.researcher.notebook import MOST_SUBTASKS, MOST_WORDS, Notebook, Subtask
from studybus_services.researcher.searching import may_use_web
from studybus_services.researcher.themes import find_themes

_GLIMPSES = 24
_REPLY_TOKENS = 500


class Part(BaseModel):
    title: str
    query: str


class Division(BaseModel):
    subtasks: list[Part] = Field(json_schema_extra={"maxItems": MOST_SUBTASKS})


async def coordinate(ctx: Context, task: ResearcherTask) -> Notebook:
    material = await ctx.library.gather(task.topic, MOST_WORDS)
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
        lines = await read_lines(ctx, material.passages)
        subtasks, _ = await asyncio.to_thread(find_themes, material, lines, task.topic)
    if not subtasks:
        raise UnusableReply("The model could not split the question into subtasks.")
    return Notebook(subtasks=subtasks[:MOST_SUBTASKS], notices=material.notices)
