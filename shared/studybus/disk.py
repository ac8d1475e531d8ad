"""Telling a full disk from other failures. nats-server may give no sign of one, and only stop answering."""

import contextlib
import errno
import re
import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from studybus.errors import DiskFull

LEAST_FREE_BYTES = 2 * 2**20
"""With less than this a disk counts as full: the next few writes would fail."""
RESERVE, RESERVE_BYTES = "reserve", 4 * 2**20
"""A file in the home that `up` empties when the disk fills, so that work in hand can end and the cause be told."""
_POSTGRESQL_DISK_FULL = "53100"
_NATS_SAYS_FULL = re.compile("no space left|disk quota")
_watched: list[Path] = []


def watch(home: Path | None) -> None:
    """Names the folder that holds this process's bus store or databases, if they are on this machine."""
    _watched[:] = [home] if home else []


def has_room(folder: Path, size: int = 0) -> bool:
    """What the reserve has lent is not room."""
    with contextlib.suppress(OSError):
        size += RESERVE_BYTES - (folder / RESERVE).stat().st_size
    return can_take(folder, size)


def can_take(folder: Path, size: int = 0) -> bool:
    try:
        return shutil.disk_usage(folder).free >= LEAST_FREE_BYTES + size
    except OSError:
        return True


def is_full(size: int = 0) -> bool:
    """Whether the watched folder has no room for `size` more bytes."""
    return not all(has_room(folder, size) for folder in _watched)


def need_room(size: int = 0) -> None:
    if is_full(size):
        raise DiskFull


@contextlib.contextmanager
def named_if_full() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if was_full(error) and not isinstance(error, DiskFull):
            raise DiskFull from error
        raise


def was_full(error: BaseException | None) -> bool:
    """Whether a file, SQLite, PostgreSQL or NATS said so, in this error or in one that caused it."""
    while error is not None:
        report = error.args[0] if error.args else None
        if (
            getattr(error, "code", None) == DiskFull.code
            or (isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT))
            or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            or (isinstance(report, dict) and report.get("C") == _POSTGRESQL_DISK_FULL)
            or _NATS_SAYS_FULL.search(str(getattr(error, "description", "")))
        ):
            return True
        error = error.__cause__
    return False
