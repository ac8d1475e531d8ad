import base64
import contextlib
from types import SimpleNamespace

import numpy as np
import pytest

from studybus.agents.service import erase_call
from studybus.contracts import classes, documents, library
from studybus.contracts.classes import Removal, WhichClass
from studybus.contracts.documents import DocumentQuery, PartQuery, Relocation, RoleChange, Undo, Which
from studybus.contracts.library import GATHER, SEARCH, Gather, Search
from studybus.contracts.parts import READ_PARTS
from studybus.contracts.records import Nothing
from studybus.errors import Failed, NotFound
from studybus_services.library import indexes
from studybus_services.library.classes.access import Shelf
from studybus_services.library.classes.joined_index import joined
from studybus_services.library.encoder import DIMENSIONS
from studybus_services.library.index import Index
from studybus_services.library.ranking import rank
from tests.support.classes import create, join
from tests.support.material import add_text

TIDES = "Tides rise twice a day."
ROWS = "".join(f"| Port {number} | Its tides rise by {number} hands on most days |\n" for number in range(120))
TABLE = f"| Harbour | Remark |\n|---|---|\n{ROWS}"


async def found(harness, learner, course=None, query="tides"):
    search = Search(query=query, course=course, roles=["material", "syllabus", "exam"])
    return sorted(hit.passage.text for hit in (await harness.call(SEARCH, learner, search)).hits)


async def teach(harness, name, text, course="Sea", **more):
    return (await add_text(harness, name, text, learner="teacher", course=course, **more)).document


async def ways_to_read(harness, learner, document, passage):
    """The names of the calls that give the learner something of the document. `passage` is from within a table."""
    roles = ["material", "exam"]
    tries = {
        SEARCH: Search(query="tides", roles=roles),
        GATHER: Gather(document=document.id),
        library.OUTLINE: library.OutlineQuery(roles=roles),
        library.GET_PASSAGES: library.PassageIds(ids=[passage.id]),
        documents.LIST_DOCUMENTS: DocumentQuery(),
        documents.GET_DOCUMENT: Which(name=document.id),
        documents.SHOW: Which(name=document.name),
        documents.FIND_QUOTE: documents.Quotation(document_id=document.id, quote="Its tides rise by 7 hands"),
        documents.ORIGINAL: PartQuery(document_id=document.id, version=document.version, part=0),
        READ_PARTS: library.Passages(passages=[passage]),
    }
    signs = {documents.ORIGINAL: "packed", READ_PARTS: "Harbour"}
    ways = set()
    for call, question in tries.items():
        with contextlib.suppress(NotFound):
            if signs.get(call, document.name) in (await harness.call(call, learner, question)).model_dump_json():
                ways.add(call.name)
    return ways


ENDINGS = {
    "leaving": ("first", classes.LEAVE_CLASS, WhichClass(name="Sea")),
    "removal": ("teacher", classes.REMOVE_MEMBER, Removal(name="Sea", member="first")),
    "deletion": ("teacher", classes.DELETE_CLASS, WhichClass(name="Sea")),
    "a move": ("teacher", documents.MOVE, Relocation(name="ports.md", to="Private")),
    "becoming an exam": ("teacher", documents.SET_ROLE, RoleChange(name="ports.md", role="exam")),
    "erasing the teacher": ("teacher", erase_call("library"), Nothing()),
    "erasing the member": ("first", erase_call("library"), Nothing()),
}


async def test_a_member_reads_by_every_call_until_any_ending_and_an_outsider_by_none(harness):
    for ending, (learner, call, question) in ENDINGS.items():
        sea = await create(harness)
        await join(harness, await harness.call(classes.RENEW_CODE, "teacher", classes.Renewal(name=sea.id)), "first")
        document = await teach(harness, "ports.md", TABLE, role="material")
        passage = (await harness.call(GATHER, "teacher", Gather(document=document.id))).passages[1]
        assert len(await ways_to_read(harness, "first", document, passage)) == 10
        assert await ways_to_read(harness, "outsider", document, passage) == set()
        await harness.call(call, learner, question)
        assert await ways_to_read(harness, "first", document, passage) == set(), ending
        if ending == "a move":
            await harness.call(documents.REMOVE, "teacher", Which(name=document.id))


async def test_own_notes_are_searched_with_the_class_and_nobody_else_finds_them(harness):
    await add_text(harness, "notes.md", "Tides are dull.", learner="first", course="SEA")
    await add_text(harness, "other.md", "Tides of history.", learner="first", course="History")
    await teach(harness, "private.md", "Tides of marking.", course="Private")
    await join(harness, await create(harness), "first", "second")
    await teach(harness, "notes.md", TIDES)
    assert await found(harness, "first", "sea") == ["Tides are dull.", TIDES]
    assert await found(harness, "first") == ["Tides are dull.", "Tides of history.", TIDES]
    assert await found(harness, "first", "History") == ["Tides of history."]
    assert await found(harness, "first", "Private") == []
    assert await found(harness, "second") == await found(harness, "teacher", "Sea") == [TIDES]
    outline = await harness.call(library.OUTLINE, "first", library.OutlineQuery(course="sea"))
    assert [each.course for each in outline.sections] == ["SEA", "SEA"]


async def test_documents_that_had_one_id_before_there_was_a_class_each_open_as_themselves(harness):
    theirs = await teach(harness, "notes.md", TIDES)
    mine = (await add_text(harness, "notes.md", "Tides are dull.", learner="first", course="Sea")).document
    assert mine.id == theirs.id
    await join(harness, await create(harness), "first")
    for hit in (await harness.call(SEARCH, "first", Search(query="tides"))).hits:
        named = hit.passage.document_id
        original = await harness.call(documents.ORIGINAL, "first", PartQuery(document_id=named, version=1, part=0))
        assert base64.b64decode(original.packed).decode() == hit.passage.text
        assert (await harness.call(GATHER, "first", Gather(document=named))).passages == [hit.passage]
        assert (named == mine.id) == (hit.passage.text != TIDES)
    assert await found(harness, "first") == ["Tides are dull.", TIDES]
    assert (await harness.call(documents.REMOVE, "first", Which(name="notes.md"))).read_only is False
    assert await found(harness, "first") == [TIDES]


