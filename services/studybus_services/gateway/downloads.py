"""Headers under which a browser saves a file, and never runs it as our page."""

import re
from urllib.parse import quote

from starlette.responses import Response

_SANDBOX = "sandbox; default-src 'none'; frame-ancestors 'none'"


def saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; {_file_name(name)}", "Content-Security-Policy": _SANDBOX}


def shown_as_pdf(name: str) -> dict[str, str]:
    """Browsers' PDF viewers do not start in a sandbox. The type and `nosniff` keep the file from being a page."""
    policy = "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    return {"Content-Disposition": f"inline; {_file_name(name)}", "Content-Security-Policy": policy}


def download(content: bytes, name: str, media_type: str) -> Response:
    return Response(content, media_type=media_type, headers=saved_as(name))


def _file_name(name: str) -> str:
    name = name.rpartition("/")[2][-150:]
    return f"filename=\"{re.sub(r'[^A-Za-z0-9._ -]', '_', name)}\"; filename*=UTF-8''{quote(name, safe='')}"
