"""Reading passages into typed parts."""

import random

import pytest

from studybus.contracts.library import GATHER, Gather, Passage, Passages
from studybus.contracts.parts import READ_PARTS, BackMatter, Exercise, Figure, Formula, Heading, Row, Sentence, Term
from studybus.testing import Harness
from studybus_services.library.parts.reader import Reader
from studybus_services.library.service import Library
from tests.support.material import KEYWORDS_ONLY, add_text


def passages(*texts, section=None):
    return [
        Passage(id=f"p{at}", document="notes.md", document_id="d", section=section, position=at, text=text)
        for at, text in enumerate(texts)
    ]


def read(*texts, section=None):
    return Reader().read(passages(*texts, section=section))


def meanings(text):
    return {term.term: term.meaning for term in read(text).of(Term)}


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("Glaciers carve valleys.", "statement"),
        ("Why do glaciers move?", "question"),
        ("In the next chapter we will turn to rivers.", "signpost"),
        ("As we saw in the previous section, a moraine is a ridge of loose rock.", "statement"),
        ("Suppose that the ice is very thin.", "supposition"),
        ("You should be able to name three landforms.", "objective"),
        ("and then it melts away.", "fragment"),
        ("[^1]: Measured in spring.", "footnote"),
        ("```\nmelt(ice)\n```", "code"),
    ],
)
def test_a_sentence_has_its_role(text, role):
    assert [each.role for each in read(text).of(Sentence)] == [role]


@pytest.mark.parametrize(
    ("text", "leans"),
    [
        ("Frost is one example, as is rain.", True),
        ("The snout is the third and melts first.", True),
        ("A warm glacier is one that slides on its bed.", False),
    ],
)
def test_one_more_member_of_an_earlier_list_leans(text, leans):
    assert [each.leans for each in read(text).of(Sentence)] == [leans]


@pytest.mark.parametrize(
    ("text", "leans"),
    [
        ("In 1911 she mapped the ridge.", True),
        ("The following year he returned.", True),
        ("Two weeks later they left.", True),
        ("Three days later, Varga left.", True),
        ("Varga said she had mapped the ridge.", False),
        ("In 1911 Varga said she had mapped the ridge.", False),
    ],
)
def test_a_pronoun_that_comes_before_any_name_leans(text, leans):
    assert [each.leans for each in read(text).of(Sentence)] == [leans]


@pytest.mark.parametrize("rebuttal", ["They are not.", "They aren’t.", "This is wrong.", "That's not true."])
def test_a_belief_is_never_parted_from_its_rebuttal(rebuttal):
    parts = read(f"Many think that glaciers are still. {rebuttal} It cannot be denied.")
    assert [each.text.endswith(rebuttal) for each in parts.of(Sentence)] == [True, False]


def test_a_short_note_that_ends_in_a_small_word_does_not_run_into_the_next():
    assert meanings("sill = the step that ice flows over\nusual depth 40 m") == {"sill": "the step that ice flows over"}


def test_a_price_is_shown_without_markdowns_escape():
    assert read("A map costs \\$4 or \\$5.").of(Sentence)[0].text == "A map costs $4 or $5."


def test_a_sentence_that_refers_back_leans_and_a_bare_connective_is_dropped():
    parts = read("Ice flows slowly. It grinds the rock below. However, rivers cut faster.")
    first, second, third = parts.of(Sentence)
    assert [each.stands_alone for each in (first, second, third)] == [True, False, True]
    assert parts.before(second) == first
    assert (third.text, third.quote) == ("Rivers cut faster.", "However, rivers cut faster.")


def test_a_list_belongs_to_the_sentence_that_introduces_it():
    parts = read("A glacier leaves three things:\n\n- ridges\n- lakes\n- boulders\n\nRivers leave sand.")
    items = parts.introduced(parts.of(Sentence)[0])
    assert [(each.text, each.lead) for each in items] == [
        (text, "A glacier leaves three things:") for text in ("ridges", "lakes", "boulders")
    ]


