import pytest

from studybus.testing import Harness, ScriptedModel
from studybus_services.analyst.agent import Analyst
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from tests.analyst.chapter import chapter
from tests.critic.reviewing import careful, shown
from tests.router.bench import WarmRouter
from tests.support.material import KEYWORDS_ONLY, add_text


async def asked(text, model=None):
    async with Harness(WarmRouter(), Library(), Analyst(), Critic(), model=model, settings=KEYWORDS_ONLY) as harness:
        await add_text(harness, "minerals.md", chapter())
        (analysis,) = (await harness.ask(text)).artifacts
    assert not any("shorter" in notice for notice in analysis.notices)
    return analysis


@pytest.mark.parametrize(("wish", "count"), [("3 bullet points", 3), ("one sentence", 1), ("two sentences", 2)])
async def test_offline_gives_as_many_sentences_as_were_asked_for(wish, count):
    analysis = await asked(f"Summarise my notes in {wish}")
    assert (len(analysis.citations), analysis.verdict.status) == (count, "verified")


async def test_fifty_words_are_not_stretched_to_a_hundred():
    assert 20 <= len((await asked("Summarise my notes in 50 words")).text.split()) <= 50


async def test_a_model_that_keeps_to_one_sentence_is_not_asked_for_more():
    orders = []

    def obedient(request):
        if request.role == "route":
            return {"steps": [{"agent": "analyst", "fields": [{"name": "length", "value": "brief"}]}]}
        if request.role == "check":
            return careful(request)
        orders.append(request.prompt.user)
        return f"{shown(request)[0][1].splitlines()[0]} [1]"

    await asked("Summarise my notes in one sentence", ScriptedModel(otherwise=obedient))
    assert len(orders) == 1
    assert "no more than 45" in orders[0]


async def test_asking_for_a_formula_sheet_gives_one():
    async with Harness(WarmRouter(), Library(), Analyst(), Critic(), settings=KEYWORDS_ONLY) as harness:
        await add_text(harness, "springs.md", "- force: F = kx\n- a stiffer spring stretches less")
        (sheet,) = (await harness.ask("Make me a formula sheet")).artifacts
    assert [each.quote for each in sheet.citations] == ["- force: F = kx"]
