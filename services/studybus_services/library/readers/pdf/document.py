"""Opens a PDF, and reads each page from its text or, failing that, from its picture."""

import io
import re
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium

from studybus_services.library.readers.ocr import Ocr, listed
from studybus_services.library.readers.pdf.flow import Part, body_size, flow
from studybus_services.library.readers.pdf.headings import Bookmark, in_sections
from studybus_services.library.readers.pdf.lines import Line, PageText
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading

_NO_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LITTLE_TEXT = 100
"""A scanner's stamp, a title or a caption is shorter."""
_FULL_PAGE = 1500
_LARGE_PICTURE = 0.2
_OUTLINED_LETTERS = 200
_DOTS_PER_INCH = 250
_MOST_DOTS = 4000


def read_pdf(source: Source) -> Reading:
    with closing(_open(source)) as document:
        count = len(document)
        source.check_pages(count)
        pages: dict[int, list[Line]] = {}
        scans, illustrated, damaged = [], [], []
        for number in range(1, count + 1):
            try:
                with closing(document[number - 1]) as page:
                    pages[number], is_scan, has_picture = _read_page(page)
            except pypdfium2.PdfiumError:
                damaged.append(number)
                continue
            if is_scan:
                scans.append(number)
            elif has_picture:
                illustrated.append(number)
        ocr = Ocr(source)
        recognised = {number: ocr.read(_picture(document, number)) for number in scans if ocr.is_ready}
        recognised = {number: paragraphs for number, paragraphs in recognised.items() if paragraphs}
        outline = _outline(document)
    unread = [number for number in scans if number not in recognised]
    body = body_size(pages)
    parts = flow(pages, body)
    for number, paragraphs in recognised.items():
        known = " ".join(line.text for line in pages[number])
        parts += [Part(text, number) for text in paragraphs if text not in known]
    # Stamps and page numbers, the same on every page of a scan, are not its text.
    is_all_scanned = unread and {part.page for part in parts} <= set(unread)
    if is_all_scanned and len({re.sub(r"\d", "", part.text) for part in parts}) < 2:
        raise ocr.refusal()
    if damaged and not parts:
        raise source.damaged()
    notices = ocr.notices("page", read=list(recognised), unread=unread)
    if damaged:
        notices.append(f"Damage to the file left {listed('page', damaged)} unread.")
    if illustrated:
        notices.append(f"Any text inside the pictures on {listed('page', illustrated)} was not read.")
    blocks = in_sections(parts, outline, body).found
    return Reading(format="pdf", blocks=blocks, pages=count, unread_pages=sorted(unread + damaged), notices=notices)


def _open(source: Source) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(source.path)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pdfium.FPDF_ERR_PASSWORD:
            raise source.locked() from None
        if error.err_code == pdfium.FPDF_ERR_SECURITY:
            raise source.copy_protected() from None
        raise source.damaged() from None


def _read_page(page: pypdfium2.PdfPage) -> tuple[list[Line], bool, bool]:
    """Its lines, whether it has to be read as a picture, and whether it has a large picture beside its text."""
    with closing(page.get_textpage()) as text_page:
        content = PageText(text_page)
        length = len("".join(content.text.split()))
        if len(_NO_CHARACTER.findall(content.text)) > 0.4 * length:
            # The fonts do not say which letters they draw.
            return [], True, False
        lines = content.lines()
    if length >= _FULL_PAGE:
        return lines, False, False
    covered, shapes = _artwork(page)
    if not length:
        return lines, covered > 0 or shapes > _OUTLINED_LETTERS, False
    return lines, length < _LITTLE_TEXT and covered > 2 * _LARGE_PICTURE, covered > _LARGE_PICTURE


def _artwork(page: pypdfium2.PdfPage) -> tuple[float, int]:
    """The share of the page that pictures cover, and the number of strokes drawn on it."""
    area, strokes = 0.0, 0
    for item in page.get_objects(filter=(pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_PATH)):
        if item.type == pdfium.FPDF_PAGEOBJ_PATH:
            strokes += pdfium.FPDFPath_CountSegments(item.raw)
        else:
            left, bottom, right, top = item.get_bounds()
            area += (right - left) * (top - bottom)
    width, height = page.get_size()
    return area / max(width * height, 1), strokes


def _picture(document: pypdfium2.PdfDocument, number: int) -> bytes:
    with closing(document[number - 1]) as page:
        scale = min(_DOTS_PER_INCH / 72, _MOST_DOTS / max(*page.get_size(), 1))
        picture = io.BytesIO()
        page.render(scale=scale, grayscale=True).to_pil().save(picture, "PPM")
    return picture.getvalue()


def _outline(document: pypdfium2.PdfDocument) -> list[Bookmark]:
    marks = []
    for entry in document.get_toc():
        target, title = entry.get_dest(), " ".join(entry.get_title().split())[:200]
        if target and title and (index := target.get_index()) is not None:
            marks.append(Bookmark(entry.level + 1, title, index + 1))
    return marks
