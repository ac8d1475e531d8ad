"""Keeping other sites' pages out: by DNS rebinding (Host), or by a plain cross-site call (Origin)."""

import re
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from studybus.web_address import WebAddress, ip_address, is_loopback
from studybus_services.gateway.problems import Refused

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d{1,5})?")


def check_host(headers: Headers, address: WebAddress) -> None:
    found = _HOST.fullmatch(headers.get("host", "").lower())
    name = (found[1] or found[2]) if found else ""
    if is_loopback(name) or name == urlsplit(address.url).hostname:
        return
    # A number cannot be rebound, and on a home network it is how a phone finds this machine.
    if ip_address(name) and not address.public_url and not is_loopback(address.host):
        return
    raise Refused(421, "foreign_host", "studybus is not served under that name. Set STUDYBUS_PUBLIC_URL to allow it.")


def check_origin(headers: Headers, address: WebAddress) -> None:
    host, origin = headers.get("host", "").lower(), headers.get("origin")
    own = [f"http://{host}", f"https://{host}"]
    if address.public_url:
        public = urlsplit(address.public_url.lower())
        own.append(f"{public.scheme}://{public.netloc}".removesuffix(":443" if public.scheme == "https" else ":80"))
    # Images and forms send no Origin with a GET, but browsers say where they come from.
    if origin not in (None, *own) or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        raise Refused(403, "foreign_origin", "Another site's page cannot use studybus.")
