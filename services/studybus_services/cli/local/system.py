"""All that starting, stopping and locking needs of the operating system. Nothing else here tells systems apart.

Windows has no signal that asks a process to stop, so there the asking is a file that the process looks for.
"""

import asyncio
import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from studybus.errors import Failed

HAS_SIGNALS = hasattr(signal, "SIGHUP")
# Forked services share the libraries' memory. On macOS the system's own libraries do not survive a fork.
processes: Any = multiprocessing.get_context("fork" if sys.platform == "linux" and hasattr(os, "fork") else "spawn")


def on_stop_signal(handler: Callable[[], object]) -> None:
    """For Ctrl-C, a closed terminal, and a request to stop."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_: handler())


def ask_to_stop(home: Path, pid: int) -> None:
    if HAS_SIGNALS:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGTERM)
    else:
        (home / f"stop-{pid}").touch()


def was_asked_to_stop(home: Path) -> bool:
    if HAS_SIGNALS or not (asking := home / f"stop-{os.getpid()}").exists():
        return False
    asking.unlink()
    return True


def forget_askings(home: Path) -> None:
    """One that a killed process never saw must not stop a later process of its number."""
    for asking in home.glob("stop-*"):
        asking.unlink(missing_ok=True)


def apart_from_terminal() -> dict[str, Any]:
    """Options for Popen, so that neither Ctrl-C nor closing the terminal reaches the child."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    else:  # noqa: RET505
        return {"start_new_session": True}


def open_in_browser(url: str) -> None:
    """From a process of its own: some browsers return only when they are closed."""
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    subprocess.Popen([sys.executable, "-P", "-m", "webbrowser", url], **quiet, **apart_from_terminal())


def leave_terminal() -> None:
    """For a child of `processes`. Where it cannot leave, Ctrl-C reaches it, and it drains as if asked to stop."""
    if sys.platform != "win32" and HAS_SIGNALS:
        os.setsid()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


@contextlib.contextmanager
def alone_in(home: Path) -> Iterator[None]:
    """Held until the process ends. Forked children do not keep it."""
    try:
        held = FileLock(home / "up.lock").acquire(blocking=False)
    except Timeout:
        raise Failed("studybus is already running in this home. `studybus status` shows it.") from None
    with held:
        yield


def new_event_loop() -> asyncio.AbstractEventLoop:
    if sys.platform != "win32" and HAS_SIGNALS:
        import uvloop

        return uvloop.new_event_loop()
    return asyncio.new_event_loop()


def allow_many_sockets() -> None:
    """Each model call in flight holds one, and some systems start a process with room for 256."""
    if sys.platform != "win32" and HAS_SIGNALS:
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 8192 if hard == resource.RLIM_INFINITY else min(8192, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
