"""Asking the model for the text, after reading in parts what does not fit its context."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import replace

from studybus.agents.context import Context
from studybus.agents.lines import lines_in
from studybus.agents.surroundings import with_surroundings
from studybus.agents.writer import affordable_calls
from studybus.contracts.artifacts import Analysis
from studybus.contracts.checking import Draft
from studybus.contracts.library import Material, Passage
from studybus.contracts.records import Record
from studybus.contracts.tasks import AnalystTask
from studybus.errors import ContextTooSmall, ModelUnavailable, UnusableReply
from studybus.models.engine import Prompt
from studybus_services.analyst.candidates import Candidate
from studybus_services.analyst.formulas import formulas_in
from studybus_services.analyst.lengths import left_out, noting_length
from studybus_services.analyst.material import LENGTHS, Length, length_for, read, title_for
from studybus_services.analyst.model import condensing, editing

PARTS_A_HOP = 4
MOST_PARTS = 32
NOTE_TOKENS = 12_000
"""Enough to write the longest style from, however large the context."""
SENTENCE_TOKENS = 45
PICKS_TOKENS = 400


class Reading(Record):
    most_parts: int
    done: int = 0
    notes: list[Passage] = []
    skimmed: bool = False


async def write(ctx: Context, task: AnalystTask) -> Draft | Reading:
    material = await read(ctx, task)
    if not material.passages and task.topic is None:
        raise ctx.library.lacks(None, empty=True)
    searched = task.topic if task.content is None and task.style != "formula-sheet" else None
    wider = [await with_surroundings(ctx, material, searched)] if searched else []
    for shown in (*wider, material.passages):
        if len(ctx.model.fit(shown, _blank(ctx, task), _reply_tokens(task))) == len(shown):
            return await _compose(ctx, task, material, shown, [[each] for each in shown])
    # Half of the calls are left for writing and checking, and each part must have room for a sentence.
    most_parts = min(MOST_PARTS, ctx.model.calls_left // 2, _room_for_notes(ctx, task) // SENTENCE_TOKENS)
    return await read_on(ctx, task, material, Reading(most_parts=max(1, most_parts)))


async def read_on(ctx: Context, task: AnalystTask, material: Material, so_far: Reading) -> Draft | Reading:
    """Reads the next few parts, and writes once the last is read."""
    room, tokens = ctx.model.room(_picking(ctx, task, [], 99), PICKS_TOKENS), ctx.model.tokens
    if min(room, _room_for_notes(ctx, task)) < 4 * SENTENCE_TOKENS:
        raise ContextTooSmall("The model's context is too small for this much material.")
    read_parts = await ctx.library.parts(material.passages)
    parts, whole = await asyncio.to_thread(
        condensing.parts_to_read, material, read_parts, task.style, room, so_far.most_parts, tokens
    )
    if not parts:
        raise ContextTooSmall("The material has no sentences that fit the model's context.")
    turn, share = parts[so_far.done : so_far.done + PARTS_A_HOP], _room_for_notes(ctx, task) / len(parts)
    affordable = affordable_calls(ctx) >= len(turn) + 2
    count = int(share // SENTENCE_TOKENS) + 2
    async with asyncio.TaskGroup() as group:
        asked = [group.create_task(_pick(ctx, task, part, count)) for part in turn if affordable]
    notes = list(so_far.notes)
    for number, part in enumerate(turn):
        left = int(share * (so_far.done + number + 1)) - sum(tokens(note.text) + 1 for note in notes)
        picks = asked[number].result() if asked else []
        notes += await asyncio.to_thread(condensing.kept, part, read_parts, picks, left, tokens)
    skimmed = so_far.skimmed or not whole or not affordable
    reading = so_far.model_copy(update={"done": so_far.done + len(turn), "notes": notes, "skimmed": skimmed})
    if reading.done < len(parts):
        return reading
    if not notes:
        raise ContextTooSmall("The material has no sentences that fit the model's context.")
    if skimmed:
        notice = "This was too long for the model to read whole, so it read the main sentences from all through it."
        material = material.model_copy(update={"notices": [*material.notices, notice]})
    pools = condensing.pooled(notes)
    return await _compose(ctx, task, material, [condensing.as_source(pool) for pool in pools], pools)


async def _compose(
    ctx: Context, task: AnalystTask, material: Material, shown: Sequence[Passage], pools: Sequence[Sequence[Passage]]
) -> Draft:
    """The model sees `shown`, each of which stands for the real passages of its pool."""
    length = length_for(task, material.passages, ctx.request.text)
    # What stands around a topic's passages may hold more of it, or nothing.
    length = replace(length, most=max(length.most, length_for(task, shown, ctx.request.text).most))
    text = await ctx.model.text(_prompt(ctx, task, shown, length), max_tokens=_reply_tokens(task))
    if editing.size(text) < 0.9 * length.least and affordable_calls(ctx) >= 3:
        with contextlib.suppress(ModelUnavailable):
            again = _prompt(ctx, task, shown, length, ctx.snippet("too_short"))
            text = max(text, await ctx.model.text(again, max_tokens=_reply_tokens(task)), key=editing.size)
    if task.style != "formula-sheet":
        text = editing.shortened(text, length.most)
    text, sources = await asyncio.to_thread(editing.with_real_sources, text, pools)
    if not text:
        raise UnusableReply("The model's reply was empty.")
    notices = [] if pools else ["Your material does not cover this, so it is written from general knowledge."]
    if task.style == "formula-sheet" and pools:
        notices += await _missed_formulas(ctx, material, sources)
    title = title_for(task, material.passages, ctx.request.course)
    analysis = Analysis(title=title, text=text, engine=ctx.engine, notices=[*material.notices, *notices])
    cause = (
        "There was too little to draw on" if length.least < LENGTHS[task.length][0] else "The model wrote too little"
    )
    return noting_length(Draft(artifact=analysis, sources=sources), task, length, cause)


async def _missed_formulas(ctx: Context, material: Material, sources: Sequence[Passage]) -> list[str]:
    """By section, since a model may write a formula otherwise than its source does."""
    parts, used = await ctx.library.parts(material.passages), {(each.document, each.section) for each in sources}
    entries = await asyncio.to_thread(formulas_in, parts, lines_in(parts, material.passages))
    missed = (line for line, *_ in entries if (line.passage.document, line.passage.section) not in used)
    return left_out("There are more formulas under", (line.heading or line.passage.document for line in missed))


async def _pick(ctx: Context, task: AnalystTask, part: Sequence[Candidate], count: int) -> list[int]:
    picks = await ctx.model.structured(_picking(ctx, task, part, count), condensing.Picks, max_tokens=PICKS_TOKENS)
    return picks.sentences


def _picking(ctx: Context, task: AnalystTask, part: Sequence[Candidate], count: int) -> Prompt:
    count = min(count, condensing.MOST_PICKS)
    return ctx.prompt("pick", sentences=condensing.numbered(part), count=count, **_subject(task))


def _prompt(ctx: Context, task: AnalystTask, sources: Sequence[Passage], length: Length, note: str = "") -> Prompt:
    return ctx.prompt(
        "write" if sources or task.topic is None else "general_knowledge",
        sources=sources,
        style=ctx.snippet(task.style),
        least=length.least,
        most=length.most,
        aim=length.aim,
        note=note or (ctx.snippet("counted") if length.sentences else "" if length.least else ctx.snippet("at_most")),
        request=(ctx.request.text or task.topic or "")[:300],
        **_subject(task),
    )


def _subject(task: AnalystTask) -> dict[str, str]:
    return {"topic": (task.topic or "all of the material")[:300], "focus": (task.focus or "none")[:300]}


def _reply_tokens(task: AnalystTask) -> int:
    return 5 * (length_for(task, ()).most if task.style == "formula-sheet" else LENGTHS[task.length][1])


def _room_for_notes(ctx: Context, task: AnalystTask) -> int:
    room = ctx.model.room(_blank(ctx, task), _reply_tokens(task))
    return min(NOTE_TOKENS, room - condensing.POOLS * condensing.LABEL_TOKENS)


def _blank(ctx: Context, task: AnalystTask) -> Prompt:
    """The longest that the writing prompt can be without its material."""
    nothing = Passage(id="", document="", document_id="", text="")
    return _prompt(ctx, task, [nothing], Length(*LENGTHS[task.length]), ctx.snippet("too_short"))
