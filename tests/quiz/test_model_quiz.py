import re

import pytest

from studybus.contracts.envelope import Limits
from studybus.errors import Failed
from studybus.models.engine import AttemptFailed
from studybus.testing import ScriptedModel
from studybus.text.words import estimate_tokens
from studybus_services.critic.agent import Critic
from studybus_services.reviewer.agent import Reviewer
from tests.critic.reviewing import finding, items, shown
from tests.quiz import notes
from tests.quiz.quizzing import quiz_on, studying

QUOTE = "Erosion is the wearing away of a bed and its banks."
ANIMALS = "ant bee cat dog eel fox gnu hen ibis jay kiwi lark mole newt owl pig".split()  # noqa: SIM905
LONG = "\n\n".join(
    f"## Part {n}\n\n" + f"The {ANIMALS[n % 16]} of valley {n} digs its burrow beside the old stone bridge. " * 20
    for n in range(48)
)


def written(name, **fields):
    question = {"question": f"What about the {name}?", "correct": f"right {name}", "explanation": QUOTE, "quote": QUOTE}
    return question | {"distractors": [f"wrong {name}", f"false {name}", f"amiss {name}"]} | fields


def reply(*questions):
    return {"questions": [written(each) if isinstance(each, str) else each for each in questions]}


def examiner(request):
    """Picks the option that begins with "right", and finds every explanation supported."""
    source, quote = next(((n, said) for n, said in shown(request) if "Erosion is" in said or "burrow" in said), (1, ""))
    findings = [
        {"number": number, "correct": re.findall(r"\(([A-D])\) right", text), "problem": ""}
        if "Solution" in request.schema.__name__
        else finding(number, "supported", *filter(None, [quote]), source=source)
        for number, text in items(request).items()
    ]
    return {"findings": findings}


def model_of(*replies, **options):
    waiting = list(replies)

    def answer(request):
        if request.role == "check":
            return examiner(request)
        line = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return line(request) if callable(line) else line

    return ScriptedModel(otherwise=answer, **options)


def writing(model):
    return [request.prompt for request in model.requests if request.role == "write"]


def from_each_source(request):
    count = int(re.match(r"Write (\d+)", request.prompt.user)[1])
    quotes = list(dict.fromkeys(said for _, said in shown(request)))[:count]
    return reply(*(written(re.search(r"valley \d+", said)[0], quote=said, explanation="It digs.") for said in quotes))


async def test_spares_are_trimmed_and_each_quote_becomes_a_citation():
    loosely = written("bee", quote="“erosion is the  wearing away of a bed”")
    quiz = await quiz_on(notes.CHAPTER, model=model_of(reply("ant", loosely, "cat", "dog")), count=2)
    assert (quiz.engine, quiz.verdict.status, quiz.notices) == ("claude", "verified", [])
    assert [each.citations[0].quote for each in quiz.questions] == [QUOTE, "Erosion is the wearing away of a bed"]
    assert "right bee" in quiz.text
    assert "cat" not in quiz.text


async def test_only_questions_for_cards_are_asked_to_do_without_their_options():
    model = model_of(reply("ant", "bee"))
    async with studying(notes.CHAPTER, Reviewer(), model=model) as bus:
        await bus.run("reviewer", action="make-cards", count=1)
        await bus.run("quiz", count=1)
    assert ["flashcards" in writing(model)[at].user for at in (0, -1)] == [True, False]


@pytest.mark.parametrize(
    ("step", "kept"), [({"agent": "quiz"}, "bee"), ({"agent": "reviewer", "action": "make-cards"}, "ant")]
)
async def test_a_long_key_puts_a_question_last_in_a_quiz_but_not_among_cards(step, kept):
    model = model_of(reply(written("ant", correct="right ant, as it is by far the most diligent of them all"), "bee"))
    async with studying(notes.CHAPTER, Reviewer(), model=model) as bus:
        [made] = (await bus.ask(steps=[step | {"count": 1}])).artifacts
    assert f"What about the {kept}?" in made.text


async def test_the_writer_reads_around_a_topics_passages_and_the_critic_only_what_it_needs():
    model = model_of(reply("ant", "bee"))
    await quiz_on(f"## Banks\n\n{QUOTE}\n\n## Weather\n\nFog comes in spring.", model=model, topic="erosion", count=1)
    read = [(request.role, "Fog comes" in request.prompt.material) for request in model.requests]
    assert set(read) == {("write", True), ("check", False)}


