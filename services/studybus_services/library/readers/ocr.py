"""Text in pictures, as lines that are then laid out like a PDF's."""

import io
import shutil
import time

from PIL import Image

from studybus_services.library.readers.blocks import Blocks, listed
from studybus_services.library.readers.figures import upright
from studybus_services.library.readers.pdf.flow import flow
from studybus_services.library.readers.pdf.headings import in_sections
from studybus_services.library.readers.pdf.lines import Line
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Unreadable

_SHARE_OF_TIME = 0.8
"""OCR stops early enough for what was read to be kept."""
_MOST_DOTS = 3000
_LEAST_WIDTH, _LEAST_HEIGHT = 200, 24
_SIZE = 10


class Ocr:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._deadline = source.started + _SHARE_OF_TIME * source.limits.read_seconds
        self._tesseract = shutil.which("tesseract") if source.limits.ocr_languages else None
        self._has_failed = self._has_gaps = False

    @property
    def is_ready(self) -> bool:
        return self._source.limits.ocr and time.monotonic() < self._deadline

    @property
    def reads_any_script(self) -> bool:
        return self._tesseract is not None

    def lines(self, image: Image.Image, size: float) -> list[Line] | None:
        """Scaled so that the usual print has this size. None if there is no text, and empty if it is illegible."""
        if not self.is_ready:
            return []
        from studybus_services.library.readers import scans

        image = upright(image, _MOST_DOTS)
        try:
            if self._tesseract:
                languages, seconds = self._source.limits.ocr_languages or "", self._deadline - time.monotonic()
                found = scans.by_tesseract(image, self._tesseract, languages, seconds)
            else:
                found = scans.by_own_model(image)
        except scans.OcrFailed:
            self._has_failed = self.is_ready
            return []
        legible = [phrase for phrase in found if phrase.is_legible]
        if sum(phrase.width / phrase.height for phrase in found) < 4:
            return None
        # Where much is illegible, the rest is likely to be noise too.
        if sum(phrase.width for phrase in legible) < 0.6 * sum(phrase.width for phrase in found):
            return []
        self._has_gaps |= any(phrase.width > 4 * phrase.height and not phrase.is_legible for phrase in found)
        return scans.as_lines(legible, size)

    def write(self, picture: bytes | Image.Image, blocks: Blocks, *, has_headings: bool = False) -> bool | None:
        """Whether its text could be read, or None if it has none."""
        try:
            image = Image.open(io.BytesIO(picture)) if isinstance(picture, bytes) else picture
            if image.width < _LEAST_WIDTH or image.height < _LEAST_HEIGHT:
                return None
            lines = self.lines(image, _SIZE)
        except (OSError, SyntaxError, Image.DecompressionBombError):
            if not isinstance(picture, bytes):
                raise
            blocks.notice("Some pictures are of a kind that cannot be read. To keep them, add a PDF copy instead.")
            return None
        parts = flow({blocks.page or 1: lines}, _SIZE) if lines else []
        if has_headings:
            in_sections(parts, [], _SIZE, blocks)
        for part in () if has_headings else parts:
            blocks.add(part.text)
        return None if lines is None else bool(parts)

    def notices(self, unit: str, *, read: list[int], unread: list[int]) -> list[str]:
        gaps = " Some lines were not legible, and are left out." if self._has_gaps else ""
        notices = [f"OCR was used for {listed(unit, read)}, and may have made mistakes.{gaps}"] if read else []
        if unread:
            cause = ", being scanned or only a picture" if unit in ("page", "slide") else ""
            notices.append(f"Not read{cause}: {listed(unit, unread)}. {self._advice}")
        return notices

    def refusal(self) -> Unreadable:
        return self._source.refusal(f"is a scan or a picture, with no text to read. {self._advice}")

    @property
    def _advice(self) -> str:
        if not self._source.limits.ocr:
            return "OCR is turned off: unset STUDYBUS_OCR and add the file again."
        if self._has_failed:
            return "OCR failed: check that tesseract has every language in STUDYBUS_OCR_LANGUAGES."
        if not self.is_ready:
            return "OCR ran out of time: split the file, or raise STUDYBUS_READ_SECONDS."
        return (
            "OCR found nothing legible. Try a sharper picture. "
            "Scripts such as Cyrillic, Arabic and Korean need tesseract, and STUDYBUS_OCR_LANGUAGES."
        )
