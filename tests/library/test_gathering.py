from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus.contracts.library import GATHER, OUTLINE, Gather, OutlineQuery
from studybus.text.words import terms
from studybus_services.library.encoder import DIMENSIONS
from studybus_services.library.gathering import Subject, relevance
from studybus_services.library.index import Index
from studybus_services.library.naming import named_part
from tests.support.material import add_text


def section(heading, subject, paragraphs=12):
    return f"{heading}\n\n" + "".join(f"{f'Fact {n} concerns {subject} alone. ' * 14}\n\n" for n in range(paragraphs))


async def stock(harness):
    book = section("# Chapter 1: Rivers", "deltas") + section("# Chapter 2: Glaciers", "moraines")
    book += section("## 2.1 Icebergs", "calving") + section("# Chapter 12: Deserts", "dunes") + "An erg is a sand sea."
    await add_text(harness, "earth.md", book)
    await add_text(harness, "week1/notes.md", section("# Comets", "tails"))
    await add_text(harness, "week2/notes.md", section("# Stars", "fusion"))


async def gather(harness, topic, **more):
    return await harness.call(GATHER, "me", Gather(topic=topic, **more))


def last_words(passages):
    return list(dict.fromkeys(passage.section.split()[-1] for passage in passages))


async def test_a_topic_may_be_a_subject_a_heading_a_number_a_file_or_everything(harness):
    await stock(harness)
    everything = ["Rivers", "Glaciers", "Icebergs", "Deserts", "Comets", "Stars"]
    for topic, sections in {
        None: everything,
        "all of my notes": everything,
        "the whole course": everything,
        "moraines": ["Glaciers"],
        "glaciers": ["Glaciers", "Icebergs"],
        "deltas and dunes": ["Rivers", "Deserts"],
        "chapter 1": ["Rivers"],
        "Chapter Two": ["Glaciers", "Icebergs"],
        "chapters 1-2": ["Rivers", "Glaciers", "Icebergs"],
        "section 2.1": ["Icebergs"],
        "calving in ch. 2": ["Icebergs"],
        "week1/notes.md": ["Comets"],
        "week 2": ["Stars"],
        "my week 2 notes": ["Stars"],
        "the earth chapter": ["Rivers", "Glaciers", "Icebergs", "Deserts"],
        "chapter 7": [],
        "baroque opera": [],
    }.items():
        material = await gather(harness, topic)
        assert (last_words(material.passages), material.complete, material.empty) == (sections, True, False), topic


async def test_a_narrow_term_is_never_padded_from_the_pages_around(harness):
    await stock(harness)
    (only,) = (await gather(harness, "erg")).passages
    assert "An erg" in only.text


async def test_a_name_is_told_from_another_word_of_its_stem_and_from_its_words_apart(harness):
    await add_text(harness, "a.md", "# A\n\nOrgans work together.\n\n# B\n\nAn organism lives.")
    await add_text(harness, "b.md", "# C\n\nHeat waves kill.\n\n# D\n\nA wave of light carries heat.")
    assert last_words((await gather(harness, "organ")).passages) == ["A"]
    assert last_words((await gather(harness, "the heat wave")).passages) == ["C"]


async def test_a_section_means_that_section_of_that_document(harness):
    await stock(harness)
    await add_text(harness, "other.md", "Loose words.\n\n" + section("# Chapter 2: Glaciers", "fjords", 1))
    place = {"document": "earth.md", "sections": ["Chapter 2: Glaciers"]}
    assert {(each.document, each.section) for each in (await gather(harness, None, **place)).passages} == {
        ("earth.md", "Chapter 2: Glaciers")
    }
    assert last_words((await gather(harness, None, **place, subsections=True)).passages) == ["Glaciers", "Icebergs"]
    assert not (await gather(harness, "fjords", **place)).passages
    (loose,) = (await gather(harness, None, document="other.md", sections=[""])).passages
    assert loose.text == "Loose words."


@pytest.mark.parametrize(
    ("topic", "respelt"),
    [
        ("conditoning", {"conditoning": "conditioning"}),
        ("mitsois", {"mitsois": "mitosis"}),
        ("behaviour", {"behaviour": "behavior"}),
        ("photosynth", {"photosynth": "photosynthesis"}),
        ("hypertonic", {}),
        ("microevolution", {}),
    ],
)
async def test_a_slip_is_mended_but_a_term_is_not_taken_for_its_opposite(harness, topic, respelt):
    await add_text(harness, "a.md", "Conditioning, mitosis, behavior, photosynthesis, hypotonic, macroevolution.")
    material = await gather(harness, topic)
    assert (material.respelt, bool(material.passages)) == (respelt, bool(respelt))


async def test_a_whole_course_is_thinned_evenly_and_stays_in_order(harness):
    await stock(harness)
    material = await gather(harness, None, max_words=12 * 70 + 10)
    assert not material.complete
    assert [passage.section.split()[-1] for passage in material.passages] == [
        name for name in ("Rivers", "Glaciers", "Icebergs", "Deserts", "Comets", "Stars") for _ in range(2)
    ]


async def test_an_outline_gives_the_sections_on_a_topic_with_their_lengths(harness):
    await stock(harness)
    outline = await harness.call(OUTLINE, "me", OutlineQuery(topic="glaciers"))
    assert [(each.section, each.words) for each in outline.sections] == [
        ("Chapter 2: Glaciers", 840),
        ("Chapter 2: Glaciers > 2.1 Icebergs", 840),
    ]


async def test_two_words_that_never_meet_in_a_sentence_are_not_a_treated_topic(harness):
    await add_text(harness, "war.md", "The French army lost the war. An American revolution followed.")
    assert (await gather(harness, "French revolution")).passages == []
    assert len((await gather(harness, "American revolution basics")).passages) == 1


