import io
import shutil

import docx
import pptx
import pytest
from PIL import Image

from studybus_services.library.readers import scans
from studybus_services.library.readers.blocks import listed
from studybus_services.library.readers.pdf.flow import flow
from studybus_services.library.reading import Unreadable
from tests.library.readers.files import Text, pdf, picture, saved

FACT = "Glaciers carve wide valleys."
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="tesseract is not installed")


def second_page_scanned():
    return pdf([Text("Rivers cut narrow valleys.")], [picture(FACT)], [Text("Wind builds dunes.")])


def test_a_photograph_taken_sideways_is_read_with_no_program_installed(read, monkeypatch):
    monkeypatch.setenv("PATH", "")
    photograph = io.BytesIO()
    Image.open(io.BytesIO(picture(FACT))).crop((40, 140, 640, 320)).rotate(93, expand=True, fillcolor="white").save(
        photograph, "JPEG"
    )
    reading = read("IMG_1.jpg", photograph.getvalue(), ocr=True)
    assert [block.text for block in reading.blocks] == [FACT]
    assert (len(reading.figures), reading.notices) == (1, ["OCR was used for page 1, and may have made mistakes."])


@needs_tesseract
def test_tesseract_reads_a_scanned_page_in_its_place_when_languages_are_named(read):
    reading = read("a.pdf", second_page_scanned(), ocr=True, ocr_languages="eng")
    assert (reading.blocks[1].page, reading.blocks[1].text, reading.unread_pages) == (2, FACT, [])


@needs_tesseract
def test_a_language_that_is_not_installed_is_named_as_the_cause(read):
    with pytest.raises(Unreadable, match="has every language in STUDYBUS_OCR_LANGUAGES"):
        read("a.png", picture(FACT), ocr=True, ocr_languages="nothing")


def test_the_columns_of_a_scan_read_one_after_the_other():
    left = [f"left words that run on down the column {row}" for row in "abcde"]
    right = [f"right words that run on down the column {row}" for row in "abcde"]
    phrases = [
        scans.Phrase(text, x + 3 * (row % 2), 100 + 40 * row + x / 400, 600, 32 + row % 3, is_legible=True)
        for row, pair in enumerate(zip(left, right, strict=True))
        for x, text in zip((50, 720), pair, strict=True)
    ]
    assert " ".join(part.text for part in flow({1: scans.as_lines(phrases, 10)}, 10)) == " ".join(left + right)


def test_with_ocr_off_a_scanned_page_is_named_and_the_rest_is_read(read):
    reading = read("a.pdf", second_page_scanned())
    assert ([block.page for block in reading.blocks], reading.unread_pages) == ([1, 3], [2])
    assert "page 2. OCR is turned off" in reading.notices[0]


@pytest.mark.parametrize(
    "content", [pdf([picture(FACT)]), pdf(*[[picture(), Text("Scanned by phone")]] * 2), picture()], ids=range(3)
)
def test_a_whole_scan_is_refused_without_ocr(read, content):
    with pytest.raises(Unreadable, match=r"is a scan.*OCR"):
        read("a.pdf", content)


def test_pictures_in_slides_and_documents_are_kept_as_figures_and_named_if_unread(read):
    deck, document = pptx.Presentation(), docx.Document()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Ice"
    slide.shapes.add_picture(io.BytesIO(picture(FACT)), 0, 0)
    document.add_paragraph("Ice")
    document.add_picture(io.BytesIO(picture(FACT)))
    document.add_paragraph("Figure 2. A valley")
    slides, text = read("a.pptx", saved(deck)), read("a.docx", saved(document))
    assert (slides.unread_pages, slides.page_unit) == ([1], "slide")
    assert text.notices[0].startswith("Not read: picture 1.")
    figures = [(figure.caption, figure.page, figure.place) for figure in slides.figures + text.figures]
    assert figures == [("Ice", 1, 1), ("Figure 2. A valley", None, 1)]


def test_many_pages_are_named_as_ranges():
    assert listed("page", [2, 5, 6, 7]) == "pages 2, 5-7"
    assert listed("page", list(range(1, 41, 2))).endswith("21, 23 and 8 more")


def test_when_ocr_runs_out_of_time_the_rest_is_kept(read):
    reading = read("a.pdf", second_page_scanned(), ocr=True, read_seconds=1e-9)
    assert (len(reading.blocks), reading.unread_pages) == (2, [2])
    assert "ran out of time" in reading.notices[0]
