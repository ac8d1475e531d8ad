"""Sections in plain text whose titles are only short lines."""

import pytest

from studybus_services.library.readers.text import read_text

NOTES = [
    "grows beside rivers and in any wet ground",
    "its timber lasts for centuries under water",
    "roots fix nitrogen with the help of bacteria",
]
NAMES = ["Alder", "Grey willow", "Black poplar"]


def page(layout, top="", bullet="", gap="\n\n"):
    notes = "\n".join(bullet + each for each in NOTES)
    return top + gap.join(layout.format(name, at) + notes for at, name in enumerate(NAMES, 1))


def sections(text):
    blocks = read_text(text).blocks
    assert "".join("".join(each.text for each in blocks).split()) == "".join(text.split())
    return [*dict.fromkeys(" > ".join(each.headings) for each in blocks)]


@pytest.mark.parametrize("layout", ["{0}\n", "{0}\n\n", "Slide {1}\n{0}\n", "Slide {1} - {0}\n"])
@pytest.mark.parametrize("bullet", ["", "•\t"])
def test_each_title_opens_a_section_and_the_first_is_not_taken_for_the_pages(layout, bullet):
    assert sections(page(layout, bullet=bullet)) == NAMES
    assert sections(page(layout, "Wet woods\n\n", bullet)) == ["Wet woods", *(f"Wet woods > {x}" for x in NAMES)]


def test_a_title_between_two_lists_needs_no_gap():
    assert sections(page("{0}\n", bullet="- ", gap="\n")) == NAMES


def test_prose_goes_on_under_a_title_and_jottings_do_not():
    last = [read_text(f"{page('{0}' + chr(10))}\n\n{more}").blocks[-1] for more in ("It is rare now.", "bring boots")]
    assert [list(each.headings) for each in last] == [["Black poplar"], []]


def test_speakers_and_a_glossarys_terms_are_no_sections():
    speech = "I have walked these woods for forty years and never seen the river stand so high as it does today."
    play = "\n\n".join(f"{name}\n{speech}" for name in ["WARDEN", "MILLER", "CHILD"] * 3)
    glossary = "\n\n".join(f"{name}\n{meaning}" for name, meaning in zip(NAMES, NOTES, strict=True))
    assert sections(play) == sections(glossary) == [""]
