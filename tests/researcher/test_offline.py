import pytest

from studybus.text.quotes import without_markers
from studybus.text.sentences import sentences
from tests.researcher.material import CHAPTER, PARTS, researching


async def report_on(topic, text=CHAPTER, **task):
    async with researching(text=text) as harness:
        (report,) = (await harness.run("researcher", topic=topic, **task)).artifacts
    return report


@pytest.mark.parametrize("topic", ["tides", None])
async def test_a_report_follows_the_materials_sections_and_says_nothing_twice(topic):
    report = await report_on(topic)
    assert (report.verdict.status, report.engine) == ("verified", "offline")
    assert [section.title for section in report.sections] == list(PARTS)
    assert report.text.startswith("Tides are the regular rise and fall")
    assert report.insights
    for section in report.sections:
        assert section.citations
        assert all(cited.quote in " ".join(PARTS[section.title]) for cited in section.citations)
    said = sentences(without_markers(report.text))
    assert len(said) == len(set(said))


async def test_material_without_headings_is_split_where_its_subject_shifts():
    text = "\n\n".join(paragraph for texts in PARTS.values() for paragraph in texts)
    report = await report_on("tides", text)
    assert report.verdict.status == "verified"
    assert 2 <= len({section.title for section in report.sections}) == len(report.sections) <= 4


async def test_a_brief_has_its_length_and_four_to_six_claims():
    brief = await report_on("tides", form="brief")
    assert 250 <= len(brief.text.split()) <= 400
    assert 4 <= len(brief.citations) <= 6
    assert (brief.verdict.status, brief.notices) == ("verified", [])


@pytest.mark.parametrize(
    "text",
    [
        "Tides rise twice a day on most coasts.",
        "- tides: rise twice daily\n- cause: the moon pulls",
        "潮汐は月の引力で起こる。満潮は一日に二回ある。",
    ],
)
async def test_scant_notes_give_a_short_brief_that_says_so(text):
    brief = await report_on(None, text, form="brief")
    assert brief.verdict.status == "verified"
    assert "under 250 words" in brief.notices[-1]


@pytest.mark.parametrize("text", [CHAPTER, ""])
async def test_a_topic_that_the_material_lacks_is_declined(text):
    async with researching(text=text) as harness:
        end = await harness.run("researcher", topic="Mozart's operas")
    assert (end.status, end.error.code) == ("declined", "not_in_material")
