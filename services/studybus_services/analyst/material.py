"""What is to be analysed, from the library or pasted, and how long the result may be."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from studybus.agents.context import Context
from studybus.contracts.library import Material, Passage
from studybus.contracts.records import derived_id
from studybus.contracts.tasks import AnalystTask
from studybus.errors import Declined
from studybus.text.back_matter import is_back_matter
from studybus.text.numbers import SPELT, whole_number
from studybus.text.sentences import sentence_spans, verbatim_spans
from studybus.text.words import count_words, terms

PASTED = "Pasted text"
MOST_WORDS = 120_000
PASSAGE_CHARACTERS = 1200
LENGTHS = {"brief": (100, 200), "moderate": (300, 500), "detailed": (600, 800)}
_TERSE_LINE = 10
_STYLES = {
    "summary": "Summary",
    "key-points": "Key points",
    "deep-analysis": "Analysis",
    "study-notes": "Study notes",
    "formula-sheet": "Formula sheet",
}
_AMOUNT = re.compile(
    rf"\b(\d{{1,3}}|a|{SPELT})[ -](?:(?:single|short|bullet|key|main) )?"
    r"(?:(?P<words>words?)|sentences?|points|bullets|lines|takeaways)\b",
    re.IGNORECASE,
)
_HEADING = re.compile(r"^(#{1,6})[ \t]+(\S.*)$", re.MULTILINE)
_PIECE = re.compile(rf"\S.{{0,{PASSAGE_CHARACTERS}}}(?=\s|$)|\S{{1,{PASSAGE_CHARACTERS}}}", re.DOTALL)


@dataclass(frozen=True)
class Length:
    least: int
    most: int
    sentences: int | None = None
    """Where the learner asked for just so many sentences or points."""
    is_own: bool = False
    """The learner named it, or the style sets it, so it is no shortfall."""

    @property
    def aim(self) -> int:
        return (self.least + self.most) // 2 if self.least else self.most


async def read(ctx: Context, task: AnalystTask) -> Material:
    """The passages in reading order, with `relevance` raised where they treat the task's focus."""
    if task.content is None:
        material = await ctx.library.gather(task.topic, MOST_WORDS)
    else:
        material = await asyncio.to_thread(pasted, task.content)
    if body := [each for each in material.passages if not is_back_matter(each.section)]:
        material = material.model_copy(update={"passages": body})
    notices = list(material.notices)
    if not material.complete:
        notices.append(f"The material is over {MOST_WORDS:,} words long, so passages from all through it were read.")
    relevance = {each.id: material.relevance.get(each.id, 1.0) for each in material.passages}
    if task.focus and material.passages:
        nearness = await _nearness(ctx, task, task.focus, material.passages)
        if any(nearness.values()):
            relevance = {name: value * (0.15 + 0.85 * nearness[name]) for name, value in relevance.items()}
        else:
            notices.append(f"Nothing on “{task.focus[:120]}” was found here, so this covers the whole.")
    return material.model_copy(update={"relevance": relevance, "notices": notices})


