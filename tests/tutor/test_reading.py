import io
import re

import pytest
from pptx import Presentation

from studybus.models.engine import ToolCall
from studybus.sample import CHAPTER
from studybus.text.quotes import GENERAL_MARK
from tests.library.readers.files import picture, saved
from tests.support.material import add_bytes, add_text
from tests.tutor.tutoring import OSMOSIS, Script, citing, says, thread, whole

GLACIERS = "# Ice\n\n" + "\n\n".join(
    f"## Valley {n}\n\n" + f"Glacier {n} grinds its valley into a trough and leaves a moraine. " * 12 for n in range(5)
)
ONE_CHAPTER = {"STUDYBUS_TUTOR_READING_TOKENS": "2000"}


@pytest.mark.parametrize("question", ["why do my lettuces go floppy", "¿Por qué se hincha una pasa?"])
async def test_a_question_in_none_of_the_books_words_is_shown_the_whole_course(question):
    model = Script(citing(OSMOSIS))
    async with thread(model) as learner:
        reply = await learner.say(topic=question)
    shown = model.asked()[0].prompt.material
    assert all(line in shown for line in CHAPTER.read_text().splitlines() if line[:1].isalpha())
    assert (reply.answered, reply.verdict.status, reply.citations[0].quote) == (True, "verified", OSMOSIS)


async def test_all_before_the_earlier_turns_stays_the_same_through_a_thread():
    model = Script(*[citing(OSMOSIS)] * 3)
    async with thread(model, **ONE_CHAPTER) as learner:
        await add_text(learner.harness, "ice.md", GLACIERS)
        await learner.say(topic="What is osmosis?")
        await learner.say(topic="osmosis", follow_up="simpler")
        await learner.say(topic="osmosis", approach="lesson")
    first, second, third = model.asked()
    assert len({(each.prompt.system, each.prompt.material, str(each.tools)) for each in (first, second, third)}) == 1
    assert list(third.earlier[:2]) == list(second.earlier)
    assert "exocytosis" in first.prompt.material
    assert "Valley 3" in first.prompt.material
    assert "grinds" not in first.prompt.material


async def test_a_thread_that_moves_to_another_chapter_reads_that_one():
    model = Script(citing(OSMOSIS), "What do you think?")
    async with thread(model, **ONE_CHAPTER) as learner:
        await add_text(learner.harness, "ice.md", GLACIERS)
        await learner.say(topic="osmosis")
        await learner.say(topic="glacier moraine")
    assert model.asked()[1].prompt.material.count("grinds") == 60


async def test_where_a_search_is_in_doubt_a_model_chooses_the_chapter():
    def choice(request):
        number = re.search(r"(\d+)\. ice.md", request.prompt.material)[1]
        return {"query": "glacier", "chapters": [int(number)]}

    model = Script("¿Qué crees?", choice=choice)
    async with thread(model, **ONE_CHAPTER) as learner:
        await add_text(learner.harness, "ice.md", GLACIERS)
        await learner.say(topic="¿Qué hace el hielo?")
    assert model.asked()[0].prompt.material.count("grinds") == 60


async def test_a_comparison_across_chapters_gets_both_sides():
    model = Script("What do you think?")
    async with thread(model, **ONE_CHAPTER) as learner:
        await add_text(learner.harness, "ice.md", GLACIERS)
        await learner.say(topic="What is the difference between a moraine and plasmolysis?")
    assert all(words in whole(model.asked()[0]) for words in ("leaves a moraine", "Plasmolysis is"))


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search_material", {"query": "osmosis energy"}),
        ("read_section", {"document": CHAPTER.name, "heading": "osmosis"}),
    ],
)
async def test_the_model_can_reach_and_cite_what_it_was_not_shown(tool, arguments):
    model = Script(ToolCall(id="1", name=tool, arguments=arguments), citing(OSMOSIS))
    async with thread(model, **ONE_CHAPTER) as learner:
        await add_text(learner.harness, "ice.md", GLACIERS)
        reply = await learner.say(topic="glacier")
    first, second = model.asked()
    assert OSMOSIS not in whole(first)
    assert second.prompt == first.prompt
    assert (reply.verdict.status, reply.citations[0].document) == ("verified", CHAPTER.name)


async def test_a_past_paper_is_no_source_and_a_syllabus_is():
    model = Script("What do you think?")
    async with thread(model) as learner:
        await add_text(learner.harness, "paper.md", "1. True or false: osmosis burns ATP.", role="exam")
        await add_text(learner.harness, "outline.md", "The exam leaves out vesicles.", role="syllabus")
        await learner.say(topic="What is on the exam about osmosis?")
    assert "leaves out vesicles" in whole(model.asked()[0])
    assert "burns ATP" not in whole(model.asked()[0])


@pytest.mark.parametrize(
    "asked", ["Solve question 2 of the past paper", "past paper q2. I said that " + "it loses some water and " * 5]
)
async def test_an_exercise_of_a_past_paper_is_found_for_writer_and_critic(asked):
    model, paper = Script("What do you think?"), "1. Define a vesicle. (2 marks)\n\n2. Why does celery wilt? (3 marks)"
    async with thread(model) as learner:
        await add_text(learner.harness, "paper.md", paper, role="exam")
        await learner.say(topic=asked)
    assert [("celery" in each.prompt.user, "celery" in each.prompt.material) for each in model.requests] == [
        (True, False)
    ] * 2


async def test_general_knowledge_is_marked_sentence_by_sentence_and_not_revised():
    extra = "Salting fish preserves it in this way."
    model = Script(lambda request: f"{citing(OSMOSIS)(request)} {extra}", findings={extra: says("general")})
    async with thread(model) as learner:
        reply = await learner.say(topic="osmosis")
    assert (reply.text, reply.verdict.status) == (f"{OSMOSIS} [1] {extra} {GENERAL_MARK}", "unsourced")


async def test_an_answer_wholly_from_general_knowledge_says_so():
    async with thread(Script("Opera is sung drama.", findings={"Opera": says("general")})) as learner:
        reply = await learner.say(topic="baroque opera")
    assert (reply.text, reply.answered, reply.verdict.status) == ("Opera is sung drama.", False, "unsourced")
    assert "general knowledge" in reply.notices[0]


async def test_a_slides_picture_and_the_learners_photo_reach_writer_and_critic():
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Swelling of a raisin", "Mass against time in water."
    slide.shapes.add_picture(io.BytesIO(picture("mass")), 0, 0)
    model = Script("The curve levels off. [1]", findings={"curve": says("pictured")})
    async with thread(model, sample=False, STUDYBUS_OCR="false") as learner:
        await add_bytes(learner.harness, "raisin.pptx", saved(deck))
        photo = await learner.harness.blobs.put("me", io.BytesIO(picture("my sketch")))
        reply = await learner.say(topic="What does the graph show?", images=[photo])
    assert [len(request.pictures) for request in model.requests] == [2, 2]
    assert (reply.verdict.status, [figure.document for figure in reply.figures]) == ("verified", ["raisin.pptx"])


async def test_a_users_wording_of_the_older_prompt_holds_and_still_shows_their_work():
    model = Script("What do you think?")
    async with thread(model) as learner:
        (folder := learner.harness.settings.home / "prompts").mkdir()
        (folder / "tutor.yaml").write_text("explain:\n  system: Speak like a sailor.\n  user: Teach $topic\n")
        await learner.say(topic="osmosis", approach="feedback", work="Water goes uphill.")
    prompt = model.asked()[0].prompt
    assert prompt.system.startswith("Speak like a sailor.")
    assert prompt.user.endswith("Teach osmosis")
    assert "Water goes uphill." in prompt.user
