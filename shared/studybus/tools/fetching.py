"""One bounded JSON request to an outside service."""

import asyncio
import json
from typing import Any

from studybus.errors import Failed

_SECONDS = 20
_MOST_BYTES = 2 * 2**20


async def fetch_json(service: str, method: str, url: str, **options: Any) -> tuple[int, dict[str, Any]]:
    """The status and the body, which is empty for an error page. Raises Failed where no usable reply comes."""
    import httpx2

    body = bytearray()
    try:
        # Making a client reads the certificate store, which takes too long for the event loop.
        client = await asyncio.to_thread(httpx2.AsyncClient, timeout=None)
        async with asyncio.timeout(_SECONDS), client, client.stream(method, url, **options) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > _MOST_BYTES:
                    raise Failed(f"{service} sent a reply that is too large.")
    except TimeoutError:
        raise Failed(f"{service} did not answer within {_SECONDS} seconds.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        raise Failed(f"{service} cannot be reached ({type(error).__name__}).") from None
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        parsed = None
    if response.status_code == 200 and not isinstance(parsed, dict):
        raise Failed(f"{service} sent a reply that cannot be read.")
    return response.status_code, parsed if isinstance(parsed, dict) else {}
