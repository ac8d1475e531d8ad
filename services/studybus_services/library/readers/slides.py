"""PPTX. A slide is a page, and its title the section."""

from collections.abc import Iterator
from typing import Any

from pptx.package import Package

from studybus_services.library.readers.archive import Element, attribute, local_name
from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.ocr import Ocr, listed
from studybus_services.library.readers.office import chart_rows, diagram_text, paragraph_text
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_LITTLE_TEXT = 40
_LARGE_PICTURE = 0.1


def read_slides(source: Source) -> Reading:
    # Opened as a package, since `Presentation` refuses slide shows and templates.
    deck: Any = Package.open(str(source.path)).presentation_part.presentation
    source.check_pages(len(deck.slides))
    large = _LARGE_PICTURE * (deck.slide_width or 0) * (deck.slide_height or 0)
    blocks, ocr, read, unread, illustrated = Blocks(), Ocr(source), list[int](), list[int](), list[int]()
    for number, slide in enumerate(deck.slides, 1):
        blocks.page = number
        length = _read_slide(slide, blocks)
        for picture, description in _pictures(slide, 0):
            blocks.figure(picture, description)
        pictures = [picture for picture, _ in _pictures(slide, large)]
        if pictures and length < _LITTLE_TEXT:
            paragraphs = [text for picture in pictures for text in ocr.read(picture)]
            (read if paragraphs else unread).append(number)
            for text in paragraphs:
                blocks.add(text)
        elif pictures:
            illustrated.append(number)
        if slide.has_notes_slide:
            for shape in _shapes(slide.notes_slide.element):
                blocks.add("\n".join(_lines(shape)))
    if unread and not blocks.found:
        raise ocr.refusal()
    notices = ocr.notices("slide", read=read, unread=unread)
    if illustrated:
        notices.append(f"Any text inside the pictures on {listed('slide', illustrated)} was not read.")
    return blocks.reading("pptx", notices, pages=len(deck.slides), page_unit="slide", unread_pages=unread)


def _read_slide(slide: Any, blocks: Blocks) -> int:
    """Returns the length of the text under the title."""
    shapes = list(_shapes(slide.element))
    title = next((shape for shape in shapes if _role(shape) in _TITLES), None)
    blocks.leave(1)
    if title is not None:
        blocks.heading(1, " ".join(_lines(title)))
    first = len(blocks.found)
    for shape in shapes:
        if local_name(shape) == "graphicFrame":
            _read_frame(shape, slide.part, blocks)
        elif shape is not title:
            lines = _lines(shape)
            # Without a mark, the points would read as one sentence.
            blocks.add("\n".join(f"- {line}" for line in lines) if len(lines) > 1 else "".join(lines))
    return sum(len(block.text) for block in blocks.found[first:])


def _read_frame(frame: Element, part: Any, blocks: Blocks) -> None:
    rows: list[list[str]] = []
    for row in frame.iter("{*}tr"):
        above = dict(enumerate(rows[-1])) if rows else {}
        cells = enumerate(row.iterchildren("{*}tc"))
        rows.append([above.get(at, "") if cell.get("vMerge") == "1" else " ".join(_lines(cell)) for at, cell in cells])
    blocks.table(rows)
    for diagram in frame.iter("{*}relIds"):
        if data := _linked(part, attribute(diagram, "dm")):
            blocks.add("\n".join(f"- {label}" for label in diagram_text(data)))
    for chart in frame.iter("{*}chart"):
        if data := _linked(part, attribute(chart, "id")):
            title, rows = chart_rows(data)
            blocks.add(title)
            blocks.table(rows)


def _shapes(parent: Element) -> Iterator[Element]:
    """Also those in groups and those that hold an equation, which python-pptx does not list."""
    for child in parent:
        if local_name(child) in ("sp", "graphicFrame"):
            if _role(child) not in _FURNITURE:
                yield child
        elif local_name(child) != "Fallback":
            yield from _shapes(child)


def _role(shape: Element) -> str | None:
    return attribute(shape.find("*/{*}nvPr/{*}ph"), "type")


def _lines(shape: Element) -> list[str]:
    return [text for paragraph in shape.iter("{*}p") if (text := " ".join(paragraph_text(paragraph).split()))]


def _pictures(slide: Any, least_area: float) -> list[tuple[bytes, str]]:
    """Each with its description."""
    found = []
    for picture in slide.element.iter("{*}pic"):
        # A picture in a placeholder has no size of its own.
        size = picture.find("{*}spPr/{*}xfrm/{*}ext")
        if size is None or int(size.get("cx", 0)) * int(size.get("cy", 0)) >= least_area:
            data = _linked(slide.part, attribute(picture.find(".//{*}blip"), "embed"))
            found.append((data, attribute(picture.find(".//{*}cNvPr"), "descr") or ""))
    return found


def _linked(part: Any, link: str | None) -> bytes:
    return part.related_part(link).blob if link in part.rels and not part.rels[link].is_external else b""
