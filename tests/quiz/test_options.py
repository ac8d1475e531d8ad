import pytest

from studybus.contracts.library import Passage
from studybus_services.quiz.offline.distractors import OptionFinder
from studybus_services.quiz.offline.giveaways import echoed, has_odd_meaning, has_odd_name
from studybus_services.quiz.offline.glossary import Glossary
from studybus_services.quiz.offline.likeness import Likeness
from studybus_services.quiz.offline.relations import Relations
from studybus_services.quiz.offline.statements import read_statements
from studybus_services.quiz.offline.stems import stems_for
from tests.quiz.quizzing import bare

ACTS = """The Harbour Act closed the southern ports to foreign fishing boats.
The Press Act required every printer to buy a yearly licence from the crown.
The Militia Act obliged each village to arm and feed ten men.
"""
JOINTS = """A lap joint is a bond where two boards overlap by half their depth.
A butt joint is a bond where square ends simply meet.
A mitre joint is a bond where slanted cuts form a corner.
"""


def options_for(text, clue):
    """The options of the question that holds `clue` and asks for a term."""
    glossary = Glossary(read_statements([Passage(id="1", document="d", document_id="d", text=text)]))
    relations = Relations(glossary)
    pool = [term for term in dict.fromkeys(glossary.terms.values()) if term.uses and len(term.key) + term.is_taught > 1]
    stems = (stem for term in pool for use in term.uses for stem in stems_for(use, relations))
    stem = max((each for each in stems if clue in each.text and each.form != "meaning"), key=lambda each: each.quality)
    return OptionFinder(Likeness(pool, None, relations), relations).find(stem, gentle=False)


def test_a_key_is_not_asked_where_only_it_repeats_a_word_of_the_stem():
    text = (
        f"{ACTS}The Inland Duty Act taxed barges on every canal. The Salt Act doubled the duty on {{}} sold in towns."
    )
    assert options_for(text.format("brine"), "doubled").key == "The Salt Act"
    assert options_for(text.format("salt"), "doubled") is None


def test_a_word_is_repeated_behind_a_prefix_too():
    assert echoed(frozenset({"rehydrat", "salt"}), frozenset({"hydrat", "alt"})) == {"hydrat"}


def test_a_wrong_option_is_not_one_that_the_stem_names():
    text = """The Orlov Customs Act taxed barges on every canal.
The Press Act required every printer to buy a yearly licence from the crown.
The Militia Act obliged each village to arm and feed ten men.
The Salt Act angered more farmers and traders than {}."""
    assert "The Orlov Customs Act" in options_for(text.format("any war"), "angered").wrong
    assert options_for(text.format("the Orlov Acts"), "angered") is None


@pytest.mark.parametrize(
    ("options", "odd"),
    [
        ("lap joint, butt joint, mitre joint, scarf joint", False),
        ("lap joint, butt joint, glue, varnish", False),
        ("lap joint, butt joint, mitre joint, varnish", True),
        ("lap joint, butt joint, mitre joint, scarf joints", True),
        ("Kepler's first law, Kepler's second law, Kepler's third law, Hubble's law", True),
    ],
)
def test_an_option_stands_out_by_a_word_or_by_number(options, odd):
    assert has_odd_name(options.split(", ")) is odd


def test_a_meaning_stands_out_by_the_sort_of_thing_it_describes():
    tools = ["A tool that splits blocks", "Tools for turning wood", "The tool that bores holes"]
    assert has_odd_meaning([*tools, "A coat of resin"])
    assert not has_odd_meaning([*tools, "A flat tool with teeth"])


def test_a_family_of_three_counts_as_having_an_odd_option():
    dowel = "A dowel is a bond where pegs sit in drilled holes.\n"
    assert options_for(JOINTS + dowel, "square ends").odd
    assert not options_for(JOINTS + dowel.replace("dowel", "dowel joint"), "square ends").odd


def test_a_listed_term_that_is_defined_as_a_kind_of_the_key_is_no_wrong_option():
    text = """- **Poem**: writing arranged in measured lines
- **Sonnet**: a poem with fourteen rhymed verses
- **Novel**: a long invented story in prose
- **Essay**: a short argument on one subject
- **Memoir**: an account of the author's own life
"""
    for clue in ("measured lines", "fourteen"):
        assert set(map(bare, options_for(text, clue).wrong)) == {"novel", "essay", "memoir"}


def test_what_is_said_of_the_wider_kind_does_not_tell_its_kinds_apart():
    text = """Pruning is the removal of unwanted growth. {}
Winter pruning is a method that directs the sap into young fruiting branches.
Summer pruning is a method that slows a vigorous tree.
Grafting is a method that joins a shoot to a rootstock.
Layering is a method that roots a stem while still attached.
Mulching is a method that covers bare soil with straw."""
    assert "summer pruning" in map(bare, options_for(text.format(""), "a method that directs").wrong)
    wider = text.format("Pruning directs the sap into young fruiting branches.")
    assert "summer pruning" not in map(bare, options_for(wider, "a method that directs").wrong)
