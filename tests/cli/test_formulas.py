import pytest

from studybus_services.cli.formulas import readable
from studybus_services.cli.rendering import console, markdown


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"$F = k\frac{|q_1 q_2|}{r^2}$", "F = k (|q₁ q₂|)/r²"),
        (r"$Q = mL_\text{f}$", "Q = mL_f"),
        (r"$\frac{a+b}{2c}$", "(a+b)/(2c)"),
        (r"$x^{n+1} + e^{-kt} + v_{max}$", "xⁿ⁺¹ + e^(-kt) + v_(max)"),
        (r"\(8.99\times10^{9}\,\text{N}\)", "8.99×10⁹ N"),
        (r"$$\binom{n}{k}\sqrt[3]{x+1}$$", "C(n, k)³√(x+1)"),
        (r"$30^\circ$ and $5\%$", "30° and 5%"),
    ],
)
def test_a_formula_is_written_out_and_keeps_its_grouping(latex, shown):
    assert readable(latex) == shown


@pytest.mark.parametrize("text", ["From $5 to $10", "`$x^2$`", r"$\unheardof{x}$", r"$\frac{1$"])
def test_prices_code_and_unknown_latex_stay_as_they_are(text):
    assert readable(text) == text


def test_a_price_is_shown_without_the_backslash_that_keeps_it_from_being_a_formula():
    assert readable(r"\$2 for $x^2$, or \$40 `\$HOME`") == r"$2 for x², or $40 `\$HOME`"


def test_a_formulas_signs_are_not_taken_for_markdown():
    with (terminal := console()).capture() as captured:
        terminal.print(markdown("So $a*b*c < d_{in}$."))
    assert captured.get().strip() == "So a*b*c < d_(in)."
