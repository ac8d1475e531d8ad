import io
import random

from PIL import Image

from studybus_services.library.readers import figures
from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.reading import Reading


def plain(shade, size=(100, 100)):
    return Image.new("L", size, shade)


def test_a_large_photograph_is_made_small_and_survives_the_way_back_from_the_process():
    blocks = Blocks()
    blocks.figure(Image.frombytes("RGB", (1500, 900), random.Random(0).randbytes(3 * 1500 * 900)))
    [figure] = Reading.model_validate_json(blocks.reading("pdf").model_dump_json()).figures
    assert len(figure.picture) <= figures.MOST_BYTES
    assert Image.open(io.BytesIO(figure.picture)).size == (figure.width, figure.height) <= (figures.MOST_DOTS,)


def test_icons_logos_and_broken_pictures_are_no_figures():
    blocks = Blocks()
    for picture in [plain(0, (30, 30)), *[plain(9)] * 4, b"no picture"]:
        blocks.figure(picture)
    blocks.figure(plain(200), "A crater")
    assert [figure.caption for figure in blocks.reading("pptx").figures] == ["A crater"]


def test_past_the_most_figures_a_notice_says_so(monkeypatch):
    monkeypatch.setattr(figures, "MOST_FIGURES", 2)
    blocks = Blocks()
    for shade in range(3):
        blocks.figure(plain(shade))
    reading = blocks.reading("pdf")
    assert (len(reading.figures), reading.notices) == (2, ["Only the first 2 figures were kept."])
