"""What agents are shown of a long turn."""

from studybus_services.history import recall


def test_a_text_that_was_cut_says_so_within_its_limit():
    assert (recall._cut("tides", 5), recall._cut("tides rise", 5)) == ("tides", "tide…")
