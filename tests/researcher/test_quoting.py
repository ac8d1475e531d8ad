import pytest

from studybus.contracts.library import Passage
from studybus_services.researcher.offline.findings import quote_findings


@pytest.mark.parametrize("opening", ["Figure: A", "³The"])
def test_a_caption_or_footnote_is_a_weak_finding_even_where_it_opens_the_document(opening):
    aside = f"{opening} glacier is a river of ice that creeps down a mountain valley under its own weight."
    prose = "Glaciers carve deep valleys because the rocks frozen into their base grind the ground below."
    passage = Passage(id="1", document="ice.md", document_id="ice", text=f"{aside}\n\n{prose}")
    findings = quote_findings([passage], "glaciers", "glaciers", brief=False)
    assert {each.source.text: each.weak for each in findings} == {aside: True, prose: False}
