"""A process that draws one page of a PDF, with some of its words marked."""

import base64
import io
import os
import sys
import threading
import unicodedata
from difflib import SequenceMatcher
from typing import Any

import pypdfium2
from PIL import Image, ImageChops, ImageDraw

from studybus.contracts.figures import PagePicture, PageQuery
from studybus_services.library.readers.child import end_with_parent

_WIDTH, _HEIGHT = 1300, 2400
_MOST_CHARACTERS = 40_000
_TELLING_LETTERS = 10
_MARKER = (255, 233, 140)


class Job(PageQuery):
    path: str


def draw(job: Job) -> PagePicture:
    with pypdfium2.PdfDocument(job.path) as document:
        document.init_forms()
        page = document[job.page - 1]
        width, height = page.get_size()
        bitmap = page.render(scale=min(_WIDTH / width, _HEIGHT / height))
        picture, place, text = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page), page.get_textpage()
        boxes = []
        for start, length in _spans(text, job.quote):
            for left, bottom, right, top in map(text.get_rect, range(text.count_rects(start, length))):
                (x0, x1), (y0, y1) = map(
                    sorted, zip(place.to_bitmap(left, top), place.to_bitmap(right, bottom), strict=True)
                )
                boxes.append((x0 - 3, y0 - 3, x1 + 3, y1 + 3))
    marker = Image.new("RGB", picture.size, "white")
    for box in boxes:
        ImageDraw.Draw(marker).rectangle(box, _MARKER)
        # A highlighter does not show on a dark slide.
        ImageDraw.Draw(picture).line((box[0], box[3], box[2], box[3]), (225, 160, 0), 2)
    ImageChops.multiply(picture, marker).save(saved := io.BytesIO(), "JPEG", quality=80)
    across, down = picture.size
    marks = [(x0 / across, y0 / down, (x1 - x0) / across, (y1 - y0) / down) for x0, y0, x1, y1 in boxes]
    return PagePicture(media_type="image/jpeg", packed=base64.b64encode(saved.getvalue()).decode(), marks=marks)


def _spans(text: Any, quote: str) -> list[tuple[int, int]]:
    """The runs of the page's characters that say `quote`. Hyphens, marks of emphasis and LaTeX differ in the two."""
    numbers = range(min(text.count_chars(), _MOST_CHARACTERS))
    codes = (min(pypdfium2.raw.FPDFText_GetUnicode(text, at), sys.maxunicode) for at in numbers)
    places = [(at, letter) for at, code in enumerate(codes) for letter in _letters(chr(code))]
    page, wanted = "".join(letter for _, letter in places), _letters(quote)
    if wanted and wanted in page:
        runs = [(page.index(wanted), len(wanted))]
    else:
        blocks = SequenceMatcher(None, page, wanted, autojunk=False).get_matching_blocks()
        runs = [(block.a, block.size) for block in blocks if block.size >= _TELLING_LETTERS]
    if 2 * sum(size for _, size in runs) < len(wanted):
        return []
    return [(places[at][0], places[at + size - 1][0] - places[at][0] + 1) for at, size in runs]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


if __name__ == "__main__":
    given = Job.model_validate_json(sys.stdin.buffer.readline())
    threading.Thread(target=end_with_parent, daemon=True).start()
    print(draw(given).model_dump_json(), flush=True)
    os._exit(0)
