import pytest
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth

from studybus_services.library.readers.joining import Hyphenation
from studybus_services.library.reading import Unreadable
from tests.library.readers.files import Text, column, pdf

LEFT = [
    "Tides rise and fall because the Moon pulls on",
    "the oceans while the Earth turns under them, so",
    "that most coasts see high water twice in a day",
    "and low water twice, about six hours after it,",
    "although the shape of the shore can change the",
]
RIGHT = [
    "pattern a great deal. A funnel of a bay piles",
    "the water up until the range is many metres,",
    "while an enclosed sea with a narrow opening",
    "hardly feels the pull of the Moon at any time",
    "of the month.",
]
TIDES = " ".join(LEFT + RIGHT)


def test_two_columns_read_one_after_the_other(texts):
    assert texts("a.pdf", pdf(column(*LEFT) + column(*RIGHT, x=320))) == [TIDES]


def test_columns_drawn_across_the_page_are_untangled(texts):
    lines = sorted(column(*LEFT) + column(*RIGHT, x=320), key=lambda line: line.top)
    title = Text("How the Moon moves the sea, twice a day", top=60, size=20)
    assert texts("a.pdf", pdf([title, *lines])) == [title.text, TIDES]


def test_a_sentence_cut_by_the_page_stays_whole_on_the_page_where_it_starts(read):
    note = Text("A note in small print.", top=700, size=7)
    blocks = read("a.pdf", pdf([*column(*LEFT), note], column(*RIGHT))).blocks
    assert [(block.page, block.text[-21:]) for block in blocks] == [
        (1, "pattern a great deal."),
        (1, " note in small print."),
        (2, "ny time of the month."),
    ]


def test_an_indent_a_gap_or_a_list_mark_starts_a_paragraph(texts):
    page = [
        Text("The first paragraph fills the whole of its line."),
        Text("The second one is indented, and runs on to", 87, 112),
        Text("Rome.", top=124),
        *column("Two causes:", "1. The Moon", "2. The Sun", top=150),
    ]
    assert texts("a.pdf", pdf(page)) == [
        "The first paragraph fills the whole of its line.",
        "The second one is indented, and runs on to Rome.",
        *["Two causes:", "1. The Moon", "2. The Sun"],
    ]


def test_loosely_justified_lines_are_not_taken_for_a_table(texts):
    lines = ["Extraordinarily long words", "Necessitate enormous gaps", "Throughout justified paragraphs."]

    def justified(canvas):
        for index, line in enumerate(lines):
            text = canvas.beginText(72, 700 - 14 * index)
            text.setWordSpace((230 - stringWidth(line, "Helvetica", 12)) / 2)
            text.textOut(line)
            canvas.drawText(text)

    assert texts("a.pdf", pdf([justified])) == [" ".join(lines)]


def test_a_word_broken_at_the_line_end_is_mended(texts):
    page = column("Leaves make sugar by photo-", "synthesis in their chloroplasts.")
    assert texts("a.pdf", pdf(page)) == ["Leaves make sugar by photosynthesis in their chloroplasts."]


@pytest.mark.parametrize(
    ("lines", "elsewhere", "joined"),
    [
        (["a well-", "known law"], "it is well-known", "a well-known law"),
        (["the Franco-", "Prussian war"], "", "the Franco-Prussian war"),
        (["an X-", "ray"], "", "an X-ray"),
        (["in 1914-", "1918"], "", "in 1914-1918"),
        (["high-", "energy light"], "low-energy light", "high-energy light"),
        (["pre-", "and post-war"], "", "pre- and post-war"),
        (["with-", "out it"], "with it or out of it", "without it"),
        (["two copies—", "sisters", "—part"], "", "two copies—sisters—part"),
        (["Zell\u00ad", "kern"], "", "Zellkern"),
    ],
)
def test_a_hyphen_that_belongs_to_the_word_stays(lines, elsewhere, joined):
    assert Hyphenation("\n".join([*lines, elsewhere])).join(lines) == joined


def test_ligatures_become_letters(texts):
    assert texts("a.pdf", _with_glyphs([(72, ["ﬁ", "n", "e"])])) == ["fine"]


def test_a_power_is_not_run_into_its_number(texts):
    start = "Light covers 3 x 10"
    end = 72 + stringWidth(start, "Helvetica", 10)
    page = [Text(start), Text("8", end, 96, 7), Text("metres a second.", end + 7)]
    assert texts("a.pdf", pdf(page)) == ["Light covers 3 x 10⁸ metres a second."]


def test_running_headers_and_page_numbers_are_removed(texts):
    topics = ["Waves", "Tides", "Currents", "Storms", "Reefs", "Ice"]
    pages = [
        [
            *[Text(topic.upper(), top=30), Text(str(number), 520, 30)],
            Text(f"This page is on {topic}."),
            Text(f"Oceans, page {number} of 90", top=770),
        ]
        for number, topic in enumerate(topics, 41)
    ]
    assert texts("a.pdf", pdf(*pages)) == [f"This page is on {topic}." for topic in topics]


