"""The offline tutor on what students have and say: notes, a syllabus, a past paper, follow-ups and lessons."""

import contextlib

import pytest

from studybus.contracts.library import GATHER, OUTLINE, SEARCH, Gather, OutlineQuery, Search
from studybus.contracts.reviewing import ANSWER, LIST_CARDS, READINESS, Attempt, CardQuery, ReadinessQuery
from studybus.sample import CHAPTER as SAMPLE
from studybus.testing import Harness
from studybus_services.critic.agent import Critic
from studybus_services.library.answering.model import load_reader
from studybus_services.library.service import Library
from studybus_services.quiz.agent import QuizWriter
from studybus_services.reviewer.agent import Reviewer
from studybus_services.tutor.agent import Tutor
from studybus_services.tutor.offline import answers
from tests.support.material import KEYWORDS_ONLY, add_text
from tests.tutor.teaching import CHAPTER

NOTES = """springs

- side by side: k = k1 + k2
- end to end: 1/k = 1/k1 + 1/k2
- ==damping== = loss of energy from a [[swing]]
"""
SYLLABUS = """# Geography 101

| Item | Date |
|---|---|
| Field report | March 3, 2031 |
| Final exam | March 20, 2031 |

The final exam lasts two hours. Deserts are not examined.
"""
PAPER = """# Geography paper

1. Which is true of moraines? (a) Moraines are made by volcanoes. (b) Glaciers leave them.

2. Explain why bare ground suffers erosion. [4 marks]
"""
RIVERS = """# Rivers

A meander is a bend that a river cuts in its own floodplain.

A delta is a fan of silt that a river drops at its mouth.

A levee is a bank of sediment that floods build beside a channel.
"""


@contextlib.asynccontextmanager
async def studying(settings=KEYWORDS_ONLY, **documents):
    services = (Library(), Tutor(), Critic(), Reviewer(), QuizWriter())
    async with Harness(*services, settings=settings) as harness:
        for name, text in ({"land": CHAPTER} | documents).items():
            await add_text(harness, f"{name}.md", text, role=name if name in ("exam", "syllabus") else "material")
        yield harness


async def end_of(harness, topic, **task):
    return await harness.ask(
        steps=[{"agent": "tutor", "topic": topic, "options": {"history": True}, **task}], thread="t"
    )


async def reply(harness, topic, **task):
    (made,) = (await end_of(harness, topic, **task)).artifacts
    assert made.verdict.issues == []
    assert made.answered or made.verdict.status == "unchecked"
    return made


async def test_a_near_miss_is_doubted():
    load_reader(None)
    async with studying(settings=KEYWORDS_ONLY | {"STUDYBUS_ANSWER_MODEL": "on"}) as harness:
        assert (await reply(harness, "who mapped the northern ridges")).text.startswith("Ilse Varga mapped")
        doubted = await reply(harness, "Who paid Varga to map the ridges?")
        assert not (await reply(harness, "Which ridges did Varga not map?")).answered
    assert not doubted.answered
    assert doubted.text.startswith("Your material may not answer this.")
    assert "Ilse Varga" in doubted.citations[0].quote


async def test_a_question_in_other_words_is_declined_unless_the_reader_is_sure_of_its_answer():
    load_reader(None)
    for reader, status in (("off", "declined"), ("on", "done")):
        async with studying(settings=KEYWORDS_ONLY | {"STUDYBUS_ANSWER_MODEL": reader}) as harness:
            assert (await end_of(harness, "Which surveyor charted the northern ridges?")).status == status
            other = await end_of(harness, "Which surveyor charted the northern Pacific?")
            assert not any(made.answered for made in other.artifacts)


async def test_a_subject_named_in_passing_or_only_in_pieces_is_not_explained():
    towns = "# Life on the coast before the Great Flood\n\nThe towns grew rich on fish and salt until the Great Flood."
    async with studying(towns=towns) as harness:
        mentioned, pieces = await reply(harness, "the Great Flood"), await reply(harness, "soil water")
    assert (mentioned.answered, pieces.answered) == (False, False)
    assert mentioned.text.startswith("Your material only mentions “the Great Flood”")


