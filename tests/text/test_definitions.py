import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus.text.definitions import find_definitions


@pytest.mark.parametrize(
    ("sentence", "term", "meaning", "cue"),
    [
        ("A levee is a raised bank beside a river.", "levee", "a raised bank beside a river", "stated"),
        ("**Drift** refers to slow change by chance.", "Drift", "slow change by chance", "stated"),
        ("Isotopes are atoms that differ in mass.", "Isotopes", "atoms that differ in mass", "stated"),
        ("In law, a tort is a civil wrong (Lee, 1999).", "tort", "a civil wrong", "stated"),
        ("We define stress as the force on a unit of area.", "stress", "the force on a unit of area", "stated"),
        ("A narrow valley with steep walls is called a gorge.", "gorge", "A narrow valley with steep walls", "named"),
        ("An enzyme called amylase breaks the starch down.", "amylase", "", "named"),
        ("- Monopoly: one seller with no substitutes", "Monopoly", "one seller with no substitutes", "listed"),
        ("| Sunk cost | money that is already spent |", "Sunk cost", "money that is already spent", "listed"),
        ("Light hits the retina, a layer of cells in the eye.", "retina", "a layer of cells in the eye", "apposed"),
        ("Der Zellkern ist der Ort der Erbinformation.", "Zellkern", "der Ort der Erbinformation", "stated"),
        ("Un golfo es una gran entrada del mar.", "golfo", "una gran entrada del mar", "stated"),
        ("液胞とは、水をたくわえる袋である。", "液胞", "水をたくわえる袋である", "stated"),
    ],
)
def test_a_definition_gives_its_term_its_meaning_and_the_exact_sentence(sentence, term, meaning, cue):
    (found,) = find_definitions(f"# Heading\n\n{sentence}\n")
    assert (found.term, found.meaning, found.cue, found.sentence) == (term, meaning, cue, sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "This is a problem for most students.",
        "The reason is a lack of water in the soil.",
        "Water is important for all living things.",
        "Granite is an example of a hard rock.",
        "What is a levee?",
        "I quickly called the office to check.",
        "The king called for a new parliament.",
        "During floods, the river carries more of its load.",
        "Note: the exam has moved to Friday",
        "Force = m × a = 12 N",
    ],
)
def test_a_sentence_that_only_looks_like_a_definition_is_none(sentence):
    assert find_definitions(sentence) == []


@pytest.mark.parametrize(
    ("sentence", "alias"),
    [
        ("Gross domestic product (GDP) is the value of all output.", "GDP"),
        ("Infiltration, or percolation, is the soaking of water into soil.", "percolation"),
        ("The windpipe is also known as the trachea.", "windpipe"),
    ],
)
def test_a_term_keeps_its_other_names(sentence, alias):
    assert find_definitions(sentence)[0].aliases == (alias,)


PIECES = [
    "is",
    "a",
    "the",
    "called",
    "of",
    "Cell",
    "wall",
    ",",
    ":",
    "—",
    "(",
    ")",
    "**",
    "|",
    ".",
    "or",
    "\n",
    "“",
    "と",
]


@given(st.one_of(st.text(max_size=200), st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join)))
def test_any_text_gives_only_named_terms_in_exact_sentences(text):
    assert all(found.term.strip() and found.sentence in text for found in find_definitions(text))
