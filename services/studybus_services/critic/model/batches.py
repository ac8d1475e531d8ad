"""Putting numbered items to the model, in batches that fit its context and the request's budget."""

import asyncio
import contextlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from studybus.agents.context import Context
from studybus.agents.writer import affordable_calls
from studybus.contracts.library import Passage
from studybus.errors import ModelUnavailable, NoModel
from studybus.models.engine import Picture
from studybus.models.model import SOURCE_LABEL_TOKENS
from studybus.text.sentences import sentences
from studybus.text.words import terms

REPLY_TOKENS = 8000
TOKENS_AN_ANSWER = 130
MOST_ITEMS = 40
AT_ONCE = 4
PRECEDING_TOKENS = 70
NOTE_TOKENS = 100
"""Kept free for asking again."""

Tokens = Callable[[str], int]


class Strict(BaseModel):
    # A reply with a field of its own, such as "approved", is malformed.
    model_config = ConfigDict(extra="forbid")


class Numbered(Strict):
    number: int


Answer = TypeVar("Answer", bound=Numbered)


class Sheet(Strict, Generic[Answer]):
    findings: list[Answer]


@dataclass(frozen=True)
class Item:
    text: str
    cited: Sequence[int] = ()
    follows: str = ""
    """Text before it that is not asked about."""


@dataclass
class Answers(Generic[Answer]):
    by_item: dict[int, tuple[Answer, list[Passage]]] = field(default_factory=dict)
    """Each item that was answered exactly once, with the sources as they were numbered for it."""
    sheets: list[Sheet[Answer]] = field(default_factory=list)
    gap: str | None = None
    """Why the review is not whole."""


@dataclass(frozen=True)
class _Batch:
    items: range
    sources: list[Passage]