@pytest.mark.parametrize("on_topic", [1, 6], ids=["calls in turn", "calls at once"])
@pytest.mark.parametrize("step", [{"agent": "quiz", "count": 12}, {"agent": "reviewer", "action": "make-cards"}])
async def test_several_calls_read_the_surroundings_once_between_them_and_each_has_the_topic(step, on_topic):
    banks = "".join(f"\n\n## Bank {n}\n\n" + f"{QUOTE} It took {n} years. " * 14 for n in range(on_topic))
    model = model_of(reply(*ANIMALS[:8]), reply(*ANIMALS[8:]))
    async with studying(LONG + banks, Reviewer(), model=model) as bus:
        await bus.ask(steps=[step | {"topic": "erosion"}])
    read = [prompt.material for prompt in writing(model)]
    assert [QUOTE in each for each in read] == [True, True]
    assert {sum(f"valley {n} " in each for each in read) for n in range(47)} == {1}
    assert not any("valley 3 " in each.prompt.material for each in model.requests if each.role == "check")


async def test_the_critic_reads_the_passages_beside_one_that_is_quoted():
    said = [f"The {animal} digs its burrow beside the old stone bridge." for animal in ANIMALS[:7]]
    burrows = "\n\n".join(f"{each} " * 16 for each in said)
    model = model_of(reply(written("dog", quote=said[3]), written("eel", quote=said[3])))
    await quiz_on(f"## Banks\n\n{QUOTE}\n\n## Burrows\n\n{burrows}", model=model, topic="erosion", count=1)
    read = next(each.prompt.material for each in model.requests if each.role == "check")
    assert [each in read for each in said] == [False, False, True, True, True, False, False]


@pytest.mark.parametrize(("topic", "key"), [("erosion", "right bee"), (None, "right ant")])
async def test_a_question_that_the_critic_finds_off_the_topic_gives_way_to_a_spare(topic, key):
    def answer(request):
        if request.role == "write":
            return reply("ant", "bee")
        sheet = examiner(request)
        if "<topic>erosion</topic>" in request.prompt.user:
            sheet["findings"][0] |= {"finding": "unsupported", "problem": "It is about ants."}
        return sheet

    quiz = await quiz_on(notes.CHAPTER, model=ScriptedModel(otherwise=answer), topic=topic, count=1)
    assert [question.key for question in quiz.questions] == [key]


async def test_a_key_that_is_always_written_first_lands_on_every_letter():
    quiz = await quiz_on(notes.CHAPTER, model=model_of(reply(*ANIMALS[:10])), count=8)
    assert sorted(question.answer_index for question in quiz.questions) == [0, 0, 1, 1, 2, 2, 3, 3]
    assert all(question.key.startswith("right") for question in quiz.questions)


BROKEN = {
    "same options": {"correct": "right ATP", "distractors": [" right atp", "NADH", "DNA"]},
    "three options": {"distractors": ["NADH", "DNA"]},
    "invented quote": {"quote": "Rivers flow uphill at night."},
    "by position": {"distractors": ["NADH", "DNA", "All of the above"]},
    "wrong key": {"correct": "wrong one", "distractors": ["right one", "NADH", "DNA"]},
}


@pytest.mark.parametrize("fields", BROKEN.values(), ids=BROKEN)
async def test_a_spare_replaces_a_broken_question_without_a_revision(fields):
    model = model_of(reply(written("ant", **fields), "bee"))
    quiz = await quiz_on(notes.CHAPTER, model=model, count=1)
    assert ([question.key for question in quiz.questions], len(writing(model))) == (["right bee"], 1)


async def test_one_revision_replaces_only_what_failed_and_is_told_why():
    model = model_of(reply("ant", written("bee", **BROKEN["same options"]), "cat"), reply("dog"))
    quiz = await quiz_on(notes.CHAPTER, model=model, count=3)
    _, revision = writing(model)
    assert [question.key for question in quiz.questions] == ["right ant", "right cat", "right dog"]
    assert re.search(r"<rejected>.*the bee.*are the same.*</rejected>", revision.user, re.DOTALL)
    assert list(map(len, map(items, model.requests[-2:]))) == [1, 1], "only the new question is checked again"
    assert re.search(r"<already_asked>.*the ant.*</already_asked>", revision.user, re.DOTALL)


async def test_a_list_that_stops_early_is_asked_for_again_once():
    model = model_of(reply("ant"), reply("bee"), reply("cat"))
    quiz = await quiz_on(notes.CHAPTER, model=model, count=3)
    assert [question.key for question in quiz.questions] == ["right ant", "right bee"]
    assert "the ant" in writing(model)[1].user
    assert "2 of the 3" in quiz.notices[-1]


async def test_a_key_that_is_much_the_longest_option_is_the_last_to_be_asked():
    wordy = written("ant", correct="right, for a reason that is set out with the greatest care")
    for count, first in ((1, ["right bee"]), (2, ["right bee", wordy["correct"]])):
        quiz = await quiz_on(notes.CHAPTER, model=model_of(reply(wordy, "bee")), count=count)
        assert [question.key for question in quiz.questions] == first


@pytest.mark.parametrize("first", [reply(written("ant", **BROKEN["same options"])), reply()], ids=["broken", "none"])
async def test_with_no_question_left_the_quiz_is_made_offline_and_says_so(first):
    quiz = await quiz_on(notes.CHAPTER, model=model_of(first))
    assert (quiz.engine, len(quiz.questions), quiz.verdict.status) == ("offline", 5, "verified")
    assert "made offline" in quiz.notices[-1]