def length_for(task: AnalystTask, passages: Sequence[Passage], request: str | None = None) -> Length:
    """As asked, unless the material is so short that the result would only repeat it."""
    if task.style == "formula-sheet":
        return Length(0, max(LENGTHS[task.length][1], LENGTHS["moderate"][1]), is_own=True)
    if task.length == "brief" and (own := _own_length((request or "").replace(task.content or "", ""))):
        return own
    least, most = LENGTHS[task.length]
    available = sum(count_words(each.text) for each in passages)
    if not passages or available >= 1.5 * most:
        return Length(least, most)
    # Notes and slides are condensed already, and grow when they are put into sentences.
    is_terse = available < _TERSE_LINE * sum(len(re.findall(r"(?m)^.*\S", each.text)) for each in passages)
    room = available * 3 // 2 if is_terse else available * 2 // 3
    return Length(min(least, available // 2), min(most, max(room, LENGTHS["brief"][0])))


def _own_length(request: str) -> Length | None:
    """As in "three bullet points" or "in 50 words", which are less than the shortest named length."""
    asked = _AMOUNT.search(request[:1000])
    if asked is None:
        return None
    count = 1 if asked[1].casefold() == "a" else whole_number(asked[1]) or 0
    if asked["words"]:
        return Length(count // 2, count, is_own=True) if 20 <= count < LENGTHS["brief"][0] else None
    return Length(5 * count, min(45 * count, LENGTHS["brief"][1]), count, is_own=True) if 0 < count <= 7 else None


def title_for(task: AnalystTask, passages: Sequence[Passage], course: str | None) -> str:
    documents = {each.document for each in passages}
    roots = Counter((each.section or "").split(" > ")[0] for each in passages)
    if task.topic:
        subject = " ".join(task.topic.split())[:120]
    elif len(documents) > 1:
        subject = course or "your material"
    else:
        ((root, count),) = roots.most_common(1)
        subject = root if root and count > 0.8 * len(passages) else PurePosixPath(documents.pop()).stem
    return f"{_STYLES[task.style]}: {subject}"


def pasted(content: str) -> Material:
    text = content.replace("\r\n", "\n").replace("\r", "\n")
    document_id = derived_id(PASTED, text)
    pieces = [(section, piece) for section, body in _sections(text) for piece in _pieces(body)]
    if not any(character.isalnum() for _, piece in pieces for character in piece):
        raise Declined("The pasted text holds nothing to analyse. Paste some sentences.", code="needs_input")
    share = min(1, MOST_WORDS / max(count_words(text), len(text) // 12))
    passages = [
        Passage(id=f"{document_id}-{n}", document=PASTED, document_id=document_id, position=n, section=path, text=piece)
        for n, (path, piece) in enumerate(pieces)
        if n * share // 1 > (n - 1) * share // 1
    ]
    return Material(passages=passages, complete=share == 1)


async def _nearness(ctx: Context, task: AnalystTask, focus: str, passages: Sequence[Passage]) -> dict[str, float]:
    wanted = set(terms(focus))

    def by_words() -> dict[str, float]:
        held = {each.id: wanted.intersection(terms(f"{each.section or ''} {each.text}")) for each in passages}
        rarity = {term: 1 / (1 + sum(term in each for each in held.values())) for term in set().union(*held.values())}
        return {name: sum(rarity[term] for term in each) / (sum(rarity.values()) or 1) for name, each in held.items()}

    nearness = await asyncio.to_thread(by_words)
    if task.content is None and (found := await ctx.library.search(focus, 6)).on_topic:
        nearness |= {hit.passage.id: 1 for hit in found.hits if hit.passage.id in nearness}
    return nearness


def _sections(text: str) -> Iterator[tuple[str | None, str]]:
    code = [(start, end) for start, end in verbatim_spans(text) if "\n" in text[start:end]]
    above: dict[int, str] = {}
    done = 0
    for heading in _HEADING.finditer(text):
        if not any(start <= heading.start() < end for start, end in code):
            yield " > ".join(above.values()) or None, text[done : heading.start()]
            level, done = len(heading[1]), heading.end()
            above = {each: name for each, name in above.items() if each < level} | {level: heading[2].strip("# ")[:200]}
    yield " > ".join(above.values()) or None, text[done:]


def _pieces(body: str) -> Iterator[str]:
    """Runs of whole sentences. A sentence too long for a passage, as in a transcript, is cut between words."""
    spans = [piece.span() for start, end in sentence_spans(body) for piece in _PIECE.finditer(body, start, end)]
    opening = closing = spans[0][0] if spans else 0
    for start, end in spans:
        new_paragraph = "\n\n" in body[closing:start] and closing - opening > PASSAGE_CHARACTERS // 3
        if closing > opening and (new_paragraph or end - opening > PASSAGE_CHARACTERS):
            yield body[opening:closing]
            opening = start
        closing = end
    if spans:
        yield body[opening:closing]
