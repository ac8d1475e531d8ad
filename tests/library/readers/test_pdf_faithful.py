"""What a PDF shows is what is stored, or a notice says otherwise."""

import pytest
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth

from studybus_services.library.readers.pdf.glyphs import is_garbled
from tests.library.readers.files import Text, column, pdf

PROSE = [
    "Lichens are partnerships between a fungus and an alga, and they grow",
    "on bare rock where few other living things can find a hold, because",
    "the fungus gathers water while the alga makes sugar for the two of",
    "them. They grow so slowly that the width of a patch can be used to",
    "tell how long a boulder has lain where the ice once dropped it, and",
    "some are thousands of years old.",
]


def line(*pieces, top=100):
    """Each piece is a text, or a text with its rise."""
    texts, x = [], 72
    for piece in pieces:
        text, rise = (piece, 0) if isinstance(piece, str) else piece
        texts.append(Text(text, x, top - rise, 7 if rise else 10))
        x += stringWidth(text, "Helvetica", texts[-1].size)
    return texts


def rule(left, right, top):
    return lambda canvas: canvas.line(left, 800 - top, right, 800 - top)


def width(text):
    return stringWidth(text, "Helvetica", 10)


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (["A set has 2", ("n", 4), " subsets."], "A set has 2ⁿ subsets."),
        (["It grows as 3", ("k+2", 4), " does."], "It grows as 3ᵏ⁺² does."),
        (["Take 101", ("2", -2), " and C", ("6", -2), "H", ("12", -2), " here."], "Take 101₂ and C₆H₁₂ here."),
        (["The rate V", ("max", -2), " on the 4", ("th", 4), " day."], "The rate V_(max) on the 4th day."),
    ],
)
def test_raised_and_lowered_text_stays_so(texts, pieces, expected):
    assert texts("a.pdf", pdf(line(*pieces))) == [expected]


def test_a_fraction_keeps_its_bar(texts):
    left = 72 + width("The mean is ")
    right = left + width("a + b")
    page = [Text("The mean is"), Text("a + b", left, 93), Text("2", (left + right - width("2")) / 2, 107)]
    assert texts("a.pdf", pdf([*page, rule(left, right, 97.5)])) == ["The mean is ((a + b)/2)"]


def test_struck_text_is_left_out_and_underlined_text_is_not(read):
    left = 72 + width("It boils at ")
    page = [Text("It boils at 90 100 degrees."), rule(left, left + width("90"), 97), rule(72, left, 101.5)]
    reading = read("a.pdf", pdf(page))
    assert [block.text for block in reading.blocks] == ["It boils at 100 degrees."]
    assert reading.notices == ["Text that is struck out was left out."]


def test_a_line_of_a_chart_strikes_nothing_out(texts):
    assert texts("a.pdf", pdf([Text("Boiling point"), rule(20, 400, 97)])) == ["Boiling point"]