@pytest.mark.parametrize(
    ("text", "term", "cue", "meaning"),
    [
        ("A moraine is a ridge of loose rock.", "moraine", "stated", "a ridge of loose rock"),
        ("A lake in a mountain hollow is called a tarn.", "tarn", "named", "A lake in a mountain hollow"),
        ("Beware the crevasse, a deep crack in the ice.", "crevasse", "apposed", "a deep crack in the ice"),
        ("Guides learn to spot firn, a layer of old packed snow.", "firn", "apposed", "a layer of old packed snow"),
        ("The névé—a field of old snow—feeds the ice below.", "névé", "apposed", "a field of old snow"),
        ("Cryophily is a liking for very cold places.", "Cryophily", "stated", "a liking for very cold places"),
        ("Ablation is defined to be the yearly loss of ice.", "Ablation", "stated", "the yearly loss of ice"),
        ("A moraine, however, is a ridge of loose rock.", "moraine", "stated", "a ridge of loose rock"),
        ("Ice leaves a moraine—that is, a ridge of loose rock.", "moraine", "apposed", "a ridge of loose rock"),
        ("During plucking, the ice tears blocks from its bed.", "plucking", "described", ""),
        (
            "Ice carves a perched valley, a trough above the main one.",
            "perched valley",
            "apposed",
            "a trough above the main one",
        ),
        ("Snow gathers in a cirque, also called a corrie.", "cirque", "named", ""),
        ("Each spring the ice sheds **firn** along its upper edge.", "firn", "marked", ""),
        ("Eine Moräne ist ein Wall aus Schutt und Geröll.", "Moräne", "stated", "ein Wall aus Schutt und Geröll"),
    ],
)
def test_prose_defines_a_term(text, term, cue, meaning):
    terms = read(f"{text} Look for a {term} on the map.").of(Term)
    assert (term, cue, meaning) in [(each.term, each.cue, each.meaning) for each in terms]


def test_a_term_named_after_its_description_quotes_both_sentences():
    text = "Blocks of ice break off into the sea. This is called calving."
    assert [each.quote for each in read(text).of(Term) if each.term == "calving"] == [text]


@pytest.mark.parametrize(
    ("aside", "is_kept"), [("(fixed 1921)", True), ("(Varga, 1921)", False), ("(Varga et al., 1921)", False)]
)
def test_a_year_in_brackets_is_a_reference_only_after_a_name(aside, is_kept):
    (sentence,) = read(f"The toll was ten marks {aside}.").of(Sentence)
    assert (aside in sentence.text) == is_kept


def test_a_term_keeps_its_other_name():
    (term,) = read("A cirque, or corrie, is a hollow at the head of a valley.").of(Term)
    assert (term.term, term.aliases) == ("cirque", ["corrie"])


def test_one_member_of_a_list_does_not_take_the_whole_lists_description():
    assert not meanings("The main parts of a glacier are the snout, the trunk and the head.").get("snout")


def test_the_last_of_a_list_is_not_the_meaning_of_the_one_before():
    listed = "A slide may follow rain, frost, loss of roots or undercutting, or the weight of new houses."
    assert not meanings(listed).get("undercutting")


def test_a_remark_in_the_form_of_a_definition_has_no_meaning():
    assert not any(meanings("Erosion is a very important topic for farmers.").values())


@pytest.mark.parametrize("mark", [": ", " = ", " - ", " – ", " — ", " :: "])
@pytest.mark.parametrize("bullet", ["", "- ", "* ", "• "])
def test_terse_notes_define_a_term_on_each_line(mark, bullet):
    notes = f"{bullet}tarn{mark}small mountain lake\n{bullet}esker{mark}winding gravel ridge"
    assert meanings(notes) == {"tarn": "small mountain lake", "esker": "winding gravel ridge"}


def test_what_follows_an_arrow_is_no_meaning():
    assert meanings("- thaw -> spring floods") == {"thaw": ""}


