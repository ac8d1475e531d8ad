import re

import pytest

from studybus_services.quiz.offline import questions as offline
from studybus_services.quiz.offline import selection
from tests.models.notes import NOTES
from tests.quiz import notes
from tests.quiz.quizzing import bare, quiz_on, studying
from tests.support.material import add_text

KINDS = ("red", "hard", "glassy", "rare")


async def test_a_chapter_without_bold_terms_gives_verified_questions_on_its_terms():
    quiz = await quiz_on(notes.CHAPTER, count=12)
    assert (len(quiz.questions), quiz.verdict.status, quiz.engine, quiz.notices) == (12, "verified", "offline", [])
    assert len({bare(question.key) for question in quiz.questions}) == 12
    for question in quiz.questions:
        (citation,) = question.citations
        assert " ".join(citation.quote.split()) in " ".join(notes.CHAPTER.split())
        assert bare(question.key) in " ".join(citation.quote.lower().split())
        assert bare(question.key) not in question.question.lower()


async def test_no_question_leans_on_its_page():
    for question in (await quiz_on(notes.CHAPTER, count=40)).questions:
        assert not re.search(r"^(This|These)\b|Figure|mentioned", question.question)


async def test_the_focus_gets_the_questions():
    quiz = await quiz_on(notes.CHAPTER, focus=["landforms"], count=3)
    assert all(question.citations[0].section.endswith("Landforms") for question in quiz.questions)


@pytest.mark.parametrize(
    ("text", "clue", "key", "rival"),
    [
        (notes.LECTURE_NOTES, "a single buyer", "monopsony", "oligopoly"),
        (notes.LECTURE_NOTES, "already spent", "sunk cost", "fixed cost"),
        (notes.GERMAN, "Erbinformation", "zellkern", None),
        (notes.SPANISH, "conjunto de islas", "archipiélago", None),
        (notes.JAPANESE, "糖を作る", "葉緑体", None),
    ],
    ids=["bullets", "table", "german", "spanish", "japanese"],
)
async def test_notes_of_every_shape_give_questions(text, clue, key, rival):
    questions = (await quiz_on(text, count=20)).questions
    question = next(each for each in questions if clue in each.question + each.key)
    assert key in (bare(question.key) if clue in question.question else question.question.lower())
    assert rival is None or clue in question.key or rival in map(bare, question.options)
    assert not any(re.search("exam|Office|Easy to code|was hated|Abbildung", each.question) for each in questions)


@pytest.mark.parametrize(
    ("text", "topic", "least"),
    [(NOTES, "tides", 5), (NOTES, "currents", 2), (notes.FOUR_TERMS, None, 4), (notes.FOUR_TERMS, "soils", 3)],
    ids=["the-pages-subject", "a-sections-subject", "four-terms", "four-terms-by-subject"],
)
async def test_a_short_page_of_definitions_gives_choices(text, topic, least):
    quiz = await quiz_on(text, topic=topic)
    assert len(quiz.questions) >= least
    assert quiz.verdict.status == "verified"
    assert not any("the two" in each for question in quiz.questions for each in (question.question, *question.options))


async def test_too_little_material_gives_fewer_questions_and_the_reason():
    quiz = await quiz_on(notes.SPANISH, count=30)
    assert f"{len(quiz.questions)} of the 30" in quiz.notices[-1]


@pytest.mark.parametrize(
    ("text", "topic", "cause"),
    [(None, None, "no material"), (notes.CHAPTER, "baroque opera", "Nothing on"), ("Buy milk.", None, "too few")],
    ids=["empty", "off-topic", "thin"],
)
async def test_material_that_cannot_serve_is_declined_with_the_cause(text, topic, cause):
    async with studying(text) as bus:
        end = await bus.run("quiz", topic=topic)
    assert (end.status, end.error.code) == ("declined", "not_in_material")
    assert cause in end.error.message


async def test_later_quizzes_ask_new_questions_until_none_remain():
    async with studying(notes.LECTURE_NOTES) as bus:
        quizzes = [(await bus.run("quiz", count=3)).artifacts[0] for _ in range(3)]
    assert len({bare(question.key) for quiz in quizzes for question in quiz.questions}) == 9
    async with studying(notes.LECTURE_NOTES) as bus:
        first, second = [(await bus.run("quiz", count=9, forms=["cloze"])).artifacts[0] for _ in range(2)]
    assert {each.id for each in first.questions} == {each.id for each in second.questions}
    assert (first.notices, "earlier quizzes" in second.notices[0]) == ([], True)


