"""What code does to a model's text: holds its length, points its markers at real passages, and splices in repairs."""

import re
from collections.abc import Mapping, Sequence

from studybus.contracts.library import Passage
from studybus.text.quotes import fold, replace_markers, without_markers
from studybus.text.sentences import sentence_spans
from studybus.text.words import count_words, terms

_OPENING = re.compile(r"(?:(?:[-*+•>]|\d{1,3}[.)]|#{1,6})[ \t]+)*")
_EMPTY_ITEM = re.compile(r"^[ \t]*(?:[-*+•>]|\d{1,3}[.)]|#{1,6})[ \t]*(?:\n|$)", re.MULTILINE)
_LIKELY_SOURCES = 2


def size(text: str) -> int:
    return count_words(without_markers(text))


def shortened(text: str, most: int) -> str:
    """Takes the last sentence off the longest block until the text fits, so that its end is not simply lost."""
    blocks: list[list[str]] = []
    done = 0
    for start, end in sentence_spans(text):
        if not blocks or "\n\n" in text[done:start]:
            blocks.append([])
        blocks[-1].append(text[done:end])
        done = end
    excess = size(text) - most
    while excess > 0 and (long := [block for block in blocks if len(block) > 1]):
        excess -= size(max(long, key=lambda block: sum(map(len, block))).pop())
    sections: list[list[list[str]]] = []
    for block in blocks:
        if not sections or _is_heading(block):
            sections.append([])
        sections[-1].append(block)
    while excess > 0 and sum(len(_body(section)) for section in sections) > 1:
        # Only single sentences are left. One goes from the fullest section, and an emptied section goes whole.
        section = max(sections, key=lambda each: len(_body(each)))
        body = _body(section)
        for block in [body[len(body) // 2]] if len(body) > 1 else list(section):
            excess -= size(block[0])
            section.remove(block)
    return "".join(sentence for section in sections for block in section for sentence in block).strip()


def with_real_sources(text: str, pools: Sequence[Sequence[Passage]]) -> tuple[str, list[Passage]]:
    """The passages that the text rests on, and the text with markers into those. A marker named a pool of passages."""
    everything = [passage for pool in pools for passage in pool]
    vocabulary = {passage.text: set(terms(passage.text)) for passage in everything}
    sources: list[Passage] = []

    def numbers(pool: Sequence[Passage], sentence: str) -> list[int]:
        said = set(terms(without_markers(sentence)))
        ranked = sorted(pool, key=lambda passage: -len(said & vocabulary[passage.text]))
        # Text in another language than its sources shares no words with them, and then any of the pool may be meant.
        comparable = ranked and len(said & vocabulary[ranked[0].text]) > 1
        likely = ranked[: _LIKELY_SOURCES if comparable or pool is everything else 4 * _LIKELY_SOURCES]
        sources.extend(passage for passage in likely if passage not in sources)
        return [sources.index(passage) + 1 for passage in likely]

    def pointed(sentence: str) -> str:
        def marker(named: list[int]) -> str | None:
            if max(named) > len(pools):
                return None if len(named) > 1 else ""
            found = {number for each in named for number in numbers(pools[each - 1], sentence)}
            return f" [{', '.join(map(str, sorted(found)))}]"

        if without_markers(sentence) == sentence:
            numbers(everything, sentence)
        return replace_markers(sentence, marker)

    text = _swapped(text, {span: pointed(text[span[0] : span[1]]) for span in sentence_spans(text)})
    return text, sources or everything[:1]


def find_sentences(text: str, quotes: Sequence[str]) -> dict[tuple[int, int], int]:
    """Where the critic's quotes stand in the draft, bullets aside, each with its place among the quotes."""
    wanted, found = {fold(quote): place for place, quote in enumerate(quotes)}, {}
    for start, end in sentence_spans(text):
        opening = _OPENING.match(text, start, end)
        words_start = opening.end() if opening else start
        if (place := wanted.get(fold(without_markers(text[words_start:end])))) is not None:
            found[words_start, end] = place
    return found


def repaired(text: str, repairs: Mapping[tuple[int, int], str]) -> str:
    """An empty repair deletes its sentence, and its bullet with it."""
    return re.sub(r"\n{3,}", "\n\n", _EMPTY_ITEM.sub("", _swapped(text, repairs))).strip()


def _swapped(text: str, swaps: Mapping[tuple[int, int], str]) -> str:
    for (start, end), new in sorted(swaps.items(), reverse=True):
        text = text[:start] + new + (text[end:] if new else text[end:].lstrip(" "))
    return text


def _is_heading(block: Sequence[str]) -> bool:
    return block[0].lstrip().startswith("#")


def _body(section: Sequence[list[str]]) -> list[list[str]]:
    return [block for block in section if not _is_heading(block)]
