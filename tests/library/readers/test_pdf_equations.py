"""An equation that a PDF only draws is stored as LaTeX."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus_services.library.readers.pdf.lines import Box
from studybus_services.library.readers.pdf.terms import Term, folded, written
from tests.library.readers.files import Text, pdf


def sign(text, x, top=100, size=10):
    return Text(text, x, top, size, "Symbol")


def letter(text, x, top=100, size=10):
    return Text(text, x, top, size, "Times-Italic")


def rule(left, right, top):
    return lambda canvas: (canvas.setLineWidth(0.4), canvas.line(left, 800 - top, right, 800 - top))


def tall(text, x):
    return sign(text, x, 104, 26)


SUM = [sign("∑", 100, 102, 16), letter("n", 98, 112, 7), sign("=1", 102, 112, 7), sign("∞", 103, 86, 7)]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ([*SUM, letter("a", 114), letter("n", 119, 102, 7)], r"$\sum_{n=1}^{∞} a_{n}$"),
        (
            [
                sign("√", 100),
                letter("a", 106),
                sign("+", 113),
                letter("b", 121),
                rule(105.5, 126, 91),
                sign("+", 129),
                letter("c", 137),
            ],
            r"$\sqrt{a + b} + c$",
        ),
        (
            [
                letter("a", 100, 93),
                sign("+", 107, 93),
                letter("b", 115, 93),
                sign("2", 107.5, 107),
                rule(100, 120, 97.5),
            ],
            r"$\frac{a + b}{2}$",
        ),
        ([letter("A", 100), rule(100, 106, 91.5), sign("=", 109), letter("X", 117)], r"$\overline{A} = X$"),
        ([tall("(", 100), letter("n", 109, 93), letter("k", 109, 106.5), tall(")", 114)], r"$\binom{n}{k}$"),
        (
            [
                tall("[", 100),
                letter("a", 109, 94),
                letter("b", 124, 94),
                letter("c", 109, 106),
                letter("d", 124, 106),
                tall("]", 130),
            ],
            r"$\begin{bmatrix}a & b \\ c & d\end{bmatrix}$",
        ),
        ([letter("e", 100), sign("−", 105, 96, 7), letter("x", 109, 96, 7), sign("2", 112, 93, 5)], "$e^{-x^{2}}$"),
    ],
    ids=["sum", "root", "fraction", "overline", "binomial", "matrix", "power of a power"],
)
def test_its_structure_is_kept_and_its_page_is_named(read, page, expected):
    reading = read("a.pdf", pdf(page))
    assert [block.text for block in reading.blocks] == [expected]
    assert reading.notices[0].startswith("Equations on page 1 were rebuilt")


def test_the_words_beside_it_stay_words(texts):
    root = [sign("√", 115), letter("A", 121), rule(120.5, 127, 91)]
    assert texts("a.pdf", pdf([Text("A side is", 72), *root, Text("in a square.", 131)])) == [
        r"A side is $\sqrt{A}$ in a square."
    ]


def test_numbered_equations_are_no_table(texts):
    page = [Text("a = 2b", 250), Text("(1)", 500), Text("c = 3d", 250, 125), Text("(2)", 500, 125)]
    assert texts("a.pdf", pdf(page)) == ["a = 2b (1)", "c = 3d (2)"]


def test_an_accent_or_a_stroke_joins_the_sign_under_it(texts):
    mean = [Text("The mean", 72), Text("¯", 120.5), letter("x", 120)]
    page = [*mean, Text("/", 130), sign("∈", 128), letter("S", 139)]
    assert texts("a.pdf", pdf(page)) == ["The mean x̄ ∉ S"]


PLACES = st.integers(0, 12).map(lambda step: 4.0 * step)


@given(
    st.lists(st.tuples(st.sampled_from("∑√()|{q"), PLACES, PLACES, st.sampled_from([5, 7, 10]), st.booleans())),
    st.lists(st.tuples(PLACES, PLACES, PLACES), max_size=5),
)
def test_no_layout_loses_or_doubles_a_letter(signs, rules):
    terms = [
        Term(text, Box(x, y - size, x + 4, y + size * is_tall), y - size / 4, size, frozenset([at]), text, is_tall)
        for at, (text, x, y, size, is_tall) in enumerate(signs)
    ]
    result = folded(terms, [Box(x, y, x + width, y + 0.4) for x, y, width in rules])
    assert sorted(at for term in result for at in term.words) == list(range(len(signs)))
    assert written(result).replace("sqrt", "").count("q") == sum(text == "q" for text, *_ in signs)