async def test_someone_who_goes_by_their_surname_is_more_than_mentioned():
    life = "The first survey of these hills fell to Ada Roth. Roth was born in 1880. At twenty, Roth drew a map. "
    async with studying(life=f"{life}Later Roth taught.") as harness:
        made = await reply(harness, "ada roth")
    assert made.answered
    assert "born in 1880" in made.text


@pytest.mark.parametrize(
    ("asked", "opening"),
    [
        ("formula for springs end to end", "**springs**\n\nend to end: 1/k = 1/k1 + 1/k2"),
        ("whats damping", "**springs**\n\ndamping = loss of energy from a swing"),
        ("wat is erosoin", "Erosion is the removal"),
        ("defn of erosion plz", "Erosion is the removal"),
        ("when is my geography final", "| Item | Date |\n| --- | --- |\n| Final exam | March 20, 2031"),
        ("what is on the exam", "Deserts are not examined."),
    ],
)
async def test_notes_slips_and_a_syllabus_get_the_answer_first(asked, opening):
    async with studying(notes=NOTES, syllabus=SYLLABUS) as harness:
        assert (await reply(harness, asked)).text.startswith(opening)


async def test_a_past_paper_is_no_source_but_its_questions_can_be_found():
    async with studying(exam=PAPER) as harness:
        found = await harness.call(SEARCH, "me", Search(query="moraines made by volcanoes"))
        outline = await harness.call(OUTLINE, "me", OutlineQuery())
        assert {each.document for each in (*(hit.passage for hit in found.hits), *outline.sections)} == {"land.md"}
        for asked in (Gather(roles=["exam"]), Gather(topic="exam.md")):
            assert {each.role for each in (await harness.call(GATHER, "me", asked)).passages} == {"exam"}
        shown = await reply(harness, "Solve question two of the past paper")
        assert [each.document for each in shown.citations[:2]] == ["exam.md", "land.md"]
        assert "Explain why bare ground" in shown.text
        assert "Bare ground suffers the fastest erosion" in shown.text
        assert "question 9" in (await end_of(harness, "Solve question 9 of the past paper")).error.message


async def test_follow_ups_never_repeat_and_end_by_saying_so():
    async with studying(cells=SAMPLE.read_text()) as harness:
        replies = [await reply(harness, "cells.md")]
        while replies[-1].answered and len(replies) < 9:
            follow_up = {1: "simpler", 2: "example"}.get(len(replies), "more")
            replies.append(await reply(harness, "cells.md", follow_up=follow_up))
    quotes = [citation.quote for made in replies for citation in made.citations]
    assert len(quotes) == len(set(quotes))
    assert replies[1].citations
    assert (replies[-1].answered, "no more" in replies[-1].text) == (False, True)


async def test_a_mistake_is_explained_only_once_it_is_made():
    async with studying(cells=SAMPLE.read_text()) as harness:
        (quiz,) = (await harness.ask(steps=[{"agent": "quiz", "count": 2}], thread="t")).artifacts
        question = quiz.questions[0]
        assert (await end_of(harness, None, follow_up="mistake", number=1)).status == "declined"
        wrong = question.options[question.answer_index - 1]
        await harness.call(ANSWER, "me", Attempt(quiz=quiz.id, number=1, choice=wrong, attempt="a"))
        made = await reply(harness, None, follow_up="mistake", number=1)
    assert f"You chose “{wrong}”. The answer is “{question.key}”." in made.text
    assert made.citations[0].quote == question.citations[0].quote