async def test_a_topic_is_asked_by_its_meaning_and_never_padded():
    quiz = await quiz_on(notes.CHAPTER, topic="abrasion", count=5)
    (question,) = (each for each in quiz.questions if "“abrasion”" in each.question)
    assert "scraping of the bed" in question.key
    assert all("brasion" in each.citations[0].quote for each in quiz.questions)
    assert f"{len(quiz.questions)} of the usual 5" in quiz.notices[-1]


async def test_a_topic_that_is_only_mentioned_gets_one_question_and_a_warning():
    quiz = await quiz_on(notes.CHAPTER, topic="limestone")
    assert (len(quiz.questions), offline.WEAK in quiz.notices) == (1, False)
    quiz = await quiz_on(
        notes.CHAPTER + "\nYour levee often fails where moles have tunnelled deep under wet turf.", topic="moles"
    )
    assert ([bare(each.key) for each in quiz.questions], offline.WEAK in quiz.notices) == (["levee"], True)


@pytest.mark.parametrize("topic", ["erosion", "the oxbow lake", "percolation"])
async def test_the_title_does_not_give_a_key_away(topic):
    keys = {bare(question.key) for question in (await quiz_on(notes.CHAPTER, topic=topic)).questions}
    assert not keys & {"erosion", "oxbow lake", "infiltration", "percolation"}


async def test_a_section_is_asked_from_that_document_alone():
    async with studying(notes.CHAPTER) as bus:
        await add_text(bus, "other.md", notes.CHAPTER.replace("Abrasion", "Scouring"))
        (quiz,) = (await bus.run("quiz", document="notes.md", sections=["Rivers and Their Work > Erosion"])).artifacts
    places = {(each.citations[0].document, each.citations[0].section) for each in quiz.questions}
    assert (quiz.title, places) == ("Quiz: Erosion", {("notes.md", "Rivers and Their Work > Erosion")})


async def test_a_topic_that_is_most_of_a_files_name_is_the_whole_file():
    async with studying(None) as bus:
        text = notes.CHAPTER.replace("# Rivers and Their Work", "# Valleys and Running Water")
        await add_text(bus, "geo-running-water.md", text + "\nRunning water never rests.")
        (quiz,) = (await bus.run("quiz", topic="running water")).artifacts
    assert len(quiz.questions) == 5


async def test_a_changed_document_is_not_asked_from_its_old_text():
    async with studying(notes.SPANISH) as bus:
        await bus.run("quiz", count=1)
        await add_text(bus, "notes.md", notes.SPANISH.replace("golfo", "seno"))
        (quiz,) = (await bus.run("quiz", count=10)).artifacts
    assert ("seno" in quiz.text.lower(), "golfo" in quiz.text.lower()) == (True, False)


async def test_quizzes_go_round_a_course_that_is_too_long_to_read_at_once(monkeypatch):
    monkeypatch.setattr(offline, "MOST_WORDS", 60)
    weeks = [
        f"## Week {week}\n\n" + "".join(f"- **{week}{kind}ite**: the {kind} mineral of {week} lava\n" for kind in KINDS)
        for week in ("Aru", "Bel", "Cor", "Dun", "Eld", "Fen")
    ]
    async with studying("\n".join(weeks)) as bus:
        quizzes = [(await bus.run("quiz", count=2)).artifacts[0] for _ in range(3)]
    assert len({each.citations[0].section for quiz in quizzes for each in quiz.questions}) == 6


async def test_a_gap_is_typed_and_accepts_the_terms_other_name():
    text = notes.CHAPTER.replace(", also called percolation,", " (also called percolation)")
    questions = (await quiz_on(text, forms=["cloze"], count=40)).questions
    assert all((each.form, each.options, each.answer_index) == ("cloze", [], -1) for each in questions)
    (soaking,) = (each for each in questions if "soaking" in each.question)
    assert (soaking.expected.lower(), soaking.accepted) == ("infiltration", ["percolation"])


async def test_formulas_are_recalled_in_place_of_calculations():
    quiz = await quiz_on(notes.FORMULAS, forms=["numeric"])
    (question,) = (each for each in quiz.questions if "pendulum" in each.question)
    assert (question.form, question.expected) == ("written", "T = 2π sqrt(L/g)")
    assert "need a language model" in quiz.notices[0]


