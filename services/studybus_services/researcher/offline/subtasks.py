"""The first stage: the material is split into subtasks along its own sections."""

import asyncio

from studybus.agents.context import Context
from studybus.agents.lines import read_lines
from studybus.agents.treatment import Treatment
from studybus.contracts.library import Material, Passage
from studybus.contracts.tasks import ResearcherTask
from studybus.errors import Declined
from studybus.text.words import respell
from studybus_services.researcher.markdown import one_line
from studybus_services.researcher.notebook import MOST_SUBTASKS, MOST_WORDS, Notebook
from studybus_services.researcher.searching import from_web
from studybus_services.researcher.themes import find_themes


async def coordinate_offline(ctx: Context, task: ResearcherTask) -> Notebook:
    material = await ctx.library.gather(task.topic, MOST_WORDS)
    notices = list(material.notices)
    lines = await read_lines(ctx, material.passages)
    subject = Treatment(respell(task.topic or "", material.respelt), material, lines)
    is_mention = task.topic is not None and subject.is_only_mentioned
    if is_mention or not material.passages:
        found: list[Passage] = await from_web(ctx, task, task.topic or "", notices)
        if not found and is_mention:
            said = "".join(f" It says: “{one_line(line.text, 300)}”" for line in subject.mentions[:1])
            raise Declined(f"Your material only mentions “{subject.name[:80]}”, too little for a report.{said}")
        if not found:
            error = ctx.library.lacks(task.topic, empty=material.empty)
            raise type(error)(" ".join([error.message, *notices[len(material.notices) :]]))
        material, lines = Material(passages=found), await read_lines(ctx, found)
    subtasks, left_out = await asyncio.to_thread(find_themes, material, lines, task.topic)
    if material.passages[0].url:
        subtasks = [subtask.model_copy(update={"passages": []}) for subtask in subtasks]
    if left_out:
        notices.append(f"A report has room for {MOST_SUBTASKS} parts. Left out: {one_line('; '.join(left_out), 300)}.")
    return Notebook(offline=True, subtasks=subtasks, notices=notices)
