import pytest

from studybus.contracts.library import COMPARE, EMBED, SEARCH, Comparison, Search, Texts
from studybus.testing import Harness
from studybus.text import words
from studybus.text.words import SAME_STEMS
from studybus_services.library.embedding import MISSING_NOTICE
from studybus_services.library.service import Library
from tests.support.bus import eventually
from tests.support.material import KEYWORDS_ONLY, add_text

NOTES = {
    "heart.md": "The heart pumps blood through the arteries to every organ of the body.",
    "cells.md": "The cell cycle is the series of stages by which a cell grows and divides.",
    "rome.md": "Augustus was the first emperor of Rome, and ruled for forty years.",
    "ja.md": "光合成は葉緑体で行われる。",
    "ja2.md": "呼吸はミトコンドリアで行われる。",
    "zh.md": "水是由氢和氧组成的。",
    "ar.md": "يحدث التمثيل الضوئي في البلاستيدات الخضراء.",
    "de.md": "Ein Gletscher ist eine große Masse aus Eis, die langsam talwärts fließt.",
    "ru.md": "Вулканы выбрасывают лаву и пепел.",
}


async def stock(harness):
    for name, text in NOTES.items():
        await add_text(harness, name, text)


async def search(harness, query):
    return await harness.call(SEARCH, "me", Search(query=query))


@pytest.mark.parametrize("embeddings", ["on", "off"])
async def test_questions_in_any_language_find_their_note_and_other_subjects_are_off_topic(embeddings):
    async with Harness(Library(), settings={"STUDYBUS_EMBEDDINGS": embeddings}) as harness:
        await stock(harness)
        for query, name in {
            "Who was the first emperor?": "rome.md",
            "the first emporor of Rome": "rome.md",
            "光合成はどこ？": "ja.md",
            "水是什么？": "zh.md",
            "أين يحدث التمثيل الضوئي؟": "ar.md",
            "Was ist ein Gletscher?": "de.md",
            "Что выбрасывает вулкан?": "ru.md",
        }.items():
            found = await search(harness, query)
            assert (found.hits[0].passage.document, found.on_topic) == (name, True), query
        for query in ("How do I bake sourdough bread?", "江戸時代はいつ？", "?", "", "\x00"):
            assert not (await search(harness, query)).on_topic, query


@pytest.mark.parametrize("stored_as", [{}, SAME_STEMS], ids=["by an earlier release", "now"])
async def test_a_short_noun_is_found_in_either_number_however_it_was_stored(stored_as, monkeypatch):
    async with Harness(Library(), settings=KEYWORDS_ONLY) as harness:
        with monkeypatch.context() as patch:
            patch.setattr(words, "SAME_STEMS", stored_as)
            patch.setattr(words, "stem", words.stem.__wrapped__)
            await add_text(harness, "a.md", "Gases bend light as a lens does.")
        for query in ("gas", "gases", "lens", "lenses"):
            assert [hit.coverage for hit in (await search(harness, query)).hits] == [1]


async def test_meaning_finds_what_shares_no_word_but_half_a_term_is_not_enough():
    async with Harness(Library()) as harness:
        await stock(harness)
        assert (await search(harness, "cardiac circulation")).hits[0].passage.document == "heart.md"
        assert not (await search(harness, "Krebs cycle")).on_topic


async def test_the_sentence_that_says_what_is_asked_is_closest():
    sentences = ["The town lies on a river.", "Ada married a sailor.", "Winters are wet."]
    async with Harness(Library()) as harness:
        asked = Comparison(query="Who was her husband?", passages=[sentences, [], ["long " * 900, "Cut off."]])
        first, empty, overlong = (await harness.call(COMPARE, "me", asked)).scores
    assert (first.index(max(first)), empty, overlong[1]) == (1, [], 0)


async def test_without_the_model_search_is_by_keyword_and_says_so(tmp_path):
    async with Harness(Library(), settings={"STUDYBUS_EMBEDDING_MODEL_DIR": str(tmp_path)}) as harness:
        assert (await add_text(harness, "heart.md", NOTES["heart.md"])).notices == [MISSING_NOTICE]
        found = await search(harness, "arteries")
        assert (len(found.hits), found.hits[0].similarity, found.notices) == (1, None, [MISSING_NOTICE])
        assert (await harness.call(EMBED, "me", Texts(texts=["blood"]))).packed is None


async def test_vectors_are_filled_in_once_the_model_can_be_had(tmp_path):
    home = {"STUDYBUS_HOME": str(tmp_path)}
    async with Harness(Library(), settings=home | KEYWORDS_ONLY) as harness:
        await stock(harness)
        assert (await search(harness, "cardiac circulation")).hits == []
    async with Harness(Library(), settings=home) as harness:

        async def finds_the_heart():
            hits = (await search(harness, "cardiac circulation")).hits
            return hits and hits[0].passage.document == "heart.md"

        await eventually(finds_the_heart)