async def test_a_list_that_defines_nothing_gives_a_written_question_and_prose_gives_none():
    items = [f"- {each}" for each in notes.ESSAY.split("\n\n")[:3]]
    text = f"# Uses\n\n{chr(10).join(items)}\n\n# Habitats\n\n{notes.ESSAY}"
    quiz = await quiz_on(text, forms=["choice", "written"], count=40)
    (question,) = (each for each in quiz.questions if "main points" in each.question)
    assert [point.quote for point in question.scheme] == items


async def test_a_title_with_its_courses_name_means_the_whole_document():
    async with studying(None) as bus:
        await add_text(bus, "rivers.md", notes.CHAPTER, course="Geography")
        (quiz,) = (await bus.run("quiz", topic="river geography", count=12)).artifacts
    assert len(quiz.questions) == 12


async def test_a_tables_wrong_options_come_from_the_keys_column():
    questions = (await quiz_on(notes.TABLE, count=8)).questions
    columns = [{"oak", "ash", "elm", "yew"}, {"Acorn", "Winged key", "Papery disc", "Red berry"}, set(notes.USES)]
    assert len(questions) >= 4
    assert all(set(each.options) in columns or set(map(bare, each.options)) in columns for each in questions)


async def test_the_critic_passes_an_option_that_stands_for_its_term_by_a_pronoun():
    text = """A lap joint is one that spreads heavy loads across overlapping halves.
A butt joint is one that needs strong nails through square ends.
A mitre joint is one that hides rough grain behind slanted cuts.
A dowel joint is one that holds round pegs inside drilled holes."""
    (question,) = (await quiz_on(text, topic="mitre joint")).questions
    assert question.key == "It is one that hides rough grain behind slanted cuts"


async def test_a_topic_that_is_a_chapters_title_is_asked_from_all_of_the_chapter():
    text = """# Joinery

Joinery is the craft of fitting timber parts together.

## Corners

A mitre is a bond where slanted cuts form a corner. A dovetail is a bond where flared pins lock two sides.

## Frames

A tenon is a tongue that is cut on the end of a rail. A mortise is a socket that is chopped into a post.

## Finishes

Varnish is a clear coat that seals the grain. Shellac is a resin that is dissolved in spirit.
"""
    prose = text.replace(".\n", ". " + "We went on for hours. " * 12 + "\n")
    quiz = await quiz_on(prose, topic="joinery", count=7)
    assert len({each.citations[0].section for each in quiz.questions} - {"Joinery"}) == 3


async def test_a_topic_with_a_section_of_its_own_is_asked_by_that_sections_details():
    filler = "We went on for hours. " * 30
    text = f"""# Woodwork

## Timber

Sapwood is the pale young timber under the bark. {filler}

## Kinds of Warp

A warp is a lasting bend that a board takes as it dries. {filler}

| Kind | Description |
|---|---|
| Bow | The face curves along its whole length |
| Cup | Both edges rise above the middle |
| Crook | One narrow side bends sideways |
| Twist | Opposite corners lift off the bench |
"""
    quiz = await quiz_on(text, topic="warp", count=4)
    assert [each.citations[0].section for each in quiz.questions] == ["Woodwork > Kinds of Warp"] * 4


async def test_a_gap_is_found_for_a_topic_that_is_only_mentioned():
    text = notes.CHAPTER + "\nA levee often fails where moles have tunnelled deep under wet turf."
    quiz = await quiz_on(text, topic="moles", forms=["cloze"])
    assert ([each.expected for each in quiz.questions], offline.WEAK in quiz.notices) == (["levee"], True)


async def test_weak_questions_only_bring_a_quiz_up_to_half_and_are_counted(monkeypatch):
    monkeypatch.setattr(selection.Selection, "_is_sound", lambda _, each: each.question.key == "Abrasion")
    quiz = await quiz_on(notes.CHAPTER, count=8)
    assert (len(quiz.questions), quiz.questions[0].key) == (4, "Abrasion")
    assert offline.SOME_WEAK.format(3) in quiz.notices


