"""Hands a file to the reader of its kind, which is imported only then."""

import re
from itertools import accumulate

from studybus.text.decoding import NotText, decode
from studybus_services.library.readers.formats import Kind, not_text
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Block, Reading, Unreadable

PLAIN = ("text", "markdown", "subtitles")

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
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
    return reading.model_copy(update={"blocks": [block for block in blocks if block.text.strip()], "figures": figures})


def _read_plain(source: Source, kind: Kind) -> Reading:
    from studybus_services.library.readers import subtitles, text

    source.check_text(source.path.stat().st_size)
    content = _COLOUR_CODE.sub("", decode(source.path.read_bytes()))
    if kind == "subtitles":
        return subtitles.read_subtitles(content)
    return text.read_markdown(content) if kind == "markdown" else text.read_text(content)


def _read_document(source: Source, kind: Kind) -> Reading:
    if kind == "pdf":
        from studybus_services.library.readers.pdf.document import read_pdf as read
    elif kind == "docx":
        from studybus_services.library.readers.word import read_word as read
    elif kind == "pptx":
        from studybus_services.library.readers.slides import read_slides as read
    elif kind == "epub":
        from studybus_services.library.readers.epub import read_epub as read
    elif kind == "picture":
        from studybus_services.library.readers.ocr import read_picture as read
    else:
        from studybus_services.library.readers.webpage import read_web_archive, read_webpage

        return (read_webpage if kind == "html" else read_web_archive)(source.path.read_bytes())
    return read(source)


def _printable(block: Block, *, is_exact: bool) -> Block:
    """Without characters that a database, a terminal or a search would trip over."""

    def clean(text: str) -> str:
        if text.isprintable():
            return text
        return _UNPRINTABLE.sub("", text if is_exact else _INVISIBLE.sub("", text))

    return block.model_copy(update={"text": clean(block.text), "headings": list(map(clean, block.headings))})
