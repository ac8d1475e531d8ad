from hypothesis import given
from hypothesis import strategies as st

from studybus.text.words import count_words
from studybus_services.library.cutting import MAX_CHARACTERS, MAX_WORDS, cut
from studybus_services.library.reading import Block

scraps = st.sampled_from(["Tides rise. ", "and so on ", "潮", "x" * 90, "- item\n", "| a | b |\n", "F = ma", "Why? "])
texts = st.lists(st.tuples(scraps, st.integers(1, 300)), min_size=1, max_size=3).map(
    lambda runs: "".join(scrap * times for scrap, times in runs).strip()
)
blocks = st.builds(Block, text=texts, page=st.sampled_from([1, 2]), headings=st.sampled_from([[], ["Sea"]]))


@given(st.lists(blocks, max_size=4))
def test_passages_are_bounded_and_keep_every_character_on_its_page_and_in_its_section(document):
    cuts = cut("d", document)

    def placed(pieces):
        return [(page, section, letter) for page, section, text in pieces for letter in "".join(text.split())]

    assert placed((c.page, c.section, c.text) for c in cuts) == placed(
        (b.page, " > ".join(b.headings) or None, b.text) for b in document
    )
    assert all(count_words(c.text) <= MAX_WORDS + 2 and len(c.text) <= MAX_CHARACTERS + 2 for c in cuts)
    assert len({c.id for c in cuts}) == len(cuts)


def test_a_heading_is_searchable_but_is_not_passage_text():
    heading = Block(text="Spring tides", headings=["Spring tides"], is_heading=True)
    (only,) = cut("d", [heading, Block(text="They are the largest.", headings=["Spring tides"])])
    assert (only.text, only.terms) == ("They are the largest.", "spring tide largest")


def test_a_formula_stays_with_the_sentence_that_leads_to_it():
    lead = "A force changes motion. " * 20 + "The law is"
    assert [c.text for c in cut("d", [Block(text=lead), Block(text="F = ma")])] == [f"{lead}\n\nF = ma"]
