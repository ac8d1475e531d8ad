"""Material that does not fit the model's context is read in parts, and the model keeps the best sentences of each.

What is kept is the material's own words, so the final text still rests on sources that the critic can check.
"""

from collections.abc import Callable, Sequence
from itertools import groupby

from pydantic import BaseModel, Field

from studybus.agents.lines import lines_in
from studybus.contracts.library import Material, Passage
from studybus.contracts.parts import Heading, Parts, Row
from studybus_services.analyst.candidates import Candidate, candidates_in
from studybus_services.analyst.formulas import formulas_in
from studybus_services.analyst.selection import Chooser

POOLS = 8
MOST_PICKS = 60
LABEL_TOKENS = 35
_NUMBER_TOKENS = 4

Tokens = Callable[[str], int]


class Picks(BaseModel):
    sentences: list[int] = Field(
        description="The numbers of the chosen sentences, the most important first",
        json_schema_extra={"maxItems": MOST_PICKS},
    )


def parts_to_read(
    material: Material, reading: Parts, style: str, room: int, most_parts: int, count_tokens: Tokens
) -> tuple[list[list[Candidate]], bool]:
    """Even runs of sentences of `room` tokens at most, and whether they hold every sentence."""
    lines, tokens = lines_in(reading, material.passages), _cost(count_tokens)
    everything = candidates_in(material, lines)
    if style == "formula-sheet" and (wanted := {line for entry in formulas_in(reading, lines) for line in entry}):
        everything = [each for each in everything if each.line in wanted]
    candidates = [each for each in everything if tokens(each) <= room // 4]
    # A part is closed by the sentence that would overfill it, so it cannot be counted on to be full.
    longest = max(map(tokens, candidates), default=0)
    capacity = (room - longest) * most_parts
    if sum(map(tokens, candidates)) > capacity:
        candidates = _thinned(candidates, capacity, tokens)
    total = sum(map(tokens, candidates))
    count = -(-total // (room - longest))
    parts: list[list[Candidate]] = [[] for _ in range(count)]
    done = 0
    for each in candidates:
        parts[done * count // total].append(each)
        done += tokens(each)
    return parts, len(candidates) == len(everything)


def numbered(part: Sequence[Candidate]) -> str:
    return "\n".join(f"{number}. {each.line.text}" for number, each in enumerate(part, 1))


def kept(
    part: Sequence[Candidate], reading: Parts, picks: Sequence[int], room: int, count_tokens: Tokens
) -> list[Passage]:
    """The picked sentences that fit `room`, and code's own choice in whatever room they leave."""
    chosen: dict[int, Candidate] = {}
    tokens = _cost(count_tokens)
    picked = [part[number - 1] for number in picks if 1 <= number <= len(part)]
    spare = [*Chooser(part).take(room, cost=tokens), *sorted(part, key=lambda each: -each.merit)[:20]]
    for each in (*picked, *spare):
        if each.place not in chosen and tokens(each) <= room:
            chosen[each.place] = each
            room -= tokens(each)
    notes: list[Passage] = []
    headers = {each.text: each for each in reading.of(Heading)}
    passages = {each.line.passage.id: each.line.passage for each in part}
    for _, each in sorted(chosen.items()):
        own = each.line.part
        # A row means nothing without its header, which is shown once before it.
        if isinstance(own, Row) and (header := headers.pop(", ".join(filter(None, own.header)), None)):
            notes.append(passages.get(header.passage, each.line.passage).model_copy(update={"text": header.quote}))
        notes.append(each.line.passage.model_copy(update={"text": own.quote}))
    return notes


def pooled(notes: Sequence[Passage]) -> list[list[Passage]]:
    """A few runs of notes. Each is shown as one source, since a label for every sentence would fill the context."""
    runs = groupby(enumerate(notes), lambda pair: pair[0] * POOLS // len(notes))
    return [[note for _, note in run] for _, run in runs]


def as_source(pool: Sequence[Passage]) -> Passage:
    documents = {note.document for note in pool}
    label = {"document": documents.pop()[-40:] if len(documents) == 1 else "several", "section": None, "page": None}
    return pool[0].model_copy(update=label | {"text": "\n".join(note.text for note in pool)})


def _cost(count_tokens: Tokens) -> Callable[[Candidate], int]:
    return lambda each: count_tokens(max(each.line.part.quote, each.line.text, key=len)) + _NUMBER_TOKENS


def _thinned(candidates: Sequence[Candidate], capacity: int, tokens: Callable[[Candidate], int]) -> list[Candidate]:
    """The better sentences of every stretch, in the same proportion throughout."""
    share, room, thinned = capacity / sum(map(tokens, candidates)), 0.0, []
    for _, run in groupby(candidates, lambda each: each.stretch):
        stretch = sorted(run, key=lambda each: (each.line.leans, -each.merit))
        room += share * sum(map(tokens, stretch))
        for each in stretch:
            if tokens(each) > room:
                break
            thinned.append(each)
            room -= tokens(each)
    return sorted(thinned, key=lambda each: each.place)
