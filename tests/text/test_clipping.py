"""Cutting text to its room."""

from studybus.text.fitting import clipped


def test_a_text_that_was_cut_says_so_within_its_limit():
    assert (clipped("tides", 5), clipped("tides rise", 5)) == ("tides", "tide…")
