from hypothesis import given
from hypothesis import strategies as st

from studybus.text.quotes import find_quote, without_markers


def test_a_quote_is_given_back_in_the_sources_own_words():
    assert (
        find_quote('the "first" cell-cycle', "In The “**ﬁrst**”\ncell–cycle, it grows") == "The “**ﬁrst**”\ncell–cycle"
    )


def test_other_words_or_none_are_not_found():
    assert find_quote("cells do divide", "Cells do not divide.") is None
    assert find_quote(" ** ", "Cells ** divide.") is None


@given(st.text(), st.text(), st.text())
def test_whatever_is_found_is_a_slice_of_the_source(before, quote, after):
    source = before + quote + after
    assert (find_quote(quote.upper(), source) or "") in source


def test_indexes_intervals_and_links_are_no_markers():
    kept = "Use `a[1]`, $b[2]$, [0, 1] and [3](x)."
    assert without_markers(f"{kept} [1, 2][3]") == kept
