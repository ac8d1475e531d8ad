from html.parser import HTMLParser

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import html

from studybus.exports.markdown import literal
from studybus.text.quotes import UNSUPPORTED_MARK
from studybus_services.gateway.rendering.markdown import to_html

TEXT_TAGS = {
    "p",
    "h3",
    "h4",
    "h5",
    "h6",
    "ul",
    "ol",
    "li",
    "blockquote",
    "pre",
    "code",
    "hr",
    "br",
    "em",
    "strong",
    "s",
}
OTHER_TAGS = {"table", "thead", "tbody", "tr", "th", "td", "a", "span", "div", "button"}
HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "![x](https://elsewhere.example/x.png)",
    "[x](javascript:alert(1))",
    "[x](JaVa&#115;cript:alert(1))",
    "[x](data:text/html,x)",
    "[x](/api/v1/session)",
    "[x](//elsewhere.example)",
    "<javascript:alert(1)>",
    '[x](https://a.example "\\" onclick=\\"alert(1)")',
    '```"><script>\nx\n```',
    r"$\text{<img src=x onerror=alert(1)>}$",
    r"$\text{&#x3C;script&#x3E;}$",
    r"$\href{javascript:alert(1)}{x}$",
    r"$\style{background:url(https://elsewhere.example)}{x}$",
    r'$\color{red" onclick="alert(1)}{x}$',
    r'$\hspace{1em" onclick="alert(1)}$',
    "<b>x</b> [1]",
    "| a |\n|--:|\n| <i> |",
]
PIECES = [*HOSTILE, *"$*_`[]()<>\\{}^&|#\n ", "$$", r"\(", r"\)", r"\[", r"\]", r"\frac", "[1]", "x", UNSUPPORTED_MARK]


class Audit(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag in TEXT_TAGS | OTHER_TAGS or (tag.startswith("m") and tag not in ("meta", "mglyph", "marquee"))
        for name, value in attributes:
            assert not name.startswith("on")
            assert name not in ("style", "src", "id", "name")
            assert name != "href" or (tag == "a" and value.lower().startswith(("http://", "https://")))


def shown(text, citations=0):
    return html.fragment_fromstring(to_html(text, citations), create_parent="div")


@pytest.mark.parametrize("text", HOSTILE)
@pytest.mark.parametrize("inline", [False, True])
def test_hostile_text_can_do_nothing(text, inline):
    Audit().feed(to_html(text, 1, inline=inline))


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
@example("$" + "{" * 490 + "$")
@example("[" * 5000)
def test_no_mixture_of_markup_can_either(text):
    Audit().feed(to_html(text, 1))


@given(st.lists(st.sampled_from([*"$*_`[]()<>\\&|#~ ", "1.", "x", "[1]", "x^2"]), min_size=1).map("".join))
def test_text_that_was_escaped_is_shown_as_it_is(text):
    assert shown(literal(text), 1).text_content().strip() == " ".join(text.split())


@pytest.mark.parametrize("text", ["It costs $5 and $10.", "From $5-$10, or US$3 and US$4.", "$ 5 or 6 $", "Only $x"])
def test_prices_stay_text(text):
    assert shown(text).text_content().strip() == text


@pytest.mark.parametrize(
    ("text", "display"),
    [
        (r"Half is $\frac{1}{2}$.", "inline"),
        (r"Half is \(\frac{1}{2}\).", "inline"),
        ("So:\n$$\n\\frac{1}{2}\n- x\n$$\nDone.", "block"),
        ("- So:\n\n  \\[\n  \\frac{1}{2}\n  \\]", "block"),
    ],
)
def test_maths_becomes_mathml(text, display):
    assert [part.text for part in shown(text).xpath(f"//math[@display='{display}']//mfrac//mn")] == ["1", "2"]


def test_symbols_are_characters_and_broken_maths_is_shown_as_written():
    assert shown(r"$\alpha < b$").text_content().strip() == "α<b"
    assert shown(r"$x^$").findtext(".//code") == "x^"


def test_only_markers_that_name_a_source_become_buttons():
    page = shown("Water moves. [1, 2] In [0, 1] and [3], `a[1]`, $v[2]$ and [1](https://a.example).", 2)
    assert page.xpath("//button/@data-cite") == ["1", "2"]
    assert "In [0, 1] and [3], a[1]" in page.text_content()


def test_the_critics_marks_are_labelled():
    page = shown(f"Cells sing. {UNSUPPORTED_MARK} It is like a gate. [analogy]")
    assert page.xpath("//span/@class") == ["mark unsupported", "mark aside"]


def test_headings_stand_under_the_artifacts_title_and_blocks_choose_their_direction():
    page = shown("## One\n\nשלום\n\n### Two")
    assert [(block.tag, block.get("dir")) for block in page] == [("h3", "auto"), ("p", "auto"), ("h4", "auto")]


def test_the_stars_of_a_sum_are_no_emphasis():
    assert to_html("2*3*4, x**2 + y**2, **bold** and *so*", inline=True) == (
        "2*3*4, x**2 + y**2, <strong>bold</strong> and <em>so</em>"
    )
