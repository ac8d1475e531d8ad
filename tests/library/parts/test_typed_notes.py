"""Notes as people type and paste them."""

import pytest

from studybus.agents.lines import lines_in
from studybus.contracts.library import Passage
from studybus_services.library.cutting import cut
from studybus_services.library.parts.reader import Reader
from studybus_services.library.readers.text import read_markdown, read_text

FACTS = ["forms where two currents meet", "grows a metre or so in a good year", "gulls nest on the seaward side"]


def lines(text, reader=read_text):
    cuts = cut("d", reader(text).blocks)
    passages = [
        Passage(id=x.id, document="a", document_id="d", section=x.section, position=x.position, text=x.text)
        for x in cuts
    ]
    return lines_in(Reader().read(passages), passages)


@pytest.mark.parametrize(
    "top",
    ["Shingle bar\n", "Shingle bar\n\n", "Slide 4\nShingle bar\n", "Slide 4 - Shingle bar\n", "**Shingle bar**\n"],
)
@pytest.mark.parametrize("bullet", ["", "- ", "•\t", "o\t", "§\t", "○ "])
def test_a_title_and_its_notes_are_the_same_however_they_are_laid_out(top, bullet):
    found = lines("Coasts change all the time.\n\n" + top + "\n".join(bullet + each for each in FACTS))[1:]
    assert [(line.heading, line.text, line.part.lead) for line in found] == [
        ("Shingle bar", each, "Shingle bar") for each in FACTS
    ]


def test_a_title_is_not_cut_off_from_its_notes():
    opening = "The sea wears the cliff away by a little more in every winter storm. " * 4
    assert {
        line.heading for line in lines(f"{opening}\n\nBars of loose grey shingle\n\n- " + "\n- ".join(FACTS))[4:]
    } == {"Bars of loose grey shingle"}


def test_the_first_of_some_short_lines_is_no_title():
    assert [line.text for line in lines("Rocks are named below.\n\nslate\nchalk\nflint")[1:]] == [
        "slate",
        "chalk",
        "flint",
    ]


def test_a_long_list_is_cut_between_its_outer_items_and_a_table_between_rows():
    nested = "\n".join(f"•\tBay {n}\n" + "\n".join(f"\to\t{each}" for each in FACTS) for n in range(20))
    found = lines(nested)
    assert len({line.passage.id for line in found}) > 1
    assert all(line.outer for line in found if line.text in FACTS)
    rows = lines("\n".join(f"bay {n}\tOpen to the west. Gulls nest there. Seals come in spring." for n in range(40)))
    assert [line.role for line in rows] == ["row"] * 40


def test_sentences_without_capitals_are_sentences():
    said = ["the spit grew north.", "a storm broke through.", "marsh formed behind.", "farmers drained the marsh."]
    assert [(line.text, line.role) for line in lines(" ".join(said))] == [(each, "statement") for each in said]


def test_a_note_that_ends_in_a_small_word_does_not_run_on():
    notes = """swash = water going up the beach
backwash = the same water, with some of the sand, coming back down
fetch is how far wind blows"""
    assert [line.text for line in lines(notes)] == notes.splitlines()


def test_a_note_with_no_subject_leans_on_the_one_before():
    assert [line.leans for line in lines("- Marram holds the dune\n- Planted by the wardens")] == [False, True]


@pytest.mark.parametrize("text", ["- [ ] learn the tide table", "To do\n- learn the tide table", "redo the tide table"])
def test_a_task_teaches_nothing(text):
    assert [line.teaches for line in lines(text)] == [False]


def test_a_link_in_a_heading_is_shown_as_its_words():
    assert (
        lines("# Spits - [[coast/landforms|Landforms]]\n\nA spit is a ridge.", read_markdown)[0].heading
        == "Spits - Landforms"
    )


@pytest.mark.parametrize(
    "note",
    ["Treaty of Vask (Feb 1712) - ended the war.", "Drift theory (Varga, 1911)", "Drift (Varga 1911): ice moves"],
)
def test_a_notes_date_or_name_and_year_is_kept(note):
    assert [line.text for line in lines(f"- {note}")] == [note]


def test_a_pages_title_may_have_its_date_and_time_under_it():
    page = "Coasts – spits\nTuesday, 14 November 2026\n10:42 AM\n\n" + "\n".join(FACTS)
    assert {line.passage.section for line in lines(page)} == {"Coasts – spits"}
