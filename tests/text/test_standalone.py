import pytest

from studybus.text import standalone


@pytest.mark.parametrize(
    ("test", "holds", "fails"),
    [
        (standalone.leans, "When they were asked, most refused.", "When voters were asked, most refused."),
        (standalone.leans, "It melts at once.", "It is well known that ice melts."),
        (standalone.is_signpost, "The forces are drawn in Figure 3.", "Adams was a leading figure in Boston."),
        (standalone.is_signpost, "The cycle is shown in red.", "Sleep has been shown to aid memory."),
        (standalone.is_supposition, "Assume that the rope has no mass.", "Economists assume that prices adjust."),
        (standalone.is_whole, "Ice floats. [3]", "Why does ice float?"),
        (standalone.is_whole, "氷は水に浮く。", "Three kinds of ice"),
        (standalone.is_fragment, "Ice (which is cold floats.", "Ice (which is cold) floats."),
        (standalone.is_mostly_signs, "F = 12.5 × 9.8 = 122.5", "Weight is mass times gravity."),
    ],
)
def test_each_cue_tells_two_close_sentences_apart(test, holds, fails):
    assert test(holds)
    assert not test(fails)


@pytest.mark.parametrize(
    ("opening", "is_caption"),
    [("Figure 2.1: A cell.", True), ("³The size varies.", True), ("Table salt is a compound.", False)],
)
def test_a_caption_or_footnote_lasts_to_the_end_of_its_paragraph(opening, is_caption):
    text = f"Cells divide.\n\n{opening} Its wall is thick.\n\nCells grow."
    assert standalone.in_caption(text, text.index("Its")) == is_caption
    assert not standalone.in_caption(text, text.index("Cells grow"))
