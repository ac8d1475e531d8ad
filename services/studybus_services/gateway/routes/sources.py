"""What a citation opens on: figures, pictures of pages, and recordings."""

import re
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Header, Path, Query
from starlette.responses import Response, StreamingResponse

from studybus.contracts.documents import FIND_QUOTE, Quotation
from studybus.contracts.figures import LIST_FIGURES, FigureQuery, Figures
from studybus.contracts.library import Passage
from studybus.contracts.recordings import recording_type
from studybus.contracts.records import Id
from studybus.errors import Invalid
from studybus_services.gateway import problems
from studybus_services.gateway.downloads import saved_as
from studybus_services.gateway.state import Bus

router = APIRouter(tags=["documents"])
_PICTURE: dict[int | str, dict[str, Any]] = {200: {"content": {"image/jpeg": {}, "image/png": {}}}}
_RANGE = re.compile(r"bytes=(?=-?\d)(\d{0,18})-(\d{0,18})")


@router.get("/documents/{document}/passage")
async def find_passage(document: Id, quote: Annotated[str, Query(min_length=1, max_length=4000)], bus: Bus) -> Passage:
    """The passage that holds a quote now, for a citation of an earlier version."""
    return await bus.call(FIND_QUOTE, Quotation(document_id=document, quote=quote))


@router.get("/documents/{document}/figures")
async def list_figures(document: Id, bus: Bus) -> Figures:
    return Figures(figures=list(await bus.documents.figures(document)))


@router.get("/passages/{passage}/figures")
async def list_passage_figures(passage: Id, bus: Bus) -> Figures:
    await bus.documents.passage(passage)
    return await bus.call(LIST_FIGURES, FigureQuery(passages=[passage]))


@router.get("/figures/{figure}", response_class=Response, responses=_PICTURE)
async def get_figure(figure: Id, bus: Bus) -> Response:
    picture = await bus.documents.picture(figure)
    return Response(picture.content, media_type=picture.media_type)


@router.get("/documents/{document}/pages/{page}", response_class=Response, responses=_PICTURE)
async def get_page(
    document: Id,
    page: Annotated[int, Path(ge=1, le=100_000)],
    bus: Bus,
    quote: Annotated[str, Query(max_length=4000, description="Words to mark")] = "",
) -> Response:
    """A picture of a PDF's page. Where words are marked, `Studybus-Mark` says how far down they start, from 0 to 1."""
    picture = await bus.documents.page(document, page, quote=quote)
    headers = {"Studybus-Mark": f"{picture.marks[0][1]:.3f}"} if picture.marks else {}
    return Response(picture.content, headers=headers, media_type=picture.media_type)


@router.get("/documents/{document}/recording", response_class=Response)
async def play_recording(document: Id, bus: Bus, wanted: Annotated[str, Header(alias="Range")] = "") -> Response:
    """A recording, for a player. It answers a `Range` with that part."""
    found = await bus.documents.get(document)
    if found.seconds is None:
        raise Invalid(f"{found.name} is not a recording.")
    part = _part(wanted, found.size)
    start, end = part or (0, found.size)
    headers = saved_as(found.name) | {"Accept-Ranges": "bytes", "Content-Length": str(end - start)}
    headers |= {"Content-Range": f"bytes {start}-{end - 1}/{found.size}"} if part else {}
    content = _first(end - start, bus.documents.original(found, start))
    return StreamingResponse(content, 206 if part else 200, headers, recording_type(found.name))


def _part(header: str, size: int) -> tuple[int, int] | None:
    """A range that is not understood is answered with the whole, as HTTP asks."""
    if not (asked := _RANGE.fullmatch(header.strip())):
        return None
    first, last = asked.groups()
    start = int(first) if first else max(0, size - int(last))
    end = min(size, int(last) + 1) if first and last else size
    if start >= end:
        outside = {"Content-Range": f"bytes */{size}"}
        raise problems.Refused(416, "invalid_request", "That range lies outside the file.", outside)
    return start, end


async def _first(length: int, pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    async for piece in pieces:
        yield piece[:length]
        if (length := length - len(piece)) <= 0:
            return
