"""Reading a learner's file into blocks of text."""

import asyncio
from pathlib import Path

from studybus.settings import Settings
from studybus.text.decoding import decode
from studybus_services.library.readers.limits import ReaderSettings
from studybus_services.library.reading import Reading, Unreadable

__all__ = ["ReaderSettings", "is_supported", "read_file"]


def is_supported(name: str) -> bool:
    return Path(name).suffix.lower() in (".md", ".markdown", ".txt")


async def read_file(path: Path, name: str, settings: Settings) -> Reading:
    """What the file at `path`, which the learner calls `name`, says. Raises Unreadable."""
    from studybus_services.library.readers.text import read_markdown, read_text

    try:
        text = decode(await asyncio.to_thread(path.read_bytes))
    except ValueError:
        raise Unreadable(f"{name} is not text. Save it as PDF, DOCX or text and add that.") from None
    reading = await asyncio.to_thread(read_text if name.lower().endswith(".txt") else read_markdown, text)
    if not reading.blocks:
        raise Unreadable(f"{name} holds no text. Check that it is the right file.")
    return reading
