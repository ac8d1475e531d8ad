"""Generated material and questions, from the sample chapter. No two are alike, so no cache can answer for the work."""

import itertools
import random

from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from studybus import sample
from studybus.text.sentences import sentences

PARAGRAPHS_A_PAGE = 4
_PARAGRAPH_WORDS = 85
_PAGES_A_CHAPTER = 20
_PROSE = [line for line in sample.CHAPTER.read_text().splitlines() if line and not line.startswith("#")]
_SENTENCES = [sentence for paragraph in _PROSE for sentence in sentences(paragraph)]
_QUESTIONS = (
    "Why does a red blood cell swell in pure water",
    "Why does a raisin swell in a bowl of water",
    "How does glucose enter red blood cells",
    "Which molecules slip through the oily middle of the membrane",
    "Why do kidney cells have many aquaporins",
    "Does a higher temperature make diffusion faster",
)


def questions():
    for number, question in enumerate(itertools.cycle(_QUESTIONS), 1):
        yield f"{question} in experiment {number}?"


async def add_chapter(product, count):
    """Clients for that many learners, who each have the sample chapter."""
    clients = [product.client.for_learner(f"learner{number}") for number in range(count)]
    for client in clients:
        await client.add(sample.CHAPTER)
    return clients


def write_book(path, pages):
    """Chapters with bookmarks, a running header and page numbers. Invented names give it a textbook's vocabulary."""
    chance, canvas = random.Random(0), Canvas(str(path))
    for page in range(pages):
        chapter, height = f"Chapter {page // _PAGES_A_CHAPTER + 1}", 770
        canvas.setFont("Helvetica", 8)
        canvas.drawString(60, 810, "How cells work")
        canvas.drawString(290, 30, str(page + 1))
        if page % _PAGES_A_CHAPTER == 0:
            canvas.bookmarkPage(chapter)
            canvas.addOutlineEntry(chapter, chapter)
            canvas.setFont("Helvetica-Bold", 18)
            canvas.drawString(60, height, chapter)
            height -= 40
        canvas.setFont("Times-Roman", 11)
        for _ in range(PARAGRAPHS_A_PAGE):
            for line in simpleSplit(_paragraph(chance), "Times-Roman", 11, 470):
                canvas.drawString(60, height, line)
                height -= 14
            height -= 14
        canvas.showPage()
    canvas.save()


def _paragraph(chance):
    names = ["".join(chance.choice("bdklmnprst") + chance.choice("aeio") for _ in range(3)).title() for _ in range(2)]
    text = f"{names[0]} and {names[1]} showed this in {chance.randrange(1800, 2000)}."
    while len(text.split()) < _PARAGRAPH_WORDS:
        text = f"{chance.choice(_SENTENCES)} {text}"
    return text
