import base64

import pytest

from studybus.contracts import documents as calls
from studybus.contracts.documents import DocumentQuery, PartQuery, Which
from studybus.contracts.library import GET_PASSAGES, SEARCH, PassageIds, Search
from studybus.contracts.records import Nothing
from studybus.errors import Failed, Invalid, NotFound
from studybus_services.library import lookups, store
from tests.support.material import add_text

TIDES = "# Tides\n\nThe Moon pulls the sea into two bulges.\n\n## Neap tides\n\nNeap tides are the weakest."


async def texts_for(harness, query, learner="me", course=None):
    return [hit.passage.text for hit in (await harness.call(SEARCH, learner, Search(query=query, course=course))).hits]


async def test_the_same_bytes_again_change_nothing(harness):
    first, second = [await add_text(harness, "tides.md", TIDES) for _ in range(2)]
    assert (first.change, second.change, second.document) == ("added", "unchanged", first.document)


async def test_a_new_version_replaces_the_old_and_keeps_the_ids_of_what_did_not_change(harness):
    first = await add_text(harness, "tides.md", TIDES)
    ids = [hit.passage.id for hit in (await harness.call(SEARCH, "me", Search(query="moon weakest"))).hits]
    second = await add_text(harness, "tides.md", TIDES.replace("weakest", "smallest"))
    assert (second.change, second.document.id, second.document.version) == ("replaced", first.document.id, 2)
    assert await texts_for(harness, "weakest") == []
    assert await texts_for(harness, "smallest") == ["Neap tides are the smallest."]
    (kept,) = (await harness.call(GET_PASSAGES, "me", PassageIds(ids=ids))).passages
    assert (kept.text, kept.version) == ("The Moon pulls the sea into two bulges.", 2)


@pytest.mark.parametrize("content", ["   ", "# Only a heading"])
async def test_an_unreadable_new_version_leaves_the_old(harness, content):
    await add_text(harness, "tides.md", TIDES)
    with pytest.raises(Failed, match=r"tides\.md") as caught:
        await add_text(harness, "tides.md", content)
    assert caught.value.code == "unreadable"
    assert await texts_for(harness, "weakest") == ["Neap tides are the weakest."]


async def test_learners_and_courses_are_kept_apart(harness):
    await add_text(harness, "notes.md", TIDES, course="Sea")
    await add_text(harness, "notes.md", "The Moon has no air.", course="Sky")
    assert await texts_for(harness, "moon", course="Sky") == ["The Moon has no air."]
    assert len(await texts_for(harness, "moon")) == 2
    assert [course.name for course in (await harness.call(calls.LIST_COURSES, "me", Nothing())).courses] == [
        "Sea",
        "Sky",
    ]
    ids = [hit.passage.id for hit in (await harness.call(SEARCH, "me", Search(query="moon"))).hits]
    assert (await harness.call(GET_PASSAGES, "ana", PassageIds(ids=ids))).passages == []
    assert (await harness.call(SEARCH, "ana", Search(query="moon"))).empty
    with pytest.raises(NotFound):
        await harness.call(calls.SHOW, "ana", Which(name="notes.md"))
    with pytest.raises(Invalid, match="Sea, Sky"):
        await harness.call(calls.REMOVE, "me", Which(name="notes.md"))


async def test_a_document_is_shown_with_its_headings(harness):
    await add_text(harness, "tides.md", TIDES)
    shown = await harness.call(calls.SHOW, "me", Which(name="tides.md"))
    assert shown.text.replace("#", "").split() == TIDES.replace("#", "").split()


async def test_documents_are_listed_in_natural_order(harness):
    for name in ("week10.md", "week2.md"):
        await add_text(harness, name, TIDES)
    listed = await harness.call(calls.LIST_DOCUMENTS, "me", DocumentQuery())
    assert [each.name for each in listed.documents] == ["week2.md", "week10.md"]


async def test_the_original_comes_back_whole_until_it_is_removed(harness, monkeypatch):
    for module in (store, lookups):
        monkeypatch.setattr(module, "PART_BYTES", 40)
    document = (await add_text(harness, "tides.md", TIDES)).document
    queries = [PartQuery(document_id=document.id, version=1, part=part) for part in range(3)]
    parts = [await harness.call(calls.ORIGINAL, "me", query) for query in queries]
    assert b"".join(base64.b64decode(part.packed) for part in parts) == TIDES.encode()
    assert [part.last for part in parts] == [False, False, True]
    await harness.call(calls.REMOVE, "me", Which(name="tides.md"))
    assert await texts_for(harness, "moon") == []
    with pytest.raises(NotFound):
        await harness.call(calls.ORIGINAL, "me", queries[0])
