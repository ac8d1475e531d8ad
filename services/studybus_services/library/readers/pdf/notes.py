"""What was typed or marked on a PDF afterwards: the values of form fields, notes, and strikes."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from studybus_services.library.readers.pdf.lines import Box, Line, Word

_NOT_NOTES = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_WIDGET)
_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (pdfium.FPDF_FORMFIELD_TEXTFIELD, pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)


@dataclass
class Marks:
    answers: list[tuple[Box, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)


def marks_on(page: pypdfium2.PdfPage) -> Marks:
    marks = Marks()
    for at in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, at)
        try:
            _read(annotation, page.formenv, marks)
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)
    return marks


def fill_in(lines: list[Line], marks: Marks) -> None:
    """Puts each answer in the line that it was typed on or, failing that, under the line above it."""
    for box, text in sorted(marks.answers):
        level = [
            line
            for line in lines
            if box.top < line.baseline - 0.3 * line.size < min(box.bottom, box.top + 3 * line.size)
        ]
        is_tick = text in "☐☒"
        host = min(
            level,
            key=lambda line: (
                abs(line.left - box.right) if is_tick else max(box.left - line.right, 2 * (line.left - box.right))
            ),
            default=None,
        )
        if host is None:
            above = [at for at, line in enumerate(lines) if line.baseline < box.bottom and line.left < box.right]
            at = max(above, key=lambda at: (lines[at].baseline, at), default=-1)
            size = lines[at].size if lines else 10
            lines.insert(at + 1, Line([Word(text, box.left, box.right)], box.top + size, size, bold=False))
            continue
        at = sum(word.left < box.left for word in host.words)
        # It closes the gap that it fills, which would otherwise part two cells.
        left = host.words[at - 1].right + 0.25 * host.size if at else box.left
        right = host.words[at].left - 0.25 * host.size if at < len(host.words) else box.right
        host.words.insert(at, Word(text, left, max(left, right)))


def _read(annotation: Any, form: Any, marks: Marks) -> None:
    kind = pdfium.FPDFAnnot_GetSubtype(annotation)
    if pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN:
        return
    pdfium.FPDFAnnot_GetRect(annotation, edges := pdfium.FS_RECTF())
    (left, right), (top, bottom) = sorted((edges.left, edges.right)), sorted((-edges.top, -edges.bottom))
    box = Box(left, top, right, bottom)
    if kind == pdfium.FPDF_ANNOT_WIDGET and form:
        field_kind = pdfium.FPDFAnnot_GetFormFieldType(form.raw, annotation)
        if field_kind in _TICKED:
            marks.answers.append((box, "☒" if pdfium.FPDFAnnot_IsChecked(form.raw, annotation) else "☐"))
        elif field_kind in _TYPED and (
            text := _text(partial(pdfium.FPDFAnnot_GetFormFieldValue, form.raw, annotation))
        ):
            marks.answers.append((box, text))
    elif kind == pdfium.FPDF_ANNOT_STRIKEOUT:
        corners = pdfium.FS_QUADPOINTSF()
        for at in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
            pdfium.FPDFAnnot_GetAttachmentPoints(annotation, at, corners)
            across, down = (corners.x1, corners.x2, corners.x3), (-corners.y1, -corners.y2, -corners.y3)
            middle, reach = (min(down) + max(down)) / 2, (max(down) - min(down)) / 5
            marks.strikes.append(Box(min(across), middle - reach, max(across), middle + reach))
    elif kind not in _NOT_NOTES and (text := _text(partial(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents"))):
        if kind == pdfium.FPDF_ANNOT_FREETEXT and len(text.split()) < 6:
            marks.answers.append((box, text))
        else:
            marks.notes.append(text if kind == pdfium.FPDF_ANNOT_FREETEXT else f"Comment: {text}")


def _text(fetch: Callable[..., int]) -> str:
    buffer = ctypes.create_string_buffer(max(fetch(None, 0), 2))
    fetch(ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())