async def test_a_mistake_is_explained_after_the_quizs_own_turn_has_dropped_out_of_sight():
    async with studying(cells=SAMPLE.read_text()) as harness:
        (quiz,) = (await harness.ask(steps=[{"agent": "quiz", "count": 10}], thread="t")).artifacts
        for number, question in enumerate(quiz.questions, 1):
            grade = {"action": "grade", "quiz": quiz.id, "number": number, "answer": "ABCD"[question.answer_index - 1]}
            await harness.ask(steps=[{"agent": "reviewer", **grade}], thread="t")
        made = await reply(harness, None, follow_up="mistake")
    assert f"The answer is “{question.key}”." in made.text


async def test_a_lesson_asks_marks_and_records():
    async with studying(rivers=RIVERS) as harness:
        turns = [await reply(harness, "rivers", approach="lesson")]
        for work in ("I think it's Meandres", "what?", "a levee", "skip"):
            turns.append(await reply(harness, "rivers", approach="lesson", work=work))
        cards = (await harness.call(LIST_CARDS, "me", CardQuery())).cards
        tried = [each for each in (await harness.call(READINESS, "me", ReadinessQuery())).sections if each.answered]
    assert "meander" not in turns[0].lesson.model_dump_json()
    assert turns[1].text.startswith("Right")
    assert turns[2].lesson == turns[1].lesson
    assert (turns[-1].lesson.finished, turns[-1].lesson.right, turns[-1].lesson.wrong) == (True, 1, 1)
    assert [card.back for card in cards] == ["delta"]
    assert [(each.section, each.answered, each.correct) for each in tried] == [("Rivers", 2, 1)]


async def test_feedback_and_hints_say_what_they_cannot_do():
    async with studying() as harness:
        feedback = await reply(harness, None, approach="feedback", work="Moraines are ridges that a volcano leaves.")
        assert (await end_of(harness, None, approach="feedback")).error.code == "needs_input"
        asked = "Who mapped the northern ridges?"
        held = await reply(harness, asked, approach="hints", work="don't tell me, is it Smith?")
        given = await reply(harness, asked, approach="hints", work="just tell me")
    assert not feedback.answered
    assert "a glacier leaves behind" in feedback.text
    assert ("Varga" in held.model_dump_json(), "Varga" in given.text) == (False, True)


async def test_a_note_that_sets_two_things_apart_does_not_pass_for_the_meaning_of_a_term():
    notes = "wk 2\n\nanode = positive end\n- ohm -> unit of R\n- emf = push\nstat charge ≠ current!!! (a slip)\n"
    async with studying(notes=notes) as harness:
        made = await reply(harness, "static current")
    assert (made.answered, "≠" in made.text) == (False, True)


async def test_a_note_on_something_else_is_not_given_as_the_answer():
    async with studying(notes=NOTES) as harness:
        other = await reply(harness, "what is the formula for dampers end to end")
        own = await reply(harness, "what is the formula for springs end to end")
    assert (other.answered, "does not name “dampers”" in other.text) == (False, True)
    assert (own.answered, own.text.startswith("**springs**\n\nend to end: 1/k")) == (True, True)


async def test_a_comparison_of_something_else_is_no_analogy():
    text = "# Tides\n\nA tide is the daily rise and fall of the sea. Harbours silt up, and silt acts like a plug.\n"
    async with studying(tides=text) as harness:
        made = await reply(harness, "tide", approach="analogy")
    assert "A comparison" not in made.text
    assert "no analogy" in made.notices[0]


async def test_what_comes_after_is_what_the_material_goes_on_to_say():
    text = """# Brewing

## The stages

Grain is soaked until it sprouts in the malting house.

The sweet wort is boiled with hops in a copper kettle for an hour, while the brewer skims the foam from the top \
and keeps the fire even, since a wort that scorches on the copper will taste burnt however long it is kept, since a \
wort that is boiled too gently will not clear, but will stay cloudy in the cask and turn sour before the end of the \
summer, when the brewer can least afford to lose it.

Yeast turns the sugar to alcohol over a week.
"""
    async with studying(brewing=text) as harness:
        topic = "What is the wort boiled with?"
        assert "Yeast" not in (await reply(harness, topic)).text
        step = {"agent": "tutor", "topic": topic, "follow_up": "more", "options": {"history": True}}
        (made,) = (await harness.ask("and after that?", steps=[step], thread="t")).artifacts
    assert made.text == "### What your material says next\n\nYeast turns the sugar to alcohol over a week. [1]"


