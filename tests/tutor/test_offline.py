import pytest

from studybus_services.tutor.offline.asking import is_problem, subject_of
from studybus_services.tutor.topics import title_for
from tests.tutor.teaching import CHAPTER, taught

DEFINITION = "Erosion is the removal of soil and rock by water, wind or ice."


async def explanation(**task):
    end, _ = await taught(**task)
    (made,) = end.artifacts
    assert (made.verdict.status, made.verdict.issues, made.engine) == ("verified", [], "offline")
    return made


@pytest.mark.parametrize("topic", ["erosion", "Explain erosion.", "What is erosion?", "How does erosion work?"])
async def test_a_topic_gets_its_definition_then_how_it_works_then_an_example(topic):
    made = await explanation(topic=topic)
    assert made.text.startswith(DEFINITION)
    assert made.text.index("running water") < made.text.index("An example") < made.text.index("ploughed slope")
    assert "wondered" not in made.text
    assert "this chapter" not in made.text
    assert all(citation.quote in CHAPTER for citation in made.citations)


async def test_a_question_gets_its_answer_first():
    made = await explanation(topic="When were the northern ridges mapped?")
    assert made.text.startswith("Ilse Varga mapped the northern ridges in 1911.")
    assert made.citations[0].section == "Landscapes > Moraines"


async def test_a_pronoun_comes_with_the_sentence_that_it_refers_to():
    made = await explanation(topic="Who walked for three summers?")
    assert made.text.startswith("Ilse Varga mapped the northern ridges in 1911. She walked them for three summers.")


async def test_a_table_row_comes_under_its_header():
    made = await explanation(topic="What hardness has quartz?")
    assert made.text.startswith("| Mineral | Hardness |\n| --- | --- |\n| Quartz | 7 [1] |")


async def test_steps_are_numbered_in_the_order_of_the_material():
    text = (await explanation(topic="erosion", approach="step-by-step")).text
    steps = [line for line in text.splitlines() if line[:1].isdigit()]
    places = [next(at for at, step in enumerate(steps) if word in step) for word in ("loosens", "carries", "settle")]
    assert places == sorted(set(places))


async def test_an_analogy_is_quoted_or_its_absence_is_told():
    assert (
        "### A comparison\n\nErosion by wind works like"
        in (await explanation(topic="erosion", approach="analogy")).text
    )
    assert "no analogy" in (await explanation(topic="moraines", approach="analogy")).notices[0]


async def test_hints_give_nothing_away_not_even_in_a_heading_or_a_citation():
    end, _ = await taught(topic="What are the ridges of rubble from a glacier called?", approach="hints")
    (made,) = end.artifacts
    assert (made.verdict.status, made.verdict.issues) == ("unchecked", [])
    assert "land.md, Landscapes" in made.text
    assert "moraine" not in made.model_dump_json().lower()


async def test_with_no_topic_the_whole_material_is_explained():
    text = (await explanation()).text
    assert DEFINITION in text
    assert "Moraines are the ridges" in text


@pytest.mark.parametrize(("notes", "said"), [(None, "Nothing on"), ({}, "no material")])
@pytest.mark.parametrize("topic", ["baroque opera", "Who composed the first opera?"])
async def test_what_the_material_lacks_is_declined(topic, notes, said):
    end, _ = await taught(topic=topic, notes=notes)
    assert (end.status, end.error.code, end.artifacts) == ("declined", "not_in_material", [])
    assert said in end.error.message


async def test_a_japanese_question_is_answered():
    made = await explanation(
        topic="光合成はどこ？", notes={"ja.md": "呼吸は細胞で行われる。光合成は葉緑体で行われる。"}
    )
    assert made.text.startswith("光合成は葉緑体で行われる。")


async def test_a_plain_file_is_not_read_as_markup_and_its_reference_marks_are_not_ours():
    made = await explanation(topic="Is a*b a product?", notes={"n.txt": "The product a*b*c needs no <b> tag [7]."})
    assert made.text == r"The product a\*b\*c needs no \<b\> tag. [1]"


@pytest.mark.parametrize(
    ("topic", "title"),
    [
        ("explain erosion", "Erosion"),
        ("mRNA", "mRNA"),
        (None, "Your material"),
        ("Erosion " * 20, "Erosion " * 11 + "Erosion…"),
    ],
)
def test_the_title_is_the_topic(topic, title):
    assert title_for(topic) == title


async def test_a_problem_with_its_own_amounts_is_not_said_to_be_uncovered():
    end, _ = await taught(topic="What is the erosion of 12 tonnes of soil by 40 litres of water in 3 fortnights?")
    assert (end.status, end.artifacts[0].answered) == ("done", False)
    assert end.artifacts[0].citations
    assert end.artifacts[0].text.startswith("Working a problem out")


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("A 2 kg mass falls 10 m. What is its speed?", True),
        ("A 1500kg car stops in 4.5 s", True),
        ("Prices were 120 in 1990 and 150 in 1995. What was inflation?", True),
        ("Who mapped the ridges in 1911?", False),
        ("What changed between 1914 and 1918?", False),
        ("Who ruled on 11 November 1918, and in 1919-23?", False),
        ("What do the 13th and 14th amendments say?", False),
        ("How does CO2 leave H2O?", False),
        ("What did article 48 allow?", False),
    ],
)
def test_dates_and_names_are_not_a_problem_s_amounts(asked, expected):
    assert is_problem(asked) is expected


def test_a_second_question_is_no_subject_to_compare():
    assert subject_of("what are eskers and drumlins") == "eskers and drumlins"
    assert subject_of("who was Ilse Varga and what happened to her") is None
