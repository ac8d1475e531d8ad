"""Which questions a text can bear, and with which wrong options."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus.contracts.library import Material, Passage
from studybus.contracts.parts import CloseReading
from studybus.contracts.tasks import QuizTask
from studybus.text.questions import question_fault
from studybus_services.library.parts.reader import Reader
from studybus_services.quiz import forms
from studybus_services.quiz.earlier import Earlier
from studybus_services.quiz.offline.bank import Bank
from studybus_services.quiz.offline.glossary import Glossary
from studybus_services.quiz.offline.selection import Selection
from studybus_services.quiz.offline.stems import Stem
from studybus_services.quiz.scope import Scope
from tests.quiz import notes
from tests.quiz.quizzing import bare

JOINTS = """A lap joint is a bond where two boards overlap by half their depth.
A butt joint is a bond where square ends simply meet.
A mitre joint is a bond where slanted cuts form a corner.
A dowel joint is a bond where pegs sit in drilled holes.
"""


def bank_of(passages, **kinds):
    reading = CloseReading(parts=Reader().read(passages).parts, kinds=kinds)
    return Bank(Glossary(passages, reading), reading)


def asked(*texts, **task):
    passages = [
        Passage(id=str(at), document="d", document_id="d", position=at, text=text) for at, text in enumerate(texts)
    ]
    task = QuizTask(**{"count": 40} | task)
    scope = Scope(passages, Earlier([]), forms.mix_of(task, [], has_formulas=True), Material(passages=passages))
    sound, last_resorts = Selection(bank_of(passages), scope, task).questions()
    return [*sound, *last_resorts]


def options_for(clue, *texts):
    return next(set(map(bare, each.options)) for each in asked(*texts) if clue in each.question)


def test_a_definition_is_asked_before_a_mere_use_of_a_weightier_term():
    use = "Makers of picture frames prefer the **scarf joint** for hiding rough grain on narrow mouldings."
    passages = [Passage(id="0", document="d", document_id="d", position=0, text=f"{JOINTS}\n{use}")]
    parts = [
        each.model_copy(
            update={"importance": 0.9 if "scarf" in each.term else 0.3, "sureness": 0.9 * bool(each.meaning)}
        )
        if each.kind == "term"
        else each
        for each in Reader().read(passages).parts
    ]
    reading, task = CloseReading(parts=parts), QuizTask(count=10)
    scope = Scope(passages, Earlier([]), {"choice": 1}, Material(passages=passages))
    sound, _ = Selection(Bank(Glossary(passages, reading), reading), scope, task).questions()
    assert ["picture frames" in each.question for each in sound] == [False] * 4 + [True]


def test_a_sentence_that_only_gives_a_terms_class_has_no_gap():
    questions = asked(f"{JOINTS}A scarf joint is a strong bond.")
    assert (len(questions) >= 4, any("_____ is a strong bond" in each.question for each in questions)) == (True, False)


def test_wrong_options_are_of_the_keys_kind():
    others = "Varnish is a clear coat that seals the grain. Sapwood is the pale young timber under the bark."
    assert options_for("square ends", JOINTS + others) == {"lap joint", "butt joint", "mitre joint", "dowel joint"}


def test_a_wrong_option_is_neither_the_keys_parent_nor_its_other_name():
    others = "A joint is a place where two pieces of timber are fixed. A scarf joint, also called a splice, is a bond "
    options = options_for("long tapers", f"{JOINTS}{others}where long tapers are glued end to end.")
    assert "scarf joint" in options
    assert not options & {"joint", "splice"}


def test_a_term_that_is_defined_as_a_kind_of_the_key_is_no_wrong_option():
    text = """- **Poem**: writing arranged in measured lines
