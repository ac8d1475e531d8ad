import datetime as dt

import pytest
import sqlalchemy as sa

from studybus.contracts import reviewing
from studybus.errors import Invalid, NotFound
from studybus_services.reviewer.card_text import card_text_of
from tests.reviewer.stage import OPTIONS, QUESTIONS, START


async def test_cards_are_made_from_a_topic_and_never_twice(stage):
    first = await stage.made(action="make-cards", topic="cells", count=2)
    assert [card["front"] for card in first.cards] == ["What makes ATP?", "What builds proteins?"]
    assert (first.verdict.status, len(first.citations)) == ("verified", 2)
    second = await stage.made(action="make-cards", topic="cells", count=2)
    assert [card["front"] for card in second.cards] == ["What digests waste?"]
    assert "No new cards" in (await stage.made(action="make-cards")).text
    assert len(await stage.cards()) == 3


async def test_a_repeated_hop_makes_no_more_cards_and_brings_no_deleted_one_back(stage):
    request = {"id": "r1", "steps": [{"agent": "reviewer", "action": "make-cards", "count": 2}]}
    [made] = (await stage.harness.ask(**request)).artifacts
    assert (await stage.harness.ask(**request)).artifacts[0].cards == made.cards
    await stage.call(reviewing.DELETE_CARD, id=made.cards[0]["id"])
    await stage.harness.ask(**request)
    assert [card.id for card in await stage.cards()] == [made.cards[1]["id"]]


async def test_a_topic_that_the_material_lacks_is_declined(stage):
    finished = await stage.harness.run("reviewer", action="make-cards", topic="astrology")
    assert (finished.status, finished.error.code) == ("declined", "not_in_material")


@pytest.mark.parametrize(
    ("stem", "front"),
    [
        ("What makes ATP?", "What makes ATP?"),
        ("_____ make ATP, not these.", "_____ make ATP, not these."),
        ("Which of the following makes ATP?", "_____ make ATP"),
        ("What is NOT a sac?", "_____ make ATP"),
        ("¿Cuál de los siguientes produce ATP?", "_____ make ATP"),
    ],
)
def test_a_front_has_no_options_and_needs_none(stem, front):
    question = QUESTIONS[0].model_copy(update={"question": stem})
    face = card_text_of(question, None)
    assert face.front == front
    assert face == card_text_of(question.model_copy(update={"options": OPTIONS[::-1], "answer_index": 2}), None)
    assert face.id == card_text_of(QUESTIONS[0], None).id


@pytest.mark.parametrize(
    ("stem", "front"),
    [
        ("Which statement about “ATP” is true?", "What does your material say of “ATP”?"),
        ("Which sentence is correctly completed by “ATP”?", "What does your material say of “ATP”?"),
        ("Which of these is described as “a fuel”?", "What is described as “a fuel”?"),
        ("Which statement about “ATP” is false?", "Explain why “It is made in the mitochondria” is the right"),
    ],
)
def test_a_choice_between_statements_about_a_term_asks_for_the_statement(stem, front):
    options = ["It digests waste", "It is made in the mitochondria", "It is a protein", "It is a sac"]
    question = QUESTIONS[0].model_copy(update={"question": stem, "options": options})
    assert card_text_of(question, None).front.startswith(front)


def test_a_key_with_a_gap_gives_way_to_the_whole_sentence():
    gapped = {"question": "Which of these does “ATP” complete?", "options": ["_____ is a fuel."] * 4}
    question = QUESTIONS[0].model_copy(update=gapped | {"explanation": "ATP is a fuel."})
    assert card_text_of(question, None).back == "ATP is a fuel."


async def test_a_front_is_one_card_in_a_course(stage):
    card = await stage.add("What is  ATP?")
    assert await stage.add("what is ATP?", "Other") == card
    assert (await stage.add("What is ATP?", course="tennis")).id != card.id
    assert (await stage.add("CO", "Carbon monoxide")).id != (await stage.add("Co", "Cobalt")).id
    other = await stage.add("Another")
    with pytest.raises(Invalid, match="Another card has that front"):
        await stage.call(reviewing.EDIT_CARD, id=other.id, front="What is ATP?")