JOTTINGS = """# Pumps

- Reg. 14 = yearly valve check
- flow = stroke x rate (~5 L at rest)
- stroke = V1 - V2 (~70 mL)
- TODO look up Archimedes screw
"""


@pytest.mark.parametrize(
    ("topic", "line"), [("what is reg. 14", "Reg. 14 = yearly valve check"), ("stroke", "stroke = V1 - V2")]
)
async def test_a_note_is_quoted_whole_whatever_it_shortens_or_remarks(topic, line):
    async with studying(pumps=JOTTINGS) as harness:
        made = await reply(harness, topic)
    assert (made.answered, line in made.text.removeprefix("**Pumps**\n\n").splitlines()[0]) == (True, True)


async def test_the_most_of_something_is_shown_with_the_whole_table():
    rows = "| Rock | Grade |\n|---|---|\n| Flint | 7 |\n| Hard chalk | 3 |\n| Soft chalk | 2 |\n| Talc | 1 |\n"
    async with studying(rocks=f"# Stones\n\n{rows}") as harness:
        made = await reply(harness, "which chalk is the least soft")
    assert ("Flint" in made.text, "Talc" in made.text) == (True, True), made.text


async def test_a_reminder_is_no_answer():
    async with studying(pumps=JOTTINGS) as harness:
        assert not (await reply(harness, "what is the Archimedes screw")).answered


async def test_a_formula_under_its_own_heading_is_not_lost_behind_the_prose():
    text = "# Energy of a Flywheel\n\n" + "Wheels were once cast in sand. " * 13 + "Its energy is\n\nE = I w^2 / 2\n"
    async with studying(wheels=text) as harness:
        made = await reply(harness, "what is the formula for the energy of a flywheel")
    assert ("Its energy is" in made.text, "E = I w^2 / 2" in made.text) == (True, True)


async def test_an_answer_that_leans_twice_comes_with_the_name_that_it_is_about():
    story = "Ilse Varga came north. She had run the coastal survey. In 1911 she led the Tarn Expedition."
    async with studying(story=story) as harness:
        assert (await reply(harness, "Who led the Tarn Expedition?")).text.startswith(story)


LOOSE_ROWS = ["Ice axe", "$12.50", "$84.00", "Climbing rope", "$9.10", "$150.00"]


async def test_a_table_that_lost_its_columns_is_put_together_under_its_header():
    async with studying(prices="\n\n".join(["Item", "Old price", "New price", *LOOSE_ROWS])) as harness:
        made = await reply(harness, "What is the old price of an ice axe?")
    assert made.text.startswith("| Item | Old price | New price |\n| --- | --- | --- |\n| Ice axe | \\$12.50 |")
    assert made.verdict.status == "verified"


async def test_one_whose_header_cannot_be_told_is_not_an_answer():
    async with studying(prices="\n\n".join(["Item", "Price in", "1970", "and now", *LOOSE_ROWS])) as harness:
        made = await reply(harness, "How much was an ice axe in 1970?")
    assert (made.answered, "150" in made.text) == (False, False)


HERBS = """Foxglove
- slows the heart
- risks: nausea, halos

Nightshade
- masks the effects of shock
- widens the pupils

dry the leaves for a week
"""


async def test_a_note_is_taken_from_the_list_that_the_question_names_and_keeps_to_its_title():
    async with studying(herbs=HERBS) as harness:
        effects = await reply(harness, "what are the effects of foxglove?")
        loose = await reply(harness, "how long do I dry the leaves?")
    assert ("slows the heart" in effects.text or "nausea" in effects.text, "shock" in effects.text) == (True, False)
    assert ("for a week" in loose.text, "Nightshade" in loose.text) == (True, False)


