import pytest

from studybus_services.gateway.rendering.maths import to_mathml


@pytest.mark.parametrize("name", ["aligned", "align*", "eqnarray"])
def test_aligned_equations_are_shown_in_rows(name):
    shown = to_mathml(rf"\begin{{{name}}}a &= b \\ c &= d\end{{{name}}}", block=True)
    assert shown.count("<mtr>") == 2
    assert "&amp;" not in shown


def test_an_escaped_space_in_text_is_a_space():
    assert "\\" not in to_mathml(r"\frac{\text{work\ done}}{t}", block=False)


def test_a_tie_in_text_is_a_space_and_an_escaped_sign_is_that_sign():
    assert "<mtext>about\N{NO-BREAK SPACE}6%</mtext>" in to_mathml(r"\text{about~6\%}", block=False)