def test_highlights_and_links_are_marked_and_shown_plain():
    (sentence,) = read("The ==snow line== lies above the [[Trees|tree line]] and the [[scree]].").of(Sentence)
    assert sentence.text == "The snow line lies above the tree line and the scree."
    assert sentence.marked == ["snow line", "tree line", "scree"]


@pytest.mark.parametrize("header", ["", "Term\tDefinition\n", "Front\tBack\n"])
def test_a_two_column_file_gives_terms_and_its_header_gives_none(header):
    cards = f"{header}tarn\tsmall mountain lake\nesker\twinding gravel ridge"
    assert meanings(cards) == {"tarn": "small mountain lake", "esker": "winding gravel ridge"}


def test_a_card_that_asks_is_an_exercise_with_its_answer():
    (card,) = read("What fills a tarn?\tMeltwater").parts
    assert (card.kind, card.stem, card.answer) == ("exercise", "What fills a tarn?", "Meltwater")


def test_a_table_cut_across_passages_keeps_its_header():
    parts = read("| Peak | Height | Rock |\n|---|---|---|\n| Arn | 900 | slate |", "| Bel | 700 | chalk |")
    assert [row.text for row in parts.of(Row)] == [
        "Peak: Arn; Height: 900; Rock: slate",
        "Peak: Bel; Height: 700; Rock: chalk",
    ]
    assert [each.text for each in parts.of(Heading)] == ["Peak, Height, Rock"]


async def test_the_library_finds_the_header_of_a_passage_that_is_asked_for_alone():
    table = "| Peak | Height | Rock |\n|---|---|---|\n" + "".join(f"| Peak {n} | {n} | slate |\n" for n in range(200))
    async with Harness(Library(), settings=KEYWORDS_ONLY) as harness:
        await add_text(harness, "peaks.md", table)
        *earlier, last = (await harness.call(GATHER, "me", Gather(max_words=5000))).passages
        parts = await harness.call(READ_PARTS, "me", Passages(passages=[last]))
    assert earlier
    assert {tuple(row.header) for row in parts.of(Row)} == {("Peak", "Height", "Rock")}


def test_an_exercise_cut_across_passages_keeps_its_options_and_states_nothing():
    (exercise,) = read("4. Which rock is softest? [2 marks]\n(a) slate\n(b) chalk", "(c) flint\n(d) basalt").parts
    assert isinstance(exercise, Exercise)
    assert (exercise.number, exercise.stem, exercise.marks) == ("4", "Which rock is softest?", 2)
    assert exercise.options == ["slate", "chalk", "flint", "basalt"]


def test_numbered_steps_are_no_exercises():
    assert [each.kind for each in read("1. Snow falls.\n2. Snow packs down.").parts] == ["sentence", "sentence"]


def test_a_formula_has_its_lead_and_legend_and_working_is_not_general():
    parts = read("The speed of the ice is\n\n$$v = d / t$$\n\nwhere $d$ is the distance.\n\n$$v = 12.5 / 5$$")
    law, working = parts.of(Formula)
    assert (law.lead, law.legend) == ("The speed of the ice is", "where $d$ is the distance.")
    assert (law.is_general, working.is_general) == (True, False)


def test_formulas_are_found_in_notes_and_within_sentences():
    noted, inline = read("density: p = m / V\n\nThe weight follows from $W = mg$ at once.").of(Formula)
    assert (noted.name, noted.formula, noted.is_inline) == ("density", "p = m / V", False)
    assert (inline.formula, inline.is_inline) == ("$W = mg$", True)


def test_a_formula_that_names_itself_takes_no_other_note_for_its_lead():
    parts = read("ice is thickest at its centre\nsteady state when A = M")
    assert (parts.of(Formula)[0].lead, parts.of(Sentence)[0].introduces) == (None, False)


@pytest.mark.parametrize("sign", [" - ", ": ", " = "])
def test_a_long_note_that_ends_in_a_small_word_is_not_run_into_the_next(sign):
    notes = f"terminal moraine{sign}loose rock that the ice at its longest piled up\ntarn{sign}small lake, very cold!"
    assert [*meanings(notes)] == ["terminal moraine", "tarn"]


