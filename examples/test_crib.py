from examples.crib import CribWriter
from studybus.testing import Harness, ScriptedModel


async def crib_of(folder, model=None):
    (folder / "tides.md").write_text("# Tides\n\nThe Moon pulls the sea into tides. Tides turn twice a day.")
    settings = {"STUDYBUS_EMBEDDINGS": "off"}  # Search by keywords, which needs no download.
    async with Harness(CribWriter(), "library", "critic", model=model, settings=settings) as harness:
        await harness.add(folder / "tides.md")
        return (await harness.run("crib", topic="tides")).artifacts[0]


async def test_a_crib_is_cited_and_checked(tmp_path):
    crib = await crib_of(tmp_path)
    assert crib.verdict.status == "verified"
    assert crib.citations[0].quote == "The Moon pulls the sea into tides."
    assert crib.documents == ["tides.md"]


async def test_what_a_model_makes_up_is_flagged(tmp_path):
    crib = await crib_of(tmp_path, ScriptedModel("Tides turn twice a day. [1]\n\nThe wind makes the tides. [1]"))
    assert crib.verdict.status == "flagged"
    assert [citation.quote for citation in crib.citations] == ["Tides turn twice a day."]
