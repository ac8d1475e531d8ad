"""A picture made fit to send to a model: upright, no larger than it reads, and without its metadata."""

import io

from studybus.errors import Invalid

MOST_BYTES = 25 * 2**20
TOO_LARGE = f"A picture is at most {MOST_BYTES >> 20} MB. Send a smaller one."
_MOST_PIXELS = 110_000_000
_LONGEST_SIDE = 1568
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF", "AVIF", "BMP", "TIFF")


def as_jpeg(content: bytes) -> bytes:
    """Raises Invalid, with the cause."""
    from pi_heif import register_heif_opener
    from PIL import Image, ImageOps

    if len(content) > MOST_BYTES:
        raise Invalid(TOO_LARGE)
    register_heif_opener()
    Image.init()
    try:
        with Image.open(io.BytesIO(content), formats=[name for name in _FORMATS if name in Image.OPEN]) as opened:
            if opened.width * opened.height > _MOST_PIXELS:
                raise Image.DecompressionBombError
            opened.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise Invalid(f"A picture has at most {_MOST_PIXELS // 10**6} megapixels. Send a smaller one.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise Invalid("That is not a picture that can be read. Send a JPEG, PNG, HEIC, WebP or GIF file.") from None
    # On white, as dark ink on a transparent ground would otherwise turn all black.
    flat, written = Image.new("RGB", upright.size, "white"), io.BytesIO()
    flat.paste(upright, mask=upright)
    flat.save(written, "JPEG", quality=88)
    return written.getvalue()