- **Sonnet**: a poem with fourteen rhymed verses
- **Novel**: a long invented story in prose
- **Essay**: a short argument on one subject
- **Memoir**: an account of the author's own life
"""
    assert options_for("measured lines", text) == {"poem", "novel", "essay", "memoir"}


def test_a_term_of_which_the_material_says_the_same_is_no_wrong_option():
    fifth = "A bridle joint is a bond where a tongue slides into an open slot."
    same = "In a dowel joint, too, the square ends simply meet."
    assert "dowel joint" not in options_for("where square ends", JOINTS + fifth, same)


def test_no_question_shows_what_another_asks():
    both = (
        "Unlike a lap joint, where two boards overlap by half their depth, a finger joint is a bond where combs mesh."
    )
    questions = asked(f"{JOINTS}{both}")
    keys = [bare(each.key) for each in questions]
    assert len(keys) == len(set(keys)) >= 4
    assert not any(
        "lap joint" in each.question and "overlap" in each.question for each in questions if "lap joint" in keys
    )


def test_no_question_or_option_needs_a_figure():
    questions = asked(f"{JOINTS}A box joint is a bond where the fingers in Figure 4 interlock at right angles.")
    assert questions
    assert not any("Figure" in text for each in questions for text in (each.question, *each.options))


def test_a_process_is_described_by_what_happens_in_it():
    (question,) = asked(notes.CHAPTER, topic="transpiration")
    assert question.question == "Which of these best describes “transpiration”?"
    assert question.key == "Plants release vapour through pores in their leaves"


@pytest.mark.parametrize(
    "sentence",
    [
        "In a box joint, square fingers lock together at right angles.",
        "A box joint occurs when square fingers lock together at right angles.",
        "When square fingers lock together at right angles, it is called a box joint.",
        "Square fingers lock together at right angles, an arrangement known as a box joint.",
        "Square fingers lock together at right angles. This is called a box joint.",
        "Drawers need a box joint, in which square fingers lock together at right angles.",
    ],
)
def test_the_words_that_name_a_term_are_left_out_of_its_description(sentence):
    others = """In a lap joint, two boards overlap by half their depth along one face.
In a butt joint, flat ends meet with nothing but glue and nails.
In a mitre joint, slanted cuts hide the end grain at the corner.
In a dowel joint, round pegs sit tight inside drilled holes."""
    uses = "Every carpenter learns the lap joint, the butt joint, the mitre joint, the dowel joint and the box joint."
    question = asked(f"{others}\n\n{sentence}\n\n{uses}", topic="box joint")[0]
    assert question.key == "Square fingers lock together at right angles"
    assert not any("joint" in each for each in question.options)


def test_a_word_that_ties_a_sentence_to_its_page_is_left_out():
    text = f"{JOINTS}Glue fails. A box joint, however, is a bond where square fingers lock together."
    assert "A(n) _____ is a bond where square fingers lock together." in [each.question for each in asked(text)]


@pytest.mark.parametrize("more", [" and is common in drawers", ", and it suits drawers"])
def test_a_meaning_ends_before_a_second_statement(more):
    text = f"{JOINTS}A box joint is a bond of square interlocking fingers{more}."
    assert [each.key for each in asked(text, topic="box joint")] == ["A bond of square interlocking fingers"]


def test_the_article_before_a_gap_tells_nothing():
    (question,) = (each for each in asked(notes.CHAPTER, forms=["cloze"]) if "oxbow" in each.key)
    assert question.question.startswith("Sometimes a flood cuts")
    assert question.question.endswith("is called a(n) _____.")


def test_terms_that_only_open_alike_are_each_others_wrong_options():
    text = """- **Hydrolith**: a stone that forms under water
- **Hydrophyte**: a plant that grows afloat
- **Hydrosere**: the succession that fills a pond
- **Hydrograph**: a chart of a river's flow
"""
    assert options_for("fills a pond", text) == {"hydrolith", "hydrophyte", "hydrosere", "hydrograph"}


def test_what_a_topic_does_is_asked_among_what_its_like_do():
    text = """A lap joint holds two boards together by half their depth along one face.
