import docx
import pptx
import pytest
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.library.readers.files import saved, zipped

BOX = (0, 0, 900_000, 900_000)
NAMESPACES = (
    'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def run(text):
    return f"<r><t>{text}</t></r>"


def word(body, part="", kind="footnotes"):
    link = '<Relationships><Relationship Id="r1" Type="kinds/{}" Target="{}"/></Relationships>'
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": link.format("officeDocument", "/word/document.xml"),
            "word/_rels/document.xml.rels": link.format(kind, "part.xml"),
            "word/document.xml": f"<document {NAMESPACES}><body>{body}</body></document>",
            "word/part.xml": f"<{kind} {NAMESPACES}>{part}</{kind}>",
        }
    )


def test_a_document_keeps_its_headings_lists_and_tables_in_order(read):
    document = docx.Document()
    document.add_heading("Rocks", 1)
    document.add_heading("Kinds", 2)
    for kind in ("Igneous", "Sedimentary"):
        document.add_paragraph(kind, "List Number")
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Igneous"
    table.cell(0, 1).text, table.cell(1, 1).text = "Basalt", "Granite"
    document.add_heading("Soils", 1)
    assert [(block.text, block.headings) for block in read("a.docx", saved(document)).blocks][2:] == [
        ("1. Igneous\n2. Sedimentary", ["Rocks", "Kinds"]),
        ("| Igneous | Basalt |\n| Igneous | Granite |", ["Rocks", "Kinds"]),
        ("Soils", ["Soils"]),
    ]


def test_bold_lines_are_headings_where_no_style_marks_any(read):
    body = f"<p><r><rPr><b/></rPr><t>Rocks</t></r></p><p>{run('Basalt is dark.')}</p>"
    assert read("a.docx", word(body)).blocks[1].headings == ["Rocks"]


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        (f"{run('It is ')}<del><r><delText>pale</delText></r></del><ins>{run('dark')}</ins>", ["It is dark"]),
        (f"<moveFrom>{run('Old')}</moveFrom><moveTo>{run('New')}</moveTo>", ["New"]),
        (f"<r><instrText>REF x</instrText></r><hyperlink>{run('Link')}</hyperlink>", ["Link"]),
        (f"<sdt><sdtContent>{run('Filled in')}</sdtContent></sdt>", ["Filled in"]),
        (f'{run("10")}<r><rPr><vertAlign w:val="superscript"/></rPr><t>-3</t></r>', ["10⁻³"]),
        (f'{run("heat ")}<r><sym w:font="Wingdings" w:char="F0E0"/></r>{run(" melt")}', ["heat → melt"]),
        (f"{run('In ')}<r><rPr><dstrike/></rPr><t>1066</t></r>{run(' 1087')}", ["In 1087"]),
        (f'{run("47 ")}<r><rPr><rFonts w:ascii="Symbol"/></rPr><t>W</t></r>', ["47 Ω"]),
        (f"{run('Shown')}<r><rPr><vanish/></rPr><t>Hidden</t></r>", ["Shown"]),
        (f"<r><fldChar><ffData><checkBox><checked/></checkBox></ffData></fldChar></r>{run(' Yes')}", ["☒ Yes"]),
        (f'{run("So ")}<r><object><OLEObject ProgID="Equation.3"/></object></r>', ["So [equation �]"]),
        (
            '<m:oMath><m:d><m:e><m:f><m:fPr><m:type m:val="noBar"/></m:fPr><m:num><m:r><m:t>n</m:t></m:r></m:num>'
            "<m:den><m:r><m:t>k</m:t></m:r></m:den></m:f></m:e></m:d></m:oMath>",
            [r"$\binom{n}{k}$"],
        ),
        (
            f"{run('Text')}<r><mc:AlternateContent><mc:Choice><txbxContent><p>{run('Box')}</p></txbxContent></mc:Choice>"
            f"<mc:Fallback><txbxContent><p>{run('Box')}</p></txbxContent></mc:Fallback></mc:AlternateContent></r>",
            ["Text", "Box"],
        ),
        (f'{run("Claim.")}<r><footnoteReference w:id="2"/></r>', ["Claim.", "Its source."]),
    ],
)
def test_a_paragraph_reads_as_word_shows_it(texts, paragraph, expected):
    note = f'<footnote w:id="2"><p>{run("Its source.")}</p></footnote>'
    assert texts("a.docx", word(f"<p>{paragraph}</p>", note)) == expected


@pytest.fixture
def deck():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "Rocks"
    deck.slides.add_slide(deck.slide_layouts[6])
    return deck


