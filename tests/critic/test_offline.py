import pytest

from studybus.contracts.artifacts import Explanation, Report, ReportSection
from studybus.contracts.checking import Draft
from studybus.text.quotes import UNSUPPORTED_MARK
from tests.critic.reviewing import passage, review

FIRST, SECOND = "**Mitosis** is impossible without a spindle.[12]", "It takes 1.5 hours when a<b"
SOURCE = passage(f"{FIRST} {SECOND}")


async def checked(text, quotes=(FIRST, SECOND), framing=()):
    artifact = Explanation(title="Cells", text=text, citations=[SOURCE.cite(quote) for quote in quotes])
    return (await review(Draft(artifact=artifact, sources=[SOURCE], framing=list(framing)))).artifact


@pytest.mark.parametrize(
    "text",
    [
        "Mitosis is impossible without a spindle. [1]",
        "## From your notes\n\n> “Mitosis is impossible\n> without a spindle.” [1]",
        "1. It takes 1.5 hours when a&lt;b. [2]\n2. *Mitosis* is impossible without a spindle [1].",
        "It takes 1.5 hours when a\\<b [2] Mitosis is impossible without a spindle. [1]",
        "- **From your notes:** It takes 1.5 hours [2]",
    ],
)
async def test_quotation_is_verified_by_code_however_it_is_decorated(text):
    made = await checked(text, framing=["## From your notes"])
    assert (made.verdict.status, made.verdict.method, made.text) == ("verified", "code", text)


@pytest.mark.parametrize(
    "sentence",
    ["Mitosis is possible without a spindle.", "Possible without a spindle.", "It takes 1.", "# Zorblax"],
)
async def test_words_that_are_not_the_sources_are_marked(sentence):
    made = await checked(f"Mitosis is impossible without a spindle. [1]\n\n{sentence}")
    assert made.verdict.status == "flagged"
    assert made.text.endswith(f"{sentence} {UNSUPPORTED_MARK}")


async def test_an_invented_quote_supports_nothing():
    made = await checked("Cells sing. [1]", quotes=["Cells sing."])
    assert made.verdict.status == "unchecked"
    assert [issue.type for issue in made.verdict.issues] == ["quote_not_found", "unsupported", "not_reviewed"]


async def test_framing_alone_is_not_verified():
    assert (await checked("Read on.", framing=["Read on."])).verdict.status == "unchecked"


async def test_a_reports_parts_are_checked_and_its_sections_cited():
    text = f"{SECOND} [1]"
    sections = [ReportSection(title="Time", text=text)]
    fields = {"summary": text, "sections": sections, "insights": ["Cells sing."], "citations": [SOURCE.cite(SECOND)]}
    draft = Draft(artifact=Report(title="Cells", text=text, **fields), sources=[SOURCE], framing=["## Time"])
    made = (await review(draft)).artifact
    assert (made.verdict.status, made.insights) == ("flagged", [f"Cells sing. {UNSUPPORTED_MARK}"])
    assert made.sections[0].citations == made.citations
