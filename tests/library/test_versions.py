"""No document displaces another, and what a learner has done follows a document wherever it goes."""

import asyncio
import base64

import pytest

from studybus.agents.service import Service, answers
from studybus.contracts import documents as calls
from studybus.contracts import figures, reviewing
from studybus.contracts.courses import Move, follow_call
from studybus.contracts.documents import Relocation, Renaming, Undo, Upload, Which
from studybus.contracts.library import GET_PASSAGES, SEARCH, PassageIds, Search
from studybus.contracts.records import Nothing
from studybus.errors import Failed, Invalid, NotFound, Unavailable
from studybus.testing import Harness
from studybus_services.library import readers
from studybus_services.library.likeness import are_related
from studybus_services.library.reading import Block, Reading
from studybus_services.library.service import Library
from studybus_services.reviewer.agent import Reviewer
from studybus_services.reviewer.tables import cards
from tests.library.decks import deck_with_a_picture
from tests.support.material import KEYWORDS_ONLY, add_bytes, add_text

TIDES = "The Moon pulls the sea into two bulges, so most coasts have two high tides a day."
CORRECTED = TIDES.replace("most", "nearly all")
DUNES = "Wind lifts dry sand over the crest of a dune."


async def shelf(harness):
    listed = (await harness.call(calls.LIST_DOCUMENTS, "me", calls.DocumentQuery())).documents
    shown = [await harness.call(calls.SHOW, "me", Which(name=each.id)) for each in listed]
    return {(each.document.course, each.document.name): each.text for each in shown}


async def add_from(harness, folder, text, **more):
    return await add_text(harness, "notes.md", text, origin=folder, folders=["term", folder], **more)


async def test_unrelated_files_of_one_name_both_stay_and_each_keeps_its_own_versions(harness):
    await add_from(harness, "week3", TIDES)
    assert "week4/notes.md" in (await add_from(harness, "week4", DUNES)).notices[0]
    assert (await add_from(harness, "copy", DUNES)).change == "unchanged"
    await add_from(harness, "week4", "Cliffs fall.")
    await add_from(harness, "downloads", CORRECTED)
    assert await shelf(harness) == {(None, "notes.md"): CORRECTED, (None, "week4/notes.md"): "Cliffs fall."}


async def test_files_of_one_name_that_arrive_together_both_stay(harness):
    await asyncio.gather(add_from(harness, "week3", TIDES), add_from(harness, "week4", DUNES))
    assert set((await shelf(harness)).values()) == {TIDES, DUNES}


async def test_a_stream_replaces_unless_it_is_told_to_keep_or_refuse(harness):
    await add_from(harness, "week3", TIDES, course="Sea")
    with pytest.raises(Failed) as caught:
        await add_text(harness, "notes.md", DUNES, if_known="refuse")
    assert caught.value.code == "name_taken"
    assert (await add_text(harness, "notes.md", TIDES, if_known="refuse")).change == "unchanged"
    await add_text(harness, "notes.md", CORRECTED, course="sea", if_known="keep")
    await add_text(harness, "notes.md", DUNES, course="SEA")
    assert await shelf(harness) == {("Sea", "notes.md"): DUNES, ("Sea", "notes (2).md"): CORRECTED}
    assert (await harness.call(SEARCH, "me", Search(query="sand", course="sEa"))).hits


async def test_a_corrected_file_added_with_no_course_replaces_its_own_document_and_names_any_other(harness):
    await add_from(harness, "week3", TIDES, course="Sea")
    await add_from(harness, "week3", CORRECTED)
    assert await shelf(harness) == {("Sea", "notes.md"): CORRECTED}
    assert "in Sea" in (await add_from(harness, "week4", DUNES)).notices[0]


async def test_a_replacement_is_undone_whole_once_however_often_it_is_asked_and_can_be_redone(harness):
    deck = deck_with_a_picture()
    first = (await add_bytes(harness, "sea.pptx", deck)).document
    before, query = await shelf(harness), figures.FigureQuery(document_id=first.id)
    (figure,) = (await harness.call(figures.LIST_FIGURES, "me", query)).figures
    with pytest.raises(Invalid, match="replaced nothing"):
        await harness.call(calls.UNDO, "me", Undo(document_id=first.id, version=1))
    await add_text(harness, "other.md", DUNES, replaces=first.id)
    assert await shelf(harness) == {(None, "sea.md"): DUNES}
    with pytest.raises(NotFound):
        await harness.call(figures.GET_PICTURE, "me", figures.FigureId(id=figure.id))

    for _ in range(2):
        assert (await harness.call(calls.UNDO, "me", Undo(document_id=first.id, version=2))).version == 3
    assert await shelf(harness) == before
    assert (await harness.call(figures.GET_PICTURE, "me", figures.FigureId(id=figure.id))).content
    part = await harness.call(calls.ORIGINAL, "me", calls.PartQuery(document_id=first.id, version=3, part=0))
    assert base64.b64decode(part.packed) == deck
    await harness.call(calls.UNDO, "me", Undo(document_id=first.id, version=3))
    assert await shelf(harness) == {(None, "sea.md"): DUNES}