async def test_short_notes_borrow_no_wrong_options_from_another_course():
    own = """mean: the sum divided by the count
mode: the most common value
range: the largest less the smallest
median: the middle value when sorted"""
    async with studying(None) as bus:
        await add_text(bus, "stats.txt", own, course="Stats")
        await add_text(bus, "other.md", notes.CHAPTER, course="Other")
        [quiz] = (await bus.run("quiz", document="stats.txt")).artifacts
    assert quiz.questions
    assert all(option.lower() in own for question in quiz.questions for option in question.options)


async def test_a_label_a_cell_and_a_formula_are_asked_with_what_they_belong_to():
    text = """## Foxine
- slows the heart
- raises the pressure
- antidote: a spoon of charcoal

## Thinners
| Drug | Route | Antidote |
|---|---|---|
| Hepril | vein | protein salt |

## Sums
Pump rate = total volume / hours
"""
    asked = {each.question: each.key for each in (await quiz_on(text, forms=["written"], count=10)).questions}
    assert asked.items() >= {
        ("Foxine: antidote?", "a spoon of charcoal"),
        ("Drug: Hepril. Route?", "vein"),
        ("Drug: Hepril. Antidote?", "protein salt"),
        ("What is the formula for “Pump rate”?", "Pump rate = total volume / hours"),
    }
    assert not any("“antidote”" in question for question in asked)


async def test_a_label_is_asked_with_its_lists_title_in_notes_that_have_no_headings():
    text = "Foxine\n- slows the heart\n- raises the pressure\n- antidote = a spoon of charcoal\n"
    asked = {each.question: each.key for each in (await quiz_on(text, forms=["written"])).questions}
    assert (asked["Foxine: antidote?"], any("“antidote”" in each for each in asked)) == ("a spoon of charcoal", False)


async def test_a_remark_under_a_note_is_asked_with_that_note_and_never_as_a_term():
    text = "foxine: slows the heart\n - risk: a sudden fall in pressure\nhepril: thins the blood\n"
    asked = {each.question: each.key for each in (await quiz_on(text, forms=["written"])).questions}
    assert asked["foxine: risk?"] == "a sudden fall in pressure"
    assert not any("“risk”" in each for each in asked)


async def test_a_word_of_its_title_is_a_topic_for_a_whole_page_of_notes():
    meanings = {"ebb": "water going out", "flood": "water coming in", "neap": "smallest monthly range"}
    meanings |= {"bore": "wave running up a river", "slack": "moment with no current"}
    async with studying("") as bus:
        await add_text(bus, "geo6.txt", "GEO lec 6 - tides\n\n" + "\n".join(map(": ".join, meanings.items())))
        (quiz,) = (await bus.run("quiz", topic="tides", count=5)).artifacts
    assert len(quiz.questions) == 5


async def test_a_quiz_on_everything_asks_from_each_document():
    async with studying(notes.CHAPTER) as bus:
        await add_text(bus, "soils.md", notes.FOUR_TERMS)
        (quiz,) = (await bus.run("quiz", count=5)).artifacts
    assert len({each.citations[0].document for each in quiz.questions}) == 2


async def test_a_files_name_is_a_topic_for_all_of_it():
    text = notes.CHAPTER.replace("# ", "# The Orlen survey of ", 1)
    async with studying(None) as bus:
        await add_text(bus, "orlen.md", text)
        (quiz,) = (await bus.run("quiz", topic="Orlen", count=5)).artifacts
    assert len(quiz.questions) == 5


async def test_the_title_over_a_list_in_plain_notes_is_a_topic():
    text = "JOINTS\n- lap = boards overlap by half\n- butt = square ends meet\n- mitre = slanted cuts form a corner\n"
    quiz = await quiz_on(
        f"{text}\nFINISHES\n- wax = soft polish from bees\n- stain = dye that soaks in", topic="joints"
    )
    assert {each.citations[0].quote.split()[1] for each in quiz.questions} == {"lap", "butt", "mitre"}


async def test_a_label_that_opens_a_line_in_several_lists_is_no_term():
    text = """## Foxine
- FXS = a slow form for the night
- antidote = a spoon of charcoal

## Hepril
- HPS = a rash on the second day
- antidote = protein salt
"""
    asked = {each.question: each.key for each in (await quiz_on(text, forms=["written"], count=10)).questions}
    assert [asked[f"{drug}: antidote?"] for drug in ("Foxine", "Hepril")] == ["a spoon of charcoal", "protein salt"]
    assert not any("“antidote”" in question for question in asked)
