"""Hands a file to the reader of its kind, which is imported only then."""

import re
from collections.abc import Callable
from importlib import import_module
from itertools import accumulate

from studybus.text.decoding import NotText, decode
from studybus_services.library.readers.blocks import listed
from studybus_services.library.readers.formats import Kind, not_text
from studybus_services.library.readers.inline import UNKNOWN
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Block, Reading, Unreadable

PLAIN = ("text", "markdown", "subtitles", "csv")
_READERS: dict[Kind, tuple[str, str]] = {
    "pdf": ("pdf.document", "read_pdf"),
    "docx": ("word", "read_word"),
    "pptx": ("slides", "read_slides"),
    "opendocument": ("opendocument", "read_opendocument"),
    "sheets": ("sheets", "read_sheets"),
    "rtf": ("rtf", "read_rtf"),
    "latex": ("latex", "read_latex"),
    "notebook": ("notebook", "read_notebook"),
    "epub": ("epub", "read_epub"),
    "picture": ("pictures", "read_picture"),
    "html": ("webpage", "read_webpage"),
    "mhtml": ("webpage", "read_web_archive"),
}

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile(r"[\u00ad\u200b\u2060\ufeff]")


def parse(source: Source, kind: Kind) -> Reading:
    try:
        reading = _read_plain(source, kind) if kind in PLAIN else _read_document(source, kind)
    except (Unreadable, MemoryError, ImportError):
        raise
    except NotText:
        raise not_text(source) from None
    except Exception as error:
        # The libraries raise errors of every kind at a broken file.
        raise source.damaged() from error
    source.check_text(sum(len(block.text) for block in reading.blocks))
    blocks = [_printable(block, is_exact=kind in ("text", "markdown")) for block in reading.blocks]
    if not any(character.isalnum() for block in blocks for character in block.text):
        advice = "Print the page to PDF, and add that." if kind == "html" else "Check that it is the right file."
        raise source.refusal(f"is empty: it holds no text. {advice}")
    places = [0, *accumulate(bool(block.text.strip()) for block in blocks)]
    figures = [
        figure.model_copy(update={"place": places[figure.place], "caption": _UNPRINTABLE.sub("", figure.caption)})
        for figure in reading.figures
    ]
    blocks, notices = [block for block in blocks if block.text.strip()], reading.notices + _unknown_characters(reading)
    return reading.model_copy(update={"blocks": blocks, "figures": figures, "notices": notices})


def _read_plain(source: Source, kind: Kind) -> Reading:
    from studybus_services.library.readers import sheets, subtitles, text

    source.check_text(source.path.stat().st_size)
    content = text.COLOUR_CODE.sub("", decode(source.path.read_bytes()))
    readers = {"subtitles": subtitles.read_subtitles, "markdown": text.read_markdown, "csv": sheets.read_csv}
    return readers.get(kind, text.read_text)(content)


def _read_document(source: Source, kind: Kind) -> Reading:
    module, name = _READERS[kind]
    read: Callable[[Source], Reading] = getattr(import_module(f"{__package__}.{module}"), name)
    return read(source)


def _unknown_characters(reading: Reading) -> list[str]:
    found = [block for block in reading.blocks if UNKNOWN in block.text]
    pages = [block.page for block in found if block.page]
    where = f" on {listed(reading.page_unit, pages)}" if pages else ""
    return [f"Some symbols or equations{where} could not be read, and are shown as {UNKNOWN}."] if found else []


def _printable(block: Block, *, is_exact: bool) -> Block:
    """Without characters that a database, a terminal or a search would trip over."""

    def clean(text: str) -> str:
        if text.isprintable():
            return text
        return _UNPRINTABLE.sub("", text if is_exact else _INVISIBLE.sub("", text))

    return block.model_copy(update={"text": clean(block.text), "headings": list(map(clean, block.headings))})
