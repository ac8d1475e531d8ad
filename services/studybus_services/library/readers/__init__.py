"""Reading a learner's file into blocks of text. The libraries for each format load only where it is parsed."""

import asyncio
from pathlib import Path

from studybus.settings import Settings
from studybus_services.library.readers.formats import KINDS, is_photo, recognise, suffix_of
from studybus_services.library.readers.limits import ReaderSettings
from studybus_services.library.readers.parsing import PLAIN, parse
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading

__all__ = ["ReaderSettings", "is_supported", "read_file"]

_SMALL_TEXT = 256 * 1024
"""Up to here, parsing plain text is quicker than starting a process."""


def is_supported(name: str) -> bool:
    """Whether a file of this name is worth taking from a folder. `read_file` also tries others, such as pictures."""
    return suffix_of(name) in KINDS or is_photo(name)


async def read_file(path: Path, name: str, settings: Settings) -> Reading:
    """What the file at `path`, which the learner calls `name`, says. Raises Unreadable."""
    source = Source(path, name, settings.group(ReaderSettings))
    size = await asyncio.to_thread(source.check_size)
    kind = await asyncio.to_thread(recognise, source)
    if kind in PLAIN and size <= _SMALL_TEXT:
        return await asyncio.to_thread(parse, source, kind)

    from studybus_services.library.readers.isolation import parse_apart

    return await parse_apart(source, kind)
