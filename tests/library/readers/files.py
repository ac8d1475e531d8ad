"""Builds the files that the tests read."""

import io
import zipfile
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas


class Text(NamedTuple):
    text: str
    x: float = 72
    top: float = 100
    size: float = 10
    font: str = "Helvetica"


def column(*lines, x=72, top=100):
    return [Text(line, x, top + 12 * index) for index, line in enumerate(lines)]


def pdf(*pages, **options):
    """Each page is a list of texts, pictures and functions that draw."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(600, 800), **options)
    for page in pages:
        for item in page:
            if isinstance(item, Text):
                canvas.setFont(item.font, item.size)
                canvas.drawString(item.x, 800 - item.top, item.text)
            elif isinstance(item, bytes):
                canvas.drawImage(ImageReader(io.BytesIO(item)), 0, 0, 600, 800)
            else:
                item(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def picture(text=""):
    image, file = Image.new("L", (900, 1200), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((80, 200), text, font=ImageFont.load_default(36))
    image.save(file, "PNG")
    return file.getvalue()


def zipped(entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
