"""Pictures, on their own or in a document: kept as figures, and read for any text."""

from PIL import Image, ImageSequence

from studybus_services.library.readers.blocks import Blocks, listed
from studybus_services.library.readers.ocr import Ocr
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading

_LITTLE_TEXT = 40
_MOST_PIXELS = 210_000_000
"""The largest photograph that a phone takes."""


def read_picture(source: Source) -> Reading:
    from pi_heif import register_heif_opener

    register_heif_opener()
    Image.MAX_IMAGE_PIXELS = _MOST_PIXELS // 2  # Pillow refuses at twice this.
    ocr, blocks, read, unread = Ocr(source), Blocks(), list[int](), list[int]()
    try:
        opened = Image.open(source.path)
    except Image.DecompressionBombError:
        raise source.refusal(f"has more than {_MOST_PIXELS // 10**6} megapixels. Save a smaller copy.") from None
    with opened as image:
        # Only in a TIFF are further frames further pages.
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        source.check_pages(count)
        for number, frame in zip(range(1, count + 1), ImageSequence.Iterator(image), strict=False):
            blocks.page = number
            (read if ocr.write(frame, blocks, has_headings=True) else unread).append(number)
            if count == 1:
                blocks.figures.add(frame, page=1, place=0)
    if not read:
        raise ocr.refusal()
    return blocks.reading("picture", ocr.notices("page", read=read, unread=unread), pages=count, unread_pages=unread)


class Pictures:
    """Those of a document without pages, which notices name by their order."""

    def __init__(self, source: Source, blocks: Blocks) -> None:
        self._ocr, self._blocks = Ocr(source), blocks
        self._count = 0
        self._read: list[int] = []
        self._unread: list[int] = []

    def add(self, picture: bytes, description: str = "") -> None:
        self._count += 1
        was_read = self._ocr.write(picture, self._blocks)
        if was_read is not None:
            (self._read if was_read else self._unread).append(self._count)
        self._blocks.figure(picture, description)

    def reading(self, format: str) -> Reading:
        if self._count and not self._blocks.found:
            raise self._ocr.refusal()
        return self._blocks.reading(format, self._ocr.notices("picture", read=self._read, unread=self._unread))


class SlidePictures:
    """Those of a deck. They are read only on a slide that says little else."""

    def __init__(self, source: Source, blocks: Blocks) -> None:
        self._ocr, self._blocks = Ocr(source), blocks
        self._read: list[int] = []
        self._unread: list[int] = []
        self._illustrated: list[int] = []

    def add(self, number: int, large: list[bytes]) -> None:
        """Takes the large pictures of the slide whose text was just written."""
        if not large:
            return
        texts = (block.text for block in self._blocks.found if block.page == number and not block.is_heading)
        if sum(map(len, texts)) >= _LITTLE_TEXT:
            self._illustrated.append(number)
            return
        results = {self._ocr.write(picture, self._blocks) for picture in large}
        self._read += [number] if True in results else []
        self._unread += [number] if False in results else []

    def reading(self, format: str, slides: int) -> Reading:
        if self._unread and not self._blocks.found:
            raise self._ocr.refusal()
        notices = self._ocr.notices("slide", read=self._read, unread=self._unread)
        if self._illustrated:
            notices.append(f"Any text inside the pictures on {listed('slide', self._illustrated)} was not read.")
        return self._blocks.reading(format, notices, pages=slides, page_unit="slide", unread_pages=self._unread)
