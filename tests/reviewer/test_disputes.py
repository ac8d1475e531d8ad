import pytest

from studybus.contracts import reviewing
from studybus_services.reviewer.markdown import quoted
from tests.reviewer.stage import PASSAGES, QUESTIONS


async def dispute(stage, **fields):
    return await stage.made(action="dispute", quiz=stage.quiz, number=1, **fields)


async def test_an_upheld_dispute_repairs_the_score_readiness_and_card_once(stage):
    await stage.review((await stage.answer(1, "c")).card, "again")
    await stage.answer(2, "a")
    for _ in range(2):
        assert (await dispute(stage, objection="Both are right")).outcome == "upheld"
        state = await stage.state()
        assert (state.withdrawn, state.score) == (
            [1],
            reviewing.Score(correct=1, answered=1, total=2, marks=1, out_of=2),
        )
        assert (await stage.cards(), await stage.standings()) == ([], ["untested"] * 3)
    [draft] = stage.critic.drafts
    assert (draft.artifact.questions, draft.sources) == (QUESTIONS[:1], PASSAGES)
    assert (draft.objection, draft.disputed_choice) == ("Both are right", 2)


async def test_a_withdrawn_question_makes_no_card_later(stage):
    await dispute(stage)
    graded = await stage.answer(1, "a")
    assert (graded.withdrawn, graded.card, graded.score.answered) == (True, None, 0)


async def test_a_card_of_the_learners_own_gets_its_schedule_back(stage):
    card = await stage.add("What makes ATP?", "Mitochondria")
    await stage.review(card.id, "easy")
    stage.wait(1)
    before = await stage.cards()
    await stage.answer(1, "a")
    assert await stage.cards() != before
    await dispute(stage)
    assert await stage.cards() == before


async def test_a_card_that_the_learner_mended_is_kept(stage):
    await stage.call(reviewing.EDIT_CARD, id=(await stage.answer(1, "a")).card, back="Mended")
    await dispute(stage)
    assert [card.back for card in await stage.cards()] == ["Mended"]


@pytest.mark.parametrize(
    ("finding", "outcome"), [("verified", "rejected"), ("unchecked", "undecided"), ("fail", "undecided")]
)
async def test_any_other_finding_changes_no_mark_and_no_card(stage, finding, outcome):
    stage.critic.finding = finding
    await stage.answer(1, "a")
    opened = {"rulings": True, "answers": {0: {"claimable"}}}
    before = ((await stage.state()).model_dump(exclude=opened), await stage.cards())
    assert (await dispute(stage)).outcome == outcome
    state = await stage.state()
    assert (state.model_dump(exclude=opened), await stage.cards()) == before
    assert [(each.number, each.outcome) for each in state.rulings] == [(1, outcome)]


async def test_a_removed_document_does_not_win_a_dispute_by_default(stage):
    stage.library.passages = []
    await dispute(stage, choice="d")
    [draft] = stage.critic.drafts
    assert ([source.text for source in draft.sources], draft.disputed_choice) == (["Mitochondria make ATP"], 3)


@pytest.mark.parametrize(
    "task", [{"action": "dispute"}, {"action": "grade", "card": "c"}, {"action": "grade", "answer": "a"}]
)
def test_a_dispute_or_a_grading_needs_its_ids(task):
    with pytest.raises(ValueError, match="needs"):
        reviewing.ReviewerTask(**task)


def test_a_quoted_formula_stays_a_formula():
    source = PASSAGES[0].cite(r"The *sum* is $\text{KE} + \text{PE}$.")
    assert quoted([source]) == r"> The sum is $\text{KE} + \text{PE}$. [1]"
