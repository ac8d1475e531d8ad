import io

import pytest
from PIL import Image

from studybus.contracts.figures import DRAW_PAGE, GET_PICTURE, LIST_FIGURES, FigureId, FigureQuery, PageQuery
from studybus.contracts.library import SEARCH, Search
from studybus.errors import NotFound
from studybus.exports.markdown import place_of
from studybus_services.library.cutting import cut
from studybus_services.library.figures import place_figures
from studybus_services.library.reading import Block, Figure, Reading
from tests.library.decks import deck_with_a_picture
from tests.support.material import add_bytes
from tests.support.website import pdf_of


async def test_a_slides_figure_is_found_from_its_passage_and_only_by_its_owner(harness):
    await add_bytes(harness, "sea.pptx", deck_with_a_picture())
    found = {}
    for word in ("wind", "weakest"):
        (hit,) = (await harness.call(SEARCH, "me", Search(query=word))).hits
        found[word] = (await harness.call(LIST_FIGURES, "me", FigureQuery(passages=[hit.passage.id]))).figures
    (figure,) = found["weakest"]
    assert (found["wind"], figure.page, figure.passage) == ([], 2, hit.passage.id)
    assert place_of(hit.passage.cite("tide")) == "sea.pptx, Neap tides, slide 2"
    picture = await harness.call(GET_PICTURE, "me", FigureId(id=figure.id))
    assert Image.open(io.BytesIO(picture.content)).size == (400, 300)
    with pytest.raises(NotFound):
        await harness.call(GET_PICTURE, "ana", FigureId(id=figure.id))


@pytest.mark.parametrize(("place", "passages"), [(2, (0, 0)), (3, (1, 1)), (4, (1, 2)), (5, (2, 2))])
def test_without_pages_a_figure_stands_by_its_neighbours_under_its_own_heading(place, passages):
    blocks = [
        Block(text="Dunes", headings=["Dunes"], is_heading=True),
        Block(text="Sand moves. " * 40, headings=["Dunes"]),
        Block(text="Tides", headings=["Tides"], is_heading=True),
        Block(text="Seas rise. " * 40, headings=["Tides"]),
        Block(text="Seas fall. " * 40, headings=["Tides"]),
    ]
    figure = Figure(picture=b"x", media_type="image/png", width=1, height=1, place=place)
    (kept,) = place_figures("d", Reading(format="docx", blocks=blocks, figures=[figure]), cut("d", blocks))
    assert (kept.first_passage, kept.last_passage) == passages


async def test_a_page_is_drawn_with_just_the_quoted_words_marked(harness):
    pdf = pdf_of("Dunes move.", "Cliffs fall into the sea. A neap tide is the weakest tide.")
    document = (await add_bytes(harness, "sea.pdf", pdf)).document
    query = PageQuery(document_id=document.id, page=2, quote="A **neap** tide is the $\\mathrm{w}$eakest tide")
    page = await harness.call(DRAW_PAGE, "me", query)
    picture = Image.open(io.BytesIO(page.content))
    marked = picture.getchannel("B").point(lambda blue: 255 * (120 < blue < 160))
    marked.paste(0, mask=picture.getchannel("R").point(lambda red: 255 * (red < 240)))
    left, top, right, _ = (each * 595 / picture.width for each in marked.getbbox())
    # In points: where the second sentence is printed.
    assert (left, top, right) == pytest.approx((196, 132, 353), abs=8)
    assert page.marks[0][1] == pytest.approx(132 / 842, abs=0.01)
    with pytest.raises(NotFound, match="no page 3"):
        await harness.call(DRAW_PAGE, "me", PageQuery(document_id=document.id, page=3))
