"""Pictures that go with a request."""

import asyncio
import io

from fastapi import APIRouter, Request, Response

from studybus import pictures
from studybus.contracts.records import Id, Record
from studybus.errors import Invalid, NotFound
from studybus_services.gateway.bodies import whole_body
from studybus_services.gateway.state import Bus, State

router = APIRouter(tags=["requests"])
_UPLOAD_SECONDS = 120
_BINARY = {"schema": {"type": "string", "format": "binary"}}


class UploadedImage(Record):
    id: str


@router.post("/images", openapi_extra={"requestBody": {"required": True, "content": {"image/*": _BINARY}}})
async def upload_image(request: Request, bus: Bus, state: State) -> UploadedImage:
    """The body is the picture itself. Name its `id` in a request's `images`. It is kept for a day."""
    with state.uploads.held_by(bus.learner):
        content = await whole_body(request, pictures.MOST_BYTES, pictures.TOO_LARGE, _UPLOAD_SECONDS)
        return UploadedImage(id=await bus.upload_image(content))


@router.get("/images/{image}", response_class=Response, responses={200: {"content": {"image/jpeg": _BINARY}}})
async def get_image(image: Id, bus: Bus) -> Response:
    content = io.BytesIO()
    try:
        await bus.blobs.get(bus.learner, image, content)
        # Made again, as the same store holds uploads that are no pictures.
        return Response(await asyncio.to_thread(pictures.as_jpeg, content.getvalue()), media_type="image/jpeg")
    except (NotFound, Invalid):
        raise NotFound("That picture is no longer kept.") from None
