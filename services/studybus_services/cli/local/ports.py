"""Loopback ports."""

import secrets
import socket

# Below the range that the system gives to outgoing connections, which could take a port during a restart.
_RANGE = range(15_000, 32_000)


def is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def free_port() -> int:
    while not is_free(port := secrets.choice(_RANGE)):
        pass
    return port
