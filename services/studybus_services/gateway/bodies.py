"""Reading an upload that is small enough to hold in memory."""

import asyncio

from starlette.requests import Request

from studybus_services.gateway.problems import Refused


async def whole_body(request: Request, most_bytes: int, too_large: str, seconds: float) -> bytes:
    content = bytearray()
    try:
        async with asyncio.timeout(seconds):
            async for piece in request.stream():
                content += piece
                if len(content) > most_bytes:
                    raise Refused(413, "too_large", too_large)
    except TimeoutError:
        raise Refused(408, "invalid_request", "The upload stalled. Send it again.") from None
    return bytes(content)