async def test_one_of_two_things_under_a_heading_is_explained_without_the_other():
    text = """# Kames and kettles

A kame is a mound of sand that a stream drops on the ice. Most stand under twenty metres, and they often come in groups.

A kettle is a hollow that a buried block of ice leaves as it melts. A tarn is a lake in a corrie."""
    async with studying(mounds=text) as harness:
        made = await reply(harness, "ketle")
    assert (made.title, "hollow" in made.text, "twenty metres" in made.text) == ("Kettle", True, False)


LIGHTHOUSE = """# The Orlen light

The Orlen lighthouse was built in 1843 by Marta Vask, on a reef that had wrecked many grain ships. Its lamp burned whale
oil until the keepers changed to paraffin. The keepers were relieved by boat, when the weather allowed it. A storm
cracked the lantern glass, and the tower was then given iron shutters.
"""


async def with_the_models(question):
    load_reader(None)
    async with Harness(Library(), Critic(), Tutor()) as harness:
        await add_text(harness, "light.md", LIGHTHOUSE)
        return await harness.run("tutor", topic=question)


@pytest.mark.parametrize(
    ("question", "notices", "is_stressed"),
    [
        ("Who built the Orlen lighthouse?", [], True),
        ("How often were the keepers relieved?", [answers.UNSURE], False),
        ("Did the keepers like burning paraffin?", [answers.NO_YES_OR_NO], False),
    ],
)
async def test_only_a_sure_answer_goes_without_a_warning_and_has_words_in_bold(question, notices, is_stressed):
    (made,) = (await with_the_models(question)).artifacts
    assert (made.answered, made.notices, "**" in made.text) == (True, notices, is_stressed)


async def test_a_question_in_everyday_words_gets_the_nearest_passages_and_one_from_elsewhere_is_declined():
    (made,) = (await with_the_models("why did vessels sink by that coastal beacon")).artifacts
    assert (made.answered, "Orlen lighthouse" in made.text) == (False, True)
    assert (await with_the_models("how do bees make honey")).status == "declined"


DYEING = """# Dyeing

Wool takes colour well. Dyeing a fleece has four stages. First, the wool is scoured. Next, alum is stirred in. The wool
is then simmered with madder. Finally, it is rinsed in a stream.

Light harms the colour too. Woad keeps well without it. Madder reds are bleached by it, since their pigment breaks down.

Hot baths felt the fibres, so they shrink. Merino suffers most. Cold baths leave the fibres open. They dye slowly.

Colour is bound in three ways. In mordanting, a metal salt grips the dye. In vatting, the dye turns solid inside the
fibre. In steaming, heat drives the dye inwards.
"""


@pytest.mark.parametrize(
    ("asked", "shown", "not_shown"),
    [
        (
            "What are the stages of dyeing a fleece?",
            "scoured. Next, alum is stirred in. The wool",
            "Wool takes",
        ),
        ("madder reds", "Light harms the colour too. Woad keeps well without it. Madder reds are bleached", "may not"),
        ("hot baths vs cold baths", "Cold baths leave the fibres open", "only mentions"),
        ("mordanting vs vatting", "In vatting", "steaming"),
    ],
    ids=["a-series-whole-and-in-order", "what-it-stands-for", "two-undefined-things", "not-the-third-of-their-kind"],
)
async def test_sentences_keep_the_company_that_gives_them_their_meaning(asked, shown, not_shown):
    async with studying(dyeing=DYEING) as harness:
        made = await reply(harness, asked)
    assert (shown in made.text, not_shown in made.text) == (True, False), made.text


WORKSHOP = """# Workshop

## Glues
- Hot glues
  - hide: sets fast, weak in damp
  - pearl: cheap
- Cold adh.
  - casein: stains oak
  - resin: fills gaps

## Sharpening a chisel
1. Flatten the back
2. Grind the bevel
3. Hone on the oilstone, then wipe it
   - light strokes
4. Strop the edge
5. Test the chisel on pine

## Kiln

The kiln cycle (KC) dries planks evenly. First, vents are shut. Steam softens the outer layers. Next, heat rises by
degrees. Fans carry damp away. Finally, everything cools overnight. Rushing splits thick stock.
"""


