"""The model that was chosen on the page or with `studybus setup`: a few settings, in a file of the home."""

import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from studybus.errors import Failed, Misconfigured

FILE = "model.json"
Version = tuple[int, int] | None


def version(home: Path) -> Version:
    """Differs after each save, and is None while nothing is saved."""
    try:
        found = os.stat(f"{home}/{FILE}")  # Every hop asks, and pathlib would take longer than the system call.
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns


def read(home: Path) -> dict[str, str]:
    try:
        return TypeAdapter(dict[str, str]).validate_json((home / FILE).read_bytes())
    except (OSError, ValidationError):  # Not chained: the cause would quote the key.
        raise Misconfigured(f"{home / FILE} cannot be read. Delete it, and choose the model again.") from None


def write(home: Path, values: Mapping[str, str]) -> None:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, fresh = tempfile.mkstemp(dir=home, prefix=FILE)  # Its owner alone can read it.
        try:
            with os.fdopen(descriptor, "w") as file:
                json.dump(values, file)
                file.flush()
                os.fsync(descriptor)
            Path(fresh).replace(home / FILE)
        finally:
            Path(fresh).unlink(missing_ok=True)
    except OSError as error:
        raise Failed(f"The choice could not be saved in {home}: {error.strerror}.") from None
