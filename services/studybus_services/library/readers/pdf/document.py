"""Opens a PDF, and reads each page from its text or, failing that, from its picture."""

import re
from collections import Counter
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium
from PIL.Image import Image

from studybus_services.library.readers.blocks import STRUCK_OUT, Blocks, listed
from studybus_services.library.readers.ocr import Ocr
from studybus_services.library.readers.pdf.artwork import Artwork, artwork_of, figures_on, pictures_of
from studybus_services.library.readers.pdf.flow import Part, body_size, flow
from studybus_services.library.readers.pdf.glyphs import NO_CHARACTER, is_garbled
from studybus_services.library.readers.pdf.headings import Bookmark, in_sections
from studybus_services.library.readers.pdf.lines import Box, Line
from studybus_services.library.readers.pdf.notes import fill_in, marks_on
from studybus_services.library.readers.pdf.pieces import PageText
from studybus_services.library.readers.pdf.typesetting import lines_of
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading

_LITTLE_TEXT = 100
"""A scanner's stamp, a title or a caption is shorter."""
_FULL_PAGE = 1500
_LARGE_PICTURE = 0.2
_OUTLINED_LETTERS = 200
_DOTS_PER_INCH = 220
_MOST_DOTS = 3000
_LAID_OUT = re.compile(r"[∑∏∫∮√⋃⋂⎛⎡⎧⌠]")
_OTHER_SCRIPT = re.compile(r"[\u0400-\u06ff]{3}")
_NOTICES = {
    "damaged": "Damage to the file left {} unread.",
    "garbled": "The text of {} looks garbled in the file itself. Check any quotation against the page.",
    "formulas": "Equations on {} were rebuilt from their layout, which can go wrong. Check them against the page.",
    "illustrated": "Any text inside the pictures on {} was not read.",
}


def read_pdf(source: Source) -> Reading:
    with closing(_open(source)) as document:
        source.check_pages(len(document))
        if document.get_formtype() != pdfium.FORMTYPE_NONE:
            document.init_forms()
        return _Document(document, source).read()


class _Document:
    def __init__(self, document: pypdfium2.PdfDocument, source: Source) -> None:
        self._document, self._source = document, source
        self._ocr, self._blocks = Ocr(source), Blocks()
        self._pages: dict[int, list[Line]] = {}
        self._notes: list[Part] = []
        self._scans: list[int] = []
        self._named: dict[str, list[int]] = {fault: [] for fault in _NOTICES}
        self._pictures: Counter[tuple[Box, int]] = Counter()

    def read(self) -> Reading:
        count, damaged = len(self._document), self._named["damaged"]
        for number in range(1, count + 1):
            try:
                with closing(self._document[number - 1]) as page:
                    self._read_page(page, number)
            except pypdfium2.PdfiumError:
                damaged.append(number)
        body = body_size({number: lines for number, lines in self._pages.items() if number not in self._scans})
        read, unread = self._read_scans(body)
        parts = flow(self._pages, body) + self._notes
        # Stamps and page numbers, the same on every page of a scan, are not its text.
        is_all_scanned = self._scans and not read and {part.page for part in parts} <= set(unread)
        if is_all_scanned and len({re.sub(r"\d", "", part.text) for part in parts}) < 2:
            raise self._ocr.refusal()
        if damaged and not parts:
            raise self._source.damaged()
        notices = self._ocr.notices("page", read=read, unread=unread)
        notices += [_NOTICES[fault].format(listed("page", pages)) for fault, pages in self._named.items() if pages]
        in_sections(parts, _outline(self._document), body, self._blocks)
        self._blocks.figures.place_by_page(self._blocks.found)
        return self._blocks.reading("pdf", notices, pages=count, unread_pages=sorted(unread + damaged))

    def _read_page(self, page: pypdfium2.PdfPage, number: int) -> None:
        artwork, marks = artwork_of(page), marks_on(page)
        with closing(page.get_textpage()) as text_page:
            content = PageText(text_page)
            length = len("".join(content.text.split()))
            # The fonts do not say which letters they draw.
            is_unmapped = len(NO_CHARACTER.findall(content.text)) > 0.4 * length
            lines = [] if is_unmapped else lines_of(content, artwork.rules + marks.strikes)
        is_picture = artwork.covered > (2 * _LARGE_PICTURE if length else 0) or (
            not length and artwork.strokes > _OUTLINED_LETTERS
        )
        text = " ".join([line.text for line in lines])
        if is_unmapped or (is_picture and length < _LITTLE_TEXT):
            self._scans.append(number)
        elif is_garbled(text):
            self._named["garbled"].append(number)
        elif length < _FULL_PAGE and artwork.covered > _LARGE_PICTURE:
            self._named["illustrated"].append(number)
        if content.has_equations or _LAID_OUT.search(text):
            self._named["formulas"].append(number)
        if content.has_struck_text:
            self._blocks.notice(STRUCK_OUT)
        self._keep_figures(page, number, artwork, lines)
        fill_in(lines, marks)
        self._pages[number] = lines
        self._notes += [Part(note, number) for note in marks.notes]

    def _keep_figures(self, page: pypdfium2.PdfPage, number: int, artwork: Artwork, lines: list[Line]) -> None:
        self._pictures.update(artwork.pictures)
        figures = self._blocks.figures
        found = figures_on(artwork, lines, {picture for picture in artwork.pictures if self._pictures[picture] > 4})
        if figures.is_full:
            figures.left_out += len(found)
        elif found:
            for picture, (_, caption) in zip(pictures_of(page, [box for box, _ in found]), found, strict=True):
                figures.add(picture, page=number, place=0, caption=caption)

    def _read_scans(self, body: float) -> tuple[list[int], list[int]]:
        """The pages that OCR read, and those that it could not."""
        read, unread, garbled = [], [], self._named["garbled"]
        for number in sorted([*self._scans, *garbled]):
            known = " ".join(line.text for line in self._pages.get(number, ()))
            is_beyond = number in garbled and _OTHER_SCRIPT.search(known) and not self._ocr.reads_any_script
            lines = self._ocr.lines(self._picture(number), body) if self._ocr.is_ready and not is_beyond else []
            if lines:
                self._pages[number] = lines
                read.append(number)
            elif lines is not None and number not in garbled:
                unread.append(number)
        garbled[:] = [number for number in garbled if number not in read]
        return read, unread

    def _picture(self, number: int) -> Image:
        with closing(self._document[number - 1]) as page:
            scale = min(_DOTS_PER_INCH / 72, _MOST_DOTS / max(*page.get_size(), 1))
            picture: Image = page.render(scale=scale).to_pil().copy()
        return picture


def _open(source: Source) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(source.path)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pdfium.FPDF_ERR_PASSWORD:
            raise source.locked() from None
        if error.err_code == pdfium.FPDF_ERR_SECURITY:
            raise source.copy_protected() from None
        raise source.damaged() from None


def _outline(document: pypdfium2.PdfDocument) -> list[Bookmark]:
    marks = []
    for entry in document.get_toc():
        target, title = entry.get_dest(), " ".join(entry.get_title().split())[:200]
        if target and title and (index := target.get_index()) is not None:
            marks.append(Bookmark(entry.level + 1, title, index + 1))
    return marks
