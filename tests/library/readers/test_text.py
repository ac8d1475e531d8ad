import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus_services.library.readers.text import read_markdown, read_text

PIECES = [
    "# ",
    "## ",
    "word",
    " ",
    "\n",
    "\n\n",
    "- ",
    "```",
    "---",
    "===",
    "| a | b |",
    "> ",
    "[a]: b",
    "\t",
    "葉",
    "\x0c",
]


@pytest.mark.parametrize("reader", [read_markdown, read_text])
@given(text=st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_blocks_are_slices_of_the_file_in_order_and_lose_no_word(reader, text):
    blocks, at = reader(text).blocks, 0
    for block in blocks:
        at = text.index(block.text, at) + len(block.text)
    assert sum(block.text.count("word") for block in blocks) == text.count("word")


def test_markdown_blocks_stand_under_their_headings(read):
    notes = "# The *cell*\n\nParts\n---\n\n```\n# a comment\n\nrun()\n```\n\n# Tissue\nCells join."
    assert [(block.text, block.headings) for block in read("a.md", notes).blocks if not block.is_heading] == [
        ("```\n# a comment\n\nrun()\n```", ["The cell", "Parts"]),
        ("Cells join.", ["Tissue"]),
    ]


def test_japanese_notes_are_read_in_their_own_encoding(texts):
    assert texts("a.txt", "光合成は葉緑体で行われる。".encode("shift_jis")) == ["光合成は葉緑体で行われる。"]


def test_cues_are_joined_into_sentences(texts):
    cues = (
        "1\n00:00:01,000 --> 00:00:02,000\n[music]\n\n"
        "2\n00:00:02,000 --> 00:00:03,000\n{\\an8}- <i>The war ended</i>\nin\n\n"
        "3\n00:00:03,000 --> 00:00:04,000\n1945\n\n"
        "4\n00:00:04,000 --> 00:00:05,000\nas a<b shows.\n"
    )
    assert texts("a.srt", cues) == texts("a.txt", cues) == ["The war ended in 1945 as a<b shows."]


def test_webvtt_loses_its_remarks_and_rolling_repeats_and_keeps_its_speakers(texts):
    cues = (
        "WEBVTT\nKind: captions\n\nSTYLE\n::cue {}\n\nopening\n00:01.000 --> 00:02.000 align:start\n"
        "<v Teacher>Salt<00:01.500><c> &amp; water</c>\n\nNOTE check this\n\n"
        "00:02.000 --> 00:03.000\nSalt &amp; water\nmake brine.\n"
    )
    assert texts("a.vtt", cues) == ["Teacher: Salt & water make brine."]


def test_a_paragraph_of_subtitles_is_cited_by_its_time(read):
    speech = "This is said at some length. " * 6
    cues = f"1\n00:00:05,000 --> 00:00:20,000\n{speech}\n\n2\n01:02:03,000 --> 01:02:09,000\nThis is said later.\n"
    assert [block.headings for block in read("a.srt", cues).blocks] == [["0:05"], ["1:02:03"]]


def test_a_numbered_title_opens_a_section_of_plain_text_and_stays_in_it():
    paragraphs = ["Week 1\nWeek 2", "Lecture 1 - ice\nIce flows.", "It grinds.", "Week 2 was wet.", "LECTURE 2"]
    assert [
        (block.text, tuple(block.headings), block.is_heading) for block in read_text("\n\n".join(paragraphs)).blocks
    ] == [
        (text, headings, False)
        for text, headings in zip(paragraphs, [(), *[("Lecture 1 - ice",)] * 3, ("LECTURE 2",)], strict=True)
    ]


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("GEO 101 lec 6 - tides!!\n\n", "GEO 101 lec 6 - tides!!"),
        ("tides\n14 Oct\n\n", "tides"),
        ("wk 6 tides\n- twice a day\n", "wk 6 tides"),
        ("The sea rises twice a day.\n\n", None),
        ("The sea rises twice a day, when the moon\nstands over it or under it.\n\n", None),
        ("Tides\n-----\n\n", "Tides"),
        ("tide: the sea's rise\n\n", None),
        ("tide\tthe sea's rise\n\n", None),
    ],
)
def test_a_short_first_line_is_the_title_of_plain_notes_and_stays_in_them(opening, title):
    blocks = read_text(opening + "ebb = going out\nflood = coming in\nneap = small\nspring = large\n").blocks
    assert {tuple(block.headings) for block in blocks} == {(title,) if title else ()}
    assert blocks[0].text.startswith(opening.split("\n")[0])
