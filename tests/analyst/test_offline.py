import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studybus.contracts.tasks import AnalystTask
from studybus.errors import Declined
from studybus_services.analyst import material
from studybus_services.analyst.offline.summary import extract
from studybus_services.critic.offline.quotation import review_quotation
from studybus_services.library.parts.reader import Reader
from tests.analyst.chapter import analyse, chapter, subject

CHAPTER = chapter()
STYLES = ["summary", "key-points", "deep-analysis", "study-notes"]


async def made(documents=(), **task):
    end, _ = await analyse(documents, **task)
    assert end.artifacts[0].verdict.status == "verified"
    return end.artifacts[0]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("length", material.LENGTHS)
async def test_every_style_keeps_its_length_and_quotes_the_material(style, length):
    analysis = await made(content=CHAPTER, style=style, length=length)
    least, most = material.LENGTHS[length]
    assert least <= len(analysis.text.split()) <= most
    assert all(each.quote in CHAPTER for each in analysis.citations)


async def test_the_styles_differ():
    summary, points, analysis, notes = [(await made(content=CHAPTER, style=style)).text for style in STYLES]
    assert not re.search(r"^(#|- |1\. )", summary, re.MULTILINE)
    assert all(re.match(r"\d+\. ", line) for line in points.splitlines())
    assert re.search(r"## Causes and effects\n\n- .* because ", analysis)
    assert f"## {subject(0).title()}\n\n- " in notes
    assert re.search(r"## Key terms\n\n- \*\*\w+ite\*\* is a mineral", notes)


async def test_a_summary_reads_in_order_covers_every_section_and_leaves_nothing_dangling():
    summary = await made([CHAPTER])
    places = [CHAPTER.index(each.quote) for each in summary.citations]
    assert places == sorted(places)
    assert len({each.section for each in summary.citations}) == 6
    assert not re.search(r"(?:^|\n|… )However|\?", summary.text)
    for before, each in zip([None, *summary.citations], summary.citations, strict=False):
        assert not each.quote.startswith("This") or f"{before.quote} {each.quote}" in CHAPTER
    assert summary.title == "Summary: Minerals"


async def test_a_whole_course_covers_a_short_document_beside_a_long_one():
    tides = "# Tides\n\nA tide is the rise and fall of the sea. The pull of the moon causes the tide twice a day."
    assert {each.document for each in (await made([CHAPTER, tides])).citations} == {"notes0.md", "notes1.md"}


@pytest.mark.parametrize("field", ["topic", "focus"])
async def test_a_topic_or_a_focus_gets_most_of_the_room(field):
    cited = (await made([CHAPTER], length="brief", **{field: subject(4)})).citations
    assert sum(subject(4) in each.quote.lower() for each in cited) > len(cited) / 2


async def test_a_focus_that_the_material_lacks_is_named():
    assert "volcanoes" in (await made(content=CHAPTER, focus="volcanoes")).notices[0]


@pytest.mark.parametrize(
    ("documents", "task", "code"),
    [
        ([], {}, "not_in_material"),
        ([CHAPTER], {"topic": "French cuisine"}, "not_in_material"),
        ([], {"content": " \n--- "}, "needs_input"),
    ],
)
async def test_what_cannot_be_analysed_is_declined(documents, task, code):
    end, _ = await analyse(documents, **task)
    assert (end.status, end.error.code) == ("declined", code)


@pytest.mark.parametrize(
    "content",
    [
        "Tides rise.",
        "光合成は葉緑体で行われる。酸素が放出される。",
        "so um the tide it rises and " * 300,
        "- salt\n- it floats",
    ],
)
async def test_scraps_give_what_they_can_and_say_that_it_is_short(content):
    assert "shorter than" in (await made(content=content, length="detailed")).notices[0]


@pytest.mark.parametrize("style", ["summary", "key-points"])
async def test_the_points_of_slides_stay_under_their_titles(style):
    slides = "## Spring tides\n\n- Twice a month\n- Largest range\n\n## Neap tides\n\n- Half moon\n- Smallest range"
    text = (await made([slides], style=style)).text
    assert re.findall(r"\w+ (?:tides|range)", text) == ["Spring tides", "Largest range", "Neap tides", "Smallest range"]


