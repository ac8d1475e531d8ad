"""The passages behind a question or a card."""

from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.contracts.artifacts import Citation
from studybus.contracts.library import Passage
from studybus.contracts.records import derived_id
from studybus.text.quotes import find_quote

NEARBY = 4
QUERY_CHARACTERS = 1000


async def sources_of(ctx: Context, citations: Sequence[Citation], about: str | None = None) -> list[Passage]:
    """The passages that hold the quotations now, and then those nearest to `about`.

    A quotation stands in for a document that was removed. One that was edited out of its document is no source.
    """
    named = [citation.passage for citation in citations if citation.passage]
    held = await ctx.library.passages(named) if named else []
    sources = []
    for citation in citations:
        source = _holding(citation, held) or _holding(citation, await _nearest(ctx, citation.quote))
        if source is None and all(section.document != citation.document for section in await ctx.library.outline()):
            place = citation.model_dump(include={"document", "document_id", "version", "page", "section", "url"})
            source = Passage(id=derived_id(citation.document, citation.quote), text=citation.quote, **place)
        sources += [source] if source else []
    # A question from general knowledge is judged as such, and not against passages that merely lie nearest.
    sources += await _nearest(ctx, about) if about and citations else []
    return list({source.id: source for source in sources}.values())


async def _nearest(ctx: Context, text: str) -> list[Passage]:
    return [hit.passage for hit in (await ctx.library.search(text[:QUERY_CHARACTERS], NEARBY)).hits]


def _holding(citation: Citation, passages: Sequence[Passage]) -> Passage | None:
    return next((passage for passage in passages if find_quote(citation.quote, passage.text)), None)
