"""Pictures made on the spot."""

import io

from PIL import Image


def picture_bytes(size=(40, 20), colour="red", kind="PNG", mode="RGB", **options):
    written = io.BytesIO()
    Image.new(mode, size, colour).save(written, kind, **options)
    return written.getvalue()
