import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus.text.sentences import sentences

PIECES = ["a", "B", ". ", "。", "\n", "\n\n", "# ", "- ", "1. ", "$", "$$", "```", "`", "[1]", "|", " "]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee measured 9.8 m/s, e.g. at sea.", "It held. [1]", "Did it?"],
        ["The force is 150 N.", "Gravity needs vitamin C.", "The book is by John F. Kennedy."],
        ["It cost $5.", "Then it cost $6."],
        ["So $n! = 1. N$ holds.", "Call `a. B` now."],
    ],
)
def test_a_paragraph_is_cut_only_where_a_sentence_ends(expected):
    assert sentences(" ".join(expected)) == expected


def test_headings_items_rows_and_blocks_each_stand_alone():
    lines = ["# Title", "Text", "1. One", "- two", "| a | b |", "```\nx. Y\n\n# z\n```", "$$\na. B\n$$", "End"]
    assert sentences("\n".join(lines)) == lines


def test_unspaced_scripts_are_cut_too():
    assert sentences("光合成は葉緑体で行われる。本当？") == ["光合成は葉緑体で行われる。", "本当？"]


def test_a_long_row_of_dots_is_no_sentence_end():
    assert len(sentences("." * 200_000 + "a")) == 1


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_nothing_but_space_is_lost(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