@pytest.mark.parametrize(
    ("asked", "shown"),
    [
        ("Which one stains oak?", "- Cold adh. [1]\n    - casein: stains oak [2]"),
        ("cold adhesives", "- Cold adh. [1]\n    - casein: stains oak [2]\n    - resin: fills gaps [3]"),
        ("What comes after honing on the oilstone?", "wipe it [3]\n    - light strokes [4]\n4. Strop the edge"),
        ("When do I test or flatten?", "1. Flatten the back [1]\n2. Grind the bevel [2]\n3. Hone"),
    ],
    ids=["under-its-own-item", "with-those-under-it", "the-next-step", "steps-in-order"],
)
async def test_an_item_keeps_its_place_in_its_list(asked, shown):
    async with studying(workshop=WORKSHOP) as harness:
        made = await reply(harness, asked)
    assert shown in made.text, made.text
    assert made.verdict.issues == []


async def test_step_by_step_leaves_out_no_step():
    async with studying(workshop=WORKSHOP) as harness:
        (made,) = (await harness.run("tutor", topic="KC", approach="step-by-step")).artifacts
    steps = [line.split()[1] for line in made.text.splitlines() if line[:1].isdigit()]
    assert steps == ["Vents", "Steam", "Heat", "Fans", "Everything"]


async def test_an_answer_from_two_sections_says_which_each_sentence_is_from():
    text = "# Timber\n\n## Oak\n\nBeetles are the usual pest in damp beams.\n\n## Pine\n\nWasps are the usual pest."
    async with studying(timber=text) as harness:
        made = await reply(harness, "Which is the usual pest?")
    assert ("**Oak**\n\nBeetles" in made.text, "**Pine**\n\nWasps" in made.text) == (True, True)


async def test_a_function_in_plain_notes_is_quoted_whole_as_code():
    code = "void deposit(int n) {\n    lock(&m);\n    balance += n;\n    unlock(&m);\n}"
    async with studying(sync=f"SYNC\n- mutex = a lock with one owner\n\n{code}\n\n- race = timing decides") as harness:
        made = await reply(harness, "deposit")
    assert (made.text.startswith(f"```\n{code}\n```"), made.verdict.issues) == (True, [])


async def test_a_question_on_a_column_gets_every_row():
    table = "| Wood | Rots | Use |\n|---|---|---|\n| Oak | no | beams |\n| Ash | yes | oars |\n| Elm | yes | seats |"
    async with studying(woods=table) as harness:
        made = await reply(harness, "Which one rots?")
    assert [line.split()[1] for line in made.text.splitlines() if line.endswith("] |")] == ["Oak", "Ash", "Elm"]


async def test_a_lesson_takes_a_term_with_the_title_that_it_stands_under():
    async with studying(os="# Deadlock\n\n- prevention = break one of its conditions") as harness:
        await reply(harness, "deadlock", approach="lesson")
        made = await reply(harness, "deadlock", approach="lesson", work="deadlock prevention")
    assert made.text.startswith("Right")


async def test_a_sentence_that_only_counts_the_kinds_comes_with_them():
    load_reader(None)
    async with Harness(Library(), Critic(), Tutor()) as harness:
        text = DYEING.replace("Colour is bound in three ways", "There are three kinds of dye")
        await add_text(harness, "dye.md", text)
        (made,) = (await harness.run("tutor", topic="what are the 3 kinds of dye")).artifacts
    assert "In steaming, heat drives" in made.text


async def test_initials_that_the_notes_spell_out_stand_for_nothing_else():
    async with studying(lab="- EP (equivalence pt): acid equals base\n- end pt: the colour turns") as harness:
        made = await reply(harness, "what is the end point")
    assert (made.title, "the colour turns" in made.text.split("[1]")[0]) == ("What is the end point", True)
