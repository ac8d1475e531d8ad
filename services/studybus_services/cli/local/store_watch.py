"""After a write to a full disk, nats-server's store can hang or switch itself off. Only a new start mends that."""

import contextlib
import json
import os
import socket
import time
from pathlib import Path
from urllib.parse import urlsplit

from studybus import disk

_ASK_EVERY_SECONDS = 10
_ANSWER_SECONDS = 2
_LIST_STREAMS = "SUB store 1\r\nPUB $JS.API.STREAM.LIST store 0\r\n\r\n"


class StoreWatch:
    def __init__(self, home: Path, url: str) -> None:
        self._home = home
        self._url = url
        self._was_full = False
        self._asked = time.monotonic()
        self._silences = 0

    def keep_reserve(self) -> None:
        reserve = self._home / disk.RESERVE
        with contextlib.suppress(OSError):
            size = reserve.stat().st_size if reserve.exists() else 0
            if size and not disk.can_take(self._home):
                os.truncate(reserve, 0)
            elif size < disk.RESERVE_BYTES and disk.can_take(self._home, disk.RESERVE_BYTES):
                reserve.write_bytes(os.urandom(disk.RESERVE_BYTES))  # A disk that compresses would keep no zeros.

    def needs_restart(self) -> bool:
        has_room = disk.has_room(self._home)
        self._was_full |= not has_room
        if not disk.can_take(self._home):
            return False
        # The disk may also have been full for too short a time to be seen.
        if time.monotonic() - self._asked > (1 if self._silences else _ASK_EVERY_SECONDS):
            self._silences = self._silences + 1 if store_is_off(self._url) else 0
            self._asked = time.monotonic()
        needed = (self._was_full and has_room) or self._silences > 1
        if needed:
            self._was_full, self._silences = False, 0
        return needed


def store_is_off(url: str) -> bool:
    """The server answers, and its store does not. By a bare socket, as the supervisor has no event loop."""
    server, answered = urlsplit(url), False
    greeting = json.dumps({"verbose": False, "user": server.username, "pass": server.password})
    try:
        with socket.create_connection((server.hostname, server.port or 0), _ANSWER_SECONDS) as connection:
            connection.sendall(f"CONNECT {greeting}\r\nPING\r\n{_LIST_STREAMS}".encode())
            with connection.makefile("rb") as lines:
                for line in lines:
                    answered |= line.startswith(b"PONG")
                    if line.startswith(b"{"):
                        return "error" in json.loads(line)
    except TimeoutError:
        return answered
    except OSError:
        pass  # A server that is gone is started again anyway.
    return False
