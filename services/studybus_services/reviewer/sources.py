"""The passages behind a question or a card."""

from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.contracts.artifacts import Citation
from studybus.contracts.library import Passage
from studybus.contracts.records import derived_id
from studybus.text.quotes import find_quote


async def sources_of(ctx: Context, citations: Sequence[Citation]) -> list[Passage]:
    """Where a document has since been replaced or removed, the quotations that were kept stand in for it."""
    named = [citation.passage for citation in citations if citation.passage]
    held = {passage.id: passage for passage in (await ctx.library.passages(named) if named else ())}
    sources: dict[str, Passage] = {}
    for citation in citations:
        name = citation.passage or derived_id(citation.document, citation.quote)
        passage = sources.get(name) or held.get(name)
        if passage is None or not find_quote(citation.quote, passage.text):
            before = f"{sources[name].text}\n\n" if name in sources else ""
            place = citation.model_dump(include={"document", "document_id", "version", "page", "section", "url"})
            passage = Passage(id=name, text=before + citation.quote, **place)
        sources[name] = passage
    return list(sources.values())
