"""Markdown as HTML, for the page."""

import asyncio

from fastapi import APIRouter
from pydantic import Field

from studybus.contracts.records import Input, Record
from studybus_services.gateway.problems import Refused
from studybus_services.gateway.rendering.markdown import to_html

router = APIRouter(tags=["text"])
MAX_CHARACTERS = 100_000


class Source(Input):
    text: str
    citations: int = Field(default=0, ge=0, description="Markers up to this number become buttons")
    inline: bool = Field(default=False, description="A phrase, with no blocks and no links")


class Sources(Input):
    sources: list[Source] = Field(max_length=500)


class Rendered(Record):
    html: list[str]


@router.post("/render")
async def render(body: Sources) -> Rendered:
    if sum(len(source.text) for source in body.sources) > MAX_CHARACTERS:
        raise Refused(413, "too_large", f"At most {MAX_CHARACTERS:,} characters are rendered at once.")
    pieces = (to_html(source.text, source.citations, inline=source.inline) for source in body.sources)
    return Rendered(html=await asyncio.to_thread(lambda: list(pieces)))