def test_a_fact_in_a_grouped_shape_a_table_or_the_notes_is_found(read, deck):
    first, second = deck.slides
    first.shapes.add_group_shape().shapes.add_group_shape().shapes.add_textbox(*BOX).text = "Basalt cools fast."
    table = second.shapes.add_table(1, 2, *BOX).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Quartz", "7"
    second.notes_slide.notes_text_frame.text = "Quartz scratches glass."
    assert [(block.page, block.text, block.headings) for block in read("a.pptx", saved(deck)).blocks] == [
        (1, "Rocks", ["Rocks"]),
        (1, "Basalt cools fast.", ["Rocks"]),
        (2, "| Quartz | 7 |", []),
        (2, "Quartz scratches glass.", []),
    ]


def test_a_chart_gives_its_figures(texts, deck):
    data = CategoryChartData()
    data.categories = ["Talc", "Quartz"]
    data.add_series("Hardness", [1, 7])
    deck.slides[0].shapes.add_chart(XL_CHART_TYPE.PIE, *BOX, data)
    assert texts("a.pptx", saved(deck))[1] == "|  | Talc | Quartz |\n| Hardness | 1 | 7 |"


def test_a_shape_with_a_fallback_is_read_once(texts, deck):
    shapes = deck.slides[0].shapes
    holder = etree.SubElement(shapes.title.element.getparent(), "{compatibility}AlternateContent")
    for branch in ("Choice", "Fallback"):
        box = shapes.add_textbox(*BOX)
        box.text = branch
        etree.SubElement(holder, f"{{compatibility}}{branch}").append(box.element)
    assert texts("a.pptx", saved(deck)) == ["Rocks", "Choice"]


def test_automatic_numbers_are_written_out(texts):
    def level(depth, kind, text):
        return f'<lvl w:ilvl="{depth}"><start w:val="1"/><numFmt w:val="{kind}"/><lvlText w:val="{text}"/></lvl>'

    def item(depth, text, number=1, more=""):
        return f'<p><pPr>{more}<numPr><ilvl w:val="{depth}"/><numId w:val="{number}"/></numPr></pPr>{run(text)}</p>'

    levels = level(0, "decimal", "%1") + level(1, "decimal", "%1.%2") + level(2, "lowerRoman", "(%3)")
    numbering = (
        f'<abstractNum w:abstractNumId="0">{levels}</abstractNum><num w:numId="1"><abstractNumId w:val="0"/></num>'
        '<num w:numId="2"><abstractNumId w:val="0"/>'
        '<lvlOverride w:ilvl="0"><startOverride w:val="7"/></lvlOverride></num>'
    )
    body = item(0, "Rent", more='<outlineLvl w:val="0"/>') + item(1, "Due") + item(2, "Cash") + item(2, "Card")
    body += item(0, "Keys") + item(1, "Lost") + item(0, "Notice", number=2)
    assert texts("a.docx", word(body, numbering, "numbering")) == [
        "1 Rent",
        "  1.1 Due\n    (i) Cash\n    (ii) Card\n2 Keys\n  2.1 Lost\n7 Notice",
    ]


def test_a_table_header_of_two_rows_becomes_one(texts):
    document = docx.Document()
    table = document.add_table(3, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Rock"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Mass"
    for (row, place), text in {(1, 1): "wet", (1, 2): "dry", (2, 0): "Chalk", (2, 1): "9", (2, 2): "7"}.items():
        table.cell(row, place).text = text
    assert texts("a.docx", saved(document)) == ["| Rock | Mass: wet | Mass: dry |\n| Chalk | 9 | 7 |"]


def test_a_dropped_capital_joins_its_word_and_code_keeps_its_lines(texts):
    code = '<p><r><rPr><rFonts w:ascii="Consolas"/></rPr><t>{}</t></r></p>'
    body = f'<p><pPr><framePr w:dropCap="drop"/></pPr>{run("R")}</p><p>{run("un this:")}</p>'
    body += code.format("if wet:") + code.format("  dry()")
    assert texts("a.docx", word(body)) == ["Run this:", "```\nif wet:\n  dry()\n```"]


def test_a_slide_keeps_its_numbers_symbols_and_equations(texts, deck):
    box = deck.slides[0].shapes.add_textbox(*BOX)
    box.element.txBody.append(
        etree.fromstring(
            '<p xmlns="http://schemas.openxmlformats.org/drawingml/2006/main" '
            'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math">'
            '<pPr><buAutoNum type="alphaLcParenR" startAt="2"/></pPr><r><rPr strike="sngStrike"/><t>9</t></r>'
            '<r><rPr><latin typeface="Symbol"/></rPr><t>l </t></r><m:oMath><m:rad><m:deg/><m:e><m:r><rPr i="1"/>'
            "<m:t>𝑥</m:t></m:r></m:e></m:rad></m:oMath></p>"
        )
    )
    assert texts("a.pptx", saved(deck))[1] == r"b) λ $\sqrt{x}$"