def test_captions_titles_and_back_matter_are_no_sentences():
    parts = read("**Ice ages**\n\nFigure 3: A valley glacier.\n\n© The author. All rights reserved.")
    assert [type(each) for each in parts.parts] == [Heading, Figure, BackMatter]
    assert parts.of(Figure)[0].label == "Figure 3"
    assert [each.kind for each in read("A tarn is a small lake.", section="References").parts] == ["back-matter"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "  \n"])
def test_pasted_text_with_wrapped_lines_reads_as_whole_sentences(ending):
    lines = ["A moraine is a ridge of loose rock that a glacier has pushed", "ahead of itself. Farmers avoid moraines."]
    assert [each.text for each in read(ending.join(lines)).of(Sentence)] == [
        "A moraine is a ridge of loose rock that a glacier has pushed ahead of itself.",
        "Farmers avoid moraines.",
    ]


def test_a_passage_is_read_once_until_it_is_forgotten():
    reader, one = Reader(), passages("Glaciers carve valleys.")
    (first,) = reader.read(one).of(Sentence)
    assert reader.read(one).of(Sentence)[0] is first
    reader.forget()
    (again,) = reader.read(one).of(Sentence)
    assert (again == first, again is first) == (True, False)


PIECES = [
    *("A tarn is a small lake.", "This is called calving.", "It melts", "Why?", "firn: old snow", "ice -> water"),
    *("- ", "1. ", "(a) ", "(b) ", "Q: ", "Answer: ", "Question 2", "## ", "Figure 1: ", "[2 marks]", "However, "),
    *("| a | b |", "|---|---|", "|", "\t", "$$", "$x = y$", "v = d / t", "where ", "```", "**", "==", "[[", "]]"),
    *(
        "(ELA)",
        ", or ",
        ", a ridge of rock",
        "“",
        "”",
        "(",
        ")",
        ":",
        "=",
        "—",
        "[1]",
        "氷河とは氷の川。",
        "é",
        "😀",
        "_",
    ),
    *(" ", " ", "\n", "\n", "\n", "\n\n", "\n\n", "\r\n", "\u00a0"),
]


@pytest.mark.parametrize("seed", range(4))
def test_every_part_is_an_exact_slice_of_its_passage(seed):
    rng, count = random.Random(seed), 0
    for _ in range(250):
        cut = passages(*("".join(rng.choices(PIECES, k=rng.randint(1, 14))) for _ in range(2)))
        texts = {each.id: each.text for each in cut}
        for part in Reader().read(cut).parts:
            assert part.quote.strip(), texts
            assert texts[part.passage][part.start : part.end] == part.quote, texts
            count += 1
    assert count > 500


@pytest.mark.parametrize(
    ("aside", "is_kept"),
    [
        ("(Varga, 1911)", False),
        ("(Varga 1911)", False),
        ("(Varga and Holm 1911; Berg et al. 1920)", False),
        ("(Varga v Holm 1911)", True),
        ("(Varga v. Holm, 1911)", True),
        ("(Treaty of Orlen 1783)", True),
    ],
)
def test_an_authors_name_is_dropped_but_not_a_case_or_an_event(aside, is_kept):
    [sentence] = read(f"A ridge marks the border {aside}.").of(Sentence)
    assert sentence.text == (f"A ridge marks the border {aside}." if is_kept else "A ridge marks the border.")