async def ask(
    ctx: Context,
    prompt: str,
    shape: type[Sheet[Answer]],
    items: Sequence[Item],
    sources: Sequence[Passage],
    *,
    background: str = "",
    pictures: tuple[Picture, ...] = (),
    doubt: Callable[[int, Answer, list[Passage]], str | None] = lambda *_: None,
) -> Answers[Answer]:
    """An item that gets no answer, or one against which `doubt` has something to say, is asked about once more."""
    answers = Answers[Answer]()
    try:
        bare = ctx.prompt(prompt, sources=[], items="", before="", background=background)
        room = ctx.model.room(bare, REPLY_TOKENS) - PRECEDING_TOKENS - NOTE_TOKENS
    except NoModel:
        answers.gap = "No language model is set up."
        return answers
    most = max(1, min(MOST_ITEMS, ctx.model.reply_tokens(REPLY_TOKENS) // TOKENS_AN_ANSWER))
    waiting = await asyncio.to_thread(_batches, items, sources, room, most, ctx.model.tokens)
    if sum(len(batch.items) for batch in waiting) < len(items):
        answers.gap = "A part of it is too long for the model's context."

    async def put(batch: _Batch) -> bool:
        listed = "\n".join(_line(number, items[place]) for number, place in enumerate(batch.items, 1))
        before = " ".join(item.text for item in items[: batch.items[0]])[-4 * PRECEDING_TOKENS :]
        while ctx.model.tokens(before) > PRECEDING_TOKENS:
            before = before[10:]
        filled = ctx.prompt(prompt, sources=batch.sources, items=listed, before=before, background=background)

        async def sheet_for(note: str) -> dict[int, Answer]:
            asked = replace(filled, user=f"{filled.user}\n\n{note}".strip(), pictures=pictures)
            sheet = await ctx.model.structured(asked, shape, role="check", max_tokens=REPLY_TOKENS)
            answers.sheets.append(sheet)
            return _by_number(sheet, len(batch.items))

        try:
            found = await sheet_for("")
        except ModelUnavailable as error:
            answers.gap = error.message
            return False
        doubts = {
            number: doubt(place, found[number], batch.sources) if number in found else "It got no single finding."
            for number, place in enumerate(batch.items, 1)
        }
        doubts = {number: why for number, why in doubts.items() if why}
        if doubts and affordable_calls(ctx) >= AT_ONCE:
            note = f"{ctx.snippet('again')} {', '.join(map(str, doubts))}."
            reasons = "".join(f"\nNumber {number}: {why}" for number, why in doubts.items())
            fits = ctx.model.tokens(note + reasons) <= ctx.model.room(filled, REPLY_TOKENS)
            with contextlib.suppress(ModelUnavailable):
                again = await sheet_for(note + reasons if fits else note)
                found |= {number: answer for number, answer in again.items() if number in doubts}
        if len(found) < len(batch.items):
            answers.gap = "The review did not give exactly one finding for each part."
        answers.by_item |= {batch.items[number - 1]: (answer, batch.sources) for number, answer in found.items()}
        return True

    while waiting:
        count = min(AT_ONCE, affordable_calls(ctx))
        if count < 1:
            answers.gap = "The request has too few model calls left (STUDYBUS_MAX_MODEL_CALLS)."
            break
        async with asyncio.TaskGroup() as group:
            wave = [group.create_task(put(batch)) for batch in waiting[:count]]
        waiting = waiting[count:] if any(task.result() for task in wave) else []
    return answers


def excerpts(sources: Sequence[Passage], about: str, room: int, tokens: Tokens) -> list[Passage]:
    """`sources` cut down, if need be, to the sentences nearest to `about`, so that they take `room` tokens."""
    if sum(_cost(source, tokens) for source in sources) <= room:
        return list(sources)
    wanted, cut = set(terms(about)), []
    for source in sources:
        left = room // len(sources) - _cost(source.model_copy(update={"text": ""}), tokens)
        parts, kept = sentences(source.text), []
        for place in sorted(range(len(parts)), key=lambda at: -len(wanted.intersection(terms(parts[at])))):
            if (cost := tokens(parts[place]) + 1) <= left:
                kept.append(place)
                left -= cost
        if kept:
            cut.append(source.model_copy(update={"text": "\n".join(parts[place] for place in sorted(kept))}))
    return cut


def _by_number(sheet: Sheet[Answer], count: int) -> dict[int, Answer]:
    """Those given once. None, if one is for an item that is not there: the rest may then be misnumbered too."""
    counts = Counter(answer.number for answer in sheet.findings)
    if not all(1 <= number <= count for number in counts):
        return {}
    return {answer.number: answer for answer in sheet.findings if counts[answer.number] == 1}


def _batches(items: Sequence[Item], sources: Sequence[Passage], room: int, most: int, tokens: Tokens) -> list[_Batch]:
    """Runs of items, each with the sources that it needs and as many of the next likeliest as fit."""
    vocabulary, costs = [set(terms(source.text)) for source in sources], [_cost(source, tokens) for source in sources]
    sizes = [tokens(_line(most, item)) for item in items]

    def likeliest(text: str) -> list[int]:
        wanted = set(terms(text))
        return sorted(range(len(sources)), key=lambda place: -len(wanted & vocabulary[place]))

    needs = [set(item.cited or likeliest(item.text)[:1]) for item in items]
    batches, start = [], 0
    while start < len(items):
        end, needed, left = start + 1, set(needs[start]), room - sizes[start]
        while end < min(len(items), start + most) and sum(costs[at] for at in needed | needs[end]) <= left - sizes[end]:
            needed, left, end = needed | needs[end], left - sizes[end], end + 1
        about = " ".join(item.text for item in items[start:end])
        spare = left - sum(costs[place] for place in needed)
        for place in likeliest(about):
            if place not in needed and costs[place] <= spare:
                needed.add(place)
                spare -= costs[place]
        shown = excerpts([sources[place] for place in sorted(needed)], about, left, tokens) if left >= 0 else []
        if left >= 0 and (shown or not sources):
            batches.append(_Batch(range(start, end), shown))
        start = end
    return batches


def _line(number: int, item: Item) -> str:
    # As a JSON string, so that a line break in a draft cannot pose as the next item.
    follows = f"(already checked: {json.dumps(item.follows, ensure_ascii=False)})\n" if item.follows else ""
    return f"{follows}{number}. {json.dumps(item.text, ensure_ascii=False)}"


def _cost(source: Passage, tokens: Tokens) -> int:
    return tokens(f"{source.document}{source.section}{source.text}") + SOURCE_LABEL_TOKENS
