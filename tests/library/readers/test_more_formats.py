"""OpenDocument, RTF, spreadsheets, notebooks and LaTeX."""

import base64
import io
import json

import pytest
import xlsxwriter

from studybus_services.library.reading import Unreadable
from tests.library.readers.files import picture, zipped

SPACES = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("o", "t", "s", "d", "x"))
MATHML = '<math xmlns="http://www.w3.org/1998/Math/MathML"><mfrac><mi>a</mi><mn>2</mn></mfrac></math>'
STYLES = """<o:styles>
<s:style s:name="gone"><s:text-properties s:text-line-through-style="solid"/></s:style>
<s:style s:name="up"><s:text-properties s:text-position="super 58%"/></s:style>
<s:style s:name="greek"><s:text-properties s:font-name="Symbol"/></s:style>
<t:outline-style s:name="Outline"><t:outline-level-style t:level="1" s:num-format="1"/>
<t:outline-level-style t:level="2" s:num-format="1" t:display-levels="2"/></t:outline-style>
<t:list-style s:name="L"><t:list-level-style-number t:level="1" s:num-format="a" s:num-suffix=")"/></t:list-style>
</o:styles>"""


def open_document(kind, body, manifest="", **files):
    entry = f'<file-entry full-path="/" media-type="application/vnd.oasis.opendocument.{kind}"/>'
    content = f"<o:document {SPACES}>{STYLES}<o:body><o:{kind}>{body}</o:{kind}></o:body></o:document>"
    return zipped({"META-INF/manifest.xml": f"<manifest>{entry}{manifest}</manifest>", "content.xml": content, **files})


def test_an_odt_keeps_its_numbers_symbols_equations_and_tables(texts):
    body = """<t:h t:outline-level="1">Wires</t:h><t:h t:outline-level="2">Heat</t:h>
    <t:p>At <t:span t:style-name="gone">40</t:span> 47 <t:span t:style-name="greek">W</t:span> it is 2<t:span
    t:style-name="up">n</t:span> or <d:frame><d:object x:href="./Object 1"/></d:frame>.<t:note><t:note-citation>1
    </t:note-citation><t:note-body><t:p>Roughly.</t:p></t:note-body></t:note></t:p>
    <t:list t:style-name="L"><t:list-item><t:p>Iron</t:p></t:list-item>
    <t:list-item><t:p>Tin</t:p></t:list-item></t:list>
    <t:table><t:table-row><t:table-cell><t:p>Metal</t:p></t:table-cell><t:table-cell><t:p>Tin</t:p></t:table-cell>
    </t:table-row></t:table>"""
    assert texts("a.odt", open_document("text", body, **{"Object 1/content.xml": MATHML})) == [
        "1 Wires",
        "1.1 Heat",
        r"At 47 Ω it is 2ⁿ or $\frac{a}{2}$.",
        "Roughly.",
        "a) Iron\nb) Tin",
        "| Metal | Tin |",
    ]


def test_an_odp_is_read_by_the_slide_with_its_pictures_and_notes(read):
    def box(text, role):
        return f'<d:frame d:class="{role}"><d:text-box><t:p>{text}</t:p></d:text-box></d:frame>'

    first = f"{box('Dunes drift.', 'outline')}{box('Wind', 'title')}{box('1', 'page-number')}"
    second = f'<d:frame><d:image x:href="p.png"/></d:frame><d:notes>{box("Ask why.", "notes")}</d:notes>'
    deck = open_document("presentation", f"<d:page>{first}</d:page><d:page>{second}</d:page>", **{"p.png": picture()})
    reading = read("a.odp", deck)
    expected = [(1, "Wind", ["Wind"]), (1, "Dunes drift.", ["Wind"]), (2, "Ask why.", [])]
    assert [(block.page, block.text, block.headings) for block in reading.blocks] == expected
    assert (reading.page_unit, [figure.page for figure in reading.figures]) == ("slide", [2])


def test_a_slides_numbers_go_on_past_a_list_in_another_style(texts):
    def item(text, style="L"):
        return f'<t:list t:style-name="{style}"><t:list-item><t:p>{text}</t:p></t:list-item></t:list>'

    inner = f'<t:list t:style-name="other"><t:list-item>{item("Rusts")}</t:list-item></t:list>'
    lists = item("Iron") + inner + item("Tin") + item("Alloys", "other") + item("Brass")
    deck = open_document("presentation", f"<d:page><d:frame><d:text-box>{lists}</d:text-box></d:frame></d:page>")
    assert texts("a.odp", deck) == ["a) Iron\n  - Rusts\nb) Tin\n- Alloys\na) Brass"]