async def test_removing_a_document_removes_its_earlier_version_too():
    async with Harness(library := Library(), settings=KEYWORDS_ONLY | {"STUDYBUS_OCR": "false"}) as harness:
        for words in (TIDES, DUNES):
            await add_bytes(harness, "sea.pptx", deck_with_a_picture(words))
        await harness.call(calls.REMOVE, "me", Which(name="sea.pptx"))

        def filled(connection):
            return {name for name, table in library.tables.tables.items() if connection.execute(table.select()).all()}

        assert await library.db.read(filled) == {"library_shelves", "library_uploads"}


async def test_joined_courses_lose_no_document_and_a_name_that_was_left_is_free_again(harness):
    first = (await add_text(harness, "notes.md", TIDES, course="Sea")).document
    await add_text(harness, "notes.md", DUNES, course="Coasts")
    for _ in range(2):
        joined = await harness.call(calls.RENAME_COURSE, "me", Renaming(name="sea", new_name="coasts"))
        assert (joined.name, joined.documents) == ("Coasts", 2)
    assert (await add_text(harness, "notes.md", "Cliffs fall.", course="Sea")).document.id != first.id
    await harness.call(calls.RENAME_COURSE, "me", Renaming(name="Coasts", new_name="COASTS"))
    await harness.call(calls.MOVE, "me", Relocation(name=first.id, to=None))
    assert await shelf(harness) == {
        (None, "Sea/notes.md"): TIDES,
        ("COASTS", "notes.md"): DUNES,
        ("Sea", "notes.md"): "Cliffs fall.",
    }


async def test_a_service_that_was_down_gets_its_moves_later_and_in_order():
    class Planner(Service):
        name, is_down, heard = "planner", True, []

        @answers(follow_call("planner"))
        async def follow(self, _learner, move):
            if self.is_down:
                raise Unavailable("Down.")
            self.heard.append(move)
            return Nothing()

    async with Harness(library := Library(), planner := Planner(), settings=KEYWORDS_ONLY) as harness:
        await add_text(harness, "notes.md", TIDES, course="A")
        for old, new in ("AB", "BC"):
            await harness.call(calls.RENAME_COURSE, "me", Renaming(name=old, new_name=new))
        planner.is_down = False
        for _ in range(2):
            await library._moves.send("me")
        assert planner.heard == [Move(course="A", new_course="B"), Move(course="B", new_course="C")]


async def test_progress_and_citations_outlast_a_better_reading_and_a_move(monkeypatch):
    async def read_badly(*_arguments):
        return Reading(format="markdown", blocks=[Block(text=TIDES.replace("Moon", "Mo on"), headings=["Tides"])])

    async with Harness(Library(), reviewer := Reviewer(), settings=KEYWORDS_ONLY) as harness:
        with monkeypatch.context() as patch:
            patch.setattr(readers, "read_file", read_badly)
            document = (await add_text(harness, "sea.md", f"# 2.1 Tides\n\n{TIDES}", course="Sea")).document
        (hit,) = (await harness.call(SEARCH, "me", Search(query="bulges"))).hits
        card = await harness.call(reviewing.ADD_CARD, "me", reviewing.NewCard(front="Why?", back="Moon", course="sea"))
        await reviewer.db.write(lambda db: db.execute(cards.update().values(document="sea.md", section="Tides")))
        await harness.call(reviewing.REVIEW_CARD, "me", reviewing.CardReview(id=card.id, rating="good", attempt="a"))

        again = Upload(id="again", blob="", name="sea.md", replaces=document.id, again=True)
        while not (await harness.call(calls.ADD, "me", again)).added:
            pass
        await harness.call(calls.MOVE, "me", Relocation(name="sea.md", to="Coasts"))
        await harness.call(calls.RENAME_COURSE, "me", Renaming(name="Coasts", new_name="Earth"))

        (passage,) = (await harness.call(GET_PASSAGES, "me", PassageIds(ids=[hit.passage.id]))).passages
        assert (passage.text, passage.course) == (TIDES, "Earth")
        (section,) = (await harness.call(reviewing.READINESS, "me", reviewing.ReadinessQuery(course="earth"))).sections
        assert (section.section, section.answered) == ("2.1 Tides", 1)
        assert (await harness.call(reviewing.LIST_CARDS, "me", reviewing.CardQuery(course="earth"))).total == 1


def test_a_text_is_a_version_when_it_is_edited_cut_down_or_carried_on_but_not_when_it_shares_a_few_lines():
    def lines(*numbers):
        return "\n".join(f"fact{number} concerns item{number} within topic{number}" for number in numbers)

    mine = lines(*range(12))
    assert are_related(mine, lines(*range(8), *range(20, 24)))
    assert are_related(mine, lines(0, 1, 2))
    assert are_related(mine, lines(*range(60)))
    assert not are_related(mine, lines(0, 1, 2, 20, 21, 22))
