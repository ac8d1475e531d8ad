from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

import pytest

from studybus_services.library.reading import Unreadable
from tests.library.readers.files import zipped

LESSON = "Bees find flowers by colour and scent, and tell the hive of them by dancing on the comb."


def test_the_site_around_a_page_is_left_out(texts):
    page = f"""<html><head><title>Site</title><style>p {{}}</style></head><body>
    <header><a href=/>Home</a></header><nav>Menu</nav><div class="cookie-banner">We use cookies</div>
    <div class="has-sidebar"><h1>Bees<a class=headerlink href=#>¶</a></h1><p>{LESSON}<sup><a>[1]</a></sup></p>
    <div class="sidebar">A queen lives for years.</div><p hidden>Hidden</p><script>run()</script></div>
    <ul class="sidebar"><li><a href=/ants>Ants</a></ul><footer>Contact</footer></body></html>"""
    assert texts("a.html", page) == ["Bees", LESSON, "A queen lives for years."]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>A <b>bee</b>hive\n hums.<p>Next", ["A beehive hums.", "Next"]),
        ("Line<br>after<br><br>Apart", ["Line\nafter", "Apart"]),
        ("<ol start=3><li><p>Egg<li>Larva<ul><li>Fed</ul></ol>", ["3. Egg\n4. Larva\n  - Fed"]),
        ("<table><tr><td rowspan=2>Bee<td>Queen<tr><td>Drone</table>", ["| Bee | Queen |\n| Bee | Drone |"]),
        ("<table><tr><td><h2>Left</h2><td><p>One<p>Two</table>", ["Left", "One", "Two"]),
        ("<pre>if a &lt; b:\n    swap()</pre>", ["```\nif a < b:\n    swap()\n```"]),
        ("10<sup>8</sup> of CO<sub>2</sub> on the 4<sup>th</sup>", ["10⁸ of CO₂ on the 4th"]),
        (
            "<math><mfrac><mi>a</mi><mn>2</mn></mfrac></math> or <math alttext='x^2'></math>",
            [r"$\frac{a}{2}$ or $x^2$"],
        ),
        ("<html><body>Inside</body></html><p>After", ["Inside", "After"]),
        ("<title>Hive</title><main><p>No body</main>", ["Hive", "No body"]),
        (
            "<style>.c1{text-decoration:line-through}</style><p>In <s>May</s><span class=c1>June</span> July",
            ["In July"],
        ),
        ("<p>8 <font face=Symbol>m</font>m<span style='vertical-align:super'>2</span>", ["8 μm²"]),
        ("<p>So <script type='math/tex'>x^2</script>", ["So $x^2$"]),
        ("<ol type=a><li>Egg<li value=4>Pupa</ol>", ["a. Egg\nd. Pupa"]),
        ("<form><p>All in a form</form>", ["All in a form"]),
        ("<font>" * 300 + "Deep", ["Deep"]),
    ],
)
def test_markup_reads_as_a_browser_shows_it(texts, markup, expected):
    assert texts("a.html", markup) == expected


@pytest.mark.parametrize(
    ("declared", "actual", "text"),
    [
        ("iso-8859-1", "cp1252", "5 € “each”"),
        ("iso-8859-15", "iso-8859-15", "5 €"),
        ("Shift_JIS", "cp932", "蜂①"),
        ("iso-8859-1", "utf-8", "Café"),
        ("utf-8", "utf-16", "Café"),
    ],
)
def test_a_declared_encoding_counts_where_it_fits(texts, declared, actual, text):
    assert texts("a.html", f'<meta charset="{declared}"><p>{text}'.encode(actual)) == [text]


def test_a_page_saved_as_a_single_file_is_read(texts):
    archive = MIMEMultipart("related")
    archive.attach(MIMEText("<p>Café</p>", "html", "utf-8"))
    assert texts("a.mhtml", archive.as_bytes()) == ["Café"]


def test_a_page_that_a_script_fills_in_is_refused_with_advice(read):
    with pytest.raises(Unreadable, match="Print the page to PDF"):
        read("a.html", "<title>App</title><div id=root></div><script>start()</script>")


def book(**changes):
    entries = {
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>',
        "b/book.opf": """<package><manifest><item id="a" href="a.xhtml"/><item id="z" href="z%201.xhtml"/>
            <item id="toc" href="toc.ncx"/></manifest>
            <spine><itemref idref="z"/><itemref idref="a"/></spine></package>""",
        "b/toc.ncx": '<ncx><navPoint><navLabel><text>Ants</text></navLabel><content src="a.xhtml"/></navPoint></ncx>',
        "b/z 1.xhtml": '<?xml version="1.0"?><html><head><title/></head><body><h1>Bees</h1><p>Fly.</p></body></html>',
        "b/a.xhtml": '<html><body><p>They <span epub:type="pagebreak">7</span>dig.</p></body></html>',
    }
    return zipped({name: content for name, content in (entries | changes).items() if content})


def test_a_book_reads_in_the_order_of_its_spine_under_its_chapters(read):
    assert [(block.text, block.headings) for block in read("a.epub", book()).blocks] == [
        ("Bees", ["Bees"]),
        ("Fly.", ["Bees"]),
        ("They dig.", ["Ants"]),
    ]


def test_a_missing_chapter_is_reported(read):
    assert read("a.epub", book(**{"b/a.xhtml": None})).notices == ["The file lacks 1 of the book's 2 parts."]


def test_only_encrypted_text_makes_a_book_copy_protected(read):
    def encrypted(path):
        return book(**{"META-INF/encryption.xml": f'<encryption><CipherReference URI="{path}"/></encryption>'})

    assert read("a.epub", encrypted("b/font.otf")).blocks
    with pytest.raises(Unreadable, match="DRM"):
        read("a.epub", encrypted("b/a.xhtml"))


@pytest.mark.parametrize(("alt", "shown"), [("", "[picture \ufffd] "), ('alt="x + 1"', "x + 1 "), ('alt=""', "")])
def test_a_picture_that_is_part_of_a_sentence_leaves_its_place(texts, alt, shown):
    assert texts("a.html", f'<p>The sum is <img src="a.gif" {alt}> at most.') == [f"The sum is {shown}at most."]
