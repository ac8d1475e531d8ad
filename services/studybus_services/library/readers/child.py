"""The parsing process. It takes a job on its input and writes the result on its output."""

import gc
import os
import sys
import threading
from pathlib import Path
from typing import Any

from studybus.contracts.records import Record
from studybus_services.library.readers.formats import Kind
from studybus_services.library.readers.limits import ReaderSettings
from studybus_services.library.readers.parsing import parse
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading, Unreadable


class Job(Record):
    path: str
    name: str
    kind: Kind
    limits: dict[str, Any]


class Result(Record):
    reading: Reading | None = None
    refusal: str = ""


def main() -> None:
    job = Job.model_validate_json(sys.stdin.buffer.readline())
    threading.Thread(target=end_with_parent, daemon=True).start()
    # Old web pages nest their unclosed tags hundreds deep.
    sys.setrecursionlimit(10_000)
    # A long book makes a million small objects, all of them kept.
    gc.set_threshold(100_000)
    source = Source(Path(job.path), job.name, ReaderSettings.model_validate(job.limits))
    try:
        result = Result(reading=parse(source, job.kind))
    except Unreadable as error:
        result = Result(refusal=error.message)
    except MemoryError:
        result = Result(refusal=source.out_of_memory().message)
    sys.stdout.buffer.write(result.model_dump_json().encode())
    sys.stdout.buffer.flush()
    os._exit(0)


def end_with_parent() -> None:
    """The parent holds the input open, so its end means that nobody is left to enforce the limits."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    main()