def test_pages_that_are_alike_keep_their_text(texts):
    lines = [f"Sample {number} was taken at noon" for number in range(1, 7)]
    assert texts("a.pdf", pdf(*([Text(line), Text("Keep it cold.", top=112)] for line in lines))) == [
        f"{line} Keep it cold." for line in lines
    ]


def test_a_table_keeps_its_rows_and_columns(texts):
    page = [
        *[Text("Moons", 200), Text("Surface", 300)],
        *[Text("Mars", 72, 120), Text("2", 200, 120), *column("Rock under a", "thin air", x=300, top=120)],
        *[Text("Venus", 72, 152), Text("Lava plains", 300, 152)],
    ]
    assert texts("a.pdf", pdf(page)) == [
        "|  | Moons | Surface |\n| Mars | 2 | Rock under a thin air |\n| Venus |  | Lava plains |"
    ]


def test_headings_come_from_the_size_and_weight_of_print(read):
    page = [Text("Oceans", top=40, size=20), Text("Tides", top=80, font="Helvetica-Bold"), *column(*LEFT, *RIGHT)]
    blocks = read("a.pdf", pdf(page)).blocks
    assert [block.is_heading for block in blocks] == [True, True, False]
    assert blocks[-1].headings == ["Oceans", "Tides"]


def test_headings_come_from_the_outline(read):
    def bookmark(title, level):
        return lambda canvas: (canvas.bookmarkPage(title), canvas.addOutlineEntry(title, title, level))

    first = [bookmark("Oceans", 0), Text("Most of the Earth is sea.")]
    second = [bookmark("Tides", 1), Text("It is salty.", top=60), Text("1.1 Tides"), Text("They turn.", top=140)]
    assert [(block.text, block.headings) for block in read("a.pdf", pdf(first, second)).blocks] == [
        ("Most of the Earth is sea.", ["Oceans"]),
        ("It is salty.", ["Oceans"]),
        ("1.1 Tides", ["Oceans", "Tides"]),
        ("They turn.", ["Oceans", "Tides"]),
    ]


def test_a_page_printed_sideways_reads_as_any_other(texts):
    def turn(canvas):
        canvas.translate(0, 100)
        canvas.transform(0, 1, -1, 0, 800, 0)

    assert texts("a.pdf", pdf([turn, *column(*LEFT, *RIGHT, top=300)])) == [TIDES]


def test_japanese_lines_are_joined_without_spaces(texts):
    registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    page = [Text("光合成は葉緑体", font="HeiseiMin-W3"), Text("で行われる。", top=112, font="HeiseiMin-W3")]
    assert texts("a.pdf", pdf(page)) == ["光合成は葉緑体で行われる。"]


def test_right_to_left_text_is_in_reading_order(texts):
    # Each word's glyphs stand from left to right, as they are drawn.
    words = [(72, "ءاملا"), (112, "ATP"), (140, ["ا", "ي", "لا", "خ", "ل", "ا"]), (186, "جتنت")]
    assert texts("a.pdf", _with_glyphs(words)) == ["تنتج الخلايا ATP الماء"]


def test_a_password_is_named(read):
    with pytest.raises(Unreadable, match=r"a\.pdf is password-protected"):
        read("a.pdf", pdf([Text("Secret")], encrypt="word"))


def test_a_file_cut_short_is_called_damaged(read):
    with pytest.raises(Unreadable, match="damaged"):
        read("a.pdf", pdf([Text("Tides")])[:300])


def test_a_blank_page_is_not_reported(read):
    reading = read("a.pdf", pdf([Text("Tides")], []))
    assert (reading.pages, reading.unread_pages, reading.notices) == (2, [], [])


def test_too_many_pages_are_refused_with_the_limit(read):
    with pytest.raises(Unreadable, match=r"3 pages, and the limit is 2.*STUDYBUS_MAX_PAGES"):
        read("a.pdf", pdf([], [], []), max_pages=2)


def _with_glyphs(words):
    """A PDF whose font says that its glyphs stand for any characters at all."""
    codes = {glyph: 65 + at for at, glyph in enumerate(dict.fromkeys(g for _, word in words for g in word))}
    meanings = " ".join(f"<{code:02x}> <{glyph.encode('utf-16-be').hex()}>" for glyph, code in codes.items())
    content = " ".join(f"BT /F 10 Tf {x} 700 Td <{bytes(codes[g] for g in word).hex()}> Tj ET" for x, word in words)
    streams = [content, f"begincmap {len(codes)} beginbfchar {meanings} endbfchar endcmap"]
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 5 0 R/Resources<</Font<</F 4 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode 6 0 R>>",
        *(f"<</Length {len(stream)}>>stream\n{stream}\nendstream" for stream in streams),
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"
