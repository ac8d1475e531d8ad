"""Questions on plain notes, with both small models."""

import pytest

from studybus.testing import Harness
from studybus_services.critic.agent import Critic
from studybus_services.library.answering.model import load_reader
from studybus_services.library.service import Library
from studybus_services.tutor.agent import Tutor
from tests.support.material import add_text
from tests.support.plain_notes import TREES

WOODS = """# Woods

- TPO: the council protects one oak or a whole copse, and felling it needs consent
- CPF = cost per felling, pounds an hour
- adult beaver weighs 20 kg
"""


@pytest.fixture
async def ask():
    load_reader(None)
    async with Harness(Library(), Critic(), Tutor()) as harness:
        await add_text(harness, "trees.txt", TREES)
        await add_text(harness, "woods.md", WOODS)

        async def ask(question):
            return next(iter((await harness.run("tutor", topic=question)).artifacts), None)

        yield ask


async def test_a_note_is_found_through_its_title_and_in_other_words_and_is_shown_under_it(ask):
    for question, title, words in (
        ("is yew toxic", "Yew", "poisonous"),
        ("how long does a birch live", "Birch", "eighty years"),
        ("which tree was used to make longbows", "Yew", "longbows"),
    ):
        made = await ask(question)
        assert made.answered, question
        assert made.text.startswith(f"**{title}**")
        assert words in made.text
        assert made.verdict.issues == []


async def test_a_note_on_a_like_thing_never_passes_for_the_answer_without_a_word_on_what_it_lacks(ask):
    made = await ask("what is the weight of a juvenile beaver")
    assert not made.answered or "does not name “juvenile”" in made.notices[0]
    other = await ask("how tall does a hazel grow")
    assert not other.answered


async def test_a_phrase_is_read_as_initials_only_where_their_line_means_much_the_same(ask):
    assert "“tree preservation order” was read as “TPO”." in (await ask("explain tree preservation order")).notices
    unrelated = await ask("who sells cheap pizza flour")
    assert unrelated is None or "CPF" not in str(unrelated.notices)


WARS = """Border wars

Siege of Orlen
June 1711 to May 1712. The duke cut off the river road because the town had raised its tolls.
Consequences:
- the tolls were halved
- a league of towns was formed
- the duke lost his crown

Battle of the Vask
It was fought in August 1719 on the frozen river. The league won when the ice broke.

Sieges and battles
- fire and sword (Holm, 1730)
    - a history of both wars
"""


@pytest.mark.parametrize(
    ("asked", "shown", "not_shown"),
    [
        ("what were the consequences of the siege of orlen", ["halved", "league of towns", "crown"], "frozen"),
        ("when was the battle of the vask", ["August 1719"], "tolls"),
        ("fire and sword", ["(Holm, 1730)", "history of both"], "tolls"),
    ],
)
async def test_an_answer_has_the_whole_of_its_list_and_nothing_from_under_another_title(asked, shown, not_shown):
    async with Harness(Library(), Critic(), Tutor()) as harness:
        await add_text(harness, "wars.txt", WARS)
        (made,) = (await harness.run("tutor", topic=asked)).artifacts
    assert (made.answered, [each for each in shown if each not in made.text]) == (True, [])
    assert not_shown not in made.text


DUNES = """# Geog revision

## Sand dunes
### Embryo
- just above the tide line
- sea couch grass
### Yellow
- tall and still moving
- marram grass
### Grey
- fixed by lichen
- soil has formed

## Survey
Transect: a straight line from the sea to the woods.

1. lay the tape
2. drop the quadrat every metre
3. count the plants in it
"""


@pytest.mark.parametrize(
    ("asked", "shown", "not_shown"),
    [
        ("yellow dunes", ["still moving", "marram"], "lichen"),
        ("difference between embryo and grey dunes", ["tide line", "lichen"], "marram"),
        ("what are the types of sand dune", ["**Embryo**", "**Yellow**", "**Grey**"], "marram"),
        ("how do you use the quadrat in a transect", ["lay the tape", "count the plants"], "marram"),
        ("geography", ["tide line"], "Alder"),
        ("hazel trees", ["hurdles", "catkins"], "longbows"),
    ],
)
async def test_a_subject_may_be_named_by_a_title_and_the_one_over_it(asked, shown, not_shown):
    async with Harness(Library(), Critic(), Tutor()) as harness:
        await add_text(harness, "a.md", DUNES)
        await add_text(harness, "b.txt", TREES)
        (made,) = (await harness.run("tutor", topic=asked)).artifacts
    assert (made.answered, [each for each in shown if each not in made.text]) == (True, [])
    assert not_shown not in made.text


DUKES = """Dukes of Orlen

DUKES (in order)
Marten - drowned
Ulf the Elder - deposed 1702
Ilse - died 1719, built the quay
Ulf the Younger - deposed 1731

WHY DID THEY FALL??
1) debt - the quay cost more than it earned
2) famine - two harvests failed

THE QUAY
It was built of granite from Holm, and it sheltered forty boats through the winter storms.
"""


async def test_a_short_list_is_given_whole_and_in_its_order_and_its_items_can_be_pointed_to():
    load_reader(None)
    async with Harness(Library(), Critic(), Tutor()) as harness:
        await add_text(harness, "dukes.txt", DUKES)

        async def said(**task):
            step = {"agent": "tutor", "options": {"history": True}, **task}
            return (await harness.ask(steps=[step], thread="t")).artifacts[0].text

        deposed = await said(topic="which dukes were deposed")
        await said(topic="why did they fall")
        second = await said(topic="why did they fall", follow_up="mistake", number=2)
    places = [deposed.find(name) for name in ("Marten", "Elder", "Ilse", "Younger")]
    assert 0 < places[0] < places[1] < places[2] < places[3]
    assert "two harvests" in second
