"""PPTX. A slide is a page, and its title the section."""

import re
from collections.abc import Iterator
from typing import Any

from pptx.package import Package

from studybus_services.library.readers.archive import Element, attribute, local_name
from studybus_services.library.readers.blocks import Blocks, fenced
from studybus_services.library.readers.equations import UNREAD_EQUATION, write_office_equations
from studybus_services.library.readers.inline import MONOSPACED
from studybus_services.library.readers.numbering import count_on, numeral
from studybus_services.library.readers.office import runs_of, write_chart, write_diagram
from studybus_services.library.readers.pictures import SlidePictures
from studybus_services.library.readers.source import Source
from studybus_services.library.readers.tables import Cell, spread
from studybus_services.library.reading import Reading

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_LARGE_PICTURE = 0.1
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_ENDINGS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def read_slides(source: Source) -> Reading:
    # Opened as a package, since `Presentation` refuses slide shows and templates.
    deck: Any = Package.open(str(source.path)).presentation_part.presentation
    source.check_pages(len(deck.slides))
    large = _LARGE_PICTURE * (deck.slide_width or 0) * (deck.slide_height or 0)
    blocks = Blocks()
    pictures = SlidePictures(source, blocks)
    for number, slide in enumerate(deck.slides, 1):
        blocks.page = number
        write_office_equations(slide.element, source)
        _read_slide(slide, blocks)
        found = list(_pictures(slide))
        for picture, description, _ in found:
            blocks.figure(picture, description)
        pictures.add(number, [picture for picture, _, area in found if area is None or area >= large])
        if slide.has_notes_slide:
            write_office_equations(slide.notes_slide.element, source)
            for shape in _shapes(slide.notes_slide.element):
                blocks.add("\n".join(_lines(shape, blocks)))
    return pictures.reading("pptx", len(deck.slides))


def _read_slide(slide: Any, blocks: Blocks) -> None:
    shapes = list(_shapes(slide.element))
    title = next((shape for shape in shapes if _role(shape) in _TITLES), None)
    blocks.leave(1)
    if title is not None:
        blocks.heading(1, " ".join(_lines(title, blocks)))
    for shape in shapes:
        if local_name(shape) == "graphicFrame":
            _read_frame(shape, slide.part, blocks)
        elif _is_code(shape) and shape is not title:
            blocks.add(fenced("\n".join(blocks.text_of(runs_of(paragraph)) for paragraph in shape.iter("{*}p"))))
        elif shape is not title:
            blocks.add("\n".join(_points(shape, blocks)))


def _points(shape: Element, blocks: Blocks) -> Iterator[str]:
    written = [(paragraph, text) for paragraph in shape.iter("{*}p") if (text := _line(paragraph, blocks))]
    counts: dict[int, int] = {}
    for paragraph, text in written:
        depth = min(int(attribute(paragraph.find("{*}pPr"), "lvl") or 0), 8)
        numbering = paragraph.find("{*}pPr/{*}buAutoNum")
        count = count_on(counts, depth, int(attribute(numbering, "startAt") or 1))
        if numbering is None:
            del counts[depth]
            # Without a mark, the points would read as one sentence.
            yield f"{'  ' * depth}- {text}" if len(written) > 1 else text
        else:
            style, ending = re.findall(r"(\w+?)(Paren\w+|Plain|Period|$)", numbering.get("type") or "arabic")[0]
            label = _ENDINGS.get(ending, "{}.").format(numeral(count, _NUMERALS.get(style, "1")))
            yield f"{'  ' * depth}{label} {text}"


def _read_frame(frame: Element, part: Any, blocks: Blocks) -> None:
    rows = [
        [
            Cell(" ".join(_lines(cell, blocks)), int(cell.get("gridSpan", 1)), int(cell.get("rowSpan", 1)))
            for cell in row.iterchildren("{*}tc")
            if not {cell.get("hMerge"), cell.get("vMerge")} & {"1", "true"}
        ]
        for row in frame.iter("{*}tr")
    ]
    blocks.table(spread(rows))
    for diagram in frame.iter("{*}relIds"):
        if data := _linked(part, attribute(diagram, "dm")):
            write_diagram(data, blocks)
    for chart in frame.iter("{*}chart"):
        if data := _linked(part, attribute(chart, "id")):
            write_chart(data, blocks)
    if any(embedded.get("progId", "").startswith("Equation") for embedded in frame.iter("{*}oleObj")):
        blocks.add(UNREAD_EQUATION)


def _shapes(parent: Element, kinds: tuple[str, ...] = ("sp", "graphicFrame")) -> Iterator[Element]:
    """Also those in groups and those that hold an equation, which python-pptx does not list."""
    for child in parent:
        if local_name(child) in kinds:
            if _role(child) not in _FURNITURE:
                yield child
        elif local_name(child) != "Fallback":
            yield from _shapes(child, kinds)


def _role(shape: Element) -> str | None:
    return attribute(shape.find("*/{*}nvPr/{*}ph"), "type")


def _is_code(shape: Element) -> bool:
    runs = (run for run in shape.iter("{*}r") if (run.findtext("{*}t") or "").strip())
    fonts = [attribute(run.find("{*}rPr/{*}latin"), "typeface") or "" for run in runs]
    return bool(fonts) and all(map(MONOSPACED.search, fonts))


def _line(paragraph: Element, blocks: Blocks) -> str:
    return " ".join(blocks.text_of(runs_of(paragraph)).split())


def _lines(shape: Element, blocks: Blocks) -> list[str]:
    return [text for paragraph in shape.iter("{*}p") if (text := _line(paragraph, blocks))]


def _pictures(slide: Any) -> Iterator[tuple[bytes, str, int | None]]:
    """Each with its description and its area. A picture in a placeholder has no size of its own."""
    for picture in _shapes(slide.element, ("pic",)):
        size = picture.find("{*}spPr/{*}xfrm/{*}ext")
        area = None if size is None else int(size.get("cx", 0)) * int(size.get("cy", 0))
        data = _linked(slide.part, attribute(picture.find(".//{*}blip"), "embed"))
        yield data, attribute(picture.find(".//{*}cNvPr"), "descr") or "", area


def _linked(part: Any, link: str | None) -> bytes:
    return part.related_part(link).blob if link in part.rels and not part.rels[link].is_external else b""
