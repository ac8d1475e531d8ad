"""A fault in the layout would have a sound PDF called damaged, so it is tried on pages of every shape."""

from hypothesis import given, settings
from hypothesis import strategies as st

from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.pdf.flow import body_size, flow
from studybus_services.library.readers.pdf.headings import Bookmark, in_sections
from studybus_services.library.readers.pdf.lines import Line, Word

WORDS = [
    "kept",
    "Kept.",
    "kept-",
    "kept\ufffe",
    "kept" * 9,
    "•",
    "1.",
    "-",
    "\u00ad",
    "\ud835",
    "\ufe70",
    "\uf0b7",
    "葉",
    "7",
]


@st.composite
def pages(draw):
    lines, baseline = [], 0
    for _ in range(draw(st.integers(0, 12))):
        left, words = draw(st.sampled_from([0, 12, 300])), []
        for text in draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5)):
            words.append(Word(text, left, left + 5 * len(text)))
            left = words[-1].right + draw(st.sampled_from([3, 3, 40]))
        baseline += draw(st.sampled_from([12, 12, 12, 0, 30, -40]))
        size, bold, sideways = draw(st.sampled_from([(10, False, False)] * 4 + [(16, True, False), (1, False, True)]))
        lines.append(Line(words, baseline, size, bold, sideways))
    return lines


@settings(max_examples=60)
@given(pages(), pages())
def test_no_word_is_lost_or_doubled(first, second):
    # At different heights, nothing is a running header.
    for line in second:
        line.baseline += 2000
    both = {1: first, 2: second}
    written = sum(line.text.lower().count("kept") for line in first + second)
    body = body_size(both)
    in_sections(flow(both, body), [Bookmark(1, "Kept", 1), Bookmark(2, "Other", 2)], body, blocks := Blocks())
    assert sum(block.text.lower().count("kept") for block in blocks.found) == written