async def test_the_words_of_a_clause_need_not_meet_in_a_sentence(harness):
    await add_text(harness, "cells.md", "A tumour is a mass of cells. It develops from one damaged gene.")
    assert (await gather(harness, "how a tumour develops")).passages


async def test_a_document_that_keeps_to_a_subject_beats_a_passing_mention_elsewhere(harness):
    await add_text(harness, "art.md", "A revolution in style caused another revolution.")
    await add_text(harness, "war.md", section("# Colonies", "American taxes") + "The American revolution followed.")
    await add_text(harness, "ill.md", section("# Illness", "causes"))
    material = await gather(harness, "causes of the American revolution")
    assert max(material.passages, key=lambda passage: material.relevance.get(passage.id, 1)).document == "war.md"


async def test_no_material_is_told_apart_from_an_untreated_topic(harness):
    assert (await gather(harness, "glaciers")).empty


@given(st.lists(st.sampled_from([*"0123456789.-, ", "page", "ch", "chapter ", "iv", "two", " to ", "٣", "²"])))
def test_any_run_of_numbers_and_labels_can_be_read(pieces):
    named = named_part(Index([]), "".join(pieces), np.ones(0, bool))
    assert named is None or not named[0].any()


def test_passages_that_mean_the_topic_count_though_only_one_uses_its_words():
    def row(number, text, axis):
        vector = np.eye(DIMENSIONS, dtype="<f2")[axis].tobytes()
        place = {"name": "a.md", "document": "a", "course": "", "section": None, "page": None, "role": "material"}
        return SimpleNamespace(id=str(number), terms=" ".join(terms(text)), words=200, vector=vector, **place)

    texts = [("The American revolution came.", 0), ("Taxes angered colonists.", 0), ("Ships were of oak.", 1)]
    index, topic = Index(row(number, *each) for number, each in enumerate(texts)), "causes of the American revolution"
    subject = Subject(topic, 0.7 * np.eye(DIMENSIONS, dtype=np.float32)[0], {})
    found, named = relevance(index, [subject], np.ones(3, bool), everywhere=False)
    assert not named
    assert [bool(each) for each in found] == [True, True, False]


async def test_a_courses_name_means_all_of_it_and_not_the_passages_that_use_the_word(harness):
    await add_text(harness, "a.md", section("# Comets", "tails", 1), course="Astronomy")
    await add_text(harness, "b.md", section("# Rivers", "astronomy", 1), course="Earth")
    assert last_words((await gather(harness, "my astronomy notes")).passages) == ["Comets"]
    assert last_words((await gather(harness, "astro")).passages) == ["Comets"]
    await add_text(harness, "c.md", "# Lawns\n\nAstro turf needs no mowing.", course="Earth")
    assert last_words((await gather(harness, "astro")).passages) == ["Lawns"]


@pytest.mark.parametrize(
    ("text", "topic", "respelt"),
    [
        ("- MSL ~2 m below the dyke", "mean sea level", {"mean sea level": "MSL"}),
        ("The sea stood above MSL all winter.", "mean sea level", {"mean sea level": "MSL"}),
        ("The dyke stood above MSL all winter.", "many small lakes", {}),
        ("- ATP = fuel", "along the path", {}),
        ("- dykes II and III hold the inflow", "increase inflow", {}),
        ("- RM = 3, and the MSL is lower", "raise msl", {}),
        ("The sea rose until the MSC met.", "muddy sea called", {}),
    ],
)
async def test_initials_that_fit_only_by_chance_do_not_replace_a_phrase(harness, text, topic, respelt):
    await add_text(harness, "a.md", text)
    assert (await gather(harness, topic)).respelt == respelt


async def test_a_number_within_a_name_is_part_of_it(harness):
    await add_text(harness, "wk9-notes.md", "# Recall\n\nChunks ease the load.")
    await add_text(harness, "b.md", "# Type 1 errors\n\nA false alarm.\n\n# Type 2 errors\n\nA missed effect.")
    for topic in ("my wk9 notes", "week 9"):
        assert last_words((await gather(harness, topic)).passages) == ["Recall"]
    assert [each.section for each in (await gather(harness, "type 2 errors")).passages] == ["Type 2 errors"]


async def test_initials_are_not_read_as_other_initials(harness):
    await add_text(harness, "a.md", "An RC circuit charges slowly.")
    assert (await gather(harness, "RL circuit")).respelt == {}


async def test_a_chapter_is_named_by_one_word_of_its_title(harness):
    chapter = "# Glacier Ice\n\nThis chapter is on the glacier.\n\n" + section("## Moraines", "rubble", 2)
    await add_text(harness, "a.md", chapter)
    await add_text(harness, "b.md", "# Rivers\n\nA glacier feeds the river in this chapter.")
    material = await gather(harness, "the glacier chapter")
    assert (last_words(material.passages), material.is_part) == (["Ice", "Moraines"], True)


async def test_a_description_keeps_to_one_course(harness):
    await add_text(harness, "a.md", "# A\n\nThe law holds a contract good in most such cases.", course="Law")
    await add_text(harness, "b.md", "# B\n\nIn some cases a muscle contracts, by a law of its own.", course="Body")
    assert len({each.course for each in (await gather(harness, "the cases in contract law")).passages}) == 1


async def test_a_word_of_a_files_name_means_that_file_unless_it_is_looked_for_everywhere(harness):
    await add_text(harness, "psychology-memory.md", "# Recall\n\nCues help.")
    await add_text(harness, "crash.md", "# Panic\n\nThe psychology of the market changed.")
    assert last_words((await gather(harness, "psychology")).passages) == ["Recall"]
    assert "Panic" in last_words((await gather(harness, "psychology", everywhere=True)).passages)