def test_lines_of_notes_stay_apart_however_they_end():
    notes = """snout: the end that the ice flows to
firn: old snow that has been pressed hard
A glacier gains ice in the winter, and it loses ice in the summer.
serac = a tower of ice among crevasses. Walk round it, since it may topple at any hour of the day or night.
Stage I melt = thinning at the surface alone (no runoff yet)
slope = rise / run. Steeper ice flows faster.
TODO: ask about the field trip"""
    listed = {term.term: term.meaning for term in read(notes).of(Term) if term.cue == "listed"}
    assert listed == {
        "snout": "the end that the ice flows to",
        "firn": "old snow that has been pressed hard",
        "serac": "a tower of ice among crevasses",
        "Stage I melt": "thinning at the surface alone (no runoff yet)",
    }
    assert [each.formula for each in read(notes).of(Formula)] == ["slope = rise / run"]
    assert "fragment" not in [each.role for each in read(notes).of(Sentence)]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("This is known as creep: a movement too slow to see.", {"creep": "a movement too slow to see"}),
        ("Another geologist, Ilse K. Varga, saw it first.", {}),
        ("Recall Varga’s ridges—she walked them for three summers.", {}),
        ("Midterm: Jan 14, room B12", {}),
    ],
)
def test_a_meaning_is_told_from_a_name_an_aside_or_a_reminder(text, found):
    assert {term: meaning for term, meaning in meanings(text).items() if meaning} == found


def test_a_title_across_a_tables_columns_is_a_heading_and_the_next_row_is_the_header():
    title = "|  |  |  |\n|---|---|---|\n| Peaks of the far north |  |  |"
    parts = read(f"{title}\n| Peak | Height | Rock |\n| Arn | 900 | slate |")
    assert [each.text for each in parts.parts] == [
        "Peaks of the far north",
        "Peak, Height, Rock",
        "Peak: Arn; Height: 900; Rock: slate",
    ]


@pytest.mark.parametrize(
    ("above", "rows"),
    [
        ("Peak|Height|Visitors", ["Peak: Arn; Height: 900 m; Visitors: 12%", "Peak: Bel; Height: 700 m; Visitors: 8%"]),
        ("Peak|Height|above the sea|Visitors", ["Arn: 900 m; 12%", "Bel: 700 m; 8%"]),
        ("Height|Visitors", ["Arn: 900 m; 12%", "Bel: 700 m; 8%"]),
    ],
    ids=["one-line-a-column", "a-wrapped-cell", "a-cell-too-few"],
)
def test_a_table_with_a_line_for_each_cell_has_a_header_only_where_that_is_certain(above, rows):
    text = f"We climbed them all.|{above}|Arn|900 m|12%|Bel|700 m|8%".replace("|", "\n\n")
    assert [each.text for each in read(text).of(Row)] == rows


def test_a_case_is_a_term_with_its_year_and_a_date_is_none():
    notes = "- Marsh 1990: a tenant may sublet\n- March 1991: the appeal was lost\n- Section 4: leases must be written"
    assert meanings(notes) == {"Marsh 1990": "a tenant may sublet"}


def test_a_long_jotting_does_not_run_on_into_the_next_line():
    notes = "Orlen rule -> ports never tax grain that only passes through on barges\nAsk about the essay on ferry tolls"
    assert [each.text for each in read(notes).of(Sentence)] == notes.splitlines()


def test_an_indented_item_stands_under_the_item_above_it():
    parts = read("Glues\n- hot:\n  - hide\n\t- rabbit skin\n  - pearl\n- cold\n - casein")
    assert [(each.text, each.depth, each.lead) for each in parts.of(Sentence)] == [
        ("hot:", 0, "Glues"),
        ("hide", 1, "hot:"),
        ("rabbit skin", 2, "hide"),
        ("pearl", 1, "hot:"),
        ("cold", 0, "Glues"),
        ("casein", 0, "Glues"),
    ]
    assert [each.text for each in parts.introduced(parts.of(Sentence)[0])] == ["hide", "rabbit skin", "pearl"]


@pytest.mark.parametrize(
    ("sentence", "leans"),
    [
        ("Troops left the port of Orlen the following year.", True),
        ("When Varga died that August, the guild split.", True),
        ("Troops left the following year, in 1809.", False),
        ("The guild won twelve seats in 1830.", True),
        ("The heart pumps blood.", False),
        ("The most common fault is a split.", True),
        ("The most common fault in oak is a split.", False),
        ("Madder reds are bleached by it.", True),
    ],
)
def test_a_sentence_leans_where_its_time_or_its_subject_was_given_before(sentence, leans):
    assert read(sentence).of(Sentence)[0].leans == leans


