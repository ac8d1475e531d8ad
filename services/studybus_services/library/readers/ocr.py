"""Text in pictures, through the tesseract program where it is installed."""

import io
import os
import shutil
import subprocess
import time
from itertools import groupby

from PIL import Image, ImageOps, ImageSequence

from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.joining import Hyphenation, join_lines
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading, Unreadable

_SHARE_OF_TIME = 0.8
"""OCR stops early enough for what was read to be kept."""
_LEAST_CONFIDENCE = 60
_MOST_DOTS = 4000
_MOST_RANGES = 12


class Ocr:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._program = shutil.which("tesseract") if source.limits.ocr else None
        self._deadline = source.started + _SHARE_OF_TIME * source.limits.read_seconds
        self._has_failed = False

    @property
    def is_ready(self) -> bool:
        return self._program is not None and time.monotonic() < self._deadline

    def read(self, picture: bytes) -> list[str]:
        """The paragraphs that are legible in a picture file."""
        if not self.is_ready:
            return []
        try:
            return self.read_image(Image.open(io.BytesIO(picture)))
        except (OSError, Image.DecompressionBombError):
            return []

    def read_image(self, image: Image.Image) -> list[str]:
        if self._program is None or not self.is_ready:
            return []
        languages = self._source.limits.ocr_languages
        try:
            table = subprocess.run(
                [self._program, "-", "-", *(["-l", languages] if languages else []), "-c", "tessedit_create_tsv=1"],
                input=_as_grey(image),
                capture_output=True,
                check=True,
                timeout=self._deadline - time.monotonic(),
                env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            ).stdout
        except subprocess.TimeoutExpired:
            return []
        except (subprocess.CalledProcessError, OSError):
            self._has_failed = True
            return []
        return _paragraphs(table.decode(errors="replace"))

    def notices(self, unit: str, *, read: list[int], unread: list[int]) -> list[str]:
        notices = [f"OCR was used for {listed(unit, read)}, and may have made mistakes."] if read else []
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
        if self._program is None:
            return "Install the OCR program tesseract and add the file again."
        if self._has_failed:
            return "OCR failed: check that `tesseract --list-langs` lists English, or all of STUDYBUS_OCR_LANGUAGES."
        if not self.is_ready:
            return "OCR ran out of time: split the file, or raise STUDYBUS_READ_SECONDS."
        return "OCR found nothing legible. For print in a language other than English, set STUDYBUS_OCR_LANGUAGES."


def read_picture(source: Source) -> Reading:
    ocr, blocks, read, unread = Ocr(source), Blocks(), list[int](), list[int]()
    with Image.open(source.path) as image:
        # Only in a TIFF are further frames further pages.
        for number, frame in enumerate(ImageSequence.Iterator(image) if image.format == "TIFF" else [image], 1):
            source.check_pages(number)
            blocks.page, paragraphs = number, ocr.read_image(frame)
            (read if paragraphs else unread).append(number)
            for paragraph in paragraphs:
                blocks.add(paragraph)
    if not read:
        raise ocr.refusal()
    notices = ocr.notices("page", read=read, unread=unread)
    return Reading(format="picture", blocks=blocks.found, pages=blocks.page, unread_pages=unread, notices=notices)


def listed(unit: str, numbers: list[int]) -> str:
    """As in "pages 2, 5-9"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES]]
    more = sum(map(len, runs[_MOST_RANGES:]))
    return f"{unit}{'s' if len(numbers) > 1 else ''} {', '.join(ranges)}{f' and {more} more' if more else ''}"


def _as_grey(image: Image.Image) -> bytes:
    upright = ImageOps.exif_transpose(image)
    if upright.has_transparency_data:
        upright = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA"))
    grey, file = upright.convert("L"), io.BytesIO()
    grey.thumbnail((_MOST_DOTS, _MOST_DOTS))
    grey.save(file, "PPM")
    return file.getvalue()


def _paragraphs(table: str) -> list[str]:
    """A row has the word's block, paragraph and line in columns 2 to 4, then its confidence and text last."""
    words = [row for line in table.splitlines()[1:] if len(row := line.split("\t")) == 12 and row[11].strip()]
    paragraphs = []
    for _, group in groupby(words, lambda row: row[2:4]):
        rows = list(group)
        if sum(float(row[10]) for row in rows) >= _LEAST_CONFIDENCE * len(rows):
            paragraphs.append([join_lines(row[11] for row in line) for _, line in groupby(rows, lambda row: row[4])])
    text = "\n".join(line for lines in paragraphs for line in lines)
    # Where most is illegible, the rest is likely to be noise too.
    if sum(map(str.isalpha, text)) < max(8, sum(len(row[11]) for row in words) / 3):
        return []
    hyphenation = Hyphenation(text)
    return [hyphenation.join(lines) for lines in paragraphs]
