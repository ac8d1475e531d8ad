"""A search finds a topic's words, and misses what treats it in others. So a model also reads around its finds."""

from studybus.agents.context import Context
from studybus.agents.sections import read_sections
from studybus.contracts.library import Material, Passage, Section
from studybus.text.back_matter import is_back_matter
from studybus.text.words import name_key

MOST_WORDS = 25_000
_TOKENS_A_WORD = 4
"""With room for the instructions, the reply and the sources' labels."""


async def with_surroundings(ctx: Context, material: Material, topic: str) -> list[Passage]:
    """The whole documents of its best passages if they fit, or else their chapters, or else their sections."""
    found = {each.id: each for each in material.passages}
    headings = {name_key(heading) for each in material.passages for heading in _path(each)[1:]}
    if material.is_part or not found or name_key(topic) in headings:
        return material.passages  # The writer's own heading says what belongs to it.
    top = max(material.relevance.get(name, 1) for name in found)
    best = [each for each in material.passages if 2 * material.relevance.get(each.id, 1) >= top]
    outline = [each for each in await ctx.library.outline() if not is_back_matter(each.section)]
    room = min(MOST_WORDS, ctx.model.context_tokens // _TOKENS_A_WORD)
    for depth in range(1, max(len(_path(each)) for each in best) + 1):
        homes = {_path(each)[:depth] for each in best}
        sections = [each for each in outline if _path(each)[:depth] in homes]
        if sum(each.words for each in sections) <= room:
            found |= {each.id: each for each in (await read_sections(ctx, sections, room)).passages}
            break
    return sorted(found.values(), key=lambda each: (each.document, each.position))


def _path(part: Passage | Section) -> tuple[str, ...]:
    return part.document_id, *(part.section or "").split(" > ")