def test_what_speaks_for_and_against_a_thing_is_not_its_meaning():
    assert meanings("- dams: + steady power / - very costly\n- weir: a low wall across a river") == {
        "weir": "a low wall across a river"
    }


def test_a_list_of_bare_amounts_is_no_table():
    assert [each.text for each in read("Small primes\n- 2\n- 3\n- 5").of(Sentence)] == ["2", "3", "5"]


@pytest.mark.parametrize(
    ("text", "is_particular"),
    [
        ("A sledge rests on ice. The sledge has no net force on it.", True),
        ("Ice is slippery. The friction on it is small.", False),
        ("Ice is slippery. You can glide on it.", True),
        ("**Solution for (b)**\n\nFriction is negligible.", True),
        ("**Solutions of salts**\n\nBrine freezes late.", False),
        ("**Strategy**\n\nFriction is negligible.\n\n**Drag**\n\nDrag grows with speed.", False),
    ],
)
def test_a_sentence_about_one_example_is_known_as_such(text, is_particular):
    assert read(text).of(Sentence)[-1].is_particular is is_particular


def test_a_formula_of_a_worked_example_is_not_general_unlike_one_in_a_section_on_solutions():
    found = (read("$$a = F/m$$", section=title).of(Formula)[0] for title in ("Example 2", "Solution", "Solutions"))
    assert [each.is_general for each in found] == [False, False, True]


def test_the_name_under_a_quotation_states_nothing():
    assert read("—A. Writer, Essays").of(Sentence)[0].role == "footnote"


PLAIN_NOTES = """TIDES
spring tide: sun and moon in line, big range. twice a month
 - danger: strong currents
neap - sun pulls across the moon so the range is much smaller
tsunami NOT a tide at all
wind onshore (storms, surges, low pressure) -> level goes up
wind offshore -> level goes down

slack: no current. 20 min or so. Best for diving
ebb = out. strong at the bar/mouth

boat trip on the 4th, waders WILL be on it
essay due fri"""


def test_plain_notes_keep_a_line_for_each_note_with_its_title_and_what_stands_under_it():
    parts = read(PLAIN_NOTES)
    assert [each.quote for each in parts.parts if not isinstance(each, Term)] == [
        line.strip() for line in PLAIN_NOTES.splitlines() if line
    ]
    assert ([each.text for each in parts.of(Heading)], parts.of(Formula)) == (["TIDES"], [])
    assert [(each.text, each.lead[:11]) for each in parts.of(Sentence) if each.depth] == [
        ("danger: strong currents", "spring tide")
    ]


@pytest.mark.parametrize("note", ["neaps?? ask in class", "EXAM: know the terms"])
def test_a_reminder_in_notes_states_and_defines_nothing(note):
    assert (read(note).of(Sentence)[0].stands_alone, read(note).of(Term)) == (False, [])


def test_a_note_that_exclaims_in_brackets_is_still_a_note():
    [note] = read("rope up on wet snow (not on dry ice!!)").of(Sentence)
    assert (note.is_note, note.role) == (True, "statement")


def test_among_notes_a_long_line_does_not_wrap_into_the_next():
    notes = """firn: old snow
till - clay and stones that the ice leaves behind as it goes -> good farms eg Norfolk
snow > firn > ice
serac: a tower of ice. Walk round it!"""
    assert [each.quote for each in read(notes).of(Sentence)][1:3] == notes.splitlines()[1:3]


def test_a_function_is_no_formulas_name_and_an_equation_no_meaning():
    [formula] = read("tan (a) = h / d").of(Formula)
    assert (formula.name, formula.formula) == (None, "tan (a) = h / d")
    assert not any(meanings("The basal drag, kwcos(10°) = 4, is less than the ice's weight.").values())


def test_a_link_is_no_meaning():
    assert not any(meanings("Watch this video about the rock cycle: https://example.org/watch?v=a-b-c").values())
