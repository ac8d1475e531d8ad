"""Material that does not fit the model's context is read in parts, and the model keeps the best sentences of each.

What is kept is the material's own words, so the final text still rests on sources that the critic can check.
"""

from collections.abc import Callable, Sequence
from itertools import groupby

from pydantic import BaseModel, Field

from studybus.contracts.library import Material, Passage
from studybus_services.analyst.candidates import Candidate, candidates_in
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
    material: Material, room: int, most_parts: int, count_tokens: Tokens
) -> tuple[list[list[Candidate]], bool]:
    """Even runs of sentences of `room` tokens at most, and whether they hold every sentence."""
    everything, tokens = candidates_in(material), _cost(count_tokens)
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
    return "\n".join(f"{number}. {each.text}" for number, each in enumerate(part, 1))


def kept(part: Sequence[Candidate], picks: Sequence[int], room: int, count_tokens: Tokens) -> list[Passage]:
    """The picked sentences that fit `room`, and code's own choice in whatever room they leave."""
    chosen: dict[int, Candidate] = {}
    tokens = _cost(count_tokens)
    picked = [part[number - 1] for number in picks if 1 <= number <= len(part)]
    spare = [*Chooser(part).take(room, cost=tokens), *sorted(part, key=lambda each: -each.merit)[:20]]
    for each in (*picked, *spare):
        if each.place not in chosen and tokens(each) <= room:
            chosen[each.place] = each
            room -= tokens(each)
    return [each.passage.model_copy(update={"text": each.quote}) for _, each in sorted(chosen.items())]


def pooled(notes: Sequence[Passage]) -> list[list[Passage]]:
    """A few runs of notes. Each is shown as one source, since a label for every sentence would fill the context."""
    runs = groupby(enumerate(notes), lambda pair: pair[0] * POOLS // len(notes))
    return [[note for _, note in run] for _, run in runs]


def as_source(pool: Sequence[Passage]) -> Passage:
    documents = {note.document for note in pool}
    label = {"document": documents.pop()[-40:] if len(documents) == 1 else "several", "section": None, "page": None}
    return pool[0].model_copy(update=label | {"text": "\n".join(note.text for note in pool)})


def _cost(count_tokens: Tokens) -> Callable[[Candidate], int]:
    return lambda each: count_tokens(each.quote) + _NUMBER_TOKENS


def _thinned(candidates: Sequence[Candidate], capacity: int, tokens: Callable[[Candidate], int]) -> list[Candidate]:
    """The better sentences of every stretch, in the same proportion throughout."""
    share, room, thinned = capacity / sum(map(tokens, candidates)), 0.0, []
    for _, run in groupby(candidates, lambda each: each.stretch):
        stretch = sorted(run, key=lambda each: (each.leans, -each.merit))
        room += share * sum(map(tokens, stretch))
        for each in stretch:
            if tokens(each) > room:
                break
            thinned.append(each)
            room -= tokens(each)
    return sorted(thinned, key=lambda each: each.place)
