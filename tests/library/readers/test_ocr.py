import io
import shutil

import docx
import pptx
import pytest

from studybus_services.library.readers.ocr import listed
from studybus_services.library.reading import Unreadable
from tests.library.readers.files import Text, pdf, picture, saved

FACT = "Glaciers carve wide valleys."
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="tesseract is not installed")


def second_page_scanned():
    return pdf([Text("Rivers cut narrow valleys.")], [picture(FACT)], [Text("Wind builds dunes.")])


def test_a_scanned_page_is_named_and_the_rest_is_read(read, monkeypatch):
    monkeypatch.setenv("PATH", "")
    reading = read("a.pdf", second_page_scanned(), ocr=True)
    assert [block.page for block in reading.blocks] == [1, 3]
    assert reading.unread_pages == [2]
    assert "page 2. Install the OCR program tesseract" in reading.notices[0]


@pytest.mark.parametrize(
    "content", [pdf([picture(FACT)]), pdf(*[[picture(), Text("Scanned by phone")]] * 2), picture()]
)
def test_a_whole_scan_is_refused_without_ocr(read, content):
    with pytest.raises(Unreadable, match=r"is a scan.*OCR"):
        read("a.pdf", content)


def test_pictures_in_slides_and_documents_are_named(read):
    deck, document = pptx.Presentation(), docx.Document()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Ice"
    slide.shapes.add_picture(io.BytesIO(picture(FACT)), 0, 0)
    document.add_paragraph("Ice")
    document.add_picture(io.BytesIO(picture(FACT)))
    assert read("a.pptx", saved(deck)).unread_pages == [1]
    assert read("a.docx", saved(document)).notices[0].startswith("Not read: picture 1.")


def test_many_pages_are_named_as_ranges():
    assert listed("page", [2, 5, 6, 7]) == "pages 2, 5-7"
    assert listed("page", list(range(1, 41, 2))).endswith("21, 23 and 8 more")


@needs_tesseract
async def test_a_scanned_page_is_read_by_ocr_in_its_place(read_apart):
    reading = await read_apart("a.pdf", second_page_scanned(), ocr=True)
    assert (reading.blocks[1].page, reading.blocks[1].text, reading.unread_pages) == (2, FACT, [])
    assert reading.notices == ["OCR was used for page 2, and may have made mistakes."]


@needs_tesseract
def test_a_photograph_of_a_page_is_read(texts):
    assert texts("a.png", picture(FACT), ocr=True) == [FACT]


@needs_tesseract
def test_a_language_that_is_not_installed_is_named_as_the_cause(read):
    with pytest.raises(Unreadable, match="STUDYBUS_OCR_LANGUAGES"):
        read("a.png", picture(FACT), ocr=True, ocr_languages="nothing")


@needs_tesseract
def test_when_ocr_runs_out_of_time_the_rest_is_kept(read):
    reading = read("a.pdf", second_page_scanned(), ocr=True, read_seconds=1e-9)
    assert (len(reading.blocks), reading.unread_pages) == (2, [2])
    assert "ran out of time" in reading.notices[0]
