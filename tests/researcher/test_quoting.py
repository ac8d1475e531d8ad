import pytest

from studybus.agents.lines import lines_in
from studybus.contracts.library import Passage
from studybus_services.library.parts.reader import Reader
from studybus_services.researcher.offline.findings import quote_findings
from tests.researcher.material import CHAPTER, researching


def findings_in(text):
    passages = [Passage(id="1", document="ice.md", document_id="ice", text=text)]
    return quote_findings(lines_in(Reader().read(passages), passages), "glaciers", "glaciers", brief=False)


@pytest.mark.parametrize("opening", ["Figure: A", "³The"])
def test_a_caption_or_footnote_is_no_finding_even_where_it_opens_the_document(opening):
    aside = f"{opening} glacier is a river of ice that creeps down a mountain valley under its own weight."
    prose = "Glaciers carve deep valleys because the rocks frozen into their base grind the ground below."
    assert [each.source.text for each in findings_in(f"{aside}\n\n{prose}")] == [prose]


def test_a_later_sentence_keeps_the_word_that_ties_it_to_the_one_before():
    prose = "Glaciers creep down a valley all year. However, glaciers move faster in summer."
    assert findings_in(prose)[0].text == prose


def test_a_row_is_named_by_its_header():
    (finding,) = findings_in("| Glacier | Length |\n|---|---|\n| Aletsch | 23 km |")
    assert finding.text == "Glacier: Aletsch; Length: 23 km"


async def test_a_subject_that_is_only_mentioned_gets_no_report():
    async with researching(text=f"{CHAPTER} One was planned for the Severn Estuary.") as harness:
        end = await harness.run("researcher", topic="Severn Estuary")
    assert "only mentions “Severn Estuary”" in end.error.message
