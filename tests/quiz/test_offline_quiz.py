import re

import pytest

from tests.quiz import notes
from tests.quiz.quizzing import bare, quiz_on, studying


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


async def test_no_wrong_option_is_another_name_for_the_key_or_its_parent():
    by_key = {
        bare(each.key): set(map(bare, each.options)) for each in (await quiz_on(notes.CHAPTER, count=40)).questions
    }
    assert not any({"infiltration", "percolation"} <= options for options in by_key.values())
    assert by_key["abrasion"] == {"abrasion", "attrition", "cavitation", "corrosion"}
    assert by_key["saltation"] >= {"traction", "suspension"}
    assert "transport" not in by_key["saltation"]


async def test_each_option_brings_its_own_article():
    questions = (await quiz_on(notes.CHAPTER, count=40)).questions
    assert not any(re.search(r"\ban? _", question.question, re.IGNORECASE) for question in questions)
    (pool,) = (question for question in questions if "oxbow" in question.key)
    assert pool.key == "an oxbow lake"
    assert pool.question.startswith("Sometimes a flood cuts")
    assert all(re.match(r"a [^aeiou]|an [aeiou]", option) for option in pool.options)


async def test_a_narrow_topic_is_asked_about_first():
    quiz = await quiz_on(notes.CHAPTER, topic="erosion", count=4)
    assert [question.citations[0].section.rpartition(" > ")[2] for question in quiz.questions] == ["Erosion"] * 4


async def test_the_focus_gets_the_questions():
    quiz = await quiz_on(notes.CHAPTER, focus=["transport"], count=2)
    assert {bare(question.key) for question in quiz.questions} <= {"traction", "saltation", "suspension", "transport"}


async def test_a_hard_quiz_also_asks_what_terms_mean():
    stems = {}
    for difficulty in ("easy", "hard"):
        quiz = await quiz_on(notes.CHAPTER, difficulty=difficulty, count=10)
        stems[difficulty] = sum("best describes" in question.question for question in quiz.questions)
    assert stems["easy"] == 0 < stems["hard"]


@pytest.mark.parametrize(
    ("text", "clue", "key", "rival"),
    [
        (notes.LECTURE_NOTES, "a single buyer", "monopsony", "oligopoly"),
        (notes.LECTURE_NOTES, "already spent", "sunk cost", "fixed cost"),
        (notes.SLIDES, "Swaps adjacent", "bubble sort", "merge sort"),
        (notes.HISTORY, "southern ports", "harbour act", "press act"),
        (notes.GERMAN, "Erbinformation", "der zellkern", None),
        (notes.SPANISH, "conjunto de islas", "un archipiélago", None),
        (notes.JAPANESE, "糖を作る", "葉緑体", None),
    ],
    ids=["bullets", "table", "slides", "narrative", "german", "spanish", "japanese"],
)
async def test_notes_of_every_shape_give_questions(text, clue, key, rival):
    questions = (await quiz_on(text, count=20)).questions
    question = next(each for each in questions if clue in each.question + each.key)
    assert key in (bare(question.key) if clue in question.question else question.question.lower())
    assert rival is None or clue in question.key or rival in map(bare, question.options)
    assert not any(re.search("exam|Office|Easy to code|was hated|Abbildung", each.question) for each in questions)


async def test_prose_that_defines_nothing_gives_statements_to_complete():
    questions = (await quiz_on(notes.ESSAY, count=3)).questions
    assert len(questions) == 3
    for question in questions:
        assert question.question.replace("_____", question.key) in " ".join(notes.ESSAY.split())


async def test_a_boxed_law_is_asked_by_its_statement():
    questions = (await quiz_on(notes.LAWS, count=4)).questions
    assert "boyle" in next(each for each in questions if "squeezed" in each.question).key.lower()


async def test_too_little_material_gives_fewer_questions_and_the_reason():
    quiz = await quiz_on(notes.SPANISH, count=30)
    assert f"{len(quiz.questions)} of the 30" in quiz.notices[-1]


@pytest.mark.parametrize(
    ("text", "topic", "cause"),
    [(None, None, "no material"), (notes.CHAPTER, "baroque opera", "does not cover"), ("Buy milk.", None, "too few")],
    ids=["empty", "off-topic", "thin"],
)
async def test_material_that_cannot_serve_is_declined_with_the_cause(text, topic, cause):
    async with studying(text) as bus:
        end = await bus.run("quiz", topic=topic)
    assert (end.status, end.error.code) == ("declined", "not_in_material")
    assert cause in end.error.message


async def test_later_quizzes_ask_new_questions_until_none_remain():
    seen = {}
    async with studying(notes.SPANISH) as bus:
        for _ in range(2):
            (quiz,) = (await bus.run("quiz", count=3)).artifacts
            assert not quiz.notices
            seen |= {question.id: question.question for question in quiz.questions}
        (third,) = (await bus.run("quiz", count=3)).artifacts
    assert len(seen) == 6
    assert "earlier quizzes" in third.notices[0]
    assert all(seen[question.id] == question.question for question in third.questions)


@pytest.mark.parametrize("topic", ["erosion", "abrasion", "the oxbow lake", "infiltration (percolation)"])
async def test_the_title_does_not_give_a_key_away(topic):
    quiz = await quiz_on(notes.CHAPTER, topic=topic, count=5)
    assert len(quiz.questions) == 5
    assert not any(bare(question.key) in topic for question in quiz.questions)


async def test_the_topic_itself_is_asked_by_its_meaning():
    quiz = await quiz_on(notes.CHAPTER, topic="abrasion", count=2)
    (question,) = (each for each in quiz.questions if "abrasion" in each.question)
    assert question.key.startswith("The scraping of the bed")


async def test_a_term_with_no_others_of_its_kind_is_asked_the_other_way_round():
    questions = (await quiz_on(notes.UNLIKE_TERMS, count=3)).questions
    assert all("best describes" in question.question for question in questions)


async def test_a_paper_is_asked_about_its_means_and_causes():
    questions = (await quiz_on(notes.PAPER, count=4)).questions
    assert len(questions) == 4
    for question in questions:
        assert len(question.key.split()) > 2
        assert not re.search(r"\b(?:We|Our)\b", question.question)
        assert question.key in " ".join(question.citations[0].quote.split())


async def test_a_topic_with_little_on_it_is_filled_from_the_pages_around_it():
    weather = "".join(f"\n## Day {day}\n\n{'It was wet and it was cold. ' * 30}\n" for day in range(6))
    text = f"{notes.CHAPTER}{weather}\n## Herons\n\nHerons fish here.\n"
    quiz = await quiz_on(text, topic="herons", count=5)
    assert len(quiz.questions) == 5
    assert "pages around it" in quiz.notices[-1]