async def test_a_file_that_the_member_has_too_is_found_once(harness):
    await join(harness, await create(harness), "first")
    theirs = await teach(harness, "tides.md", TIDES)
    await teach(harness, "zones.md", "Tides bare the shore.")
    await add_text(harness, "tides (1).md", TIDES, learner="first", course="Sea")
    assert await found(harness, "first") == ["Tides bare the shore.", TIDES]
    assert [each.text for each in (await harness.call(GATHER, "first", Gather(document=theirs.id))).passages] == [TIDES]


async def test_a_member_changes_nothing_of_the_class(harness):
    await join(harness, await create(harness), "first")
    await teach(harness, "tides.md", "Tides stand still.")
    document = await teach(harness, "tides.md", TIDES)
    attempts = [
        harness.call(documents.REMOVE, "first", Which(name="tides.md")),
        harness.call(documents.MOVE, "first", Relocation(name=document.id, to="Mine")),
        harness.call(documents.SET_ROLE, "first", RoleChange(name=document.id, role="exam")),
        harness.call(documents.UNDO, "first", Undo(document_id=document.id, version=2)),
        add_text(harness, "new.md", "Mine.", learner="first", replaces=document.id),
        add_text(harness, "tides.md", "", learner="first", replaces=document.id, again=True),
    ]
    for attempt in attempts:
        with pytest.raises(Failed, match="only its teacher can change it"):
            await attempt
    assert (await add_text(harness, "tides.md", "Tides are dull.", learner="first", course="Sea")).change == "added"
    assert (await harness.call(documents.LIST_DOCUMENTS, "teacher", DocumentQuery())).documents == [document]
    with pytest.raises(NotFound):
        await harness.call(documents.ORIGINAL, "first", PartQuery(document_id=document.id, version=1, part=0))
    assert await found(harness, "first") == ["Tides are dull.", TIDES]


async def test_an_exam_paper_stays_the_teachers_through_new_versions_and_undo(harness, monkeypatch):
    await join(harness, await create(harness), "first")
    await teach(harness, "paper.md", "Tides, a draft.")
    with monkeypatch.context() as patch:
        patch.setattr("studybus_services.library.preparing.guess_role", lambda *_: "exam")
        added = await add_text(harness, "paper.md", "Why do tides rise?", learner="teacher", course="Sea")
    assert added.notices == ["paper.md has the role of an exam paper, so the class's members cannot read it."]
    await harness.call(documents.UNDO, "teacher", Undo(document_id=added.document.id, version=2))
    assert await found(harness, "first") == []
    await teach(harness, "paper.md", "Tides: say why they fall.")
    assert await found(harness, "first") == []
    assert (await harness.call(documents.LIST_COURSES, "first", Nothing())).courses[0].documents == 0


async def test_all_members_search_one_index(harness):
    members = [f"member{number}" for number in range(5)]
    await join(harness, await create(harness), *members)
    await harness.call(documents.RENAME_COURSE, members[0], documents.Renaming(name="Sea", new_name="Mondays"))
    await teach(harness, "tides.md", TIDES)
    before = indexes.builds._value.get()
    assert [await found(harness, member) for member in members] == [[TIDES]] * 5
    assert indexes.builds._value.get() == before + 1


async def test_a_new_class_of_an_erased_teacher_has_none_of_the_old_members(harness):
    await join(harness, await create(harness), "first")
    await harness.call(erase_call("library"), "teacher", Nothing())
    await create(harness)
    await teach(harness, "tides.md", TIDES)
    assert await found(harness, "first") == []
    assert (await harness.call(classes.LIST_CLASSES, "first", Nothing())).classes == []


def test_joined_indexes_rank_as_one_index_of_their_passages():
    chance, words = np.random.default_rng(0), ["tide", "moon", "salt", "wave", "sand", "reef"]

    def rows(document, count, embedded=True):
        fixed = {"document": document, "name": document, "course": "Sea", "role": "material", "words": 3}
        return [
            SimpleNamespace(
                id=f"{document}{number}",
                page=number,
                section=f"Part {number // 2}",
                terms=" ".join(chance.choice(words, 3)),
                vector=chance.normal(size=DIMENSIONS).astype("<f2").tobytes() if embedded else None,
                **fixed,
            )
            for number in range(count)
        ]

    own, first, copy, last = rows("own", 3, embedded=False), rows("first", 4), rows("copy", 5), rows("last", 6)
    lent = Shelf("teacher", ("Sea",), lent=True, shown_as="Sea", copies=frozenset({"copy"}))
    both = joined([(Shelf("me", ("Sea",)), Index(own)), (lent, Index(first + copy + last))])
    whole, vector = Index(own + first + last), chance.normal(size=DIMENSIONS).astype(np.float32)
    assert (both.ids, both.places) == (whole.ids, whole.places)
    assert sorted(both.terms_from("s")) == sorted(whole.terms_from("s"))
    for name, value in vars(whole).items():
        if isinstance(value, np.ndarray) and name[0] != "_" and name != "document_of":
            assert np.array_equal(getattr(both, name), value), name
    assert len(set(zip(both.document_of, whole.document_of, strict=True))) == len(set(both.document_of)) == 3
    scores = [rank(index, "salt moon", vector, np.ones(13, np.bool_)).score for index in (both, whole)]
    assert np.allclose(*scores)