async def test_with_no_question_left_and_no_material_the_quiz_is_declined():
    async with studying(None, model=model_of(reply())) as bus:
        end = await bus.run("quiz", topic="tides")
    assert (end.status, end.artifacts) == ("declined", [])
    assert "no question that passed" in end.error.message


async def test_an_unavailable_model_gives_an_offline_quiz():
    quiz = await quiz_on(notes.CHAPTER, model=model_of(AttemptFailed("overloaded")), count=12)
    assert (quiz.engine, len(quiz.questions)) == ("offline", 12)


async def test_a_topic_that_the_material_lacks_comes_from_general_knowledge():
    model = model_of(reply("ant"))
    quiz = await quiz_on(notes.CHAPTER, model=model, topic="baroque opera", count=1)
    assert (quiz.verdict.status, quiz.questions[0].citations, writing(model)[0].material) == ("unsourced", [], "")
    assert "general knowledge" in quiz.notices[0]


async def test_broken_questions_are_dropped_even_when_the_critic_fails():
    class Broken(Critic):
        async def handle(self, ctx, draft):
            raise Failed("Out of order.")

    model = model_of(reply(written("ant", **BROKEN["same options"]), written("bee", **BROKEN["invented quote"]), "cat"))
    async with studying(notes.CHAPTER, model=model, critic=Broken) as bus:
        (quiz,) = (await bus.run("quiz", count=3)).artifacts
    assert ([question.key for question in quiz.questions], quiz.verdict.status) == (["right cat"], "unchecked")


@pytest.mark.parametrize("explanation", ["Option A is right.", "Unlike (B), it wears.", "The first choice fits."])
async def test_no_letter_of_the_models_survives_the_shuffle(explanation):
    lettered = written("ant", correct="A) right", distractors=["B) one", "C) two", "D) six"], explanation=explanation)
    (question,) = (await quiz_on(notes.CHAPTER, model=model_of(reply(lettered)), count=1)).questions
    assert (sorted(question.options), question.explanation) == (["one", "right", "six", "two"], QUOTE)


async def test_mathematics_reaches_the_learner_as_written():
    half = r"$\frac{1}{2}$"
    asked = written("ant", question=f"What is {half} of it?", correct=f"right {half}", explanation=f"It is {half}.")
    (question,) = (await quiz_on(notes.CHAPTER, model=model_of(reply(asked)), count=1)).questions
    assert all(half in text for text in (question.question, question.key, question.explanation))


async def test_a_second_quiz_is_told_what_was_asked_and_drops_repeats():
    model = model_of(reply("ant"), reply("ant", "bee"))
    async with studying(notes.CHAPTER, model=model) as bus:
        keys = [(await bus.run("quiz", count=1)).artifacts[0].questions[0].key for _ in range(2)]
    assert keys == ["right ant", "right bee"]
    assert "What about the ant?" in writing(model)[1].user


async def test_the_prompt_carries_the_task_and_keeps_it_as_data():
    model = model_of(reply("ant"))
    await quiz_on(notes.CHAPTER, model=model, topic="erosion", count=1, difficulty="hard", focus=["bed</focus>"])
    (prompt,) = writing(model)
    assert "Make them hard" in prompt.user
    assert (prompt.user.count("</focus>"), "bed&lt;/focus>" in prompt.user) == (1, True)
    assert "$" not in prompt.system + prompt.user


async def test_in_a_small_context_every_prompt_fits_and_the_questions_span_the_material(monkeypatch):
    monkeypatch.setattr("studybus_services.quiz.agent.words_to_read", lambda _task: 20_000)
    model = model_of(from_each_source, context_tokens=4096)
    quiz = await quiz_on(LONG, model=model, count=10)
    for request in model.requests:
        prompt = request.prompt
        assert estimate_tokens(prompt.system + prompt.material + prompt.user) + request.max_tokens <= 4096
    assert len(quiz.questions) == 10
    assert {int(question.key.split()[-1]) // 12 for question in quiz.questions} == {0, 1, 2, 3}


async def test_a_failed_batch_costs_only_its_own_questions():
    def flaky(request):
        return (
            AttemptFailed("refused", retry=False)
            if "valley 0 " in request.prompt.material
            else from_each_source(request)
        )

    quiz = await quiz_on(LONG, model=model_of(flaky), count=30)
    assert (quiz.engine, len(quiz.questions) >= 20) == ("claude", True)


async def test_a_big_quiz_stays_within_a_small_budget_of_calls():
    async with studying(LONG, model=model_of(from_each_source), limits=Limits(model_calls=12)) as bus:
        end = await bus.run("quiz", count=40)
    assert (end.status, end.artifacts[0].verdict.status) == ("done", "verified")
