"""Runs the pandoc that its Python package brings, with no access to other files or the network."""

import subprocess
from importlib.util import find_spec
from pathlib import Path

from studybus_services.library.readers.source import Source

_OUT_OF_MEMORY = 251


class NotConverted(Exception):
    """Holds pandoc's message."""


def convert(source: Source, data: bytes, *options: str) -> tuple[str, str]:
    """Its output and its log."""
    package = find_spec("pypandoc")
    if package is None or package.origin is None:
        raise ImportError("pypandoc-binary is not installed")
    program = Path(package.origin).parent / "files" / "pandoc"
    memory = ("+RTS", f"-M{max(source.limits.read_memory_mb, 64)}m", "-RTS")
    done = subprocess.run([program, *memory, "--sandbox", "--wrap=none", *options], input=data, capture_output=True)
    log = done.stderr.decode(errors="replace")
    if done.returncode == _OUT_OF_MEMORY:
        raise MemoryError
    if done.returncode:
        raise NotConverted(log)
    return done.stdout.decode(errors="replace"), log