def rtf(body):
    fonts = r"{\fonttbl{\f0\fswiss\fcharset0 Arial;}{\f1\fcharset2 Symbol;}{\f2\fcharset204{\*\panose 02}Arial Cyr;}}"
    return rf"{{\rtf1\ansi\ansicpg1252\deff0{fonts}{body}}}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"\pard caf\'e9, {\f2 \'eb\'e5\'e4}, 8 {\f1 m}m\par", ["café, лед, 8 μm"]),
        (r"\pard\uc1 \u945\'3f and \uc0\u946  {\strike 1} 2{\super n} \{x\}\par", ["α and β 2ⁿ {x}"]),
        (r"{\listtext 1.2\tab}\pard\ls1\ilvl1 Pay\par\pard Sign\par", ["1.2 Pay", "Sign"]),
        (
            r"\trowd\cellx1\cellx2\pard\intbl a\cell b\cell\row\pard\intbl c\cell d\cell\row\pard",
            ["| a | b |\n| c | d |"],
        ),
        (r"\pard It is {\mmath{\*\moMath{\mr x}}} here.\par", ["It is [equation �] here."]),
    ],
)
def test_rtf_reads_as_it_shows(texts, body, expected):
    assert texts("a.rtf", rtf(body)) == expected


def test_a_picture_in_rtf_is_a_figure(read):
    body = rf"\pard Ice\par{{\pict{{\*\blipuid 0a}}\pngblip\picw9 {picture().hex()}}}\par"
    assert [figure.height for figure in read("a.rtf", rtf(body)).figures] == [1200]


def workbook(fill):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        fill(book, book.add_worksheet("Trials"))
    return file.getvalue()


def test_a_sheet_is_a_section_and_its_header_of_two_rows_becomes_one(read):
    def fill(book, sheet):
        sheet.write("B1", "Cooling")
        sheet.merge_range("B3:B4", "Day")
        sheet.merge_range("C3:D3", "Mass")
        sheet.write_row("C4", ["before", "after"])
        sheet.write("B5", 36527, book.add_format({"num_format": "yyyy-mm-dd"}))
        sheet.write_row("C5", [12, 0.1 + 0.2])
        book.add_worksheet("Key").hide()

    reading = read("a.xlsx", workbook(fill))
    table = "| Day | Mass: before | Mass: after |\n| 2000-01-02 | 12 | 0.3 |"
    assert [(block.text, block.headings) for block in reading.blocks][1:] == [
        ("Cooling", ["Trials"]),
        (table, ["Trials"]),
    ]
    assert reading.notices == ["Hidden sheets were left out."]


@pytest.mark.parametrize(
    "content",
    [
        'Term,Value\n"a|b","1,5"',
        "Term;Value\r\n\r\na|b;1,5\r\n",
        "sep=;\nTerm;Value;\na|b;1,5;",
        "Term\tValue\na|b\t1,5",
    ],
)
def test_a_csv_file_is_a_table_however_it_is_separated(texts, content):
    assert texts("a.csv", content) == ["| Term | Value |\n| a\\|b | 1,5 |"]


def test_a_notebook_gives_its_text_code_output_and_plots(read):
    drawn = {"data": {"image/png": base64.b64encode(picture()).decode(), "text/plain": "<Figure size 4x3>"}}
    cells = [
        {"cell_type": "markdown", "source": ["# Decay\n", "It halves."]},
        {"cell_type": "code", "source": "# half\nprint(4)", "outputs": [{"name": "stdout", "text": ["4\n"]}, drawn]},
    ]
    reading = read("a.ipynb", json.dumps({"cells": cells, "metadata": {"language_info": {"name": "python"}}}))
    assert [block.text for block in reading.blocks][1:] == [
        "It halves.",
        "```python\n# half\nprint(4)\n```",
        "```\n4\n```",
    ]
    assert [(figure.caption, figure.place) for figure in reading.figures] == [("Decay", 4)]


def latex(body, kind="article"):
    return (
        f"\\documentclass{{{kind}}}\\newcommand{{\\half}}{{\\frac12}}\n\\begin{{document}}\n{body}\n\\end{{document}}"
    )


