"""Reading sections of an outline, whichever documents they are in."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.contracts.library import Material, Section


async def read_sections(ctx: Context, sections: Sequence[Section], max_words: int) -> Material:
    by_document = defaultdict(list)
    for section in sections:
        by_document[section.document_id].append(section.section or "")
    read = await asyncio.gather(*(ctx.library.read(name, paths, max_words) for name, paths in by_document.items()))
    passages = [passage for material in read for passage in material.passages]
    return Material(passages=passages, notices=read[0].notices if read else [])