A butt joint brings square ends together with nothing but glue and nails.
A mitre joint hides the end grain behind slanted cuts at the corner.
A dowel joint relies on round pegs sitting tight inside drilled holes.
Every carpenter learns the lap joint, the butt joint, the mitre joint and the dowel joint.
Few ever master the lap joint, the butt joint, the mitre joint and the dowel joint."""
    (question,) = asked(text, topic="mitre joint")
    assert question.key == "It hides the end grain behind slanted cuts at the corner"
    assert "It relies on round pegs sitting tight inside drilled holes" in question.options


@pytest.mark.parametrize(("times", "is_asked"), [(3, False), (20, True)])
def test_terms_that_are_only_defined_beside_a_topic_are_asked_if_it_is_central(times, is_asked):
    text = JOINTS + "We like glue. " * times
    assert any("square ends" in each.question + each.key for each in asked(text, topic="glue")) == is_asked


def test_a_kind_of_the_topic_is_asked_by_its_meaning_where_the_title_would_give_it_away():
    text = """In hide glue, boiled animal skins give a bond that heat can undo.
In planing, a fixed blade shaves thin curls from the face of a board.
In sanding, loose grit rubs the last ridges from finished work.
In staining, a thin dye soaks deep into the open pores.
Every carpenter learns hide glue, planing, sanding and staining."""
    (question,) = asked(text, topic="glue")
    assert ("“hide glue”" in question.question, question.key.startswith("Boiled animal skins")) == (True, True)


def test_a_topic_in_another_form_is_still_its_term_and_not_the_whole_page():
    assert [each.question for each in asked(notes.CHAPTER, topic="transpiring")] == [
        "Which of these best describes “transpiration”?"
    ]


def test_an_instruction_is_never_made_a_gap():
    stated = "Every picture frame hides rough end grain behind a mitre joint at each corner."
    ordered = "Give the picture frame, with rough end grain hidden, a mitre joint at each corner."
    assert [len(asked(f"{JOINTS}\n{each}", topic="picture frame")) for each in (stated, ordered)] == [1, 0]


def test_a_word_with_the_topics_stem_is_not_the_topic():
    text = "Seasoning is the slow drying of sawn planks. A scarf joint is a bond where tapers slip each wet season."
    assert not any("tapers" in each.question for each in asked(JOINTS + text, topic="seasoning"))


def test_a_story_that_defines_nothing_is_asked_by_the_names_that_it_repeats():
    deeds = {
        "Weavers": "burned the customs house after three failed harvests along the coast",
        "Millers": "blocked every inland road against royal grain carts through the winter",
        "Pilots": "refused to guide foreign merchant ships past the harbour sandbanks",
        "Miners": "flooded the deepest silver shafts rather than accept lower wages",
    }
    text = " ".join(
        f"Few trusted the League of {who}. The League of {who} {deed}. Crowds later cheered the League of {who}."
        for who, deed in deeds.items()
    )
    assert options_for("silver shafts", text) == {f"league of {who.lower()}" for who in deeds}


def test_notes_of_formulas_give_choices_among_them():
    laws = {"pendulum": "T = 2π sqrt(L/g)", "spring": "F = -kx", "wave speed": "v = f λ", "frequency": "f = 1/T"}
    questions = asked("oscillations\n" + "".join(f"- {name}: {law}\n" for name, law in laws.items()))
    assert {each.question.split("“")[1].split("”")[0]: each.key for each in questions} == laws
    assert all(set(each.options) == set(laws.values()) for each in questions)


def test_a_gap_is_never_half_of_a_name():
    text = "The strikers became known as the Orlen Nine. Orlen, a port on the southern coast, traded in salt and fish."
    assert not any("_____ Nine" in each.question for each in asked(f"{JOINTS}{text}"))


def test_a_bank_works_its_questions_out_once():
    passages = [Passage(id="0", document="d", document_id="d", position=0, text=JOINTS)]
    bank = bank_of(passages)
    first = bank.candidates("choice", gentle=False)
    assert first
    assert bank.candidates("choice", gentle=False) is first


WORDS = sorted({*notes.LECTURE_NOTES.split(), *JOINTS.split(), "\n\n", "(", ";", "_____", "is called", "液胞", "a+b"})
SCRAPS = st.one_of(st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join), st.text(max_size=60))


@given(st.lists(SCRAPS, max_size=3))
def test_any_material_gives_only_well_formed_questions_with_exact_quotes(scraps):
    texts = [*scraps, JOINTS]
    for question in asked(*texts, forms=list(forms.MINUTES)):
        assert question_fault(question) is None
        assert all(each.quote in texts[int(each.passage)] for each in question.citations)


def test_two_kinds_of_one_thing_are_each_others_wrong_options_though_worded_alike():
    green = "Green timber is sawn board stock that holds its sap."
    dry = "Seasoned timber is sawn board stock that has lost its sap."
    assert "seasoned timber" in options_for("holds its sap", JOINTS + green, dry)


def test_a_curriculums_code_is_in_no_question():
    coded = "Learning Outcome 2.B.1 A bridle joint is a bond where a fork grips a tongue."
    named = "A bond where a fork grips a tongue is called a bridle joint (Outcome 2.B)."
    assert not [each for each in asked(JOINTS, coded, named) if "2.B" in each.question]


def test_what_is_named_at_the_end_of_a_sentence_is_described_by_its_subject():
    named = "A bond where a fork grips a tongue, and is then pinned, is called a bridle joint."
    (question,) = asked(JOINTS + named, topic="bridle joint")
    assert question.key == "A bond where a fork grips a tongue, and is then pinned"


def chance_for_scarf_joint(sentence):
    passages = [Passage(id="p", document="d", document_id="d", text=f"{JOINTS}\n{sentence}")]
    found = bank_of(passages).candidates("choice", gentle=False)
    return max((each.quality for each in found if bare(each.question.key) == "scarf joint"), default=0)


def test_what_a_thing_is_not_makes_a_worse_question():
    often, never = (f"A **scarf joint** {said} seen in long roof beams of oak." for said in ("is often", "is not"))
    assert chance_for_scarf_joint(often) > chance_for_scarf_joint(never) + 0.05


@pytest.mark.parametrize(
    ("sentence", "gloss"),
    [
        (
            "_____ is the storing of images, and acoustic coding is the storing of sounds.",
            "it is the storing of images",
        ),
        ("Recall is the last step of the _____, which is over in a second.", None),
        ("In _____, a way to store images, the eye does most of the work.", None),
        ("Storing sounds is called echoing, and the storing of images is called _____.", None),
        ("We favour _____: this is what the eye does best of all.", None),
        ("_____ was ruthless in his pursuit of the oil trade.", None),
        ("_____ failure follows long hours without any sleep.", None),
    ],
)
def test_an_option_holds_only_what_is_said_of_its_own_term(sentence, gloss):
    assert (Stem(None, sentence, "visual coding", None, None, "", 1).gloss or None) == gloss


def test_a_latin_plural_is_the_same_term():
    text = f"{JOINTS}\nA lacuna is a small space that holds a cell. Small gaps between the plates are called lacunae."
    assert sum(each.key.lower().startswith("lacuna") or "“lacuna" in each.question for each in asked(text)) == 1


def test_of_two_joined_statements_each_term_is_asked_by_its_own():
    both = "A box joint is a bond of square locking fingers, whereas a scarf joint is a bond of long glued tapers."
    shown = [each.question for each in asked(JOINTS + both) if "fingers" in each.question or "tapers" in each.question]
    assert [("fingers" in each) + ("tapers" in each) for each in shown] == [1, 1]


def test_a_sentence_that_would_fit_any_term_makes_a_worse_question():
    telling = "A bond of long glued tapers, known as a scarf joint, extends roof beams."
    vague = "The final type in this group, known as a scarf joint, is the most important."
    assert chance_for_scarf_joint(telling) > chance_for_scarf_joint(vague) + 0.05


def test_a_topic_is_asked_by_the_terms_in_what_is_said_of_it():
    text = f"{JOINTS}\nA picture frame hides its rough end grain by means of a mitre joint at each corner."
    assert [bare(each.key) for each in asked(text, topic="picture frame")] == ["mitre joint"]


def test_a_name_and_its_initials_are_never_options_together_and_neither_is_asked_by_the_other():
    bodies = "The Timber Trade Board sets prices. The TTB is a body that grades imported planks."
    text = f"{JOINTS}The Timber Trade Board is a panel of retired sawyers. {bodies} We met the Guild (GLD) there."
    for question in asked(text):
        assert not {"timber trade board", "ttb"} <= set(map(bare, question.options))
        assert "(_____)" not in question.question


def test_a_law_keeps_its_owners_capital():
    text = f"{JOINTS}Varga’s rule is a guide that sets a tenon at a third of its rail."
    assert "“Varga’s rule”" in asked(text, topic="Varga’s rule")[0].question


def test_a_name_that_the_next_sentence_gives_a_term_is_not_its_wrong_option():
    other = "A scarf joint is a bond where long tapers are glued end to end. It is also called a splice joint."
    assert "splice joint" not in options_for("where long tapers are glued end to end.", JOINTS + other)


def test_a_name_that_the_material_uses_is_asked_only_where_it_stands():
    rest = "Varnish is a clear coat that seals the grain of a frame for a picture."
    named = "A picture frame hides its rough end grain by means of a mitre joint at each corner."
    questions = asked(JOINTS, rest, "We went on.", "And on.", named, topic="picture frame")
    assert [bare(each.key) for each in questions] == ["mitre joint"]


def test_wrong_options_follow_the_close_readings_kinds():
    names = ["gimlet", "varnish", "auger", "shellac", "bradawl", "lacquer", "reamer", "stain"]
    things = ["pilot holes", "boat decks", "deep sockets", "violins", "screw seats", "trays", "tapered bores", "floors"]
    text = " ".join(f"A {name} is a joiner's choice for {thing}." for name, thing in zip(names, things, strict=True))
    passages = [Passage(id="p", document="d", document_id="d", text=text)]
    kinds = {name: [at % 2, 1 - at % 2] for at, name in enumerate(names)}
    found = bank_of(passages, **kinds).candidates("choice", gentle=False)
    options = next(each.question.options for each in found if bare(each.question.key) == "auger")
    assert set(map(bare, options)) == set(names[::2])


def test_a_timelines_years_are_asked_among_each_other_and_none_shows_another():
    lines = ["1802 Salt tax raised", "1807: port of Orlen burned -> siege of 1808", "1815 - Treaty of Vask"]
    text = "Timeline\n" + "".join(
        f"- {line}\n" for line in [*lines, "1821 Granary Act (in force 1823)", "1500 men lost"]
    )
    dated = {each.key: each for each in asked(text)}
    assert {year: each.question.split("“")[1][:-2] for year, each in dated.items()} == {
        "1802": "Salt tax raised",
        "1807": "port of Orlen burned",
        "1815": "Treaty of Vask",
        "1821": "Granary Act",
    }
    assert all(set(each.options) == set(dated) for each in dated.values())


def test_a_lists_points_are_asked_with_none_left_out():
    steps = ["Flatten the back", "Grind the bevel", "Hone it, then wipe this off", "Strop the edge"]
    text = "Sharpening\n" + "".join(f"{number}. {step}\n" for number, step in enumerate(steps, 1))
    (question,) = asked(text, forms=["written"])
    assert [each.point for each in question.scheme] == steps


def test_what_is_noted_of_a_case_is_asked_with_that_case_and_not_as_a_term():
    text = "Orlen flood\n- causes: heavy rain on wet ground\n- effects: forty homes lost\n- response: a wider channel"
    assert {each.question for each in asked(text, forms=["written"])} >= {"Orlen flood: response?"}
    assert not any("means" in each.question for each in asked(text, forms=["written"]))
