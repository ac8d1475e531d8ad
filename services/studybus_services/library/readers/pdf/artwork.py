"""What a page draws besides text, and which of it is a figure."""

import ctypes
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium
from PIL.Image import Image

from studybus_services.library.readers.figures import CAPTION
from studybus_services.library.readers.pdf.lines import Box, Line

_MOST_OBJECTS = 20_000
_DEEPEST = 4
_THIN = 2.5
_LEAST_FIGURE, _WHOLE_PAGE = 0.02, 0.8
_TOUCHING = 9
_SCALE, _MOST_DOTS = 2, 2400


@dataclass
class Artwork:
    area: float
    """Of the page."""
    pictures: list[tuple[Box, int]] = field(default_factory=list)
    """Each with the length of its data, which tells one that recurs."""
    shapes: list[Box] = field(default_factory=list)
    strokes: int = 0

    @property
    def covered(self) -> float:
        return sum(box.area for box, _ in self.pictures) / self.area

    @property
    def rules(self) -> list[Box]:
        return [box for box in self.shapes if box.bottom - box.top < _THIN < box.right - box.left]


def artwork_of(page: pypdfium2.PdfPage) -> Artwork:
    width, height = page.get_size()
    artwork = Artwork(max(width * height, 1))
    count = min(pdfium.FPDFPage_CountObjects(page.raw), _MOST_OBJECTS)
    _collect([pdfium.FPDFPage_GetObject(page.raw, at) for at in range(count)], [], artwork)
    return artwork


def _collect(objects: list[Any], matrices: list[pypdfium2.PdfMatrix], artwork: Artwork) -> None:
    edges = [ctypes.c_float() for _ in range(4)]
    for drawn in objects:
        kind = pdfium.FPDFPageObj_GetType(drawn)
        if kind == pdfium.FPDF_PAGEOBJ_FORM and len(matrices) < _DEEPEST:
            pdfium.FPDFPageObj_GetMatrix(drawn, matrix := pdfium.FS_MATRIX())
            count = min(pdfium.FPDFFormObj_CountObjects(drawn), _MOST_OBJECTS)
            inner = [pdfium.FPDFFormObj_GetObject(drawn, at) for at in range(count)]
            _collect(inner, [pypdfium2.PdfMatrix.from_raw(matrix), *matrices], artwork)
        elif kind != pdfium.FPDF_PAGEOBJ_TEXT and pdfium.FPDFPageObj_GetBounds(drawn, *edges):
            left, bottom, right, top = (edge.value for edge in edges)
            for placing in matrices:
                left, bottom, right, top = placing.on_rect(left, bottom, right, top)
            box = Box(left, -top, right, -bottom)
            if kind == pdfium.FPDF_PAGEOBJ_IMAGE and top - bottom > _THIN:
                artwork.pictures.append((box, pdfium.FPDFImageObj_GetImageDataRaw(drawn, None, 0)))
            else:
                artwork.shapes.append(box)
                artwork.strokes += max(pdfium.FPDFPath_CountSegments(drawn), 0)


def figures_on(artwork: Artwork, lines: list[Line], recurring: set[tuple[Box, int]]) -> list[tuple[Box, str]]:
    """Pictures, and drawings that have a caption, each with the first line of its caption."""
    largest = _WHOLE_PAGE * artwork.area
    pictures = [picture[0] for picture in artwork.pictures if picture not in recurring and picture[0].area < largest]
    captions = [line for line in lines if CAPTION.match(line.text) and not line.sideways]
    if not captions and not pictures:
        return []
    prose = [line for line in lines if len(line.words) > 8]
    shapes = [box for box in artwork.shapes if box.area < largest] if captions else []
    # A frame or a tint around text is no drawing, nor is a rule across the page.
    shapes = [
        box
        for box in shapes
        if sum(_holds(box, line) for line in prose) < 3 and box.right - box.left < 200 * (box.bottom - box.top)
    ]
    found: dict[int | Box, tuple[Box, str]] = {}
    for box in _clusters(pictures + shapes):
        gaps = {at: gap for at, line in enumerate(captions) if (gap := _gap(box, line)) is not None}
        if gaps and box.area > _LEAST_FIGURE / 4 * artwork.area:
            at = min(gaps, key=gaps.__getitem__)
            found[at] = found[at][0].around(box) if at in found else box, captions[at].text
        elif any(_holds(box, line) for line in prose):
            continue
        elif box.area > _LEAST_FIGURE * artwork.area and any(box.is_near(picture, 0) for picture in pictures):
            found[box] = box, ""
    labels = [line for line in lines if len(line.words) <= 8 and line not in captions and not line.sideways]
    figures = [(_with_labels(box, labels), caption) for box, caption in found.values()]
    return sorted(figures, key=lambda figure: figure[0].top)


def pictures_of(page: pypdfium2.PdfPage, boxes: list[Box]) -> list[Image]:
    """As the page shows them, with any labels and arrows."""
    bitmap = page.render(scale=min(_SCALE, _MOST_DOTS / max(*page.get_size(), 1)))
    whole, places, pictures = bitmap.to_pil(), bitmap.get_posconv(page), []
    for box in boxes:
        corners = places.to_bitmap(box.left - 4, 4 - box.top), places.to_bitmap(box.right + 4, -4 - box.bottom)
        (left, right), (top, bottom) = (
            sorted(min(max(corner[at], 0), whole.size[at]) for corner in corners) for at in (0, 1)
        )
        pictures.append(whole.crop((left, top, right, bottom)))
    return pictures


def _clusters(boxes: list[Box]) -> list[Box]:
    clusters: list[Box] = []
    for box in boxes:
        while near := [other for other in clusters if box.is_near(other, _TOUCHING)]:
            for other in near:
                clusters.remove(other)
                box = box.around(other)
        clusters.append(box)
    return clusters


def _holds(box: Box, line: Line) -> bool:
    return box.top < line.baseline < box.bottom and box.left < line.left and line.right < box.right


def _gap(box: Box, caption: Line) -> float | None:
    """To a caption under it or, less likely, over it."""
    if caption.left > box.right + 8 * caption.size or caption.right < box.left - 8 * caption.size:
        return None
    under, over = (caption.baseline - box.bottom) / caption.size, (box.top - caption.baseline) / caption.size
    aside = max(caption.left - box.right, box.left - caption.right, 0) / caption.size
    return under + aside if -3 < under < 7 else 7 + over + aside if 0 < over < 4 else None


def _with_labels(box: Box, labels: list[Line]) -> Box:
    for _ in range(2):
        near = box
        for line in labels:
            label = Box(line.left, line.baseline - line.size, line.right, line.baseline + 0.2 * line.size)
            near = near.around(label) if box.is_near(label, 0.9 * line.size) else near
        box = near
    return box