def test_latex_loses_its_comments_and_keeps_its_sections_macros_and_numbers(read):
    body = (
        "\\section{Motion}\n% It is wrong.\nEnergy is \\emph{kept} \\keyword{whole}, at 5\\% of $\\half m$.\n\n"
        "\\begin{equation}\\label{e} E = 1 % or 2\n\\end{equation}\n\nSee \\eqref{e}.\\vspace{2cm}"
    )
    assert [(block.text, block.headings) for block in read("a.tex", latex(body)).blocks][1:] == [
        (r"Energy is kept whole, at 5% of $\frac 12m$.", ["1 Motion"]),
        ("$$E = 1$$ (1)", ["1 Motion"]),
        ("See (1).", ["1 Motion"]),
    ]


def test_an_exam_in_latex_keeps_its_questions_and_choices(texts):
    body = r"\begin{questions}\question[2] Why? \begin{choices}\choice Heat \choice Cold\end{choices}\end{questions}"
    assert texts("a.tex", latex(body, "exam")) == ["1. (2 marks) Why?\n  A. Heat\n  B. Cold"]


def test_a_beamer_frame_is_a_section(read):
    body = r"\begin{frame}[t]{Tides}\begin{block}{Cause}The Moon \only<2->{pulls}.\end{block}\end{frame}"
    blocks = read("a.tex", latex(body, "beamer")).blocks[1:]
    assert [(block.text, block.headings) for block in blocks] == [("Cause:", ["Tides"]), ("The Moon pulls.", ["Tides"])]


def test_a_preamble_that_cannot_be_followed_costs_only_itself(texts):
    content = "\\newcommand{\\moon}{Moon}\n\\begin{odd}}\n\\begin{document}The \\moon{} pulls.\\end{document}"
    assert texts("a.tex", content) == ["The Moon pulls."]


def test_a_part_of_a_latex_file_that_is_passed_over_is_named(read):
    reading = read("a.tex", latex("Kept.\n\\begin{aside}Lost \\begin{itemize} words\\end{aside}"))
    assert reading.notices[0].startswith("Some parts could not be read: aside at line 4.")


@pytest.mark.parametrize("command", ["noindent", "pause", "small", "medskip"])
def test_a_number_after_a_command_of_layout_is_kept(texts, command):
    assert texts("a.tex", latex(f"\\{command}\n1815 was the year.")) == ["1815 was the year."]


def test_no_file_makes_a_reader_open_another(read, tmp_path):
    other = tmp_path / "other.tex"
    other.write_text("Private")
    (tmp_path / "other.png").write_bytes(picture())
    included = read("a.tex", latex(f"Mine \\input{{{other.as_posix()}}}"))
    assert "Files that it includes were not read" in included.notices[0]
    link = (tmp_path / "other.png").as_posix()
    linked = read("a.odt", open_document("text", f'<t:p>Mine<d:frame><d:image x:href="{link}"/></d:frame></t:p>'))
    for reading in (included, linked, read("a.html", f'<p>Mine<img src="{link}">')):
        assert ([block.text for block in reading.blocks], reading.figures) == (["Mine"], [])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.odt", open_document("text", "", "<encryption-data/>"), "password-protected"),
        ("a.odt", open_document("text", "<t:p>"), "damaged"),
        ("a.odt", open_document("text", " " * 2**21), "unpacks to more than 1 MB"),
        ("a.odp", open_document("presentation", "<d:page/>" * 3), "has 3 pages"),
        ("a.odg", open_document("graphics", ""), "Export it as PDF"),
        ("a.xlsx", zipped({"[Content_Types].xml": "", "xl/workbook.xml": "<"}), "damaged"),
        ("a.xlsx", workbook(lambda book, sheet: None), "is empty"),
        ("a.xlsx", workbook(lambda book, sheet: [sheet.write(at, 1) for at in ("A1", "ZZ900")]), "1 MB of text"),
        ("a.rtf", rtf(r"\pard Cut short")[:-1], "damaged"),
        ("a.ipynb", '{"cells": [', "damaged"),
        ("a.tex", latex("Open\n\\begin{itemize}"), "could not be read at line [56]"),
        ("a.tex", "word " * 300_000, "1 MB of text"),
        ("a.heic", b"\x00\x00\x00\x18ftypheic" + bytes(50), "damaged"),
    ],
    ids=range(13),
)
def test_a_bad_or_oversized_file_is_refused_with_the_cause(read, name, content, message):
    with pytest.raises(Unreadable, match=f"^{name} .*{message}"):
        read(name, content, max_unpacked_mb=1, max_pages=2, max_text_mb=1)