async def test_an_edited_card_keeps_its_id_source_and_schedule(stage):
    before = await stage.review((await stage.answer(1, "a")).card, "good")
    after = await stage.call(reviewing.EDIT_CARD, id=before.id[:6], front="Who makes ATP?")
    assert after == before.model_copy(update={"front": "Who makes ATP?"})
    await stage.answer(1, "a")
    assert [card.front for card in await stage.cards(due=True)] == ["Who makes ATP?"]


async def test_a_suspended_card_is_listed_but_never_due(stage):
    card = await stage.add("Front")
    await stage.call(reviewing.EDIT_CARD, id=card.id, suspended=True)
    assert (len(await stage.cards()), await stage.cards(due=True)) == (1, [])
    await stage.call(reviewing.EDIT_CARD, id=card.id, suspended=False)
    assert await stage.cards(due=True) == [card]


async def test_a_deletion_may_be_resent_but_an_unknown_card_is_an_error(stage):
    card = await stage.add("Front")
    for _ in range(2):
        await stage.call(reviewing.DELETE_CARD, id=card.id)
    assert await stage.cards() == []
    with pytest.raises(NotFound):
        await stage.call(reviewing.DELETE_CARD, id="____")


async def test_a_review_counts_once_and_a_forgotten_card_stays_due(stage):
    card = await stage.add("Front")
    recalled = await stage.review(card.id, "good", "once")
    assert await stage.review(card.id, "good", "once") == recalled
    assert (recalled.reviews, await stage.cards(due=True)) == (1, [])
    stage.wait((recalled.due - START.date()).days)
    forgotten = await stage.review(card.id, "again")
    assert (forgotten.lapses, await stage.cards(due=True)) == (1, [forgotten])


async def test_days_are_the_learners_days_across_a_clock_change(stage):
    zone = {"timezone": "America/Los_Angeles"}
    stage.now = dt.datetime(2026, 11, 1, 3, tzinfo=dt.UTC)  # 31 October, 20:00
    card = await stage.add("Front", **zone)
    assert card.due == dt.date(2026, 10, 31)
    assert (await stage.review(card.id, "good", **zone)).due == dt.date(2026, 11, 2)
    stage.now = dt.datetime(2026, 11, 2, 7, 59, tzinfo=dt.UTC)
    assert await stage.cards(due=True, **zone) == []
    stage.now += dt.timedelta(minutes=1)
    assert len(await stage.cards(due=True, **zone)) == 1


async def test_a_page_of_long_cards_fits_a_message(stage):
    for number in range(45):
        await stage.add(f"{number}" + "光" * 3990, "光" * 4000)
    page = await stage.call(reviewing.LIST_CARDS)
    assert page.total == 45
    assert len(page.model_dump_json().encode()) < 600_000
    assert (await stage.cards(offset=len(page.cards)))[0].front.startswith(f"{len(page.cards)}光")


async def test_due_cards_are_found_by_index(stage):
    statements = []

    def plans(deck):
        sa.event.listen(deck.connection, "before_cursor_execute", lambda *event: statements.append(event[2:4]))
        deck.page(reviewing.CardQuery(due=True))
        explain = deck.connection.exec_driver_sql
        return [str(explain(f"EXPLAIN QUERY PLAN {sql}", values).all()) for sql, values in statements.copy()]

    found = await stage.reviewer.look("me", "UTC", plans)
    assert found
    assert all("reviewer_cards_due (learner=? AND suspended=? AND due<?)" in plan for plan in found)


async def test_what_to_review_includes_what_is_left_of_todays_plan(stage):
    assert "today's plan" not in (await stage.made(action="review")).text
    stage.planner.exam_on(stage.now.date() + dt.timedelta(days=9))
    assert "## Left in today's plan\n\n- Read (30 min)" in (await stage.made(action="review")).text
    stage.planner.down = True
    assert "today's plan" not in (await stage.made(action="review")).text
