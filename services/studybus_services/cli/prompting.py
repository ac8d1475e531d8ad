"""Talking with a learner at the terminal, while the connection to the bus stays alive."""

import asyncio
import os
import sys
import threading
from concurrent.futures import Future

import click

from studybus_services.cli.formulas import readable
from studybus_services.cli.invocation import printable


def say(text: str = "", *, colour: str | None = None, bold: bool = False) -> None:
    click.secho(printable(readable(text)), fg=colour, bold=bold or None)


async def read_line(prompt: str) -> str | None:
    """None once the input has ended."""
    click.echo(printable(prompt), nl=False)
    line = Future[bytes]()
    line.set_running_or_notify_cancel()
    # A daemon thread that holds no lock of sys.stdin's, so that Ctrl-C can end the process while it waits.
    threading.Thread(target=lambda: line.set_result(_next_line()), daemon=True).start()
    typed = await asyncio.wrap_future(line)
    if not typed:
        click.echo()
        return None
    return typed.decode(sys.stdin.encoding, "replace").strip()


def _next_line() -> bytes:
    line = b""
    try:
        while not line.endswith(b"\n") and (byte := os.read(sys.stdin.fileno(), 1)):
            line += byte
    except OSError:
        return b""
    return line