def with_font(content, glyphs):
    """A page whose font /T draws the given boxes for the codes from 3 up, and says nothing of what they mean."""
    names = " ".join(f"/g{at}" for at in range(len(glyphs)))
    drawn = " ".join(f"/g{at} {5 + at} 0 R" for at in range(len(glyphs)))
    font = (
        f"<</Type/Font/Subtype/Type3/FontBBox[0 0 800 800]/FontMatrix[.001 0 0 .001 0 0]/CharProcs<<{drawn}>>"
        f"/Encoding<</Differences[3 {names}]>>/FirstChar 3/LastChar {2 + len(glyphs)}/Widths[{'700 ' * len(glyphs)}]>>"
    )
    fonts = f"/H<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/S<</Type/Font/Subtype/Type1/BaseFont/Symbol>>/T{font}"
    streams = [content, *(f"700 0 50 {low} 650 {high} d1 50 {low} 600 {high - low} re f" for low, high in glyphs)]
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<<{fonts}>>>>>>",
        *(f"<</Length {len(stream)}>>stream\n{stream}\nendstream" for stream in streams),
    ]
    body = "".join(f"{at} 0 obj\n{text}\nendobj\n" for at, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def test_a_glyph_with_no_meaning_is_a_minus_if_it_looks_one_and_is_otherwise_reported(read):
    content = (
        r"BT 72 700 Td /H 10 Tf (It reads ) Tj /T 10 Tf (\003) Tj /H 10 Tf (0.5 V at 470 ) Tj /S 10 Tf (W) Tj "
        r"/H 10 Tf ( if x ) Tj /T 10 Tf (\004) Tj /H 10 Tf ( y.) Tj ET"
    )
    reading = read("a.pdf", with_font(content, [(250, 310), (0, 600)]))
    assert [block.text for block in reading.blocks] == ["It reads −0.5 V at 470 Ω if x � y."]
    assert "on page 1 could not be read" in reading.notices[0]


def test_a_garbled_page_is_named(read):
    shifted = ["".join(chr(ord(letter) + 3) if "a" <= letter < "x" else letter for letter in text) for text in PROSE]
    assert "page 1 looks garbled" in read("a.pdf", pdf(column(*shifted))).notices[0]
    assert is_garbled(("Лишайники растут на голых камнях. " * 12).encode("cp1251").decode("latin-1"))


@pytest.mark.parametrize(
    "text", ["Lišejníky rostou na holých skalách, kde čtvrtstoletí přežijí. ", "GGCCGTTCGC ", "if (x > 0) { y *= 2; } "]
)
def test_unusual_text_is_not_called_garbled(text):
    assert not is_garbled(text * 40)


def test_answers_ticks_and_notes_typed_on_a_page_are_read_in_place(texts):
    def fill(canvas):
        canvas.acroForm.textfield(name="a", value="a mirror image", x=160, y=695, width=200, height=16)
        canvas.acroForm.checkbox(name="b", checked=True, x=72, y=647, size=12)
        canvas.textAnnotation("Asked last year.", Rect=(400, 500, 420, 520))

    page = [Text("An enantiomer is"), Text("Chiral", 90, 150), fill]
    assert texts("a.pdf", pdf(page)) == ["An enantiomer is a mirror image", "☒ Chiral", "Comment: Asked last year."]


@pytest.mark.parametrize("every", [1, 5])
@pytest.mark.parametrize("x", [40, 450])
def test_line_numbers_are_left_out(texts, every, x):
    numbers = [Text(str(95 + at), x, 100 + 12 * at) for at in range(0, 6, every)]
    assert texts("a.pdf", pdf(column(*PROSE) + numbers)) == [" ".join(PROSE)]


def test_a_table_keeps_the_numbers_of_its_rows(texts):
    names = ["Talc", "Gypsum", "Calcite", "Fluorite", "Apatite"]
    page = [
        Text(text, x, 100 + 14 * at) for at, name in enumerate(names) for text, x in ((str(at + 1), 72), (name, 120))
    ]
    assert texts("a.pdf", pdf(page))[0].startswith("| 1 | Talc |\n| 2 | Gypsum |")


@pytest.mark.parametrize(("angle", "grey"), [(40, 0.3), (0, 0.85)])
def test_a_watermark_is_left_out(texts, angle, grey):
    def stamp(canvas):
        canvas.translate(100, 660)
        canvas.rotate(angle)
        canvas.setFillGray(grey)
        canvas.setFont("Helvetica", 50)
        canvas.drawString(0, 0, "DRAFT")

    assert texts("a.pdf", pdf([*column(*PROSE), stamp])) == [" ".join(PROSE)]


def test_a_long_running_footer_is_left_out_whatever_its_numbers(texts):
    footer = "Printed for the Board on 3 May at 9 by job {0}7 from plate {0} of 40 in run 2 of the spring"
    pages = [[*column(*PROSE), Text(footer.format(3 * at), top=780)] for at in range(3)]
    assert texts("a.pdf", pdf(*pages)) == [" ".join(PROSE)] * 3


def test_a_dropped_capital_starts_its_word(texts):
    beside = column(PROSE[0][1:], *PROSE[1:3], x=72 + stringWidth("L", "Helvetica", 40) + 2)
    page = [Text("L", 72, 124, 40), *beside, *column(*PROSE[3:], top=136)]
    assert texts("a.pdf", pdf(page)) == [" ".join(PROSE)]


def test_a_header_of_two_rows_names_each_column(texts):
    places = (72, 200, 260, 360, 420)
    rows = [("Site", "Low", "High", "Low", "High"), ("Ridge", "2", "9", "11", "24"), ("Marsh", "4", "8", "13", "21")]
    page = [Text("Winter", 226), Text("Summer", 382)]
    page += [Text(text, x, 116 + 16 * at) for at, row in enumerate(rows) for text, x in zip(row, places, strict=True)]
    header = "| Site | Winter: Low | Winter: High | Summer: Low | Summer: High |"
    assert texts("a.pdf", pdf(page))[0].startswith(f"{header}\n| Ridge | 2 | 9 | 11 | 24 |")


def test_a_listing_keeps_its_lines_and_indents(texts):
    code = [Text("for rock in rocks:", 72, 200, font="Courier"), Text("weigh(rock, 2)", 96, 212, font="Courier")]
    assert texts("a.pdf", pdf(column(*PROSE) + code))[1] == "```\nfor rock in rocks:\n    weigh(rock, 2)\n```"


def test_a_korean_word_broken_by_the_line_is_whole(texts):
    registerFont(UnicodeCIDFont("HYSMyeongJo-Medium"))
    lines = ["식물은 잎에 있는 엽록체에서 빛을 받아 광합", "성을 하고 그렇게 만든 양분을 뿌리와 줄기에 ", "저장한다."]
    page = [text._replace(font="HYSMyeongJo-Medium") for text in column(*lines)]
    assert texts("a.pdf", pdf(page)) == ["".join(lines)]


def test_a_drawing_with_a_caption_is_a_figure_in_its_place(read):
    page = [*column(*PROSE), lambda canvas: canvas.circle(200, 500, 60), Text("Figure 3. A patch of lichen.", 140, 380)]
    [figure] = read("a.pdf", pdf(page)).figures
    assert (figure.caption, figure.page, figure.place) == ("Figure 3. A patch of lichen.", 1, 1)
    assert 240 < figure.width < 280
