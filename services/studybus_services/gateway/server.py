"""uvicorn as a guest: the process keeps its event loop, its signals and its logging."""

import asyncio
import contextlib
import logging
import math
import socket
from collections.abc import Generator

import uvicorn
from starlette.types import ASGIApp

from studybus.errors import Misconfigured
from studybus.web_address import WebAddress

log = logging.getLogger(__name__)
_IDLE_SECONDS = 75  # Longer than proxies keep an idle connection, so that they never send on one that is closing.


class WebServer(uvicorn.Server):
    def __init__(self, app: ASGIApp, address: WebAddress) -> None:
        quiet = {"log_config": None, "access_log": False, "server_header": False}
        plain = {"lifespan": "off", "ws": "none", "proxy_headers": False}
        super().__init__(uvicorn.Config(app, timeout_keep_alive=_IDLE_SECONDS, **quiet, **plain))  # type: ignore[arg-type]
        self._address = address

    @contextlib.contextmanager
    def capture_signals(self) -> Generator[None, None, None]:
        yield

    async def open(self) -> int:
        """Returns the port, once it listens."""
        host, port = self._address.host, self._address.port
        try:
            listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            remedy = "Set STUDYBUS_HOST or STUDYBUS_PORT to another."
            raise Misconfigured(f"The web page cannot be served on {host}:{port}: {error.strerror}. {remedy}") from None
        # Connections inherit this. Without it, a reply's body waits for the headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = int(listener.getsockname()[1])
        self._serving = asyncio.create_task(self.serve([listener]))
        while not self.started:
            if (await asyncio.wait([self._serving], timeout=0.01))[0]:
                self._serving.result()
        log.info("Listening on %s, port %d", host, port)
        return port

    async def close(self, seconds: float) -> None:
        self.config.timeout_graceful_shutdown = math.ceil(seconds)
        self.should_exit = True
        await self._serving