async def test_the_sources_own_brackets_are_kept_apart_from_markers():
    analysis = await made(content="A path maps [0, 1] into the space, as Lee [7] showed long ago.[12]")
    assert analysis.text == r"A path maps \[0, 1\] into the space, as Lee showed long ago. [1]"


async def test_text_past_the_limit_is_thinned_evenly_and_says_so(monkeypatch):
    monkeypatch.setattr(material, "MOST_WORDS", 1000)
    analysis = await made(content=CHAPTER)
    assert len({each.section for each in analysis.citations}) == 6
    assert "over 1,000 words" in analysis.notices[0]


PIECES = [
    "Tides rise",
    " the sea",
    ". ",
    "? ",
    "However, ",
    "\n",
    "\n\n",
    "- ",
    "# ",
    "1. ",
    "[1]",
    "**",
    "|",
    "潮。",
    "<b>",
    "F = ma",
    "$$x = y$$",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from([*STYLES, "formula-sheet"]))
def test_whatever_is_pasted_the_critic_finds_no_fault(content, style):
    try:
        pasted = material.pasted(content)
        parts = Reader().read(pasted.passages)
        draft = extract(AnalystTask(style=style), pasted, parts, material.Length(100, 200), "Tides")
    except Declined:
        return
    assert review_quotation(draft).faults == []


async def test_the_cells_of_a_table_that_lost_its_shape_are_no_points():
    cells = "\n\n## Yields by Season\n\nYields by Season\n\nSpring Harvest\n\n6.5%\n\nPeriod 1\n\n"
    text = (await made(content=CHAPTER + cells, length="detailed")).text
    assert not re.search("Spring Harvest|6.5%|Period 1", text)


async def test_notes_keep_their_indentation_and_their_steps_numbers():
    steps = "Clamping\n1. spread the glue\n2. if it drips go to 4\n3. tighten\n4. wipe"
    notes = f"Glues\n- hot\n  - hide glue sets fast\n\n{steps}"
    text = (await made(content=notes, style="key-points")).text
    assert re.search(r"hot \[\d]\n    - hide glue", text)
    assert re.findall(r"(?m)^(\d)\. (\w+)", text)[-4:] == [
        ("1", "spread"),
        ("2", "if"),
        ("3", "tighten"),
        ("4", "wipe"),
    ]


async def test_a_summary_marks_what_it_skips_and_never_runs_across_sections():
    analysis = await made(content=CHAPTER, length="detailed")
    for paragraph in (each for each in analysis.text.split("\n\n") if not each.startswith("#")):
        cited = [analysis.citations[int(number) - 1] for number in re.findall(r"\[(\d+)\]", paragraph)]
        assert len({each.section for each in cited}) == 1
        for number, after in re.findall(r"\[(\d+)\] (\S)", paragraph):
            first, second = (each.quote for each in analysis.citations[int(number) - 1 :][:2])
            assert (after == "…") == (f"{first} {second}" not in " ".join(CHAPTER.split()))
    assert "…" in analysis.text


async def test_a_table_that_lost_its_columns_does_not_make_a_chapter_notes():
    cells = "\n\n".join(f"{subject(number % 6)} deposits" for number in range(70))
    analysis = await made(content=f"{CHAPTER}\n\n{cells}", length="detailed")
    assert all(each.quote.endswith(".") for each in analysis.citations)


async def test_a_summary_of_plain_notes_has_something_from_under_each_title_or_names_it_as_left_out():
    titles = ["Orlen", "Vask", "Tarn Bay", "Holm", "Skerry", "Noss"]
    notes = "\n\n".join(
        f"{title}\n"
        + " ".join(
            f"Boats brought {subject(at)} and {subject(6 + 5 * at + n)} to {subject(40 + 5 * at + n)} quay."
            for n in range(5)
        )
        for at, title in enumerate(titles)
    )
    analysis = await made(content=notes, length="brief")
    assert [title for title in titles if title not in f"{analysis.text} {analysis.notices}"] == []
    assert sum(title in analysis.text for title in titles) > 2


async def test_a_boxs_title_does_not_bring_every_sections_into_a_summary_of_prose():
    box = f"\n\n**Field notes**\n\n{subject(99).title()} is a mineral that glows in the dark of a deep mine.\n"
    analysis = await made(content=CHAPTER + f"\n\n## {subject(99).title()}" + box, length="brief")
    assert subject(99) in analysis.text.lower()
    assert "**" not in analysis.text
