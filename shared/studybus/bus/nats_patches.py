"""Two faults of nats-py for which it has no public hook, and the reason why its version is bound closely.

tests/bus/test_nats_patches.py fails once a patch stops working, or is no longer needed.
"""

import contextlib
from typing import Any

from nats.aio import client
from nats.aio.transport import TcpTransport


def bear_any_subject(connection: client.Client) -> None:
    """nats-py stops reading for good at a subject that is not UTF-8."""
    build = connection._build_message

    def build_any(sid: int, subject: bytes, reply: bytes, data: bytes, headers: dict[str, str] | None) -> Any:
        if not (subject.isascii() and reply.isascii()):
            subject, reply = (each.decode(errors="replace").encode() for each in (subject, reply))
        return build(sid, subject, reply, data, headers)

    connection._build_message = build_any  # type: ignore[method-assign]


class _DroppingTransport(TcpTransport):
    def write(self, payload: bytes) -> None:
        self.writelines([payload])

    def writelines(self, payload: list[bytes]) -> None:
        with contextlib.suppress(RuntimeError):
            super().writelines(payload)  # type: ignore[no-untyped-call]


def bear_lost_sockets() -> None:
    """asyncio drops a write to a socket that has just closed, and nats-py then reconnects. uvloop raises instead.

    That error would reach whoever was publishing, or end the task that reconnects.
    """
    vars(client)["TcpTransport"] = _DroppingTransport
