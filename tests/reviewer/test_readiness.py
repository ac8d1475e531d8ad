from tests.reviewer.stage import PASSAGES


async def test_untested_is_told_from_weak(stage):
    await stage.answer(1, "a")
    await stage.answer(2, "a")
    assert await stage.standings() == ["weak", "strong", "untested"]


async def test_a_weak_section_is_mended_on_a_later_day_and_not_by_repeating_the_key(stage):
    card = (await stage.answer(1, "a")).card
    await stage.answer(1, "b")
    await stage.review(card, "good")
    assert (await stage.standings())[0] == "weak"
    stage.wait(2)
    await stage.review(card, "good")
    assert (await stage.standings())[0] == "strong"


async def test_replacing_a_document_keeps_progress_on_the_sections_that_remain(stage):
    await stage.answer(1, "a")
    await stage.answer(2, "a")
    stage.library.passages = [
        PASSAGES[0].model_copy(update={"id": name, "document_id": "new", "version": 2, "section": section})
        for name, section in enumerate(["Cell biology > Membranes", "Cell biology > Energy"])
    ]
    assert await stage.standings() == ["untested", "weak"]


async def test_sections_and_documents_of_one_name_are_kept_apart(stage):
    twins = [{"course": "bio"}, {"course": "bio", "section": "Plants > Energy"}, {"course": "art"}]
    stage.library.passages = [PASSAGES[0].model_copy(update={"id": f"p{at}"} | each) for at, each in enumerate(twins)]
    await stage.answer(1, "a")
    assert await stage.standings() == ["weak", "untested", "untested"]


async def test_what_should_i_review_gives_the_due_cards_and_the_weak_topics(stage):
    assert "no cards" in (await stage.made()).text
    await stage.answer(1, "a")
    overview = await stage.made()
    assert overview.text.startswith("1 card is due today.")
    assert "## Due today\n\n- What makes ATP?" in overview.text
    assert "## Weak\n\n- Energy (cells.md): 0 of 1 right" in overview.text
    assert "Mitochondria" not in overview.text
