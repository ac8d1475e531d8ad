import asyncio

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from studybus.contracts import reviewing
from studybus.errors import Invalid, NotFound
from studybus_services.reviewer.choices import chosen_index
from studybus_services.reviewer.deck import Deck
from studybus_services.reviewer.tables import TABLES, tries
from tests.reviewer.stage import OPTIONS


async def recorded(stage):
    return len(await stage.reviewer.db.read(lambda connection: connection.execute(tries.select()).all()))


@pytest.mark.parametrize(
    "choice",
    ["b", "B)", "(b)", " B. ", "Ｂ", "Mitochondria", "mitochondria.", "b) Mitochondria", "option b", "i think B"],
)
def test_a_letter_and_the_options_text_are_graded_alike(choice):
    assert chosen_index(choice, OPTIONS) == 1


@pytest.mark.parametrize(
    ("choice", "options", "index"),
    [
        ("A", ["O", "B", "AB", "A"], 0),
        ("O", ["AB", "B", "O", "A"], 2),
        ("AB", ["O", "B", "AB", "A"], 2),
        ("Co", ["CO", "Co", "Cu", "C2"], 1),
        ("2", ["4", "3", "2", "1"], 2),
        ("C. elegans", ["C. elegans", "E. coli", "Yeast", "Mouse"], 0),
        ("8%", ["0.8%", "80%", "8.0 %", "8.05%"], 2),
        ("X²", ["x2", "x²", "2x", "x"], 1),
    ],
)
def test_a_letter_is_a_position_and_anything_else_is_text(choice, options, index):
    assert chosen_index(choice, options) == index


@pytest.mark.parametrize("choice", ["e", "2", "Golgi", "a) Mitochondria", "ab"])
def test_what_is_no_option_is_refused(choice):
    with pytest.raises(Invalid, match="letter from A to D"):
        chosen_index(choice, OPTIONS)


async def test_a_refused_answer_records_nothing(stage):
    with pytest.raises(Invalid):
        await stage.answer(1, "Golgi")
    for number in (0, -1, 4):
        with pytest.raises(NotFound, match="from 1 to 3"):
            await stage.answer(number, "a")
    with pytest.raises(Invalid, match="not a quiz"):
        await stage.answer(1, "a", quiz=(await stage.made()).id)
    assert await recorded(stage) == 0


async def test_an_attempt_counts_once_however_often_it_is_sent(stage):
    results = await asyncio.gather(*(stage.answer(1, "a", "once") for _ in range(5)))
    assert [*results[1:], await stage.answer(1, "b", "once")] == [results[0]] * 5
    assert await recorded(stage) == 1
    assert [card.reviews for card in await stage.cards()] == [0]


async def test_a_grader_that_dies_mid_answer_leaves_one_attempt_after_the_resend(stage, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Deck, "add", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            await stage.answer(1, "a", "once")
    assert await recorded(stage) == 0
    await stage.answer(1, "a", "once")
    assert (await recorded(stage), len(await stage.cards())) == (1, 1)


async def test_a_reloaded_quiz_shows_first_answers_and_gives_no_other_key_away(stage):
    await stage.answer(2, "a")
    await stage.answer(1, "c")
    assert (await stage.answer(1, "b")).correct
    state = await stage.state()
    assert [(each.number, each.chosen_index, each.correct) for each in state.answers] == [(1, 2, False), (2, 0, True)]
    assert state.score == reviewing.Score(correct=1, answered=2, total=3, marks=1, out_of=3)


async def test_a_mistake_becomes_one_card_with_its_source(stage):
    assert (await stage.answer(2, "a")).card is None
    graded = await stage.answer(1, "a")
    await stage.new_quiz()
    await stage.answer(1, "c")
    [card] = await stage.cards(due=True)
    assert (card.id, card.front, card.origin) == (graded.card, "What makes ATP?", "mistake")
    assert card.back.startswith("Mitochondria")
    assert card.citations[0].quote == "Mitochondria make ATP"


async def test_a_card_takes_the_course_of_its_source(stage):
    stage.library.passages = [passage.model_copy(update={"course": "bio"}) for passage in stage.library.passages]
    await stage.answer(1, "a")
    assert [len(await stage.cards(course=course)) for course in ("bio", "art")] == [1, 0]


async def test_learners_are_kept_apart(stage):
    card = (await stage.answer(1, "a")).card
    assert await stage.cards(learner="other") == []
    with pytest.raises(NotFound):
        await stage.answer(1, "a", learner="other")
    with pytest.raises(NotFound):
        await stage.call(reviewing.DELETE_CARD, "other", id=card)


async def test_the_migrations_make_the_declared_tables(stage):
    def differences(connection):
        return compare_metadata(
            MigrationContext.configure(connection, opts={"version_table": "reviewer_version"}), TABLES
        )

    assert await stage.reviewer.db.read(differences) == []
