"""A document's pictures, made small enough to store and to show to a model."""

import hashlib
import io
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from studybus_services.library.readers.limits import MEGABYTE
from studybus_services.library.reading import Block, Figure

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_FIGURES = 300
MOST_BYTES = 400 * 1024
MOST_DOTS = 1400
_MOST_BYTES_IN_ALL = 40 * MEGABYTE
_LEAST_DOTS = 80
"""Icons, bullets and rules are smaller on one side."""
_MOST_REPEATS = 3
"""A logo or a background is there more often."""
_LONGEST_CAPTION = 600
_FILE_NAME = re.compile(r".*\.(?:png|jpe?g|gif|bmp|tiff?|webp|[ew]mf|svg|pdf)|(?:picture|image)\W*\d*", re.IGNORECASE)
CAPTION = re.compile(
    r"(?:fig(?:ure|ura|uur)?|abb(?:ildung)?|diagram|chart|plate|exhibit|рис(?:унок)?|图|図|그림)\.? ?[A-Z]?\d+",
    re.IGNORECASE,
)


class _Kept(NamedTuple):
    figure: Figure
    digest: bytes


class Figures:
    def __init__(self) -> None:
        self._kept: list[_Kept] = []
        self._seen: Counter[bytes] = Counter()
        self._bytes = 0
        self.left_out = 0

    @property
    def is_full(self) -> bool:
        return len(self._kept) >= MOST_FIGURES or self._bytes >= _MOST_BYTES_IN_ALL

    def add(self, picture: "bytes | Image", *, page: int | None, place: int, caption: str = "") -> None:
        """Passes over what is no picture that can be opened."""
        from PIL import Image

        digest = hashlib.sha256(picture if isinstance(picture, bytes) else picture.tobytes()).digest()
        self._seen[digest] += 1
        if self._seen[digest] > _MOST_REPEATS:
            return
        try:
            image = Image.open(io.BytesIO(picture)) if isinstance(picture, bytes) else picture
            if min(image.size) < _LEAST_DOTS:
                return
            if self.is_full:
                self.left_out += 1
                return
            data, media_type, (width, height) = _packed(image)
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            return
        caption = "" if _FILE_NAME.fullmatch(caption.strip()) else " ".join(caption.split())
        figure = Figure(
            picture=data, media_type=media_type, width=width, height=height, caption=caption, page=page, place=place
        )
        self._kept.append(_Kept(figure, digest))
        self._bytes += len(data)

    def place_by_page(self, blocks: list[Block]) -> None:
        """Moves each to before its caption or, if it has none, to the end of its page."""
        pages = [block.page or 0 for block in blocks]
        for at, (figure, digest) in enumerate(self._kept):
            start, end = bisect_left(pages, figure.page or 0), bisect_right(pages, figure.page or 0)
            opening = figure.caption[:15] or "\0"
            place = next((at for at in range(start, end) if blocks[at].text.startswith(opening)), end)
            caption = blocks[place].text if place < end else figure.caption
            self._kept[at] = _Kept(figure.model_copy(update={"place": place, "caption": caption}), digest)
        self._kept.sort(key=lambda kept: kept.figure.place)

    def among(self, blocks: list[Block]) -> list[Figure]:
        """Each with the best caption that the text around it gives."""
        figures = [kept.figure for kept in self._kept if self._seen[kept.digest] <= _MOST_REPEATS]
        return [
            figure.model_copy(update={"caption": _caption(figure, blocks)[:_LONGEST_CAPTION]}) for figure in figures
        ]

    @property
    def notices(self) -> list[str]:
        return [f"Only the first {len(self._kept)} figures were kept."] if self.left_out else []


def upright(image: "Image", most_dots: int) -> "Image":
    """Turned as the camera was held, on white, and no larger than `most_dots` a side."""
    from PIL import Image, ImageOps

    image.draft(None, (most_dots, most_dots))
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda level: level * (1 / 256)).convert("L")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("RGB")
    image.thumbnail((most_dots, most_dots))
    return image


def _packed(image: "Image") -> tuple[bytes, str, tuple[int, int]]:
    image = upright(image, MOST_DOTS)
    # A drawing has few colours, and sharp edges that JPEG would blur.
    kind = "PNG" if image.getcolors(256) else "JPEG"
    while True:
        file = io.BytesIO()
        image.save(file, kind, quality=85, compress_level=3)
        if file.tell() <= MOST_BYTES:
            return file.getvalue(), f"image/{kind.lower()}", image.size
        if kind == "JPEG":
            image.thumbnail((max(image.size) * 3 // 4,) * 2)
        kind = "JPEG"


def _caption(figure: Figure, blocks: list[Block]) -> str:
    if CAPTION.match(figure.caption):
        return figure.caption
    before, after = blocks[max(0, figure.place - 1) : figure.place], blocks[figure.place : figure.place + 1]
    beside = [block for block in after + before if block.page == figure.page]
    printed = next((block.text for block in beside if CAPTION.match(block.text)), "")
    section = next((block.headings[-1] for block in reversed(beside) if block.headings), "")
    return printed or figure.caption or section
