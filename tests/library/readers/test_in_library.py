"""Files that other study tools have failed on, from the upload to the search."""

import pptx
import pytest

from studybus.contracts.library import SEARCH, Search
from studybus.errors import Failed
from studybus.testing import Harness
from studybus_services.library.service import Library
from tests.library.readers.files import Text, pdf, picture, saved
from tests.support.material import KEYWORDS_ONLY, add_bytes, add_text


@pytest.fixture
async def harness():
    async with Harness(Library(), settings={**KEYWORDS_ONLY, "STUDYBUS_OCR": "false"}) as harness:
        yield harness


async def best(harness, query):
    return (await harness.call(SEARCH, "me", Search(query=query))).hits[0].passage


async def test_a_pdf_whose_second_page_is_a_picture_is_added_and_the_page_named(harness):
    added = await add_bytes(harness, "a.pdf", pdf([Text("Rivers cut valleys.")], [picture("Ice")]))
    assert added.document.unread_pages == [2]
    assert (await best(harness, "rivers")).page == 1


async def test_a_file_of_three_spaces_is_refused_and_the_next_is_added(harness):
    with pytest.raises(Failed, match=r"blank\.txt is empty"):
        await add_text(harness, "blank.txt", "   ")
    await add_text(harness, "good.txt", "Rivers cut valleys.")
    assert (await best(harness, "rivers")).document == "good.txt"


async def test_a_fact_only_in_a_grouped_shape_is_found(harness):
    deck = pptx.Presentation()
    group = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_group_shape()
    group.shapes.add_textbox(0, 0, 9, 9).text = "Basalt cools fast."
    await add_bytes(harness, "a.pptx", saved(deck))
    assert (await best(harness, "basalt")).text == "Basalt cools fast."


async def test_a_japanese_note_is_found_by_a_japanese_question(harness):
    await add_bytes(harness, "a.txt", "光合成は葉緑体で行われる。".encode("shift_jis"))
    assert (await best(harness, "光合成はどこ？")).text == "光合成は葉緑体で行われる。"
